"""Names for the array types that the packages pass to each other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
# 64-bit hashes. Zero is never a hash: it stands for "nothing here".
Hashes = NDArray[np.uint64]


def join_ranges(starts: Ints, ends: Ints) -> Ints:
    """Return `range(start, end)` for each pair, one after another."""
    lengths = ends - starts
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
