"""Finding the entities in docs, and writing them there."""

from bisect import insort
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from operator import itemgetter
from typing import Any

import numpy as np
from spacy.attrs import ENT_ID, ENT_IOB, ENT_KB_ID, ENT_TYPE
from spacy.tokens import Doc, Span, SpanGroup

from skipner_spacy.catalogue.entries import Entry
from skipner_spacy.core.arrays import Hashes
from skipner_spacy.core.conventions import IOB_BEGIN, IOB_INSIDE, IOB_OUTSIDE, IOB_UNSET, MEMORY
from skipner_spacy.formats.extensions import extension_key
from skipner_spacy.model.decoding import output_labels
from skipner_spacy.model.explanation import Explanation, Question
from skipner_spacy.model.label_sets import Cascade
from skipner_spacy.model.linking import Link
from skipner_spacy.model.masks import is_preset, keeps_presets
from skipner_spacy.model.settings import Settings
from skipner_spacy.pipeline.confidence import forget_confidences
from skipner_spacy.pipeline.edges import split_edges
from skipner_spacy.pipeline.tables import table_for
from skipner_spacy.pipeline.values import value_label_key

# (start, end, label, probability), in a doc's tokens. The probability is NaN if not asked for.
Found = tuple[int, int, str, float]


@dataclass(slots=True)
class Prediction:
    """What was found in one doc, apart from its preset entities."""

    ents: list[Found] = field(default_factory=list)
    candidates: list[Found] = field(default_factory=list)
    keeps_presets: bool = False
    # The own labels of the entities that `label_map` has renamed, by their start and end.
    renamed: dict[tuple[int, int], str] = field(default_factory=dict)
    # The catalogue's entries for the entities that mention one, likewise.
    entries: dict[tuple[int, int], Entry] = field(default_factory=dict)


# What is written on a token, and its values outside all entities; and the same with `overwrite`.
_WRITTEN = [ENT_IOB, ENT_TYPE], np.array([[IOB_OUTSIDE, 0]], np.uint64)
_OVERWRITTEN = [ENT_IOB, ENT_TYPE, ENT_KB_ID, ENT_ID], np.array([[IOB_OUTSIDE, 0, 0, 0]], np.uint64)


def predict_docs(
    cascade: Cascade, docs: Sequence[Doc], settings: Settings
) -> list[Prediction | None]:
    """Return what the model finds in each doc, or `None` if it has no entities at all."""
    if not docs:
        return []
    if len(docs) > 1 and any(MEMORY in doc.user_data for doc in docs):
        return [predict_docs(cascade, [doc], settings)[0] for doc in docs]
    table = table_for(cascade.model, docs)
    ents, candidates, links = cascade.predict(table, settings)
    has_presets = keeps_presets(table, settings)
    if not (len(ents.rows) or len(candidates.rows) or links or has_presets):
        return [None] * len(docs)
    predictions: defaultdict[int, Prediction] = defaultdict(Prediction)
    if has_presets:
        for number in np.unique(table.documents[is_preset(table.iobs)]).tolist():
            predictions[number].keeps_presets = True
    labels = output_labels(cascade.labels, settings)
    offsets = [0, *accumulate(map(len, docs))]
    for (rows, probabilities), is_entity in ((ents, True), (candidates, False)):
        for (start, end, label), probability in zip(
            rows.tolist(), probabilities.tolist(), strict=True
        ):
            if name := labels[label]:
                number = table.documents.item(start)
                prediction, offset = predictions[number], offsets[number]
                found = prediction.ents if is_entity else prediction.candidates
                found.append((start - offset, end - offset, name, probability))
                if is_entity and name != cascade.labels[label]:
                    prediction.renamed[found[-1][:2]] = cascade.labels[label]
    for link in links.found if links else ():
        number = table.documents.item(link.start)
        _add_link(predictions[number], link, offsets[number], settings)
    return [predictions.get(number) for number in range(len(docs))]


def _add_link(prediction: Prediction, link: Link, offset: int, settings: Settings) -> None:
    if name := settings.label_map.get(link.label, link.label):
        extent = link.start - offset, link.end - offset
        found = *extent, name, link.probability
        insort(prediction.ents, found)
        prediction.entries[extent] = link.entry
        if name != link.label:
            prediction.renamed[extent] = link.label
        if settings.spans_key is not None and link.probability >= settings.spans_threshold:
            insort(prediction.candidates, found, key=itemgetter(0))


