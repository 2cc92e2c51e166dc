"""Reading the gold entities of docs and examples, on the tokens that the model sees."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, ORTH
from spacy.strings import get_string_id
from spacy.tokens import Doc, Span
from spacy.training import Example

from skipner_spacy.core.arrays import Hashes
from skipner_spacy.core.conventions import (
    IOB_BEGIN,
    IOB_INSIDE,
    IOB_OUTSIDE,
    IOB_UNSET,
    MARKED_LABELS,
)
from skipner_spacy.model.gold import Gold
from skipner_spacy.model.table import Table

_IOBS = {"B": IOB_BEGIN, "U": IOB_BEGIN, "I": IOB_INSIDE, "L": IOB_INSIDE, "O": IOB_OUTSIDE}


def read_gold(items: Sequence[Doc | Example], table: Table) -> Gold:
    """Return the gold entities. `table` holds the docs, or the examples' predicted docs."""
    references = [item if isinstance(item, Doc) else item.reference for item in items]
    arrays: list[Any] = []
    labels: set[str] = set()
    misaligned = []
    for number, (item, reference) in enumerate(zip(items, references, strict=True)):
        if isinstance(item, Doc) or np.array_equal(item.x.to_array(ORTH), item.y.to_array(ORTH)):
            arrays.append(reference.to_array([ENT_IOB, ENT_TYPE]))
        else:
            array, lost = _align(item)
            arrays.append(array)
            labels.update(ent.label_ for ent in lost)
            misaligned += [_place(ent, number, "begins or ends inside a token") for ent in lost]
    iobs, ent_types = np.concatenate(arrays).T
    begins = np.flatnonzero((iobs == IOB_BEGIN) & (ent_types != 0))
    for row in begins[np.unique(ent_types[begins], return_index=True)[1]]:
        labels.add(references[table.documents[row]].vocab.strings[int(ent_types[row])])
    for start, end in _crossing_breaks(table, iobs, ent_types):
        iobs[start:end] = ent_types[start:end] = IOB_UNSET
        number = int(table.documents[start])
        item, first = items[number], int(table.documents.searchsorted(number))
        span = (item if isinstance(item, Doc) else item.predicted)[start - first : end - first]
        misaligned.append(_place(span, number, "crosses a sentence start or a blank line"))
    marked = list(map(marked_labels, references))
    labels.update(*filter(None, set(marked)))
    return Gold(iobs, ent_types, sorted(labels), marked, misaligned)


def marked_labels(doc: Doc) -> frozenset[str] | None:
    """Return the labels that the doc's annotators looked for, if it says."""
    marked = doc.user_data.get(MARKED_LABELS)
    if isinstance(marked, str):
        raise ValueError(f"user_data[{MARKED_LABELS!r}] must be a list, such as [{marked!r}].")
    return None if marked is None else frozenset(marked)


def _place(span: Span, doc_number: int, problem: str) -> str:
    return f"{span.text!r} at character {span.start_char} of doc {doc_number + 1}, which {problem}"


def _align(eg: Example) -> tuple[Hashes, list[Span]]:
    """Return ENT_IOB and ENT_TYPE on the predicted tokens, and the entities that do not fit."""
    aligned, tags = eg.get_aligned_ents_and_ner()
    rows = {tag: (_IOBS[tag[0]], get_string_id(tag[2:])) for tag in set(tags) - {None, "-"}}
    array = np.array([rows.get(tag, (IOB_UNSET, 0)) for tag in tags], np.uint64).reshape(-1, 2)
    extents = {(span.start, span.end - 1) for span in aligned}
    # Each use of `eg.alignment` hashes both docs.
    y2x = eg.alignment.y2x
    lost = []
    for ent in eg.reference.ents:
        tokens = y2x[ent.start : ent.end]
        if not len(tokens) or (tokens[0], tokens[-1]) not in extents:
            array[tokens] = IOB_UNSET
            lost.append(ent)
    return array, lost


def _crossing_breaks(table: Table, iobs: Hashes, ent_types: Hashes) -> list[tuple[int, int]]:
    """Return the first row and the end of each entity that has words in two sequences."""
    rows = np.flatnonzero(ent_types)
    entities = np.cumsum(iobs[rows] == IOB_BEGIN)
    is_word = table.is_word[rows]
    sequences = np.flatnonzero(table.breaks).searchsorted(rows[is_word], side="right")
    crosses = (np.diff(entities[is_word]) == 0) & (np.diff(sequences) > 0)
    crossing = np.unique(entities[is_word][1:][crosses])
    starts, ends = entities.searchsorted(crossing), entities.searchsorted(crossing, side="right")
    return list(zip(rows[starts].tolist(), (rows[ends - 1] + 1).tolist(), strict=True))
