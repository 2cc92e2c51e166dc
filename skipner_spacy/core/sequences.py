"""Where one sequence of tokens ends and the next begins. No entity crosses such a break."""

from typing import Protocol

import numpy as np

from skipner_spacy.core.arrays import Bools, Hashes, Ints


class Strings(Protocol):
    """Gives the text for a hash, as spaCy's `StringStore` does."""

    def __getitem__(self, key: int, /) -> str: ...


def find_blank_lines(orths: Hashes, is_space: Bools, strings: Strings) -> Ints:
    """Return the whitespace tokens with a blank line in their run. Like sentence starts, they are
    breaks."""
    gaps = is_space.nonzero()[0]
    listed = orths[gaps].tolist()
    n_line_ends = {orth: len(f"{strings[orth]}.".splitlines()) - 1 for orth in set(listed)}
    runs = gaps - np.arange(len(gaps))
    runs = runs.searchsorted(runs)
    return gaps[np.bincount(runs, [n_line_ends[orth] for orth in listed])[runs] >= 2]
