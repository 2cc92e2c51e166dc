"""Fitting and scoring, as the benchmarks of accuracy share them."""

import statistics
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from skipner_spacy.pipeline.loading import find_pipe, load_pipeline
from skipner_spacy.training.scoring import evaluate

SEEDS = (0, 1, 2)


def fitted(docs: Sequence[Doc], **options: Any) -> Language:
    nlp = load_pipeline()
    find_pipe(nlp).fit(docs, **options)
    return nlp


def tagged(nlp: Language, docs: list[Doc]) -> Iterator[Doc]:
    """Yield what a model finds in copies of the docs that have only their tokens."""
    return nlp.pipe(
        Doc(nlp.vocab, [t.text for t in doc], [bool(t.whitespace_) for t in doc]) for doc in docs
    )


def f1(nlp: Language, docs: list[Doc], **options: Any) -> float:
    return 100 * evaluate(nlp, docs, **options).overall.f


def report(name: str, measure: Callable[[int], float], digits: int = 1) -> None:
    values = [measure(seed) for seed in SEEDS]
    each = ", ".join(f"{value:.{digits}f}" for value in values)
    print(f"{name}: {statistics.mean(values):.{digits}f} ({each})", flush=True)


def calibration_error(
    nlp: Language, docs: list[Doc], *, ignore_the: bool = False, dropped: Collection[str] = ()
) -> float:
    """The mean gap between confidence and precision, over ten bins with as many spans in each."""

    def key(ent: Span) -> tuple[int, int, str]:
        has_the = ignore_the and len(ent) > 1 and ent[0].lower_ == "the"
        return ent.start + has_the, ent.end, ent.label_

    outcomes = []
    for gold, doc in zip(docs, tagged(nlp, docs), strict=True):
        right = set(map(key, gold.ents))
        outcomes += [(e._.confidence, key(e) in right) for e in doc.ents if e.label_ not in dropped]
    bins = np.array_split(np.array(sorted(outcomes, key=lambda outcome: outcome[0])), 10)
    return float(sum(abs((part[:, 0] - part[:, 1]).sum()) for part in bins) / len(outcomes))
