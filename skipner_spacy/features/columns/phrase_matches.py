"""Columns that come from matching phrases: a lexicon's mined ones, or a user's list."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.tags import N_ROLES, ROLE_VERBS, UNIT, decode_tag
from skipner_spacy.features.columns.base import Cells, Columns, TokenColumn, View
from skipner_spacy.features.columns.mentions import find_larger
from skipner_spacy.lexicon.phrases import Phrases, Readings

_N_STEPS = np.float32(6)


class _Matches(NamedTuple):
    readings: Readings
    columns: tuple[Cells, ...]


class _PhraseColumns:
    def __init__(self, prefix: str, phrases: Phrases) -> None:
        self.prefix = prefix
        self.phrases = phrases

    def read(self, view: View) -> _Matches:
        """Read all the columns at once."""
        tokens, readings = view.tokens, self.phrases.read(view["pieces"].codes)
        codes = np.zeros((3, len(tokens.orths)), dtype=np.uint64)
        strength, parts, elsewhere = codes[0], codes[1], codes[2]
        n_parts = _grade(*readings, self.phrases.magnitudes, strength, parts)
        if n_parts or tokens.memory:
            cells = tokens.word_table(f"{self.prefix}.name_elsewhere", n_parts)
            words = view["word"].codes
            find_larger(words, tokens.bounds, tokens.documents, parts, cells, elsewhere)
            elsewhere[parts.nonzero()] = 0
        tags, roots = readings.tags, np.sqrt(readings.probabilities)
        columns = (
            Cells(tags[0], roots[0]),
            Cells(tags[1], roots[1]),
            Cells(strength),
            Cells(elsewhere),
        )
        return _Matches(readings, columns)

    def column(self, index: int, describe: Callable[[View, int], str]) -> TokenColumn:
        return TokenColumn(
            lambda view: view.once(self, self.read, view).columns[index],
            describe,
            ("pieces", "word"),
        )

    def describe(self, view: View, position: int, rank: int = 0) -> str:
        tag, probability, phrase = (
            part[rank, position] for part in view.once(self, self.read, view).readings
        )
        label, role = decode_tag(int(tag))
        name, key = self.phrases.label_names[label], self.phrases.keys[phrase].strip()
        how_often = f" {probability:.0%} of the time" if probability < 1 else ""
        return f'word {ROLE_VERBS[role]} "{key}", listed as {name}{how_often}'

    def describe_elsewhere(self, view: View, position: int) -> str:
        label, role = decode_tag(int(view[f"{self.prefix}.name_elsewhere"].codes[position]))
        name = self.phrases.label_names[label]
        return f"word {ROLE_VERBS[role]} a name listed as {name} elsewhere in the text"


def name_columns(prefix: str, phrases: Phrases) -> Columns:
    """Return the columns of some phrases, with a prefix before their names."""
    of = _PhraseColumns(prefix, phrases)
    columns = {
        # The label and role in the likeliest name and in the next, weighted by their probabilities.
        "name": of.column(0, of.describe),
        "other_name": of.column(1, functools.partial(of.describe, rank=1)),
        # The role in the likeliest name, with steps of its probability and of the evidence for it.
        "name_strength": of.column(2, of.describe),
        # The label and role that the word has in a longer name somewhere in its document.
        "name_elsewhere": of.column(3, of.describe_elsewhere),
    }
    return {f"{prefix}.{name}": column for name, column in columns.items()}


@kernel
def _grade(
    tags: Hashes,
    probabilities: Floats,
    phrases: Ints,
    magnitudes: Ints,
    codes: Hashes,
    parts: Hashes,
) -> int:
    """Also copy to `parts` the tags of likely parts of longer names, and return their number."""
    n_parts = 0
    for i in range(len(codes)):
        tag = np.int64(tags[0, i])
        if tag:
            evidence = min(magnitudes[phrases[0, i]] // 2, 3)
            step = int(np.sqrt(probabilities[0, i]) * _N_STEPS)
            codes[i] = 1 + tag % N_ROLES + N_ROLES * (evidence + 4 * step)
            if probabilities[0, i] > 0.5 and decode_tag(tag)[1] != UNIT:
                parts[i] = tag
                n_parts += 1
    return n_parts
