"""One conversation, saved in every format and in the ways that people save files."""

import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skipner_spacy import Timeline

# Speaker, start and text. Each word takes a second.
CUES = [
    ("Ann", 1, "we flew to los"),
    ("Ann", 5, "angeles and then paris"),
    ("Bob", 10, "hilton points or at&t miles"),
    ("Ann", 16, "no wells fargo paid"),
]
TEXT = "we flew to los angeles and then paris\n\nhilton points or at&t miles\n\nno wells fargo paid"
NAMES = ["los angeles", "paris", "at&t", "wells fargo"]
SPEAKERS = ["Ann", "Ann", "Bob", "Ann"]
WORD_TIMES = [(4, 6), (8, 9), (13, 14), (17, 19)]
CUE_TIMES = [(1, 9), (5, 9), (10, 15), (16, 20)]
START_TIMES = [(1, None), (5, None), (10, None), (16, None)]
NO_TIMES = [(None, None)] * 4

ROWS = [
    {"speaker": who, "start": start, "end": start + len(text.split()), "text": text}
    for who, start, text in CUES
]


def words(row):
    return [
        {"word": word, "start": start, "end": start + 1, "speaker": row["speaker"]}
        for start, word in enumerate(row["text"].split(), row["start"])
    ]


WORDS = [word for row in ROWS for word in words(row)]


def lines(template, rows=ROWS):
    return "".join(template.format(n=n, **row) for n, row in enumerate(rows, 1))


def dump(data):
    return json.dumps(data, indent=1)


def amazon(word):
    times = {"start_time": f"{word['start']}.0", "end_time": f"{word['end']}.0"}
    return {"type": "pronunciation", "alternatives": [{"content": word["word"]}], **times}


def by_speaker(who):
    return [word for word in WORDS if word["speaker"] == who]


TIMING = "00:00:{start:02}.000 --> 00:00:{end:02}.000\n"
FILES = {
    "labels.txt": (lines("{speaker}: {text}\n"), NO_TIMES),
    "timed.txt": (lines("[00:00:{start:02}] {speaker}: {text}\n\n"), START_TIMES),
    "otter.txt": (
        lines("{speaker}  0:{start:02}\n{text}\n\n") + "Transcribed by https://otter.ai\n",
        START_TIMES,
    ),
    "zoom.txt": (lines("[{speaker}] 00:00:{start:02}\n{text}\n\n"), START_TIMES),
    "rev.txt": (lines("{speaker} (00:{start:02}):\n{text}\n\n"), START_TIMES),
    "meet.txt": (
        lines("00:00:{start:02}\n \n{speaker}: {text}\n") + "Transcription ended after 00:00:20\n",
        START_TIMES,
    ),
    "teams.txt": (lines("0:0:{start}.0 --> 0:0:{end}.0\n{speaker}\n{text}\n"), CUE_TIMES),
    "teams.vtt": (
        "WEBVTT\n\n" + lines("a1/{n}-0\n" + TIMING + "<v {speaker}>{text}</v>\n\n"),
        CUE_TIMES,
    ),
    "zoom.vtt": ("WEBVTT\n\n" + lines("{n}\n" + TIMING + "{speaker}: {text}\n\n"), CUE_TIMES),
    "whisperx.srt": (
        lines("{n}\n" + TIMING.replace(".", ",") + "[{speaker}]: {text}\n\n"),
        CUE_TIMES,
    ),
    "a.sbv": (lines(TIMING.replace(" --> ", ",") + ">> {speaker}: {text}\n\n"), CUE_TIMES),
    "a.csv": ("speaker,start,end,text\n" + lines("{speaker},{start},{end},{text}\n"), CUE_TIMES),
    "words.tsv": (
        "word\tstart\tend\tspeaker\n" + lines("{word}\t{start}\t{end}\t{speaker}\n", WORDS),
        WORD_TIMES,
    ),
    "a.jsonl": ("".join(json.dumps(row) + "\n" for row in ROWS), CUE_TIMES),
    "rows.json": (dump(ROWS), CUE_TIMES),
    "a.ctm": (
        lines("call {speaker} {start}.0 1.0 {word} 0.9\n", by_speaker("Ann") + by_speaker("Bob")),
        WORD_TIMES,
    ),
    "segments.jsonl": (
        "".join(json.dumps(row | {"id": 0, "words": words(row)}) + "\n" for row in ROWS),
        WORD_TIMES,
    ),
    "segments.json": (dump({"segments": ROWS}), CUE_TIMES),
    "whisperx.json": (
        dump({"segments": [row | {"words": words(row)} for row in ROWS], "word_segments": WORDS}),
        WORD_TIMES,
    ),
    "amazon.json": (
        dump(
            {
                "results": {
                    "transcripts": [],
                    "items": [amazon(word) | {"speaker_label": word["speaker"]} for word in WORDS],
                }
            }
        ),
        WORD_TIMES,
    ),
    "amazon-channels.json": (
        dump(
            {
                "results": {
                    "transcripts": [],
                    "channel_labels": {
                        "channels": [
                            {"channel_label": who, "items": list(map(amazon, by_speaker(who)))}
                            for who in ("Ann", "Bob")
                        ]
                    },
                }
            }
        ),
        WORD_TIMES,
    ),
    "deepgram.json": (
        dump({"results": {"channels": [{"alternatives": [{"words": WORDS}]}]}}),
        WORD_TIMES,
    ),
}
SAVES = {
    "no-break spaces": lambda name, text: (name, re.sub(r"(?<=[\w:]) (?=\w)", "\xa0", text)),
    "clean": lambda name, text: (name, text),
    "windows": lambda name, text: (name.upper(), "\ufeff" + text.replace("\n", "\r\n")),
    "old mac": lambda name, text: (name, text.replace("\n", "\r")),
    "no last line end": lambda name, text: (name, text.rstrip()),
    "blank lines around": lambda name, text: (name, f"\n\n{text}\n \n\n"),
    "trailing spaces": lambda name, text: (name, text.replace("\n", " \n")),
    "no suffix": lambda name, text: ("transcript", text),
}


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_entities_speakers_and_times(read, name, save):
    text, times = FILES[name]
    (doc,) = read(*SAVES[save](name, text))
    assert doc.text == TEXT
    assert [ent.text for ent in doc.ents] == NAMES
    assert [ent._.speaker for ent in doc.ents] == SPEAKERS
    assert [(ent._.start_seconds, ent._.end_seconds) for ent in doc.ents] == times


@pytest.mark.parametrize("suffix", ["txt", "vtt", "srt", "json", "jsonl", "ctm", "csv"])
@pytest.mark.parametrize("text", ["", "\ufeff\n \n"])
def test_an_empty_file_has_no_conversation(read, suffix, text):
    assert read(f"a.{suffix}", text) == []


@pytest.mark.filterwarnings("ignore:.*skipped")
@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(list(FILES)),
    st.floats(0, 1),
    st.integers(0, 20),
    st.text('\n ":,<>[]{}-.0a', max_size=3),
)
def test_a_damaged_file_is_read_or_named(read, name, where, n_cut, inserted):
    text = FILES[name][0]
    position = int(where * len(text))
    try:
        docs = read(name, text[:position] + inserted + text[position + n_cut :])
    except ValueError as error:
        assert name in str(error)
    else:
        assert all(doc.text == Timeline(doc).text for doc in docs)
