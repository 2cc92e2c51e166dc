"""Redacted copies, in every format. A pattern stands in for the finding of personal data."""

import io
import json
import os
import re
import threading
import time
import traceback
from itertools import groupby
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skipner_spacy.formats.copies import Replacement, copying, write_copy
from skipner_spacy.formats.transcripts.reading import read_conversations

CASES = Path(__file__).parents[1] / "transcripts" / "cases"
# Every planted word has `zq` in it, and a planted number has `4155`.
ITEM = re.compile(r"(?:\w*zq\w*|4155\d*)(?: (?:\w*zq\w*|4155\d*))*", re.IGNORECASE)
PLANTED = re.compile("zq|4155", re.IGNORECASE)
TURNS = [
    ("Annzq Leezq", "My name is Annzq Leezq, and you."),
    ("Agent", "Is it 4155 41550 41551."),
    ("Annzq Leezq", "Yes, ask Tomzq about it."),
]


def redactor(pattern=ITEM, replace=lambda text: "[PER_1]"):
    """Return a `redact` that replaces what a pattern finds in each turn."""

    def redact_turn(cues):
        items = list(pattern.finditer(" ".join(cue.text for cue in cues)))
        start = 0
        for cue in cues:
            end = start + len(cue.text)
            yield (
                cue,
                [
                    Replacement(
                        max(item.start() - start, 0),
                        min(item.end(), end) - start,
                        replace(item[0]) if item.start() >= start else "",
                    )
                    for item in items
                    if item.start() < end and item.end() > start
                ],
            )
            start = end + 1

    def redact_cues(cues):
        turn = []
        for cue in cues:
            if cue.opens_turn or not cue.text:
                yield from redact_turn(turn)
                turn = []
            turn += [cue] if cue.text else []
        yield from redact_turn(turn)

    def redact_string(text):
        return pattern.sub(lambda item: replace(item[0]), text)

    return lambda conversation: (redact_cues(conversation.cues), redact_string)


def read_turns(path):
    """Return each turn's conversation, speaker, times and text. Names are numbered as they come."""
    turns, speakers = [], {None: None}
    for number, conversation in enumerate(read_conversations(path)):
        for cue in conversation.cues:
            if cue.opens_turn:
                speaker = speakers.setdefault(cue.speaker, len(speakers))
                turns.append([number, speaker, cue.start, cue.timestamp, None, []])
            turns[-1][4] = cue.end
            turns[-1][5].append(cue.text)
    return [(*turn[:5], " ".join(turn[5])) for turn in turns]


