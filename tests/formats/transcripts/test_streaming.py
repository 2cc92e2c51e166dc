"""Files of any length, and pipes."""

import itertools
import json
import os
import random
import tracemalloc
from pathlib import Path

import pytest

from skipner_spacy.formats.transcripts import ordering, source
from skipner_spacy.formats.transcripts.reading import read_conversations

TURNS = [("Ann Lee", "We flew to Chicago."), ("Bob", "Was Tom there."), ("Ann Lee", "No, not he.")]


def summary(path, **options):
    return [
        (name, cue.text, cue.speaker, cue.start, cue.end, cue.opens_turn, cue.index, cue.meta)
        for name, cues, _ in read_conversations(path, **options)
        for cue in cues
        if cue.text
    ]


@pytest.fixture
def pipe(monkeypatch):
    """The end to write to of a pipe that is standard input."""
    monkeypatch.setattr(ordering, "TURN_TIMEOUT", 0.05)
    monkeypatch.setattr("skipner_spacy.formats.pipes.PAUSE_SECONDS", 0.01)
    out, into = os.pipe()
    with os.fdopen(out) as stdin, os.fdopen(into, "w", buffering=1) as writer:
        monkeypatch.setattr("sys.stdin", stdin)
        yield writer


def from_stdin():
    return (cue for conversation in read_conversations(Path("-")) for cue in conversation.cues)


def test_a_file_through_a_pipe_reads_as_the_file(tmp_path, pipe, transcript):
    (path := tmp_path / transcript.name).write_text(transcript.text(TURNS))
    pipe.write(path.read_text())
    pipe.close()
    suffix = path.suffix[1:]
    assert summary(Path("-"), format=suffix if suffix == "csv" else None) == summary(path)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("ann: hi tom\n", "bob: bye\n"),
        ("ann  0:01\nhi tom\n\n", "bob  0:02\nbye\n"),
        (
            "WEBVTT\n\n00:01.000 --> 00:02.000\n<v ann>hi tom\n\n",
            "00:02.000 --> 00:03.000\n<v bob>bye\n",
        ),
        ("call,speaker,text\n1,ann,hi tom\n", "2,bob,bye\n"),
        ('{"speaker": "ann", "text": "hi tom"}\n', '{"speaker": "bob", "text": "bye"}\n'),
        ('[{"speaker": "ann",\n"text": "hi tom"}\n', ',{"speaker": "bob", "text": "bye"}\n'),
        ("c ann 0.1 0.1 hi\nc ann 0.2 0.1 tom\n", "c bob 1.0 0.1 bye\n"),
    ],
)
def test_a_turn_comes_and_ends_while_the_pipe_is_open(pipe, first, second):
    cues = from_stdin()
    for written, expected in ((first, ("ann", "hi tom")), (second, ("bob", "bye"))):
        pipe.write(written)
        turn = list(itertools.takewhile(lambda cue: cue.text, cues))
        assert (turn[0].speaker, " ".join(cue.text for cue in turn)) == expected
        assert turn[0].opens_turn


def test_a_live_turn_goes_on_after_another_calls_row(pipe, monkeypatch):
    monkeypatch.setattr(ordering, "TURN_TIMEOUT", 60)
    cues, found = from_stdin(), []
    for row in ("call,speaker,text\n1,A,los", "2,B,hi", "1,A,angeles"):
        pipe.write(row + "\n")
        found.append(next(cues))
    assert [(cue.conversation, cue.opens_turn) for cue in found] == [
        ("1", True),
        ("2", True),
        ("1", False),
    ]


def test_sorting_on_disk_gives_what_sorting_in_memory_does(tmp_path, monkeypatch):
    choose = random.Random(0).choice
    rows = (
        json.dumps({"call": choose("abc"), "channel": channel, "start": n, "text": "hi", "n": n})
        for channel in "LR"
        for n in range(ord(channel) % 4, 900, 3)
    )
    (path := tmp_path / "a.jsonl").write_text("\n".join(rows))
    in_memory = summary(path)
    for name, cues in itertools.groupby(in_memory, lambda cue: cue[0]):
        starts = [cue[3] for cue in cues]
        assert starts == sorted(starts)
        assert len(starts) == path.read_text().count(f'"call": "{name}"')
    monkeypatch.setattr(ordering, "MAX_HELD_CHARS", 1_000)
    assert summary(path) == in_memory


SPEECH = "so we flew to chicago " * 40


@pytest.mark.parametrize(
    ("name", "head", "row", "tail"),
    [
        ("a.txt", "", "Ann: {speech}\n", ""),
        ("a.vtt", "WEBVTT\n\n", "00:01.000 --> 00:02.000\n{n} {speech}\n\n", ""),
        ("a.csv", "call,speaker,text\n", "{odd},Ann,{speech}\n", ""),
        ("a.jsonl", "", '{{"channel": {odd}, "start": {n}, "text": "{speech}"}}\n', ""),
        ("a.json", "[", '{{"text": "{speech}"}},', '{"text": ""}]'),
    ],
)
def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch, name, head, row, tail):
    monkeypatch.setattr(ordering, "MAX_HELD_CHARS", 200_000)
    monkeypatch.setattr(source, "WINDOW_CHARS", 50_000)
    rows = (row.format(speech=SPEECH, n=n, odd=n % 2) for n in range(5_000))
    (path := tmp_path / name).write_text(head + "".join(rows) + tail)
    tracemalloc.start()
    n_cues = sum(1 for conversation in read_conversations(path) for _ in conversation.cues)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert n_cues == 5_000
    assert peak < path.stat().st_size / 2


def test_a_huge_cell_comes_in_pieces(tmp_path):
    (path := tmp_path / "a.csv").write_text(f"speaker,text\nAnn,{SPEECH * 1000}")
    cues = list(next(read_conversations(path)).cues)
    assert max(len(cue.text) for cue in cues) <= 200_000
    assert " ".join(cue.text for cue in cues) == (SPEECH * 1000).strip()
    assert [cue.opens_turn for cue in cues].count(True) == 1
