"""Reading some columns side by side onto one *sheet*, which a kernel can take at once."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.lanes import get, put
from skipner_spacy.features.columns.base import (
    Columns,
    Reader,
    TokenColumn,
    View,
    WordColumn,
    Words,
)
from skipner_spacy.features.tokens import Tokens

_NO_VALUES = np.zeros((0, 0), np.float32)


class Sheet(NamedTuple):
    """The columns of some word types or tokens."""

    codes: Hashes  # [n_rows, n_items]
    values: Floats  # float32 [n_items, n_valued]


class Source(NamedTuple):
    """Where one slot of a column stands on a sheet."""

    row: int  # of the codes
    value: int = -1  # its place among the values, if it has one
    shift: int = 0  # from an item to the one that a template reads


class TypeCodes(NamedTuple):
    """The codes that tokens take from their word types."""

    rows: Hashes  # [n_columns, n_types], for the columns with one code
    tables: dict[str, Hashes]  # [n_types, n_codes], for the others


class WordSheets:
    """Reads some word columns: first those that give lists, and then the arrays."""

    def __init__(self, columns: Iterable[WordColumn]) -> None:
        columns = list(dict.fromkeys(columns))
        self._lists = list(dict.fromkeys(column.read for column in columns if not column.width))
        rows = {read: slice(row, row + 1) for row, read in enumerate(self._lists)}
        self._n_rows = len(rows)
        for read, width in {c.read: c.width for c in columns if c.width}.items():
            rows[read] = slice(self._n_rows, self._n_rows + width)
            self._n_rows += width
        self._arrays = list(rows.items())[len(self._lists) :]
        self._values = [column.read_values for column in columns if column.read_values]
        # Where each slot of each column stands.
        self.sources: dict[WordColumn, list[Source]] = {}
        n_valued = 0
        for column in columns:
            row, slots = rows[column.read].start + column.place, range(column.n_slots)
            if column.read_values:
                self.sources[column] = [Source(row, n_valued + slot) for slot in slots]
                n_valued += len(slots)
            else:
                self.sources[column] = [Source(row + slot) for slot in slots]

    def read(self, words: Words) -> Sheet:
        """Return the sheet of some word types."""
        codes = np.empty((self._n_rows, len(words.keys)), np.uint64)
        if self._lists:
            codes[: len(self._lists)] = list(map(words.once, self._lists))
        for read, rows in self._arrays:
            codes[rows].T[:] = words.once(read)
        return Sheet(codes, _side_by_side([read(words) for read in self._values]))


class TokenSheets:
    """Reads some columns for each token, and all those that they need."""

    def __init__(self, names: Iterable[str], columns: Columns) -> None:
        self._columns = columns
        # The word columns, as in `TypeCodes`. The first kind has the first rows of the sheet.
        self.listed: dict[str, WordColumn] = {}
        self.tabled: dict[str, WordColumn] = {}
        readers: dict[Reader, None] = {}
        for name in names:
            self._require(name, readers)
        # Where each column stands.
        self.sources = {name: Source(row) for row, name in enumerate(self.listed)}
        self._passes, self._n_rows, n_valued = [], len(self.listed), 0
        for reader in readers:
            for name, column in columns.items():
                if isinstance(column, TokenColumn) and column.reader is reader:
                    value = n_valued + column.row if column.row < reader.n_valued else -1
                    self.sources[name] = Source(self._n_rows + column.row, value)
            self._passes.append((reader.read, slice(self._n_rows, self._n_rows + reader.n_rows)))
            self._n_rows += reader.n_rows
            n_valued += reader.n_valued
        self._rows: Mapping[str, int] = {name: x.row for name, x in self.sources.items()}

    def _require(self, name: str, readers: dict[Reader, None]) -> None:
        """A reader comes after those that it needs."""
        if isinstance(column := self._columns[name], WordColumn):
            (self.listed if column.n_codes == 1 else self.tabled)[name] = column
        else:
            for need in column.reader.needs:
                self._require(need, readers)
            readers[column.reader] = None

    def read(self, tokens: Tokens, types: Ints, known: TypeCodes) -> tuple[View, Sheet]:
        """Return a view of some tokens, and their sheet. `types` are places in `known`."""
        codes = np.zeros((self._n_rows, len(types)), np.uint64)
        _spread(known.rows, types, codes)
        view = View(tokens, types, codes, self._rows, known.tables, self._columns)
        values = []
        for read, rows in self._passes:
            if (of_reader := read(view, codes[rows])) is not None:
                values.append(of_reader)
        return view, Sheet(codes, _side_by_side(values))


def _side_by_side(values: list[Floats]) -> Floats:
    if len(values) > 1:
        return np.concatenate(values, axis=1)
    return values[0] if values else _NO_VALUES


@kernel
def _spread(by_type: Hashes, types: Ints, codes: Hashes) -> None:
    for row in range(len(by_type)):
        for i in range(len(types)):
            put(codes, row * len(types) + i, get(by_type, row * by_type.shape[1] + get(types, i)))
