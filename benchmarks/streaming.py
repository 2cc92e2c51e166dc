"""Long files and live calls: `python benchmarks/streaming.py [long|accuracy|turns|flat]...`."""

import one_thread  # noqa: F401

# isort: split
import csv
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import TextIO

import numpy as np
from corpora import labelled
from spacy.tokens import Doc
from speed_of_command import format_captions, run_tag
from timing import calls, in_rounds, load_ours, load_peer, podcasts, seconds, show, utterances

from skipner_spacy import LiveConversation
from skipner_spacy.formats.labelled.docs import split_sequences
from skipner_spacy.pipeline.loading import load_pipeline

MEGABYTES = (10, 100)


def long() -> None:
    """One conversation in each format, at two sizes."""
    turns = [turn for conversation in podcasts(5_000_000) for turn in conversation if turn]
    with tempfile.TemporaryDirectory() as folder:
        for suffix in ("txt", "vtt", "csv"):
            for size in MEGABYTES:
                path = Path(folder, f"call.{suffix}")
                with path.open("w", encoding="utf-8", newline="") as file:
                    _write(file, suffix, _until(file, size * 10**6, cycle(turns)))
                cost = run_tag(path)
                print(f"{size} MB of {suffix}: {cost}", flush=True)


def _until(file: TextIO, n_bytes: int, turns: Iterable[str]) -> Iterator[str]:
    for turn in turns:
        if file.tell() >= n_bytes:
            return
        yield turn


def _write(file: TextIO, suffix: str, turns: Iterable[str]) -> None:
    spoken = zip(cycle(["Host", "Guest"]), turns)
    if suffix == "vtt":
        file.writelines(format_captions(turns))
    elif suffix == "txt":
        file.writelines(f"{speaker}: {turn}\n" for speaker, turn in spoken)
    else:
        file.write("speaker,text\n")
        csv.writer(file).writerows(spoken)


def accuracy() -> None:
    """Each side tokenises the same text. A leading `the` is ignored, as it is zero-shot."""
    nlp = load_pipeline()
    for name, docs in (
        ("SwNE held-out, speech form", labelled("swne:heldout")),
        ("SwNE test, cased", labelled("swne:test", speech=False)),
    ):
        gold, whole, live, alone = set(), set(), set(), set()
        for number, doc in enumerate(docs):
            gold |= _spans(doc, number)
            whole |= _spans(nlp(doc.text), number)
            call = LiveConversation(nlp)
            for turn in split_sequences(doc):
                live |= _spans(call.add(turn.text), number, turn.start_char)
                alone |= _spans(nlp(turn.text), number, turn.start_char)
        scores = [200 * len(gold & s) / (len(gold) + len(s)) for s in (whole, live, alone)]
        print("{}: F1 {:.1f} whole, {:.1f} live, {:.1f} each turn alone".format(name, *scores))


def _spans(doc: Doc, number: int, shift: int = 0) -> set[tuple[int, int, int, str]]:
    return {
        (
            number,
            ent[len(ent) > 1 and ent[0].lower_ == "the"].idx + shift,
            ent.end_char + shift,
            ent.label_,
        )
        for ent in doc.ents
    }


def turns() -> None:
    """The peer gets every fifth turn."""
    nlp, peer = load_ours(), load_peer()
    ours, theirs = [], []
    for conversation in calls()[:150]:
        call = LiveConversation(nlp)
        for number, text in enumerate(conversation):
            start = time.process_time()
            call.add(text, speaker="AB"[number % 2])
            ours.append(time.process_time() - start)
        theirs += [seconds(peer, text) for text in conversation[::5]]
    for name, percentile in (("median", 50), ("99th percentile", 99)):
        times = (1000 * np.percentile(each, percentile) for each in (ours, theirs))
        show(f"A live turn, {name} of {len(ours):,}", *times, "ms")


def flat() -> None:
    """One call of 100,000 turns, which is some days of talk."""
    call = LiveConversation(load_ours())
    texts = list(islice(cycle(utterances()), 100_000))
    for number, part in enumerate(in_rounds(texts)):
        median = 1000 * np.median([seconds(call.add, text) for text in part])
        if number in (0, 9, 19):
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            n_turns = (number + 1) * len(part)
            print(f"After {n_turns:,} turns: {median:.3f} ms a turn, {pages * 4096 / 1e6:.0f} MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (long, accuracy, turns, flat)}
    for name in sys.argv[1:] or parts:
        parts[name]()
