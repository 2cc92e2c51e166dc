"""Tidying, renaming and dropping labels."""

import unicodedata
from collections.abc import Mapping

from spacy.tokens import Doc, Span

from skipner_spacy.core.conventions import MARKED_LABELS

# From an old label to its new name. An empty name drops the label; labels not listed stay.
LabelMap = Mapping[str, str | None]


def tidy_label(label: str) -> str:
    """Return a label with plain letters and single spaces, which every format can hold."""
    return " ".join(unicodedata.normalize("NFKC", label).split())


def map_labels(doc: Doc, label_map: LabelMap) -> None:
    """Rename the doc's entities and marked labels in place. A dropped entity becomes outside."""
    mapped = [(ent, label_map[ent.label_]) for ent in doc.ents if ent.label_ in label_map]
    doc.set_ents(
        [Span(doc, ent.start, ent.end, label) for ent, label in mapped if label],
        outside=[ent for ent, label in mapped if not label],
        default="unmodified",
    )
    if MARKED_LABELS in doc.user_data:
        marked = (label_map.get(label, label) for label in doc.user_data[MARKED_LABELS])
        doc.user_data[MARKED_LABELS] = list(dict.fromkeys(filter(None, marked)))
