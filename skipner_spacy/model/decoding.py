"""Choosing entities from a tagger's scores, as the settings ask."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.crf.lattice import Lattice
from skipner_spacy.crf.spans import (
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


NO_SPANS = Spans(np.zeros((0, 3), dtype=np.int64), np.zeros(0))


def output_labels(labels: Sequence[str], settings: Settings) -> list[str | None]:
    """Return what each of a model's labels is written as, or `None` if it is dropped."""
    return [settings.label_map.get(label, label) or None for label in labels]


def label_numbers(labels: Sequence[str], settings: Settings) -> dict[str, int]:
    """Return the number of each of a model's labels, under its own name and as it is written."""
    own = {label: number for number, label in enumerate(labels)}
    written = output_labels(labels, settings)
    return own | {label: written.index(label) for label in written if label}


def decode(lattice: Lattice, settings: Settings) -> Spans:
    """Return the spans that the settings choose."""
    if settings.threshold is not None:
        spans, probabilities = likely_spans(lattice, settings.threshold)
        stays = without_overlaps(spans, probabilities)
        return Spans(spans[stays], probabilities[stays])
    spans = viterbi_spans(lattice) if settings.decoding == "viterbi" else posterior_spans(lattice)
    if settings.confidence_attr is None:
        return Spans(spans, np.full(len(spans), math.nan))
    return Spans(spans, span_probabilities(lattice, spans))
