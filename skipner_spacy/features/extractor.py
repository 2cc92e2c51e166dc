"""Reading the columns that some templates need."""

from collections.abc import Collection, Sequence

import numpy as np

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.distinct import number_distinct
from skipner_spacy.crf.emissions import Inputs
from skipner_spacy.crf.weights import MAX_WIDTH, Weights
from skipner_spacy.features.columns.base import (
    Columns,
    View,
    WordColumn,
    Words,
)
from skipner_spacy.features.privacy import disguised
from skipner_spacy.features.sheets import Sheet, TokenSheets, TypeCodes, WordSheets
from skipner_spacy.features.slots import Slots
from skipner_spacy.features.templates import Template
from skipner_spacy.features.tokens import Tokens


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
        self._tokens = tokens = TokenSheets((p.column for t in by_token for p in t.parts), columns)
        self._words = words = WordSheets([*tokens.listed.values(), *by_type.values()])
        self._listed = np.array([words.sources[c][0].row for c in tokens.listed.values()], int)
        self.type_slots = Slots({t: [[x] for x in words.sources[c]] for t, c in by_type.items()})
        self.token_slots = Slots(
            {
                template: [[tokens.sources[name]._replace(shift=x) for name, x in template.parts]]
                for template in by_token
            }
        )

    def read_types(self, words: Words) -> tuple[Sheet, TypeCodes]:
        """Return the sheet of some word types, and the codes that their tokens need."""
        sheet = self._words.read(words)
        tables = {name: np.asarray(words.once(c.read)) for name, c in self._tokens.tabled.items()}
        return sheet, TypeCodes(sheet.codes.take(self._listed, 0), tables)

    def read_tokens(self, tokens: Tokens, types: Ints, known: TypeCodes) -> tuple[View, Sheet]:
        """Return a view of some tokens, and their sheet. `types` are places in `known`."""
        return self._tokens.read(tokens, types, known)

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
