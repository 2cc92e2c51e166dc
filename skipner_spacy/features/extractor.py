"""Reading the columns that some templates need."""

from collections.abc import Collection, Sequence

import numpy as np

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.distinct import number_distinct
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.lanes import get, put
from skipner_spacy.crf.emissions import Inputs
from skipner_spacy.crf.weights import MAX_WIDTH, Weights
from skipner_spacy.features.columns.base import (
    Columns,
    Reader,
    TokenColumn,
    TypeCodes,
    View,
    WordColumn,
    Words,
)
from skipner_spacy.features.privacy import disguised
from skipner_spacy.features.slots import NO_VALUES, Sheet, Slots, Source
from skipner_spacy.features.templates import Template
from skipner_spacy.features.tokens import Tokens


class _TypeSheets:
    """Makes the sheets of some word columns. Those with one code come first, in their order."""

    def __init__(self, columns: Sequence[WordColumn]) -> None:
        # Several columns may have the same codes, and differ in their values.
        self._lists = list(dict.fromkeys(c.read for c in columns if c.n_codes == 1))
        self._tables = [column for column in columns if column.n_codes > 1]
        self._valued = [column for column in columns if column.read_values]

    def sources(self, column: WordColumn) -> list[Source]:
        """Return where each of a column's slots stands."""
        slots = range(column.n_slots)
        if column.n_codes > 1:
            row = len(self._lists) + _n_slots_before(column, self._tables)
            return [Source(row + slot, -1) for slot in slots]
        row = self._lists.index(column.read)
        if not column.read_values:
            return [Source(row, -1)]
        return [Source(row, _n_slots_before(column, self._valued) + slot) for slot in slots]

    def read(self, words: Words) -> Sheet:
        codes = np.array(list(map(words.once, self._lists)), np.uint64).reshape(-1, len(words.keys))
        if self._tables:
            codes = np.vstack([codes, *(np.transpose(words.once(c.read)) for c in self._tables)])
        values = [column.read_values(words) for column in self._valued if column.read_values]
        return Sheet(np.ascontiguousarray(codes), _side_by_side(values))


def _n_slots_before(column: WordColumn, columns: list[WordColumn]) -> int:
    return sum(other.n_slots for other in columns[: columns.index(column)])


def _side_by_side(values: list[Floats]) -> Floats:
    if len(values) > 1:
        return np.concatenate(values, axis=1)
    return values[0] if values else NO_VALUES


