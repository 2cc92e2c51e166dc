"""The columns that are a part of a word's key: its prefixes, its suffixes, all of it and none."""

import numpy as np
from numpy.typing import NDArray

from skipner_spacy.core.arrays import Hashes, Ints
from skipner_spacy.core.hashing import hash_bytes
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.words import word_key
from skipner_spacy.features.columns.base import Columns, WordColumn, Words

MAX_AFFIX = 4
_END = 2**62
# Each column's description, and the start and end of its slice. The whole word comes last.
_SLICES = {
    "bias": ("any word", 0, 0),
    **{f"prefix{n}": ('word begins "{}"', 0, n) for n in range(1, MAX_AFFIX + 1)},
    **{f"suffix{n}": ('word ends "{}"', -n, _END) for n in range(1, MAX_AFFIX + 1)},
    "word": ('word = "{}"', 0, _END),
}
_BOUNDS = np.array([bounds for _, *bounds in _SLICES.values()])


def _read(words: Words) -> Hashes:
    hashes = np.empty((len(words.keys), len(_BOUNDS)), np.uint64)
    data = np.frombuffer("".join(words.keys).encode(), np.uint8)
    _hash_slices(data, np.array(list(map(len, words.keys))), _BOUNDS, hashes)
    return hashes


@kernel
def _hash_slices(data: NDArray[np.uint8], lengths: Ints, bounds: Ints, hashes: Hashes) -> None:
    """`data` is UTF-8, in which a character's first byte gives its size."""
    end = 0
    for word in range(len(lengths)):
        length, origin = lengths[word], end
        for k in range(len(bounds)):
            start = end = origin
            for i in range(length if length < bounds[k, 1] else bounds[k, 1]):
                if i == length + bounds[k, 0]:
                    start = end
                byte = data[end]
                end += 1 + (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0)
            hashes[word, k] = hash_bytes(data, start, end)


def _column(place: int, title: str, start: int, end: int) -> WordColumn:
    def describe(text: str, slot: int) -> str:
        return title.format(word_key(text)[start:end])

    return WordColumn(_read, describe, width=len(_SLICES), place=place)


AFFIXES: Columns = {name: _column(i, *parts) for i, (name, parts) in enumerate(_SLICES.items())}
