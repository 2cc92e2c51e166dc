"""Finding the entities in docs, and writing them there."""

from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from operator import itemgetter
from typing import Any

import numpy as np
from spacy.attrs import ENT_ID, ENT_IOB, ENT_KB_ID, ENT_TYPE
from spacy.tokens import Doc, Span, SpanGroup

from skipner_spacy.catalogue.entries import Entry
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


@dataclass
class Prediction:
    """What was found in one doc, apart from its preset entities."""

    ents: list[Found] = field(default_factory=list)
    candidates: list[Found] = field(default_factory=list)
    keeps_presets: bool = False
    # The own labels of the entities that `label_map` has renamed, by their start and end.
    renamed: dict[tuple[int, int], str] = field(default_factory=dict)
    # The catalogue's entries for the entities that mention one, likewise.
    entries: dict[tuple[int, int], Entry] = field(default_factory=dict)


def predict_docs(cascade: Cascade, docs: Sequence[Doc], settings: Settings) -> list[Prediction]:
    """Return what the model finds in each doc."""
    predictions = [Prediction() for _ in docs]
    if not docs:
        return predictions
    if len(docs) > 1 and any(MEMORY in doc.user_data for doc in docs):
        return [predict_docs(cascade, [doc], settings)[0] for doc in docs]
    table = table_for(cascade.model, docs)
    if keeps_presets(table, settings):
        for number in np.unique(table.documents[is_preset(table.iobs)]):
            predictions[number].keeps_presets = True
    ents, candidates, links = cascade.predict(table, settings)
    labels = output_labels(cascade.labels, settings)
    offsets = [0, *accumulate(map(len, docs))]
    for spans, is_entity in ((ents, True), (candidates, False)):
        for (start, end, label), probability in zip(*(x.tolist() for x in spans), strict=True):
            if name := labels[label]:
                number = table.documents.item(start)
                found = predictions[number].ents if is_entity else predictions[number].candidates
                found.append((start - offsets[number], end - offsets[number], name, probability))
                if is_entity and name != cascade.labels[label]:
                    predictions[number].renamed[found[-1][:2]] = cascade.labels[label]
    for link in links.found if links else ():
        number = table.documents.item(link.start)
        _add_link(predictions[number], link, offsets[number], settings)
    return predictions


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


def annotate(doc: Doc, prediction: Prediction, settings: Settings) -> None:
    """Write the entities, and set every token that is in none and not blocked to O."""
    if prediction.ents and settings.split_tokens:
        prediction = _without_marks(doc, prediction)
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
            key = extension_key(settings.confidence_attr, Span(doc, start, end))
            doc.user_data[key] = probability
    doc.from_array(attrs, array)
    for (start, end), entry in prediction.entries.items():
        for i in range(start, end):
            doc[i].ent_kb_id_ = entry.id or entry.name
        doc.user_data[extension_key("catalogue_name", Span(doc, start, end))] = entry.name
    for (start, end), label in prediction.renamed.items():
        doc.user_data[value_label_key(doc[start:end])] = label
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