class Extractor:
    """Reads the templates of one word column for each word type, and the others for each token."""

    def __init__(self, templates: Sequence[Template], columns: Columns) -> None:
        self.templates = list(dict.fromkeys(templates))
        self.columns = columns
        self.reach = max([1, *(template.reach for template in templates)])
        if 2 * self.reach + 1 > MAX_WIDTH or any(t.first > t.last for t in templates):
            raise ValueError(f"A template's window must be 1 to {MAX_WIDTH} tokens wide")
        by_type: dict[Template, WordColumn] = {}
        by_token: list[Template] = []
        # What has to be at hand for each token. A reader comes after those that it needs.
        self._needed: dict[str, WordColumn] = {}
        readers: dict[Reader, None] = {}
        for template in self.templates:
            (name, shift), *others = template.parts
            if isinstance(column := columns[name], WordColumn) and not others and not shift:
                by_type[template] = column
                continue
            by_token.append(template)
            for name, _ in template.parts:
                column = columns[name]
                if isinstance(column, WordColumn) and (column.n_slots != 1 or column.read_values):
                    raise ValueError(f"A template cannot join or shift {name}, which has slots")
                self._require(name, readers)

        self._listed = {name: c for name, c in self._needed.items() if c.n_codes == 1}
        self._type_sheets = _TypeSheets(
            list(dict.fromkeys([*self._listed.values(), *by_type.values()]))
        )
        self._type_rows = np.array(
            [self._type_sheets.sources(c)[0].row for c in self._listed.values()], int
        )
        self.type_slots = Slots(
            list(by_type),
            [[[source] for source in self._type_sheets.sources(c)] for c in by_type.values()],
        )
        sources = self._place(readers)
        self._places = {name: source.row for name, source in sources.items()}
        self.token_slots = Slots(
            by_token,
            [[[sources[name]._replace(shift=shift) for name, shift in t.parts]] for t in by_token],
        )

    def _require(self, name: str, readers: dict[Reader, None]) -> None:
        if isinstance(column := self.columns[name], WordColumn):
            self._needed[name] = column
        else:
            for need in column.reader.needs:
                self._require(need, readers)
            readers[column.reader] = None

    def _place(self, readers: Collection[Reader]) -> dict[str, Source]:
        """Lay out the tokens' sheet: the word columns, and then each reader's rows."""
        sources = {name: Source(row, -1) for row, name in enumerate(self._listed)}
        self._passes, self._n_rows, n_valued = [], len(sources), 0
        for reader in readers:
            for name, column in self.columns.items():
                if isinstance(column, TokenColumn) and column.reader is reader:
                    value = n_valued + column.row if column.row < reader.n_valued else -1
                    sources[name] = Source(self._n_rows + column.row, value)
            self._passes.append((reader.read, slice(self._n_rows, self._n_rows + reader.n_rows)))
            self._n_rows += reader.n_rows
            n_valued += reader.n_valued
        return sources

    def read_types(self, words: Words) -> tuple[Sheet, TypeCodes]:
        """Return the sheet of some word types, and the codes that their tokens need."""
        sheet = self._type_sheets.read(words)
        tables: dict[str, Hashes] = {
            name: np.asarray(words.once(column.read))
            for name, column in self._needed.items()
            if name not in self._listed
        }
        return sheet, TypeCodes(sheet.codes.take(self._type_rows, 0), tables)

    def read_tokens(self, tokens: Tokens, types: Ints, known: TypeCodes) -> tuple[View, Sheet]:
        """Return a view of some tokens and their sheet. `types` are places in `known`."""
        codes = np.zeros((self._n_rows, len(types)), np.uint64)
        _spread(known.rows, types, codes)
        view = View(tokens, types, codes, known.tables, self._places, self.columns)
        values = []
        for read, rows in self._passes:
            if (of_reader := read(view, codes[rows])) is not None:
                values.append(of_reader)
        return view, Sheet(codes, _side_by_side(values))

    def read(self, tokens: Tokens) -> tuple[View, Sheet, Sheet]:
        """Return a view of the tokens, and the sheets of their types and of themselves."""
        orths, types = number_distinct(tokens.orths)
        by_type, known = self.read_types(Words(tokens.texts(orths)))
        view, by_token = self.read_tokens(tokens, types, known)
        return view, by_type, by_token

    def training_inputs(self, tokens: Tokens, weights: Weights, *, min_count: int = 1) -> Inputs:
        """Return what a trainer reads, after adding the tokens' attributes to `weights`.

        An attribute that depends on context has to occur `min_count` times. Long numbers and email
        addresses are read in disguise.
        """
        view, by_type, by_token = self.read(disguised(tokens))
        self.type_slots.add_weights(by_type, weights)
        self.token_slots.add_weights(by_token, weights, min_count)
        return Inputs(
            view.types,
            self.type_slots.look_up(by_type, weights),
            self.token_slots.look_up(by_token, weights),
            tokens.bounds,
            self.reach,
        )

    def dropout(self, rate: float, kinds: Collection[str] = ("word",)) -> tuple[Floats, Floats]:
        """Return the chance of hiding each type slot and token slot: `rate` for some kinds.

        Without the word itself, a model has to learn what also holds for words it has not seen.
        """
        by_type, by_token = (
            np.array([rate * (template.parts[0].kind in kinds) for template, _ in slots.owners])
            for slots in (self.type_slots, self.token_slots)
        )
        return by_type, by_token


@kernel
def _spread(by_type: Hashes, types: Ints, codes: Hashes) -> None:
    for row in range(len(by_type)):
        for i in range(len(types)):
            put(codes, row * len(types) + i, get(by_type, row * by_type.shape[1] + get(types, i)))