def explain_span(
    cascade: Cascade, span: Span, settings: Settings, against: str | None
) -> Explanation:
    """Explain a span. Entities that others set, which have no confidence, count as presets."""
    doc, attr = span.doc, settings.confidence_attr
    table = replace(table_for(cascade.model, [doc]), memory=None)
    is_free = np.full(len(doc), settings.overwrite)
    for ent in doc.ents:
        is_ours = not attr or extension_key(attr, ent) in doc.user_data
        if is_ours or (ent.start < span.end and span.start < ent.end):
            is_free[ent.start : ent.end] = True
    is_free[span.start : span.end] = True
    table.iobs[is_free] = table.ent_types[is_free] = IOB_UNSET
    question = Question(span.text, span.start, span.end, span.label_, against)
    return cascade.explain(table, question, settings)


def annotate(doc: Doc, prediction: Prediction | None, settings: Settings) -> None:
    """Write the entities, and set every token that is in none and not blocked to O."""
    if prediction and settings.split_tokens:
        prediction = _without_marks(doc, prediction)
    attrs, outside = _OVERWRITTEN if settings.overwrite else _WRITTEN
    if settings.overwrite and settings.confidence_attr:
        forget_confidences(doc, settings.confidence_attr)
    array: Any
    if prediction and prediction.keeps_presets:
        array = doc.to_array(attrs)
        array[~is_preset(array[:, 0]), 0] = IOB_OUTSIDE
    else:
        array = outside.T.repeat(len(doc), 1).T  # `from_array` reads it column by column.
    if prediction:
        _add_entities(doc, prediction, settings.confidence_attr, array)
    doc.from_array(attrs, array)
    if prediction:
        _add_details(doc, prediction)
    if settings.spans_key is not None:
        candidates = prediction.candidates if prediction else []
        doc.spans[settings.spans_key] = SpanGroup(
            doc,
            name=settings.spans_key,
            spans=[
                Span(doc, start, end, _label(doc, label)) for start, end, label, _ in candidates
            ],
            attrs={"scores": np.array([found[3] for found in candidates], np.float32)},
        )


def _add_entities(doc: Doc, prediction: Prediction, attr: str | None, array: Hashes) -> None:
    for start, end, label, probability in prediction.ents:
        array[start, 0], array[start, 1] = IOB_BEGIN, _label(doc, label)
        if end - start > 1:
            array[start + 1 : end, 0], array[start + 1 : end, 1] = IOB_INSIDE, array[start, 1]
        if attr:
            doc.user_data[extension_key(attr, Span(doc, start, end))] = probability


def _add_details(doc: Doc, prediction: Prediction) -> None:
    for (start, end), entry in prediction.entries.items():
        for i in range(start, end):
            doc[i].ent_kb_id_ = entry.id or entry.name
        doc.user_data[extension_key("catalogue_name", Span(doc, start, end))] = entry.name
    for (start, end), label in prediction.renamed.items():
        doc.user_data[value_label_key(doc[start:end])] = label


def _label(doc: Doc, label: str) -> int:
    """Labels have to outlive a memory zone."""
    strings: Any = doc.vocab.strings
    return strings.add(label, allow_transient=False)  # type: ignore[no-any-return]


def _without_marks(doc: Doc, prediction: Prediction) -> Prediction:
    """Split the marks off the entities' edges, and return the prediction on the new tokens."""
    if not (splits := split_edges(doc, [found[:2] for found in prediction.ents])):
        return prediction
    n_added = np.zeros((2, len(doc)), dtype=int)
    n_added[:, list(splits)] = np.array(list(splits.values())).T
    places = (np.arange(len(doc)) + n_added.sum(axis=0).cumsum() - n_added[1]).tolist()

    def move(spans: list[Found]) -> list[Found]:
        return [(places[start], places[end - 1] + 1, label, p) for start, end, label, p in spans]

    def rekey(values: dict[tuple[int, int], Any]) -> dict[tuple[int, int], Any]:
        return {(places[start], places[end - 1] + 1): x for (start, end), x in values.items()}

    return replace(
        prediction,
        ents=move(prediction.ents),
        candidates=move(prediction.candidates),
        renamed=rekey(prediction.renamed),
        entries=rekey(prediction.entries),
    )
