"""Applying templates to tokens."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.hashing import fold, hash_strings, salt
from skipner_spacy.core.jit import kernel
from skipner_spacy.crf.emissions import Blocks, Inputs
from skipner_spacy.crf.weights import MAX_WIDTH, Weights
from skipner_spacy.features.columns.base import Columns, View, WordColumn, Words
from skipner_spacy.features.privacy import disguised
from skipner_spacy.features.templates import Template
from skipner_spacy.features.tokens import Tokens


class Attributes(NamedTuple):
    """The attributes of some word types or tokens, [n_items, n_slots]."""

    hashes: Hashes
    values: Floats


class Slots:
    """Where the attributes of some templates go: each has as many slots as its column."""

    def __init__(self, templates: Sequence[Template], sizes: Sequence[int]) -> None:
        self.templates = templates
        # For each slot, its template and its place among that template's slots.
        self.owners = [
            (t, i) for t, size in zip(templates, sizes, strict=True) for i in range(size)
        ]
        ends = np.cumsum(sizes, dtype=int).tolist()
        self.slices = [slice(end - size, end) for end, size in zip(ends, sizes, strict=True)]
        self.salts = hash_strings(f"{template.name} {i}" for template, i in self.owners)
        self.windows = np.array(
            [(-t.last, t.last - t.first + 1) for t, _ in self.owners], dtype=np.int64
        ).reshape(-1, 2)

    def look_up(self, attributes: Attributes, weights: Weights) -> Blocks:
        """Return the attributes as rows of the weights."""
        return Blocks(weights.find(attributes.hashes), attributes.values, self.windows)

    def add_weights(self, attributes: Attributes, weights: Weights, min_count: int = 1) -> None:
        """Give weights to the attributes that at least `min_count` items have."""
        distinct = [np.zeros(0, dtype=np.uint64)]
        for slot in attributes.hashes.T:
            hashes, counts = np.unique(slot, return_counts=True)
            distinct.append(hashes[counts >= min_count])
        widths = self.windows[:, 1].repeat([len(hashes) for hashes in distinct[1:]])
        weights.add_attributes(np.concatenate(distinct), widths)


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
        # The word columns that have to be at hand for each token.
        self._needed: dict[str, WordColumn] = {}
        for template in self.templates:
            (name, shift), *others = template.parts
            if isinstance(column := columns[name], WordColumn) and not others and not shift:
                by_type[template] = column
                continue
            by_token.append(template)
            for name, _ in template.parts:
                column = columns[name]
                if isinstance(column, WordColumn) and column.n_slots != 1:
                    raise ValueError(f"A template cannot join or shift {name}, which has slots")
                self._require(name)
        self._type_columns = list(by_type.values())
        self.type_slots = Slots(list(by_type), [column.n_slots for column in by_type.values()])
        self.token_slots = Slots(by_token, [1] * len(by_token))
        self._token_columns = list(dict.fromkeys(p.column for t in by_token for p in t.parts))
        # A row (slot, column, shift) for each part of these templates.
        parts = [
            (slot, self._token_columns.index(name), shift)
            for slot, template in enumerate(by_token)
            for name, shift in template.parts
        ]
        self._parts = np.array(parts, dtype=np.int64).reshape(-1, 3)
        self._uses = [
            [(slot, shift) for slot, column, shift in parts if column == number]
            for number in range(len(self._token_columns))
        ]

    def _require(self, name: str) -> None:
        if isinstance(column := self.columns[name], WordColumn):
            self._needed[name] = column
        else:
            for need in column.needs:
                self._require(need)

    def read_types(self, texts: list[str]) -> tuple[Attributes, dict[str, Hashes]]:
        """Return the attributes of some word types, and the codes that `View` needs of them."""
        words = Words(texts)
        shape = (len(texts), len(self.type_slots.owners))
        hashes, values = np.empty(shape, dtype=np.uint64), np.ones(shape, dtype=np.float32)
        for column, slots in zip(self._type_columns, self.type_slots.slices, strict=True):
            cells = words[column]
            place = slots if cells.codes.ndim == 2 else slots.start
            hashes[:, place] = cells.codes
            if cells.values is not None:
                values[:, place] = cells.values
        salt(self.type_slots.salts, hashes)
        codes = {name: words[column].codes for name, column in self._needed.items()}
        return Attributes(hashes, values), codes

    def read_tokens(self, view: View) -> Attributes:
        """Return the attributes of the templates that depend on more than one word type."""
        shape = (len(view.types), len(self.token_slots.owners))
        hashes, values = np.empty(shape, dtype=np.uint64), np.empty(shape, dtype=np.float32)
        columns = [view[name] for name in self._token_columns]
        codes = np.array([cells.codes for cells in columns], dtype=np.uint64, ndmin=2)
        _fold_parts(hashes, values, self.token_slots.salts, self._parts, codes)
        for number, (_, factors) in enumerate(columns):
            if factors is not None:
                for slot, shift in self._uses[number]:
                    values[:, slot] *= np.roll(factors, -shift) if shift else factors
        return Attributes(hashes, values)

    def read(self, tokens: Tokens) -> tuple[View, Attributes, Attributes]:
        """Return a view of the tokens, and the attributes of their types and of themselves."""
        orths, types = np.unique(tokens.orths, return_inverse=True)
        by_type, codes = self.read_types(tokens.texts(orths))
        view = View(tokens, self.columns, types.astype(np.int32), codes)
        return view, by_type, self.read_tokens(view)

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
def _fold_parts(hashes: Hashes, values: Floats, salts: Hashes, parts: Ints, codes: Hashes) -> None:
    for i in range(len(hashes)):
        for slot in range(len(salts)):
            hashes[i, slot], values[i, slot] = salts[slot], 1
    for k in range(len(parts)):
        fold(hashes, parts[k, 0], codes[parts[k, 1]], parts[k, 2])
