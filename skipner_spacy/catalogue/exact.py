"""Finding the runs of words that have a form's letters, however they are split into words.

A run's hash is a polynomial in its letters. It grows for as long as some form begins so.
"""

import numpy as np

from skipner_spacy.catalogue.filters import filter_of, may_hold
from skipner_spacy.catalogue.sounds import Spellings
from skipner_spacy.catalogue.words import CLITIC, FILLER, KIND, MARK, Words
from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.hashing import index_of
from skipner_spacy.core.jit import kernel

BASE, ONE = np.uint64(0x100000001B3), np.uint64(1)
# How many marks and fillers in a row may stand inside a name.
_MAX_SKIPPED = 3


class ExactIndex:
    """Some forms, whose letters all differ."""

    def __init__(self, forms: Spellings) -> None:
        ends = np.diff(forms.offsets)[::3].cumsum()
        beginnings = np.empty(ends[-1], dtype=np.uint64)
        _hash_beginnings(*forms, beginnings)
        self._beginnings, self._forms = filter_of(beginnings), index_of(beginnings[ends - 1])

    def search(self, words: Words) -> Ints:
        """Return a row (start, end, form) for each run, by start."""
        arguments = words.types, *words.spellings, words.traits, self._beginnings
        n_runs, capacity = len(words.types), -1
        while n_runs > capacity:
            capacity = n_runs
            rows, keys = np.empty((capacity, 3), np.int64), np.empty(capacity, np.uint64)
            n_runs = _find_beginnings(*arguments, rows, keys)
        if not n_runs:
            return rows[:0]
        rows[:n_runs, 2] = forms = self._forms.find(keys[:n_runs])
        return rows.take((forms >= 0).nonzero()[0], axis=0)


@kernel
def _hash_beginnings(data: Ints, offsets: Ints, beginnings: Hashes) -> None:
    n_letters = 0
    for at in range(0, len(offsets) - 1, 3):
        key = ONE
        for j in range(offsets[at], offsets[at + 1]):
            beginnings[n_letters] = key = key * BASE + np.uint64(data[j])
            n_letters += 1


@kernel
def _find_beginnings(
    types: Ints, data: Ints, offsets: Ints, traits: Floats, beginnings: Hashes, rows: Ints,
    keys: Hashes,
) -> int:  # fmt: skip
    """Write as many runs that may begin a form as fit, and return how many there are."""
    n_runs = 0
    for start in range(len(types)):
        if types[start] < 0 or traits[types[start], KIND] >= CLITIC:
            continue
        key, n_skipped = ONE, 0
        for i in range(np.uint64(start), np.uint64(len(types))):
            if types[i] < 0 or n_skipped > _MAX_SKIPPED:
                break
            longer, kind, at = key, traits[types[i], KIND], np.uint64(3 * types[i])
            for j in range(np.uint64(offsets[at]), np.uint64(offsets[at + ONE])):
                longer = longer * BASE + np.uint64(data[j])
            if kind < MARK and may_hold(beginnings, longer):
                key, n_skipped = longer, 0
                if n_runs < len(keys):
                    rows[n_runs, 0], rows[n_runs, 1], keys[n_runs] = start, i + ONE, key
                n_runs += 1
            elif key != ONE and (kind >= MARK or kind == FILLER):
                n_skipped += 1
            else:
                break
    return n_runs
