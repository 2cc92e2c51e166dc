"""The two kinds of column, and what they read from."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.words import word_key
from skipner_spacy.features.tokens import Tokens

Result = TypeVar("Result")


class Cells(NamedTuple):
    """A column's content: [n_items], or [n_items, n_slots] for a column with several slots."""

    codes: Hashes  # 0 where the item has no attribute; [n_items, 1] holds for all slots
    values: Floats | None = None  # 1 if not given


class _Memo:
    """Lets several columns share one piece of work."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}

    def once(self, key: Hashable, compute: Callable[..., Result], *arguments: Any) -> Result:
        """Return `compute(*arguments)`, which is called only the first time for a key."""
        result: Result | None = self._results.get(key)
        if result is None:
            result = self._results[key] = compute(*arguments)
        return result


class Words(_Memo):
    """Distinct token texts. Padding has the empty text."""

    def __init__(self, texts: list[str]) -> None:
        super().__init__()
        self.texts = texts
        self.keys = list(map(word_key, texts))

    def __getitem__(self, column: "WordColumn") -> Cells:
        return self.once(column.read, column.read, self)


@dataclass(frozen=True)
class WordColumn:
    """A column that depends on the token's text alone, and so is read once for each word type."""

    read: Callable[[Words], Cells]
    # Says in words what the column holds for a text, in a slot: `word = "to"`.
    describe: Callable[[str, int], str]
    n_slots: int = 1


@dataclass(frozen=True)
class TokenColumn:
    """A column that depends on the token's context, up to its whole document."""

    read: Callable[["View"], Cells]
    # Says in words what the column holds at a position.
    describe: Callable[["View", int], str]
    # The columns that `read` looks at.
    needs: tuple[str, ...] = ()


Columns = Mapping[str, WordColumn | TokenColumn]


class View(_Memo):
    """Tokens, with their columns by name."""

    def __init__(
        self, tokens: Tokens, columns: Columns, types: Ints, type_codes: Mapping[str, Hashes]
    ) -> None:
        super().__init__()
        self.tokens = tokens
        self.types = types
        self._columns = columns
        self._type_codes = type_codes

    def __getitem__(self, name: str) -> Cells:
        cells: Cells | None = self._results.get(name)
        if cells is None:
            column = self._columns[name]
            cells = self._results[name] = (
                column.read(self)
                if isinstance(column, TokenColumn)
                else Cells(self._type_codes[name].take(self.types, axis=0))
            )
        return cells

    def describe(self, name: str, position: int, slot: int = 0) -> str:
        column = self._columns[name]
        if isinstance(column, TokenColumn):
            return column.describe(self, position)
        text = self.tokens.texts(self.tokens.orths[position : position + 1])[0]
        return column.describe(text, slot) if text else "edge of the utterance"
