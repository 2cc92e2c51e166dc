"""Finding the entities in docs, and writing them there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import numpy as np
from spacy.attrs import ENT_ID, ENT_IOB, ENT_KB_ID, ENT_TYPE
from spacy.tokens import Doc, Span, SpanGroup

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.conventions import IOB_BEGIN, IOB_INSIDE, IOB_OUTSIDE
from skipner_spacy.crf.lattice import Lattice
from skipner_spacy.crf.spans import (
    likely_spans,
    posterior_spans,
    span_probabilities,
    viterbi_spans,
    without_overlaps,
)
from skipner_spacy.model.entity_model import Recogniser
from skipner_spacy.model.gold import is_preset, preset_masks
from skipner_spacy.model.settings import Settings
from skipner_spacy.pipeline.confidence import confidence_key, forget_confidences

# (start, end, label, probability), in a doc's tokens. The probability is NaN if not asked for.
Found = tuple[int, int, str, float]


@dataclass
class Prediction:
    """What was found in one doc, apart from its preset entities."""

    ents: list[Found] = field(default_factory=list)
    candidates: list[Found] = field(default_factory=list)
    keeps_presets: bool = False


def output_labels(labels: Sequence[str], settings: Settings) -> list[str | None]:
    """Return what each of a model's labels is written as, or `None` if it is dropped."""
    return [settings.label_map.get(label, label) or None for label in labels]


def label_numbers(labels: Sequence[str], settings: Settings) -> dict[str, int]:
    """Return the number of each of a model's labels, under its own name and as it is written."""
    own = {label: number for number, label in enumerate(labels)}
    written = output_labels(labels, settings)
    return own | {label: written.index(label) for label in written if label}


def predict(recogniser: Recogniser, docs: Sequence[Doc], settings: Settings) -> list[Prediction]:
    predictions = [Prediction() for _ in docs]
    if not docs:
        return predictions
    labeller = recogniser.labeller
    table = recogniser.read(docs)
    tokens, rows = recogniser.prepare(table)
    masks = None
    if not settings.overwrite and np.count_nonzero(table.iobs) and is_preset(table.iobs).any():
        masks = preset_masks(table, rows, labeller.scheme, label_numbers(labeller.labels, settings))
        for number in np.unique(table.documents[is_preset(table.iobs)]):
            predictions[number].keeps_presets = True
    if not len(tokens.bounds):
        return predictions
    lattice = labeller.lattice(tokens, masks)
    labels = output_labels(labeller.labels, settings)
    offsets = [0, *accumulate(map(len, docs))]

    def place(spans: Ints, probabilities: Floats) -> list[tuple[Prediction, Found]]:
        if masks is not None:
            is_new = ~is_preset(table.iobs[rows[spans[:, 0]]])
            spans, probabilities = spans[is_new], probabilities[is_new]
        placed = []
        for (start, end, label), probability in zip(
            spans.tolist(), probabilities.tolist(), strict=True
        ):
            if name := labels[label]:
                first, last = rows.item(start), rows.item(end - 1)
                number = table.documents.item(first)
                found = first - offsets[number], last + 1 - offsets[number], name, probability
                placed.append((predictions[number], found))
        return placed

    for prediction, found in place(*decode(lattice, settings)):
        prediction.ents.append(found)
    if settings.spans_key is not None:
        for prediction, found in place(*likely_spans(lattice, settings.spans_threshold)):
            prediction.candidates.append(found)
    return predictions


def decode(lattice: Lattice, settings: Settings) -> tuple[Ints, Floats]:
    """Return the spans that the settings choose, and their probabilities."""
    if settings.threshold is not None:
        spans, probabilities = likely_spans(lattice, settings.threshold)
        stays = without_overlaps(spans, probabilities)
        return spans[stays], probabilities[stays]
    spans = viterbi_spans(lattice) if settings.decoding == "viterbi" else posterior_spans(lattice)
    if settings.confidence_attr is None:
        return spans, np.full(len(spans), math.nan)
    return spans, span_probabilities(lattice, spans)


def annotate(doc: Doc, prediction: Prediction, settings: Settings) -> None:
    """Write the entities, and set every token that is in none and not blocked to O."""
    attrs = [ENT_IOB, ENT_TYPE, *([ENT_KB_ID, ENT_ID] if settings.overwrite else [])]
    if settings.overwrite and settings.confidence_attr:
        forget_confidences(doc, settings.confidence_attr)
    array: Any
    if prediction.keeps_presets:
        array = doc.to_array(attrs)
        array[~is_preset(array[:, 0]), 0] = IOB_OUTSIDE
    else:
        array = np.zeros((len(doc), len(attrs)), dtype=np.uint64, order="F")
        array[:, 0] = IOB_OUTSIDE
    # Labels have to outlive a memory zone.
    add_string: Any = doc.vocab.strings.add
    for start, end, label, probability in prediction.ents:
        array[start:end, 1] = add_string(label, allow_transient=False)
        array[start:end, 0] = IOB_INSIDE
        array[start, 0] = IOB_BEGIN
        if settings.confidence_attr:
            key = confidence_key(Span(doc, start, end), settings.confidence_attr)
            doc.user_data[key] = probability
    doc.from_array(attrs, array)
    if settings.spans_key is not None:
        doc.spans[settings.spans_key] = SpanGroup(
            doc,
            name=settings.spans_key,
            spans=[
                Span(doc, start, end, add_string(label, allow_transient=False))
                for start, end, label, _ in prediction.candidates
            ],
            attrs={"scores": np.array([found[3] for found in prediction.candidates], np.float32)},
        )