@pytest.fixture
def copy(tmp_path):
    """Save a text, and return the path of its copy and what was dropped."""

    def copy(name, text, redact=None, **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        target = tmp_path / f"copy-{name}"
        with target.open("w", encoding="utf-8", newline="") as out:
            dropped = write_copy(tmp_path / name, out, redact or redactor(), **options)
        return target, dropped

    return copy


def assert_same_turns(source, target, pattern=ITEM, new="[PER_1]"):
    expected = [(*turn[:5], pattern.sub(new, turn[5])) for turn in read_turns(source)]
    found = [(*turn[:5], re.sub(" ?…", "", turn[5])) for turn in read_turns(target)]
    assert found == expected


WORDS = st.sampled_from(["we", "called", "Boston", "at&t", "it's", "Émile", "twenty", "9"])
ITEMS = st.from_regex(r"[A-Z][a-zé]{0,3}zq[a-z]{0,3}|4155[0-9]{0,6}", fullmatch=True)
MARKS = st.sampled_from(["", "", "", ",", "."])
SPEECH = st.lists(st.tuples(WORDS | ITEMS, MARKS).map("".join), min_size=2, max_size=7)
STYLES = {"[PER_1]", "****", "Maya Chen"}


@settings(
    max_examples=12,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(SPEECH.map(" ".join), min_size=4, max_size=6), st.sampled_from(sorted(STYLES)))
def test_no_planted_item_is_in_the_copy_and_the_turns_are_the_same(
    tmp_path, copy, transcript, speeches, new
):
    speakers = ["Annzq Leezq", "Bozq Wuzq"] * 3
    text = transcript.text(list(zip(speakers, speeches, strict=False)), secret="Sezq")
    target, _ = copy(transcript.name, text, redactor(replace=lambda _: new))
    written = target.read_text(encoding="utf-8")
    assert not PLANTED.search(written)
    assert "122, 113" not in written  # `zq` as the token ids of the sample.
    assert_same_turns(tmp_path / transcript.name, target, new=new)


def test_roles_and_declared_languages_stay(copy, transcript):
    target, _ = copy(transcript.name, transcript.text(TURNS))
    conversation = next(read_conversations(target))
    speakers = [name for name, _ in groupby(cue.speaker for cue in conversation.cues)]
    assert conversation.language == transcript.language
    if transcript.speaker == "{speaker}":
        assert [name.strip("[]") for name in speakers] == ["PER_1", "Agent", "PER_1"]


def test_words_that_stay_keep_their_times(tmp_path, copy, transcript):
    target, _ = copy(transcript.name, transcript.text(TURNS))
    before, after = (
        {(c.text, c.start, c.end) for c in next(read_conversations(path)).cues if c.text.isalpha()}
        for path in (tmp_path / transcript.name, target)
    )
    assert {word for word in before if not PLANTED.search(word[0])} == after


READABLE = [p.name for p in sorted(CASES.iterdir()) if p.stem not in ("captions", "excel-cp1252")]
PEOPLE = re.compile(r"Nora Quill|Felix Amado|Sarah Johnson|Tom Baker|Susan|Maria|Peter|\bAnn\b")


@pytest.mark.parametrize("name", READABLE)
def test_users_files_keep_their_turns(tmp_path, copy, name):
    target, _ = copy(name, (CASES / name).read_bytes(), redactor(PEOPLE))
    assert not PEOPLE.search(target.read_text(encoding="utf-8"))
    assert_same_turns(tmp_path / name, target, PEOPLE)


@pytest.mark.parametrize(
    ("name", "text", "expected", "dropped"),
    [
        (
            "a.txt",
            "[0:01] Annzq: hi [Bozq laughs] Tomzq (noise) Leezq\nTomzq: no\n\n[music]\n",
            "[0:01] [PER_1]: hi [laughs] [PER_1]\nSpeaker 2: no\n\n[music]\n",
            {"notes of sounds, or words in them": 2},
        ),
        (
            "a.vtt",
            "WEBVTT\n\nNOTE zq\n\nzq\n00:01.000 --> 00:02.000 align:start region:zq\n"
            "<v Agent><i>a &lt; b</i> 4155</v>\n\n00:02.000 --> 00:03.000\n41550",
            "WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000 align:start\n<v Agent>a &lt; b [PER_1]</v>"
            "\n\n00:00:02.000 --> 00:00:03.000\n…\n\n",
            {"comments and style blocks": 1, "identifiers of captions": 1, "styles": 2},
        ),
        (
            "a.csv",
            "call;who;text;city;confidence\nannzqLee;A;=1;Ely;0.9\nc2;B;hi;Ely;1\nannzqLee;A;so;;zq",
            "call;who;text;confidence\nconversation-1;A;'=1;0.9\nc2;B;hi;1\nconversation-1;A;so;\n",
            {"values of other columns or keys": 3},
        ),
        (
            "a.ctm",
            "c A 1.0 0.5 4155 0.8\nc A 2.0 0.5 41550 0.9\nc A 3.0 0.5 ok",
            "c A 1.0 1.5 [PER_1] 0.8\nc A 3.0 0.5 ok\n",
            {},
        ),
    ],
)
def test_what_a_copy_looks_like(copy, name, text, expected, dropped):
    target, counts = copy(name, text)
    assert (target.read_text(encoding="utf-8"), counts) == (expected, dropped)


def test_a_result_keeps_its_structure(copy):
    words = [
        {"word": f" {w}", "start": n, "end": n + 1} for n, w in enumerate(["Hi", "Azq", "Bzq."])
    ]
    segment = {"id": 4155, "text": " Hi Azq Bzq.", "tokens": [1], "avg_logprob": -0.25}
    target, dropped = copy(
        "a.json", json.dumps({"text": "x", "segments": [segment | {"words": words}]})
    )
    words = [words[0], {"word": " [PER_1].", "start": 1, "end": 3}]
    segment = {"id": 0, "text": " Hi [PER_1].", "avg_logprob": -0.25, "words": words}
    assert json.loads(target.read_text()) == {"text": "Hi [PER_1].", "segments": [segment]}
    assert dropped == {"values of other keys": 1}


def test_columns_that_are_asked_for_are_kept_and_redacted(copy):
    row = {"text": "hi", "team": 7, "note": "call Tomzq", "tags": ["zq"], "other": "x"}
    target, _ = copy("a.jsonl", json.dumps(row), keep_columns=("team", "note", "tags"))
    assert json.loads(target.read_text()) == {"text": "hi", "team": 7, "note": "call [PER_1]"}


def test_speech_that_begins_with_a_placeholder_gets_no_speaker(tmp_path, copy):
    text = "Azq: so\nBozq: and\nSarahzq Johnzq: call her\nshe said\nAzq: oh\nBozq: yes"
    target, _ = copy("a.txt", text)
    assert_same_turns(tmp_path / "a.txt", target)


def test_a_speaker_who_says_nothing_is_not_named(copy):
    target, _ = copy("a.txt", "Agent: hi\nTom: [music]\nAgent: bye")
    assert target.read_text() == "Agent: hi\nSpeaker 2: [music]\nAgent: bye\n"


def test_a_sentence_with_no_text_and_no_words_can_be_read_from_the_copy(tmp_path, copy):
    said = {"media_channel": 1, "sentence_index": 1, "start_time": 0.5, "transcript": "hi"}
    silent = {"media_channel": 2, "sentence_index": 2, "start_time": 2.0, "words": []}
    target, _ = copy("a.json", json.dumps([said, silent]))
    assert json.loads(target.read_text()) == [said, silent]
    assert_same_turns(tmp_path / "a.json", target)


def test_a_huge_cell_and_edits_on_the_disk(tmp_path, copy, monkeypatch):
    monkeypatch.setattr(copying, "MAX_HELD", 3)
    monkeypatch.setattr(copying, "MAX_KEPT_CHARS", 10)
    rows = [f"{n % 2},A,{'call Tomzq now ' * (20_000 if n == 5 else 1)}bye" for n in range(20)]
    text = "\n".join(["call,speaker,text", *rows, ""])
    target, _ = copy("a.csv", text, redactor(re.compile("Tomzq")))
    assert target.read_text() == text.replace("Tomzq", "[PER_1]")


def test_a_cue_that_is_not_given_back_is_an_error(copy):
    with pytest.raises(ValueError, match=r"2 cue.* never redacted"):
        copy("a.txt", "hi\nthere", lambda conversation: ([], str))


def test_overlapping_replacements_are_an_error(copy):
    overlap = [Replacement(0, 3, "a"), Replacement(2, 4, "b")]
    with pytest.raises(ValueError, match="must not overlap"):
        copy("a.txt", "hello", lambda c: (((cue, overlap) for cue in c.cues), str))


def test_a_file_that_changes_meanwhile_is_an_error(tmp_path, copy):
    def redact(conversation):
        cues = list(conversation.cues)
        (tmp_path / "a.txt").write_text("it is Tomzq")
        return [(cue, []) for cue in cues], str

    with pytest.raises(ValueError, match="changed while it was read"):
        copy("a.txt", "hi", redact)


@pytest.mark.filterwarnings("ignore:.*skipped")
@settings(
    max_examples=15,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.floats(0, 1), st.integers(0, 12), st.text('\n ":,<>[]{}-.0', max_size=2))
def test_no_error_about_a_damaged_file_quotes_it(copy, transcript, where, n_cut, inserted):
    text = transcript.text(TURNS, secret="Sezq")
    at = int(where * len(text))
    try:
        copy(transcript.name, f"{text[:at]}{inserted} zq {inserted}{text[at + n_cut :]}")
    except ValueError as error:
        assert transcript.name in str(error)
        assert "it cannot be read" not in str(error)
        assert not PLANTED.search(str(error).rpartition(transcript.name)[2])
        assert "The above exception" not in "".join(traceback.format_exception(error))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Annzq,hello\nBozq,hi"),
        ("a.csv", "time,text\nTomzq,hi"),
        ("a.srt", "1\n00:0x,000 --> zq\nhi"),
        ("a.ctm", "c A Tomzq"),
        ("a.json", '["Tomzq"]'),
        ("a.json", '{"Tomzq": 1}'),
        ("a.json", '{"segments": [{"text": ["Tomzq"]}]}'),
        ("a.json", '{"segments": [{"text": "hi", "start": "Tomzq"}]}'),
        ("a.jsonl", '{"text": "hi", "speaker": {"name": "Tomzq"}}'),
    ],
)
def test_an_error_that_would_quote_the_file_does_not(tmp_path, copy, name, text):
    with pytest.raises(ValueError, match="not shown") as caught:
        copy(name, text)
    assert not PLANTED.search(str(caught.value).removeprefix(str(tmp_path)))
    with pytest.raises(ValueError, match="zq"):
        read_turns(tmp_path / name)


