"""Bloom filters with one hash function. One fits in a CPU cache that its hash table would not."""

import numpy as np

from skipner_spacy.core.arrays import Hashes
from skipner_spacy.core.hashing import GOLDEN
from skipner_spacy.core.jit import kernel


def filter_of(keys: Hashes) -> Hashes:
    """Return the bits of a filter that holds some keys: 16 to 32 for each."""
    bits = np.zeros(1 << (len(keys) // 4).bit_length(), dtype=np.uint64)
    _fill(bits, keys)
    return bits


@kernel
def may_hold(bits: Hashes, key: np.uint64) -> bool:
    """False only if the filter does not hold the key."""
    word, bit = _place(len(bits), key)
    return bool(bits[word] & bit)


@kernel
def _place(n_words: int, key: np.uint64) -> tuple[np.uint64, np.uint64]:
    mixed = key * GOLDEN
    word = (mixed >> np.uint64(32)) & np.uint64(n_words - 1)
    return word, np.uint64(1) << (mixed >> np.uint64(58))


@kernel
def _fill(bits: Hashes, keys: Hashes) -> None:
    for key in keys:
        word, bit = _place(len(bits), key)
        bits[word] |= bit
