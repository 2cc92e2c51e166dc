"""Why a span was matched to a catalogue, or why it was not."""

from dataclasses import replace

import numpy as np
from spacy.strings import get_string_id

from skipner_spacy.catalogue.entries import Entry
from skipner_spacy.catalogue.evidence import FEATURES, WEIGHTS
from skipner_spacy.catalogue.forms import plain_words
from skipner_spacy.catalogue.matching import Linker, probabilities
from skipner_spacy.core.conventions import IOB_BEGIN, IOB_INSIDE
from skipner_spacy.model.explanation import Explanation, Question, Reason
from skipner_spacy.model.linking import Link, Links
from skipner_spacy.model.settings import Settings
from skipner_spacy.model.table import Table

# A name in which more of the sounds differ is not worth showing.
_NEAR = 0.4


def explain_link(
    linker: Linker, links: Links, span: Question, settings: Settings
) -> tuple[Explanation | None, str]:
    """Return the evidence for the span's best candidate, if any, and the verdict in words."""
    weighing, refusals = links.choice.weighing, links.choice.refusals
    link = next((x for x in links.found if x.start < span.end and span.start < x.end), None)
    is_matched = link is not None and (link.start, link.end) == (span.start, span.end)
    numbers = []
    if weighing is not None:
        starts, ends, forms = weighing.candidates.rows.T
        is_same = (links.rows[starts] == span.start) & (links.rows[ends - 1] + 1 == span.end)
        entries = [linker.catalogue.entries[i] for i in linker.forms.entries[forms]]
        numbers = [
            number
            for number in np.flatnonzero(is_same).tolist()
            if not (link and is_matched) or entries[number] is link.entry
        ]
    if weighing is None or not numbers:
        if link is not None:
            return None, f"These words overlap a match with {_show(link.entry)}."
        return None, _describe_nearest(linker, span.text)
    number = max(numbers, key=weighing.logits.__getitem__)
    entry, is_near = entries[number], int(weighing.candidates.distances[number, 0] > 0)
    terms = (weighing.features[number] * WEIGHTS[is_near]).tolist()
    reasons = [Reason("", x.title, w) for x, w in zip(FEATURES.values(), terms, strict=True) if w]
    probability, label = float(probabilities(weighing.logits)[number]), entry.label
    verdict = f"{_show(entry)} has {('the same', 'nearly these')[is_near]} letters"
    if link and is_matched:
        probability, label = link.probability, link.label
        verdict += ", and is matched."
    else:
        verdict += f", but {refusals.get(number, 'the evidence is too weak')}."
    written = settings.label_map.get(label, label)
    explanation = Explanation(
        span.text,
        written or label or "a listed name",
        is_matched and bool(written),
        probability,
        "no listed name",
        sum(terms),
        sorted(reasons, key=lambda reason: -abs(reason.weight)),
    )
    return explanation, verdict


def with_links(table: Table, links: list[Link]) -> Table:
    """Return the table in which some mentions are preset, as their neighbours saw them."""
    iobs, ent_types = table.iobs.copy(), table.ent_types.copy()
    for link in links:
        iobs[link.start : link.end], iobs[link.start] = IOB_INSIDE, IOB_BEGIN
        ent_types[link.start : link.end] = get_string_id(link.fixed_label)
    return replace(table, iobs=iobs, ent_types=ent_types)


def _describe_nearest(linker: Linker, text: str) -> str:
    form, error = linker.forms.index.nearest(" ".join(plain_words(text)))
    name = _show(linker.catalogue.entries[linker.forms.entries[form]])
    if error > _NEAR:
        return "No listed name is like these words."
    if not error:
        return (
            f"{name} sounds the same, but these words were not compared with it: they are too "
            "short, or other words or another entity came first."
        )
    return (
        f"The nearest name is {name}, in which {error:.0%} of the sounds differ. It was not "
        "considered for these words. If it is often written so, list them as an alias."
    )


def _show(entry: Entry) -> str:
    return f'"{entry.name}" ({entry.id})' if entry.id else f'"{entry.name}"'