@pytest.fixture
def pipe(monkeypatch):
    monkeypatch.setattr("skipner_spacy.formats.transcripts.ordering.TURN_TIMEOUT", 0.05)
    monkeypatch.setattr("skipner_spacy.formats.pipes.PAUSE_SECONDS", 0.02)
    out, into = os.pipe()
    with os.fdopen(out) as stdin, os.fdopen(into, "w", buffering=1, encoding="utf-8") as writer:
        monkeypatch.setattr("sys.stdin", stdin)
        yield writer


def test_a_pipe_gives_the_copy_of_the_file(copy, pipe, transcript, monkeypatch):
    monkeypatch.setattr(copying, "MAX_HELD", 3)
    target, dropped = copy(transcript.name, text := transcript.text(TURNS))
    pipe.write(text)
    pipe.close()
    out = io.StringIO()
    assert write_copy(Path("-"), out, redactor(), format=target.suffix[1:]) == dropped
    assert out.getvalue() == target.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "text",
    [
        "Agent: hi Tomzq\n",
        "call,speaker,text\n1,Agent,hi Tomzq\n",
        '{"text": "hi Tomzq"}\n',
        "WEBVTT\n\n00:01.000 --> 00:02.000\nhi Tomzq\n\n",
    ],
)
def test_a_turn_is_written_while_the_pipe_is_open(pipe, text):
    out = io.StringIO()
    worker = threading.Thread(target=write_copy, args=(Path("-"), out, redactor()))
    worker.start()
    pipe.write(text)
    deadline = time.monotonic() + 20
    while not re.search(r"hi \[PER_1\].*\n", out.getvalue()) and time.monotonic() < deadline:
        time.sleep(0.01)
    written = out.getvalue()
    pipe.close()
    worker.join()
    assert re.search(r"hi \[PER_1\].*\n", written)
