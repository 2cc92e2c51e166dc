"""The gold entities of some docs, as arrays."""

import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id

from skipner_spacy.core.arrays import Hashes, Ints, join_ranges
from skipner_spacy.core.conventions import IOB_BEGIN, IOB_INSIDE
from skipner_spacy.model.table import Table


class Gold(NamedTuple):
    """The annotation of some docs, on the tokens that the model will see."""

    iobs: Hashes
    ent_types: Hashes
    labels: list[str]  # those that occur or are said to be marked
    marked_labels: list[frozenset[str] | None]  # for each doc
    misaligned: list[str]  # each entity that the model could never find: where it is, and why

    def onto(self, table: Table) -> Table:
        """Return the table with these entities."""
        return replace(table, iobs=self.iobs, ent_types=self.ent_types)

    def renamed(self, names: Mapping[str, str]) -> "Gold":
        """Return a copy in which some labels have new names."""
        if not names.keys() & self.labels:
            return self
        ent_types = self.ent_types.copy()
        for old, new in names.items():
            ent_types[self.ent_types == get_string_id(old)] = get_string_id(new)

        def rename(labels: Collection[str]) -> frozenset[str]:
            return frozenset(names.get(label, label) for label in labels)

        marked = [labels and rename(labels) for labels in self.marked_labels]
        return Gold(self.iobs, ent_types, sorted(rename(self.labels)), marked, self.misaligned)

    def warn_of_misaligned(self) -> None:
        """Give one warning for all the entities that do not fit the tokens."""
        if self.misaligned:
            warnings.warn(
                f"Entities that do not fit the tokens count as unknown: {len(self.misaligned)} in "
                f"all, such as {'; '.join(self.misaligned[:3])}.",
                stacklevel=3,
            )


def entity_spans(table: Table) -> Ints:
    """Return the start and the end of each entity, as rows."""
    starts = np.flatnonzero((table.iobs == IOB_BEGIN) & (table.ent_types != 0))
    stops = np.flatnonzero(np.r_[table.iobs != IOB_INSIDE, True])
    return np.column_stack([starts, stops[stops.searchsorted(starts, side="right")]])


def span_texts(table: Table, spans: Ints) -> list[tuple[str, ...]]:
    """Return the words of some spans, in lower case."""
    return [
        tuple(table.strings[orth].lower() for orth in table.orths[start:end].tolist())
        for start, end in spans[:, :2].tolist()
    ]


def with_entities(table: Table, spans: Ints, labels: Sequence[str]) -> Table:
    """Return a copy of the table in which some spans are entities."""
    iobs, ent_types = table.iobs.copy(), table.ent_types.copy()
    rows = join_ranges(spans[:, 0], spans[:, 1])
    iobs[rows], ent_types[rows] = IOB_INSIDE, label_ids(labels).repeat(spans[:, 1] - spans[:, 0])
    iobs[spans[:, 0]] = IOB_BEGIN
    return replace(table, iobs=iobs, ent_types=ent_types)


def label_ids(labels: Iterable[str]) -> Hashes:
    """Return what a table's `ent_types` has for each label."""
    return np.array(list(map(get_string_id, labels)), dtype=np.uint64)
