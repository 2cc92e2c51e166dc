"""The two kinds of column, and what they read from.

A column gives each item a *code*: a 64-bit number, which is 0 where the item has no attribute.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.words import word_key
from skipner_spacy.features.tokens import Tokens


class Words:
    """Distinct token texts. Padding has the empty text."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        self.keys = list(map(word_key, texts))
        self._results: dict[Hashable, Any] = {}

    def once[Result](self, read: Callable[["Words"], Result], key: Hashable = None) -> Result:
        """Return `read(self)`. Columns and taggers that have the same function or key share it."""
        result: Result | None = self._results.get(key or read)
        if result is None:
            result = self._results[key or read] = read(self)
        return result


@dataclass(frozen=True)
class WordColumn:
    """A column that depends on the token's text alone, and so is read once for each word type."""

    # Gives a list with each word's code, or an array [n_words, width] that columns may share.
    read: Callable[[Words], list[int] | Hashes]
    # Says in words what the column holds for a text, in a slot: `word = "to"`.
    describe: Callable[[str, int], str]
    n_slots: int = 1
    # Gives real values, [n_words, n_slots]. One code, 1 or 0, then holds for all of a word's slots.
    read_values: Callable[[Words], Floats] | None = None
    width: int = 0  # for a list
    place: int = 0  # in the array, of this column's first code

    @property
    def n_codes(self) -> int:
        """How many codes a word has."""
        return 1 if self.read_values else self.n_slots


@dataclass(frozen=True)
class Reader:
    """One pass over some tokens, which gives the codes of one or more columns."""

    # Fills in zeros, [n_rows, n_positions]. It may return values, [n_positions, n_valued].
    read: Callable[["View", Hashes], Floats | None]
    n_rows: int = 1
    # The columns that `read` looks at.
    needs: tuple[str, ...] = ()
    # How many of the rows, from the first, have real values. The others have 1.
    n_valued: int = 0


@dataclass(frozen=True)
class TokenColumn:
    """A column that depends on the token's context, up to its whole document."""

    reader: Reader
    # Says in words what the column holds at a position.
    describe: Callable[["View", int], str]
    row: int = 0  # among those of its reader


Columns = Mapping[str, WordColumn | TokenColumn]


class View:
    """Tokens with their columns. `view[name]` is [n_positions], or [n_positions, n_codes]."""

    def __init__(
        self,
        tokens: Tokens,
        types: Ints,
        codes: Hashes,
        rows: Mapping[str, int],
        tables: Mapping[str, Hashes],
        columns: Columns,
    ) -> None:
        """A column is one of the `rows` of `codes`, or has a table with a row for each type."""
        self.tokens = tokens
        self.types = types
        self._codes = codes
        self._rows = rows
        self._tables = tables
        self._columns = columns
        self._results: dict[Hashable, Any] = {}

    def __getitem__(self, name: str) -> Hashes:
        if name in self._rows:
            row: Hashes = self._codes[self._rows[name]]
            return row
        return self.once(name, lambda: self._tables[name].take(self.types, 0))

    def once[Result](self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Return `compute()`, which is called only the first time for a key."""
        if key not in self._results:
            self._results[key] = compute()
        result: Result = self._results[key]
        return result

    def describe(self, name: str, position: int, slot: int = 0) -> str:
        """Say in words what a column holds at a position."""
        column = self._columns[name]
        if isinstance(column, TokenColumn):
            return column.describe(self, position)
        text = self.tokens.texts(self.tokens.orths[position : position + 1])[0]
        return column.describe(text, slot) if text else "edge of the utterance"
