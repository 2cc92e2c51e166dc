"""The same conversation from every tool and recogniser."""

import json

import pytest

from skipner_spacy.formats.transcripts.reading import read_conversations

TURNS = [
    ("Ann Lee", "We flew to Los Angeles, then home."),
    ("Bob", "Was Tom there."),
    ("Ann Lee", "No, Wells Fargo paid."),
]
# The speaker's number, and the times of the turn and of the name in it.
NUMBERS = [0, 1, 0]
TIMES = {
    "word": [(4, 6), (11, 12), (16, 18)],
    "turn": [(1, 8), (10, 13), (15, 19)],
    "start": [(1, None), (10, None), (15, None)],
    None: [(None, None)] * 3,
}


def test_words_speakers_and_times_are_read(read, transcript):
    (doc,) = read(transcript.name, transcript.text(TURNS))
    assert doc.text.split() == " ".join(text for _, text in TURNS).split()
    assert [(e._.start_seconds, e._.end_seconds) for e in doc.ents] == TIMES[transcript.times]
    assert [ent._.speaker for ent in doc.ents] == [
        transcript.speaker and transcript.speaker.format(speaker=who, number=n, number_from_1=n + 1)
        for (who, _), n in zip(TURNS, NUMBERS, strict=True)
    ]
    assert doc.text.count("\n\n") == (0 if transcript.name == "openai.json" else 2)


def test_the_declared_language_is_given(tmp_path, transcript):
    (path := tmp_path / transcript.name).write_text(transcript.text(TURNS))
    assert next(read_conversations(path)).language == transcript.language


@pytest.mark.parametrize("layout", ["list", "lines"])
def test_results_may_be_listed_or_one_on_each_line(read, recognised, layout):
    results = [json.loads(recognised.text(TURNS, name)) for name in ("one", "two")]
    content = results if layout == "list" else "\n".join(map(json.dumps, results))
    (alone,) = read("a.json", results[0])
    docs = read("b.json", content)
    assert [doc.text for doc in docs] == [alone.text] * 2
    assert [doc._.conversation for doc in docs] in (["one", "two"], ["1", "2"])
