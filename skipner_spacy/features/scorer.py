"""Scoring tokens with trained weights, remembering the work done for each word type."""

import threading
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.hashing import HashTable
from skipner_spacy.crf.emissions import score_tokens, sum_types
from skipner_spacy.crf.weights import Weights
from skipner_spacy.features.columns.base import View
from skipner_spacy.features.extractor import Extractor
from skipner_spacy.features.tokens import Tokens

MAX_CACHE_BYTES = 64 * 2**20


class _Cache(NamedTuple):
    """Type 0 is padding. Rows are written once, so a thread may read them while another adds."""

    types: HashTable  # from the hash of a text to its type, less one
    sums: Floats  # [capacity, window * n_tags]
    codes: dict[str, Hashes]


class Scorer:
    """Holds for one state of the weights: make another when they change."""

    def __init__(self, extractor: Extractor, weights: Weights) -> None:
        self._extractor = extractor
        self._weights = weights
        self._lock = threading.Lock()
        self._padding = sums, codes = self._read([""])
        self._capacity = MAX_CACHE_BYTES // (sums.nbytes + sum(c.nbytes for c in codes.values()))
        self._cache = self._empty_cache(0)

    def __call__(self, tokens: Tokens) -> tuple[Floats, View]:
        """Return the score of each tag at each position, [n_positions, n_tags], and the columns."""
        extractor, weights = self._extractor, self._weights
        with self._lock:
            types = self._find_types(tokens)
            cache = self._cache
        view = View(tokens, extractor.columns, types, cache.codes)
        blocks = extractor.token_slots.look_up(extractor.read_tokens(view), weights)
        sums = cache.sums.reshape(-1, weights.n_tags)
        return score_tokens(types, sums, blocks, weights.emissions, extractor.reach), view

    def _find_types(self, tokens: Tokens) -> Ints:
        types = self._cache.types.find(tokens.orths) + 1
        if np.count_nonzero(types) == np.count_nonzero(tokens.orths):
            return types
        new = _distinct_words(tokens.orths[types == 0])
        if len(self._cache.types) + len(new) >= len(self._cache.sums):
            new = _distinct_words(tokens.orths)
            self._cache = self._empty_cache(len(new))
        cache = self._cache
        numbers = np.arange(len(cache.types), len(cache.types) + len(new))
        self._store(cache, len(cache.types) + 1, *self._read(tokens.texts(new)))
        cache.types.add(new, numbers)
        return cache.types.find(tokens.orths) + 1

    def _read(self, texts: list[str]) -> tuple[Floats, dict[str, Hashes]]:
        attributes, codes = self._extractor.read_types(texts)
        blocks = self._extractor.type_slots.look_up(attributes, self._weights)
        sums = sum_types(blocks, self._weights.emissions, self._extractor.reach)
        return sums.reshape(len(texts), -1), codes

    def _empty_cache(self, n_types: int) -> _Cache:
        """Memory is only reserved here; the system supplies it as rows are written."""
        capacity = max(self._capacity, n_types + 1)
        sums, codes = self._padding
        cache = _Cache(
            HashTable(),
            np.empty((capacity, sums.shape[1]), dtype=np.float32),
            {name: np.empty((capacity, *c.shape[1:]), np.uint64) for name, c in codes.items()},
        )
        self._store(cache, 0, sums, codes)
        return cache

    @staticmethod
    def _store(cache: _Cache, start: int, sums: Floats, codes: dict[str, Hashes]) -> None:
        rows = slice(start, start + len(sums))
        cache.sums[rows] = sums
        for name, column in codes.items():
            cache.codes[name][rows] = column


def _distinct_words(orths: Hashes) -> Hashes:
    """For a few words, a set is many times as fast as `np.unique`."""
    return np.array(list(set(orths.tolist()) - {0}), dtype=np.uint64)
