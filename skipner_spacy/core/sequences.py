"""Where one sequence of tokens ends and the next begins. No entity crosses such a break."""

from typing import Protocol

import numpy as np

from skipner_spacy.core.arrays import Bools, Hashes


class Strings(Protocol):
    """Gives the text for a hash, as spaCy's `StringStore` does."""

    def __getitem__(self, key: int, /) -> str: ...


def find_breaks(orths: Hashes, is_space: Bools, sent_starts: Hashes, strings: Strings) -> Bools:
    """Return the tokens that start a sentence, or are whitespace with a blank line in its run."""
    breaks = sent_starts == 1
    if len(gaps := is_space.nonzero()[0]):
        listed = orths[gaps].tolist()
        n_line_ends = {orth: len(f"{strings[orth]}.".splitlines()) - 1 for orth in set(listed)}
        runs = gaps - np.arange(len(gaps))
        runs = runs.searchsorted(runs)
        breaks[gaps[np.bincount(runs, [n_line_ends[orth] for orth in listed])[runs] >= 2]] = True
    return breaks
