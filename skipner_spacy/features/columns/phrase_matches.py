"""Columns that come from matching phrases: a lexicon's mined ones, or a user's list."""

import numpy as np

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.tags import ROLE_VERBS, UNIT, decode_tag
from skipner_spacy.features.columns.base import Cells, Columns, TokenColumn, View
from skipner_spacy.features.columns.mentions import larger_elsewhere
from skipner_spacy.lexicon.phrases import Phrases, Readings

_N_STEPS = np.float32(6)


class _PhraseColumns:
    def __init__(self, prefix: str, phrases: Phrases) -> None:
        self.prefix = prefix
        self.phrases = phrases

    def readings(self, view: View) -> Readings:
        return view.once(self, self.phrases.read, view["pieces"].codes)

    def reading(self, rank: int) -> TokenColumn:
        """The label and role in the likeliest name, or the next, weighted by its chance."""

        def read(view: View) -> Cells:
            readings = self.readings(view)
            return Cells(readings.tags[rank], np.sqrt(readings.probabilities[rank]))

        return TokenColumn(read, lambda view, i: self.describe(view, i, rank), ("pieces",))

    def describe(self, view: View, position: int, rank: int = 0) -> str:
        tag, probability, phrase = (part[rank, position] for part in self.readings(view))
        label, role = decode_tag(int(tag))
        name, key = self.phrases.label_names[label], self.phrases.keys[phrase].strip()
        how_often = f" {probability:.0%} of the time" if probability < 1 else ""
        return f'word {ROLE_VERBS[role]} "{key}", listed as {name}{how_often}'

    def strength(self, view: View) -> Cells:
        """The role in the likeliest name, with steps of its chance and of the evidence for it."""
        codes = np.zeros(len(view.tokens), dtype=np.uint64)
        _grade(*self.readings(view), self.phrases.magnitudes, codes)
        return Cells(codes)

    def elsewhere(self, view: View) -> Cells:
        """The label and role that the word has in a longer name somewhere in its document."""
        tags, probabilities, _ = self.readings(view)
        parts = np.zeros(len(view.tokens), dtype=np.uint64)
        _find_parts(tags, probabilities, parts)
        codes = larger_elsewhere(view, f"{self.prefix}.name_elsewhere", parts)
        codes[parts.nonzero()] = 0
        return Cells(codes)

    def describe_elsewhere(self, view: View, position: int) -> str:
        label, role = decode_tag(int(view[f"{self.prefix}.name_elsewhere"].codes[position]))
        name = self.phrases.label_names[label]
        return f"word {ROLE_VERBS[role]} a name listed as {name} elsewhere in the text"


def name_columns(prefix: str, phrases: Phrases) -> Columns:
    of = _PhraseColumns(prefix, phrases)
    columns = {
        "name": of.reading(0),
        "other_name": of.reading(1),
        "name_strength": TokenColumn(of.strength, of.describe, ("pieces",)),
        "name_elsewhere": TokenColumn(of.elsewhere, of.describe_elsewhere, ("pieces", "word")),
    }
    return {f"{prefix}.{name}": column for name, column in columns.items()}


@kernel
def _grade(
    tags: Hashes, probabilities: Floats, phrases: Ints, magnitudes: Ints, codes: Hashes
) -> None:
    for i in range(len(codes)):
        if tags[0, i]:
            role = np.int64(tags[0, i]) % 4
            evidence = min(magnitudes[phrases[0, i]] // 2, 3)
            step = int(np.sqrt(probabilities[0, i]) * _N_STEPS)
            codes[i] = 1 + role + 4 * (evidence + 4 * step)


@kernel
def _find_parts(tags: Hashes, probabilities: Floats, parts: Hashes) -> None:
    """Copy the tags of the tokens that are likely to be part of a longer name."""
    for i in range(len(parts)):
        if probabilities[0, i] > 0.5 and decode_tag(np.int64(tags[0, i]))[1] != UNIT:
            parts[i] = tags[0, i]
