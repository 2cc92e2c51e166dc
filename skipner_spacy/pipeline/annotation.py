"""Finding the entities in docs, and writing them there."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import numpy as np
from spacy.attrs import ENT_ID, ENT_IOB, ENT_KB_ID, ENT_TYPE
from spacy.tokens import Doc, Span, SpanGroup

from skipner_spacy.core.conventions import IOB_BEGIN, IOB_INSIDE, IOB_OUTSIDE, IOB_UNSET
from skipner_spacy.model.decoding import output_labels
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.explanation import Explanation, Question
from skipner_spacy.model.masks import is_preset, keeps_presets
from skipner_spacy.model.settings import Settings
from skipner_spacy.pipeline.confidence import confidence_key, forget_confidences
from skipner_spacy.pipeline.tables import table_for

# (start, end, label, probability), in a doc's tokens. The probability is NaN if not asked for.
Found = tuple[int, int, str, float]


@dataclass
class Prediction:
    """What was found in one doc, apart from its preset entities."""

    ents: list[Found] = field(default_factory=list)
    candidates: list[Found] = field(default_factory=list)
    keeps_presets: bool = False


def predict_docs(model: EntityModel, docs: Sequence[Doc], settings: Settings) -> list[Prediction]:
    """Return what the model finds in each doc."""
    predictions = [Prediction() for _ in docs]
    if not docs:
        return predictions
    table = table_for(model, docs)
    if keeps_presets(table, settings):
        for number in np.unique(table.documents[is_preset(table.iobs)]):
            predictions[number].keeps_presets = True
    ents, candidates = model.predict(table, settings)
    labels = output_labels(model.labels, settings)
    offsets = [0, *accumulate(map(len, docs))]
    for spans, is_entity in ((ents, True), (candidates, False)):
        for (start, end, label), probability in zip(*(x.tolist() for x in spans), strict=True):
            if name := labels[label]:
                number = table.documents.item(start)
                found = predictions[number].ents if is_entity else predictions[number].candidates
                found.append((start - offsets[number], end - offsets[number], name, probability))
    return predictions


def explain_span(
    model: EntityModel, span: Span, settings: Settings, against: str | None
) -> Explanation:
    """Explain a span. Entities that others set, which have no confidence, count as presets."""
    doc, attr = span.doc, settings.confidence_attr
    table = table_for(model, [doc])
    is_free = np.full(len(doc), settings.overwrite)
    for ent in doc.ents:
        is_ours = not attr or confidence_key(ent, attr) in doc.user_data
        if is_ours or (ent.start < span.end and span.start < ent.end):
            is_free[ent.start : ent.end] = True
    is_free[span.start : span.end] = True
    table.iobs[is_free] = table.ent_types[is_free] = IOB_UNSET
    question = Question(span.text, span.start, span.end, span.label_, against)
    return model.explain(table, question, settings)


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
