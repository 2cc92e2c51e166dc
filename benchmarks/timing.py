"""What the benchmarks of tagging share: the peer, the texts and the clock.

Times are CPU times. A machine's speed drifts, so the sides of a comparison take turns.
"""

import functools
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import spacy
from corpora import conversations
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import use_ops

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.formats.tokenizer import TurnTokenizer
from skipner_spacy.pipeline.loading import find_pipe, load_pipeline

PEER = "en_core_web_sm"
# The peer is slow, and its speed does not depend on how much it has read.
PEER_WORDS = 50_000
N_ROUNDS = 20
_N_WARMING_CALLS = 3

# What one side of a comparison has to do in each round: a lazy stream of docs, and its size.
Rounds = Iterator[tuple[Iterable[Doc], int]]


def load_peer() -> Language:
    """With NumPy's matrix products, which here are faster than those that it uses by default."""
    with use_ops("numpy", use_blis=False):
        return warmed(spacy.load(PEER, enable=["ner"]))


def load_ours(**settings: Any) -> Language:
    """Return the shipped model, knowing only the words of the warm-up."""
    nlp = load_pipeline()
    pipe = find_pipe(nlp)
    # All pipelines share the shipped model and its cache of words, until they load their own.
    pipe.from_bytes(_shipped_bytes()).cfg.update(settings)
    return warmed(nlp)


@functools.cache
def _shipped_bytes() -> bytes:
    return find_pipe(load_pipeline()).to_bytes()


def warmed(nlp: Language) -> Language:
    for turns in _read("swda", 1_010_000)[:_N_WARMING_CALLS]:
        nlp(BREAK.join(turns))
    return nlp


def calls() -> list[list[str]]:
    """Return the turns of a million words of telephone calls, none of which warms up."""
    return _read("swda", 1_010_000)[_N_WARMING_CALLS:]


def utterances() -> list[str]:
    return [turn for turns in calls() for turn in turns]


def podcasts(n_words: int = 1_000_000) -> list[list[str]]:
    return _read("changelog", n_words)


@functools.cache
def _read(source: str, n_words: int) -> list[list[str]]:
    return [[" ".join(turn.split()) for turn in turns] for turns in conversations(source, n_words)]


def count_words(texts: Iterable[str]) -> int:
    return sum(len(text.split()) for text in texts)


def first_words(texts: list[str], n_words: int) -> list[str]:
    counts = np.cumsum([len(text.split()) for text in texts])
    return texts[: counts.searchsorted(n_words) + 1]


def in_rounds(items: Sequence[Any]) -> list[Any]:
    size = -(-len(items) // N_ROUNDS)
    return [items[start : start + size] for start in range(0, len(items), size)]


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def race(*sides: Rounds) -> list[float]:
    """Return how much each side does in a second. Setting a round up is not timed."""
    sizes, times = np.zeros((2, len(sides)))
    for works in zip(*sides, strict=True):
        sizes += [size for _, size in works]
        times += [seconds(deque, docs, 0) for docs, _ in works]
    return (sizes / times).tolist()


def piping(nlp: Language, rounds: Iterable[list[str]]) -> Rounds:
    """The last component alone. Sizes are in tokens, breaks not counted."""
    tokenizer = TurnTokenizer(nlp)
    for texts in rounds:
        docs = list(map(tokenizer, texts))
        n_breaks = sum(text.count(BREAK) for text in texts)
        yield nlp.pipeline[-1][1].pipe(docs), sum(map(len, docs)) - n_breaks


def streaming(nlp: Language, rounds: Iterable[list[str]]) -> Rounds:
    """`nlp.pipe`, tokenising included. Sizes are in words."""
    return ((nlp.pipe(texts), count_words(texts)) for texts in rounds)


def show(name: str, ours: float, theirs: float, unit: str) -> None:
    ratio, digits = (theirs / ours, 3) if unit == "ms" else (ours / theirs, 0)
    print(f"{name}: {ours:,.{digits}f} against {theirs:,.{digits}f} {unit}, {ratio:.1f}x")


class Clock:
    """The CPU seconds of each stage, without those of the stages inside it."""

    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start, inner = time.process_time(), self.seconds.total()
        yield
        self.seconds[name] += time.process_time() - start - (self.seconds.total() - inner)

    def timed(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        return self.stage(name)(function)

    def track(self, items: Iterable[Any], description: str, total: Any = None) -> Iterable[Any]:
        with self.stage(description):
            yield from items
