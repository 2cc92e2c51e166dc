"""Reading what is known of entities: gold labels to train on, and presets to decode around."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, ORTH
from spacy.strings import get_string_id
from spacy.tokens import Doc, Span
from spacy.training import Example

from skipner_spacy.core.arrays import Bools, Hashes, Ints
from skipner_spacy.core.conventions import (
    IOB_BEGIN,
    IOB_INSIDE,
    IOB_OUTSIDE,
    IOB_UNSET,
    MARKED_LABELS,
)
from skipner_spacy.crf.scheme import Masks, Scheme
from skipner_spacy.features.tokens import gather
from skipner_spacy.model.table import Table

_IOBS = {"B": IOB_BEGIN, "U": IOB_BEGIN, "I": IOB_INSIDE, "L": IOB_INSIDE, "O": IOB_OUTSIDE}


class Gold(NamedTuple):
    """The annotation of some docs, on the tokens that the model will see."""

    iobs: Hashes
    ent_types: Hashes
    labels: list[str]  # those that occur or are said to be marked
    marked_labels: list[frozenset[str] | None]  # for each doc
    misfits: list[str]  # each entity that the model could never find: where it is, and why

    def onto(self, table: Table) -> Table:
        return replace(table, iobs=self.iobs, ent_types=self.ent_types)

    def renamed(self, names: Mapping[str, str]) -> "Gold":
        if not names.keys() & self.labels:
            return self
        ent_types = self.ent_types.copy()
        for old, new in names.items():
            ent_types[self.ent_types == get_string_id(old)] = get_string_id(new)

        def rename(labels: Collection[str]) -> frozenset[str]:
            return frozenset(names.get(label, label) for label in labels)

        marked = [labels and rename(labels) for labels in self.marked_labels]
        return Gold(self.iobs, ent_types, sorted(rename(self.labels)), marked, self.misfits)

    def warn_of_misfits(self) -> None:
        if self.misfits:
            warnings.warn(
                f"Entities that do not fit the tokens count as unknown: {len(self.misfits)} in "
                f"all, such as {'; '.join(self.misfits[:3])}.",
                stacklevel=3,
            )


def read_gold(items: Sequence[Doc | Example], table: Table) -> Gold:
    """`table` holds the docs, or the examples' predicted docs."""
    references = [item if isinstance(item, Doc) else item.reference for item in items]
    arrays: list[Any] = []
    labels: set[str] = set()
    misfits = []
    for number, (item, reference) in enumerate(zip(items, references, strict=True)):
        if isinstance(item, Doc) or np.array_equal(item.x.to_array(ORTH), item.y.to_array(ORTH)):
            arrays.append(reference.to_array([ENT_IOB, ENT_TYPE]))
        else:
            array, lost = _align(item)
            arrays.append(array)
            labels.update(ent.label_ for ent in lost)
            misfits += [_place(ent, number, "begins or ends inside a token") for ent in lost]
    iobs, ent_types = np.concatenate(arrays).T
    begins = np.flatnonzero((iobs == IOB_BEGIN) & (ent_types != 0))
    for row in begins[np.unique(ent_types[begins], return_index=True)[1]]:
        labels.add(references[table.documents[row]].vocab.strings[int(ent_types[row])])
    for start, end in _crossing_breaks(table, iobs, ent_types):
        iobs[start:end] = ent_types[start:end] = IOB_UNSET
        number = int(table.documents[start])
        item, first = items[number], int(table.documents.searchsorted(number))
        span = (item if isinstance(item, Doc) else item.predicted)[start - first : end - first]
        misfits.append(_place(span, number, "crosses a sentence start or a blank line"))
    marked = list(map(marked_labels, references))
    labels.update(*filter(None, set(marked)))
    return Gold(iobs, ent_types, sorted(labels), marked, misfits)


def marked_labels(doc: Doc) -> frozenset[str] | None:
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


def gold_masks(
    table: Table,
    rows: Ints,
    scheme: Scheme,
    labels: Sequence[str],
    marked_labels: Sequence[Collection[str]],
) -> Masks:
    """Allow what the annotation leaves open: anything on an unknown token, and on a token outside
    all entities, the labels that its doc does not mark."""
    kinds = {frozenset[str](): 0}
    of_docs = np.array(
        [kinds.setdefault(frozenset(marked), len(kinds)) for marked in marked_labels]
    )
    # A doc's spoken copy is numbered after all the docs, in the same order.
    of_rows = np.where(table.iobs == IOB_UNSET, 0, of_docs[table.documents % len(of_docs)])
    free = [[i for i, label in enumerate(labels) if label not in marked] for marked in kinds]
    numbers = {label: i for i, label in enumerate(labels)}
    return _masks(table, rows, scheme, numbers, of_rows, free)


def preset_masks(table: Table, rows: Ints, scheme: Scheme, numbers: Mapping[str, int]) -> Masks:
    """Fix the entities whose labels have `numbers`. Other entities and blocked tokens are O."""
    kinds = is_preset(table.iobs).astype(np.int64)
    return _masks(table, rows, scheme, numbers, kinds, [range(scheme.n_labels), ()])


def is_preset(iobs: Hashes) -> Bools:
    """A preset O fixes nothing, since an `entity_ruler` sets it on all that it does not match."""
    return (iobs == IOB_BEGIN) | (iobs == IOB_INSIDE)


def _masks(
    table: Table,
    rows: Ints,
    scheme: Scheme,
    numbers: Mapping[str, int],
    kinds: Ints,
    free_labels: Sequence[Collection[int]],
) -> Masks:
    labels = np.full(len(table.orths), -1)
    for label, number in numbers.items():
        labels[table.ent_types == get_string_id(label)] = number
    entities = np.where(labels >= 0, np.cumsum(table.iobs == IOB_BEGIN), -1)
    return scheme.mask(
        gather(entities, rows, -1), gather(labels, rows, -1), gather(kinds, rows), free_labels
    )
