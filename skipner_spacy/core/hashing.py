"""Combining 64-bit hashes, and looking up whole arrays of them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from spacy.strings import hash_string  # type: ignore[attr-defined]

from skipner_spacy.core.arrays import Hashes, Ints
from skipner_spacy.core.jit import inner_kernel, kernel
from skipner_spacy.core.lanes import get, prefetch

GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2**64 divided by the golden ratio
_MURMUR, _MURMUR_SHIFT = np.uint64(0xC6A4A7935BD1E995), np.uint64(47)
_HALF = np.uint64(32)
_ZERO, _ONE = np.uint64(0), np.uint64(1)
_AHEAD = 24


@inner_kernel
def mix(left: np.uint64, right: np.uint64) -> np.uint64:
    """Return a hash of the ordered pair. Saved models depend on it: it must never change."""
    mixed = (left * GOLDEN ^ right) * GOLDEN
    return mixed ^ (mixed >> _HALF)


@inner_kernel
def mix_known(left: np.uint64, right: np.uint64) -> np.uint64:
    """Return `mix` of two hashes, or 0 if either is missing."""
    result: np.uint64 = mix(left, right) if (left != _ZERO) & (right != _ZERO) else _ZERO
    return result


@inner_kernel
def _home(cells: Hashes, key: np.uint64) -> int:
    return np.int64((key * GOLDEN) >> _HALF) & (len(cells) - 1)  # type: ignore[return-value]


@inner_kernel
def expect(cells: Hashes, key: np.uint64) -> None:
    """Start to fetch the cell at which `probe` will begin. A large table is slow to reach."""
    prefetch(cells, 2 * _home(cells, key))


@inner_kernel
def probe(cells: Hashes, key: np.uint64) -> int:
    """Return the index of the cell that holds `key`, or of the empty cell where it belongs."""
    index: int = _home(cells, key)
    # Most searches take one step or none. Without a branch, the CPU need not guess which.
    held = get(cells, 2 * index)
    index = (index + ((held != key) & (held != _ZERO))) & (len(cells) - 1)
    while (get(cells, 2 * index) != key) & (get(cells, 2 * index) != _ZERO):
        index = (index + 1) & (len(cells) - 1)
    return index


class HashTable:
    """Maps hashes to non-negative integers, by open addressing.

    A row of `cells` is a key and its value plus one, side by side so that a look-up touches one
    cache line. The table is never more than two thirds full.
    """

    def __init__(self, n_expected: int = 0) -> None:
        self.cells = empty_cells(n_expected)
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def find(self, keys: Hashes) -> Ints:
        """Return the int32 value of each key, or -1, in the shape of `keys`."""
        return self.find_and_count(keys.ravel())[0].reshape(keys.shape)

    def find_and_count(self, keys: Hashes, of_zero: int = -1) -> tuple[Ints, int]:
        """Return `find` of a row of keys, with a value for the key 0, and how many are -1."""
        values = np.empty(len(keys), np.int32)
        return values, _find(self.cells, keys, of_zero, values)

    def add(self, keys: Hashes, values: Ints) -> None:
        """Set the value of each key. Of two values for one key, the larger stays; 0 is no key."""
        if 3 * (self._size + len(keys)) > 2 * len(self.cells):
            self.cells = cells_holding(self.cells, self._size + len(keys))
        self._size += _insert(self.cells, keys, values.astype(np.uint64) + _ONE)


def index_of(keys: Hashes) -> HashTable:
    """Return the table from each of some distinct keys to its index among them."""
    table = HashTable()
    table.add(keys, np.arange(len(keys)))
    return table


def hash_strings(texts: Iterable[str]) -> Hashes:
    """Return the hash that spaCy gives each text."""
    return np.fromiter(map(hash_string, texts), dtype=np.uint64)


@inner_kernel
def hash_bytes(data: NDArray[np.uint8], start: int, end: int) -> np.uint64:
    """Return the hash that spaCy gives some UTF-8, in a kernel: MurmurHash64A with the seed 1."""
    hashed = _ONE ^ (np.uint64(end - start) * _MURMUR)
    for first in range(start, end, 8):
        block = _ZERO
        for i in range(first, first + 8 if first + 8 < end else end):
            block |= np.uint64(get(data, i)) << np.uint64(8 * (i - first))
        if first + 8 <= end:
            block *= _MURMUR
            block = (block ^ (block >> _MURMUR_SHIFT)) * _MURMUR
        hashed = (hashed ^ block) * _MURMUR
    hashed = (hashed ^ (hashed >> _MURMUR_SHIFT)) * _MURMUR
    return hashed ^ (hashed >> _MURMUR_SHIFT)


def empty_cells(n_keys: int) -> Hashes:
    """Return the cells of a table with room for so many keys."""
    return np.zeros((1 << (2 * n_keys + 8).bit_length(), 2), dtype=np.uint64)


def cells_holding(cells: Hashes, n_keys: int) -> Hashes:
    """Return the cells of a table with the same content, and room for so many keys in all."""
    larger = empty_cells(n_keys)
    _insert(larger, cells[:, 0].copy(), cells[:, 1].copy())
    return larger


@kernel
def fold(hashes: Hashes, slot: int, codes: Hashes, shift: int) -> None:
    """Mix `codes[i + shift]` into `hashes[i, slot]`. If either is missing, so is the result."""
    for i in range(len(codes)):
        code = codes[i + shift] if 0 <= i + shift < len(codes) else np.uint64(0)
        hashes[i, slot] = mix_known(hashes[i, slot], code)


@kernel
def _find(cells: Hashes, keys: Hashes, of_zero: int, values: Ints) -> int:
    n_missing = 0
    for i in range(len(keys)):
        if i + _AHEAD < len(keys):
            expect(cells, keys[i + _AHEAD])
        stored = np.int64(get(cells, 2 * probe(cells, keys[i]) + 1))
        values[i] = stored - 1 + (of_zero + 1) * (keys[i] == _ZERO)
        n_missing += values[i] < 0
    return n_missing


@kernel
def _insert(cells: Hashes, keys: Hashes, stored: Hashes) -> int:
    n_new = 0
    for i in range(len(keys)):
        if i + _AHEAD < len(keys):
            expect(cells, keys[i + _AHEAD])
        if keys[i] == 0:
            continue
        index = probe(cells, keys[i])
        if stored[i] >= cells[index, 1]:
            n_new += cells[index, 0] == 0
            cells[index, 0], cells[index, 1] = keys[i], stored[i]
    return n_new
