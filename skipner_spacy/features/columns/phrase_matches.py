"""Columns that come from matching phrases: a lexicon's mined ones, or a user's list."""

import functools
import math
from typing import Any

import numpy as np

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.tags import N_ROLES, ROLE_VERBS, UNIT, decode_tag
from skipner_spacy.features.columns.base import Columns, Reader, TokenColumn, View
from skipner_spacy.features.columns.mentions import find_larger
from skipner_spacy.lexicon.phrases import Phrases

_N_STEPS = np.float32(6)
# The reader's rows. The last has the tags of the likely parts of longer names.
_NAME, _OTHER_NAME, _STRENGTH, _ELSEWHERE, _PART = range(5)


class _PhraseColumns:
    def __init__(self, prefix: str, phrases: Phrases) -> None:
        self.elsewhere = f"{prefix}.name_elsewhere"
        self.phrases = phrases

    def read(self, view: View, codes: Hashes) -> Floats:
        readings = self.phrases.read(view["pieces"])
        has_parts = readings is not None and _grade(*readings, self.phrases.magnitudes, codes)
        if has_parts or (view.tokens.memory and view.tokens.memory.has_words(self.elsewhere)):
            find_larger(view, self.elsewhere, codes[_PART], codes[_ELSEWHERE])
        if has_parts:
            codes[_ELSEWHERE][codes[_PART].nonzero()] = 0
        if readings is None:
            return np.zeros((len(view.types), 2), np.float32)
        return np.sqrt(readings.probabilities)

    def describe(self, view: View, position: int, rank: int = 0) -> str:
        readings: Any = view.once(self, lambda: self.phrases.read(view["pieces"]))
        tag, probability, phrase = (part[position, rank] for part in readings)
        label, role = decode_tag(int(tag))
        name, key = self.phrases.label_names[label], self.phrases.keys[phrase].strip()
        how_often = f" {probability:.0%} of the time" if probability < 1 else ""
        return f'word {ROLE_VERBS[role]} "{key}", listed as {name}{how_often}'

    def describe_elsewhere(self, view: View, position: int) -> str:
        label, role = decode_tag(int(view[self.elsewhere][position]))
        name = self.phrases.label_names[label]
        return f"word {ROLE_VERBS[role]} a name listed as {name} elsewhere in the text"


def name_columns(prefix: str, phrases: Phrases) -> Columns:
    """Return the columns of some phrases, with a prefix before their names."""
    of = _PhraseColumns(prefix, phrases)
    reader = Reader(of.read, _PART + 1, ("pieces", "word"), n_valued=2)
    columns = {
        # The label and role in the likeliest name and in the next, weighted by their probabilities.
        "name": TokenColumn(reader, of.describe, _NAME),
        "other_name": TokenColumn(reader, functools.partial(of.describe, rank=1), _OTHER_NAME),
        # The role in the likeliest name, with steps of its probability and of the evidence for it.
        "name_strength": TokenColumn(reader, of.describe, _STRENGTH),
        # The label and role that the word has in a longer name somewhere in its document.
        "name_elsewhere": TokenColumn(reader, of.describe_elsewhere, _ELSEWHERE),
    }
    return {f"{prefix}.{name}": column for name, column in columns.items()}


@kernel
def _grade(
    tags: Ints, probabilities: Floats, phrases: Ints, magnitudes: Ints, codes: Hashes
) -> bool:
    """Fill all rows but `_ELSEWHERE`. Returns whether there is any part of a longer name."""
    has_parts = False
    for i in range(len(tags)):
        tag = tags[i, 0]
        if tag:
            evidence = magnitudes[phrases[i, 0]] // 2
            step = np.int64(math.sqrt(probabilities[i, 0]) * _N_STEPS)
            codes[_NAME, i], codes[_OTHER_NAME, i] = tag, tags[i, 1]
            codes[_STRENGTH, i] = 1 + tag % N_ROLES + N_ROLES * (min(evidence, 3) + 4 * step)
            if probabilities[i, 0] > 0.5 and decode_tag(tag)[1] != UNIT:
                codes[_PART, i], has_parts = tag, True
    return has_parts
