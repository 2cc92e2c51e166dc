"""What the earlier parts of a conversation leave for reading the later ones."""

import numpy as np

from skipner_spacy.core.arrays import Hashes, Ints
from skipner_spacy.core.hashing import cells_holding, empty_cells

# A table with more words than this forgets all but half as many.
MAX_WORDS = 50_000


class Memory:
    """The state of the columns that read a whole doc. Its size has a bound.

    A doc with one at `doc.user_data[MEMORY]` is read as the next part of that conversation.
    """

    def __init__(self) -> None:
        # Each hash table, and how many words it holds at most.
        self._tables: dict[str, tuple[Hashes, int]] = {}
        self._arrays: dict[str, Ints] = {}

    def cells(self, name: str, n_new: int) -> Hashes:
        """Return the cells of a hash table of words, with room for so many more."""
        cells, n_held = self._tables.get(name) or (empty_cells(n_new), 0)
        if 3 * (n_held + n_new) > 2 * len(cells):
            held = cells[cells[:, 0] != 0]
            if len(held) > MAX_WORDS:
                held = held[held[:, 0].argsort()[: MAX_WORDS // 2]]
            cells, n_held = cells_holding(held, len(held) + n_new), len(held)
        self._tables[name] = cells, n_held + n_new
        return cells

    def has_words(self, name: str) -> bool:
        """Whether a table has been asked for room."""
        return name in self._tables

    def array(self, name: str, n_columns: int) -> Ints:
        """Return one row of numbers to change in place, which starts as zeros."""
        if name not in self._arrays:
            self._arrays[name] = np.zeros((1, n_columns), np.int64)
        return self._arrays[name]
