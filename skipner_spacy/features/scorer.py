"""Scoring tokens with trained weights, remembering the work done for each word type."""

import math
import threading
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.hashing import HashTable
from skipner_spacy.crf.emissions import score_tokens
from skipner_spacy.crf.weights import Weights
from skipner_spacy.features.columns.base import View, Words
from skipner_spacy.features.extractor import Extractor
from skipner_spacy.features.sheets import Sheet, TypeCodes
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.features.type_sums import TypeSums

MAX_CACHE_BYTES = 64 * 2**20


class _Cache(NamedTuple):
    """Type 0 is padding. Rows are written once, so a thread may read them while another adds."""

    types: HashTable  # from the hash of a text to its type
    sums: Floats  # [capacity, window, n_tags]
    codes: TypeCodes


class Scorer:
    """Holds for one state of the weights: make another when they change."""

    def __init__(self, extractor: Extractor, weights: Weights) -> None:
        self._extractor = extractor
        self._weights = weights
        self._lock = threading.Lock()
        self._padding = sheet, (rows, tables) = extractor.read_types(Words([""]))
        self._type_sums = TypeSums(extractor.type_slots, weights, extractor.reach, sheet)
        n_bytes = 4 * math.prod(self._type_sums.block)
        n_bytes += sum(x.nbytes for x in (rows, *tables.values()))
        self._capacity = MAX_CACHE_BYTES // n_bytes
        self._cache = self._empty_cache(0)

    def __call__(self, tokens: Tokens) -> tuple[Floats, View]:
        """Return the score of each tag at each position, [n_positions, n_tags], and the columns."""
        extractor, weights = self._extractor, self._weights
        with self._lock:
            types, n_new = self._cache.types.find_and_count(tokens.orths, 0)
            if n_new:
                types = self._add_types(tokens, types)
            _, sums, codes = self._cache
        view, sheet = extractor.read_tokens(tokens, types, codes)
        blocks = extractor.token_slots.look_up(sheet, weights)
        return score_tokens(tokens.bounds, types, sums, blocks, weights.emissions), view

    def _add_types(self, tokens: Tokens, types: Ints) -> Ints:
        """Read the words that have the type -1, and return all the types."""
        is_new = types < 0
        new = _distinct(orths := tokens.orths[is_new])
        if len(self._cache.types) + len(new) >= len(self._cache.sums):
            is_new = tokens.orths != 0
            new = _distinct(orths := tokens.orths[is_new])
            self._cache = self._empty_cache(len(new))
        shared = {} if tokens.shared is None else tokens.shared
        if (words := shared.get(key := new.tobytes())) is None:
            words = shared[key] = Words(tokens.texts(new))
        cache, first = self._cache, len(self._cache.types) + 1
        self._store(cache, first, *self._extractor.read_types(words))
        cache.types.add(new, np.arange(first, first + len(new)))
        types[is_new] = cache.types.find(orths)
        return types

    def _empty_cache(self, n_types: int) -> _Cache:
        """Memory is only reserved here; the system supplies it as rows are written."""
        capacity = max(self._capacity, n_types + 1)
        _, (rows, tables) = self._padding
        codes = TypeCodes(
            np.zeros((len(rows), capacity), np.uint64),
            {name: np.zeros((capacity, x.shape[1]), np.uint64) for name, x in tables.items()},
        )
        sums = np.zeros((capacity, *self._type_sums.block), np.float32)
        cache = _Cache(HashTable(), sums, codes)
        self._store(cache, 0, *self._padding)
        return cache

    def _store(self, cache: _Cache, start: int, sheet: Sheet, codes: TypeCodes) -> None:
        types = slice(start, start + sheet.codes.shape[1])
        self._type_sums.write(sheet, cache.sums[types])
        cache.codes.rows[:, types] = codes.rows
        for name, table in codes.tables.items():
            cache.codes.tables[name][types] = table


def _distinct(orths: Hashes) -> Hashes:
    """For a few words, a set is many times as fast as `np.unique`."""
    return np.array(list(set(orths.tolist())), np.uint64)
