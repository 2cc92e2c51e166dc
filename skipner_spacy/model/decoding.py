"""Choosing entities from a tagger's scores, as the settings ask."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.crf.lattice import Lattice
from skipner_spacy.crf.spans import (
    covering_spans,
    likely_spans,
    posterior_spans,
    span_probabilities,
    viterbi_spans,
    without_overlaps,
)
from skipner_spacy.model.settings import Settings


class Spans(NamedTuple):
    """Labelled spans, in order."""

    rows: Ints  # [n_spans, 3]: start, end and the label's number
    probabilities: Floats  # NaN where the settings ask for no confidences


class Reading(NamedTuple):
    """What a model makes of some tokens, before the settings choose from it."""

    lattice: Lattice
    best: Spans | None  # those on the best path, if they are known already
    # Where the written labels are not the CRF's: the probability of each for some spans, given
    # the CRF's label, [n_spans, n_written].
    shares: Callable[[Ints], Floats] | None
    by_word: bool = False  # as in `Output`


NO_SPANS = Spans(np.zeros((0, 3), dtype=np.int64), np.zeros(0))


def output_labels(labels: Sequence[str], settings: Settings) -> list[str | None]:
    """Return what each of a model's labels is written as, or `None` if it is dropped."""
    return [settings.label_map.get(label, label) or None for label in labels]


def label_numbers(labels: Sequence[str], settings: Settings) -> dict[str, int]:
    """Return the number of each of a model's labels, under its own name and as it is written."""
    own = {label: number for number, label in enumerate(labels)}
    written = output_labels(labels, settings)
    return own | {label: written.index(label) for label in written if label}


class Output(NamedTuple):
    """Which labels a model writes: its CRF's, some of those, or their fine labels."""

    labels: list[str]
    parents: list[int]  # for each, the number of the CRF's label
    # Where a classifier has to choose: 1 at each finest label's place in `labels`, if it has one.
    merging: Floats | None
    # Whether a threshold is for each word. A long number may be sure to be personal although no
    # one span is likely, since its edges and its label are in doubt.
    by_word: bool = False

    @classmethod
    def of(cls, names: Sequence[str], parents: Sequence[int]) -> "Output":
        """Return the output that writes each finest label under a name, or for "" not at all."""
        pairs = list(zip(names, parents, strict=True))
        written = [pair for pair in dict.fromkeys(pairs) if pair[0]]
        merging = np.array([[pair == each for each in written] for pair in pairs], dtype=float)
        is_split = len(set(pairs)) > len(set(parents))
        labels, numbers = [name for name, _ in written], [number for _, number in written]
        return cls(labels, numbers, merging if is_split else None)

    def crf_numbers(self, settings: Settings) -> dict[str, int]:
        """Return the CRF's number for each label, under its own name and as it is written."""
        numbers = label_numbers(self.labels, settings)
        return {label: self.parents[number] for label, number in numbers.items()}

    def own_shares(self, spans: Ints) -> Floats:
        """Return 1 at each span's label, if that is written, and 0 at the others."""
        return (spans[:, 2:] == self.parents).astype(np.float64)


def best_spans(lattice: Lattice) -> Spans:
    """Return the spans on the most probable path."""
    spans = viterbi_spans(lattice)
    return Spans(spans, span_probabilities(lattice, spans)) if len(spans) else NO_SPANS


def decode(reading: Reading, settings: Settings) -> Spans:
    """Return the spans that the settings choose."""
    lattice, best, shares, by_word = reading
    if settings.threshold is not None and not by_word:
        spans, probabilities = find_candidates(reading, settings.threshold)
        stays = without_overlaps(spans, probabilities)
        return Spans(spans[stays], probabilities[stays])
    if best is None or settings.decoding != "viterbi" or settings.threshold is not None:
        if settings.threshold is not None:
            spans = covering_spans(lattice, settings.threshold)
        else:
            spans = (viterbi_spans if settings.decoding == "viterbi" else posterior_spans)(lattice)
        is_scored = settings.confidence_attr is not None
        best = Spans(
            spans,
            span_probabilities(lattice, spans) if is_scored else np.full(len(spans), math.nan),
        )
    if shares is None or not len(best.rows):
        return best
    of_labels = shares(best.rows)
    # What the written labels leave of the probability belongs to those that are not written.
    kept = np.flatnonzero(of_labels.max(axis=1, initial=0) > 1 - of_labels.sum(axis=1))
    return _relabel(best, of_labels, kept, of_labels.argmax(axis=1)[kept])


def find_candidates(reading: Reading, floor: float) -> Spans:
    """Return every span whose probability is at least `floor`."""
    found = Spans(*likely_spans(reading.lattice, floor))
    if reading.shares is None or not len(found.rows):
        return found
    of_labels = reading.shares(found.rows)
    return _relabel(
        found, of_labels, *(of_labels * found.probabilities[:, None] >= floor).nonzero()
    )


def _relabel(spans: Spans, shares: Floats, kept: Ints, labels: Ints) -> Spans:
    rows = spans.rows[kept]
    rows[:, 2] = labels
    return Spans(rows, spans.probabilities[kept] * shares[kept, labels])
