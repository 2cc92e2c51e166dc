"""The gold entities of some docs, as arrays."""

import warnings
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from spacy.strings import get_string_id

from skipner_spacy.core.arrays import Hashes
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
