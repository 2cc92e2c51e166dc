"""Counting what each word occurs with: the features of SkipNER, in their subsets.

The objective depends on the corpus only through these counts. To cap the number of distinct
pairs, a frequent word has only a sample of its occurrences counted. Whether an occurrence is in
the sample depends on a hash of the words around it, so the counts do not depend on the sharding.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from skipner_spacy.core.arrays import Floats, Hashes, Ints, join_ranges
from skipner_spacy.core.hashing import fold
from skipner_spacy.core.jit import allocating_kernel, kernel
from skipner_spacy.core.lanes import prefetch
from skipner_spacy.core.storage import pack_lines
from skipner_spacy.core.tags import count_tags
from skipner_spacy.core.words import CASE_NAMES, LOWER
from skipner_spacy.lexicon.phrases import Matcher, phrase_key
from skipner_spacy.lexicon.settings import CountSettings, FeatureType
from skipner_spacy.lexicon.tagged import PADDING, TaggedCorpus, TaggedShard, renumber
from skipner_spacy.lexicon.vocabulary import Vocabulary, pair_hashes

_AHEAD = 48


class Subset(NamedTuple):
    """The features of one type at one offset from the word. A pair is at its first token."""

    type: FeatureType
    offset: int
    is_pair: bool = False


# For each subset, how often each word had each feature, [n_words, n_features].
Counts = dict[Subset, csr_array]


class Concepts:
    """Finds a taxonomy's names in text, and gives their tokens a concept."""

    def __init__(self, instances: Mapping[str, Collection[str]]) -> None:
        members = [instances[concept] for concept in sorted(instances)]
        key_of = {name: phrase_key(name) for name in set().union(*members)}
        # Their order decides between overlapping names of one length. The empty key is no name.
        keys = sorted({"", *key_of.values()})
        rows = {key: row for row, key in enumerate(keys)}
        row_of = {name: rows[key] for name, key in key_of.items()}
        names = np.fromiter(map(row_of.__getitem__, chain.from_iterable(members)), np.int32)
        concepts = np.arange(len(members), dtype=np.int32).repeat(list(map(len, members)))
        shape = len(keys), len(members)
        by_name = csr_array((np.ones(len(names), bool), (names, concepts)), shape=shape)[1:]
        self.n_concepts = len(members)
        self._matcher = Matcher(pack_lines(keys[1:]))
        self._concepts, self._offsets = by_name.indices, by_name.indptr.astype(np.int64)

    def draw(self, pieces: Hashes, draws: Hashes) -> Ints:
        """Return for each token one concept of the longest name that covers it, or -1."""
        starts, ends, names = self._matcher.find(pieces).T
        lengths = ends - starts
        longest = np.full(len(pieces), -1)
        ranks = (lengths * len(self._offsets) + names).repeat(lengths)
        np.maximum.at(longest, join_ranges(starts, ends), ranks)
        covered = np.flatnonzero(longest >= 0)
        names = longest[covered] % len(self._offsets)
        choices = (draws[covered] >> np.uint64(33)).astype(np.int64) % np.diff(self._offsets)[names]
        concepts = np.full(len(pieces), -1, dtype=np.int32)
        concepts[covered] = self._concepts[self._offsets[names] + choices]
        return concepts


def count_features(
    corpus: TaggedCorpus, vocabulary: Vocabulary, concepts: Concepts, settings: CountSettings
) -> Counts:
    """Count the features of each word in all shards."""
    rates = sampling_rates(vocabulary.counts, settings.max_occurrences)
    counter = _Counter(vocabulary, concepts, rates, settings.window)
    totals: Counts = {}
    for counts in corpus.map_groups("Counting features", counter.count):
        for subset, matrix in counts.items():
            totals[subset] = totals[subset] + matrix if subset in totals else matrix
    # Training reads a row in order, so that must not depend on the sharding.
    return {subset: totals.pop(subset).tocsc().tocsr() for subset in sorted(totals)}


def sampling_rates(counts: Ints, budget: int) -> Floats:
    """Return the share of each word's occurrences to count, so that about `budget` are.

    A word keeps at most a multiple of the square root of its count, as training visits it.
    """
    roots = np.sqrt(counts)
    low, high = 0.0, float(roots.max())
    for _ in range(40):
        middle = (low + high) / 2
        over = np.minimum(counts, middle * roots).sum() > budget
        low, high = (low, middle) if over else (middle, high)
    return np.minimum(1, high / roots)


@dataclass(frozen=True)
class _Counter:
    vocabulary: Vocabulary
    concepts: Concepts
    rates: Floats
    window: int

    def count(self, shards: Iterable[TaggedShard]) -> Counts:
        """The shards are read as one text, which is safe since each ends in padding."""
        samples, columns = zip(*map(self._read, shards), strict=True)
        sampled = np.concatenate(samples)
        places = np.flatnonzero(sampled >= 0)
        shape = len(self.vocabulary.words), len(sampled)
        by_word = csr_array((np.ones(len(places), bool), (sampled[places], places)), shape=shape)
        counts = {}
        for kind, is_pair, size in list(columns[0]):
            features = np.concatenate([each.pop((kind, is_pair, size)) for each in columns])
            offsets = _offsets(kind, is_pair, self.window)
            around = np.empty((len(offsets), len(places)), dtype=np.int32)
            _read_around(features, by_word.indices, np.array(offsets, dtype=np.int64), around)
            for offset, found in zip(offsets, around, strict=True):
                arrays = _count_rows(by_word.indptr, found, size)
                counts[Subset(kind, offset, is_pair)] = csr_array(arrays, (shape[0], size))
        return counts

    def _read(self, shard: TaggedShard) -> tuple[Ints, dict[tuple[FeatureType, bool, int], Ints]]:
        """Return the word of each token in the sample, and each token's features. -1 is none.

        The features come by their type, whether they are of pairs, and how many there can be.
        """
        vocabulary = self.vocabulary
        words = vocabulary.word_index.find(shard.key_hashes)[shard.types]
        draws = _context_hashes(shard)
        is_sampled = (draws & np.uint64(2**32 - 1)) / 2**32 < self.rates[words]
        word_pairs = vocabulary.pair_index.find(pair_hashes(shard))
        n_pos = len(vocabulary.pos_names)
        pos = np.r_[-1, renumber(shard.pos_names, vocabulary.pos_names)].astype(np.int32)[shard.pos]
        next_pos = np.roll(pos, -1)
        pos_pairs = np.where((pos < 0) | (next_pos < 0), -1, pos * n_pos + next_pos)
        concepts = self.concepts.draw(shard.pieces.take(shard.types, axis=0), draws)
        labels = vocabulary.label_names
        return np.where(is_sampled, words, -1), {
            ("words", False, len(vocabulary.words)): words,
            ("words", True, len(vocabulary.pair_index)): word_pairs,
            ("pos", False, n_pos): pos,
            ("pos", True, n_pos**2): pos_pairs,
            ("concepts", False, self.concepts.n_concepts): concepts,
            ("tags", False, count_tags(len(labels))): shard.tags(labels),
            ("case", False, len(CASE_NAMES)): shard.cases.astype(np.int32) - LOWER,
        }


def _offsets(kind: FeatureType, is_pair: bool, window: int) -> list[int]:
    """Return the places from a word at which it has features of a type."""
    offsets = [0] if kind == "case" else range(-window, window + 1 - is_pair)
    # A feature that holds the word itself occurs with no other word, so it relates none.
    return [offset for offset in offsets if kind != "words" or not -is_pair <= offset <= 0]


@kernel
def _read_around(features: Ints, places: Ints, offsets: Ints, around: Ints) -> None:
    for i in range(len(places)):
        prefetch(features, places[min(i + _AHEAD, len(places) - 1)])
        for k in range(len(offsets)):
            around[k, i] = features[places[i] + offsets[k]]


@allocating_kernel
def _count_rows(bounds: Ints, features: Ints, size: int) -> tuple[Ints, Ints, Ints]:
    """Return the arrays of a CSR matrix that counts the features between each two bounds."""
    counts, columns = np.empty(len(features), np.int32), np.empty(len(features), np.int32)
    starts = np.zeros(len(bounds), np.int32)
    # Where each feature was last counted, which is before the row's start if it is new to it.
    cells = np.full(size, -1, np.int32)
    n_cells = 0
    for row in range(len(bounds) - 1):
        for feature in features[bounds[row] : bounds[row + 1]]:
            if feature < 0:
                continue
            if cells[feature] < starts[row]:
                cells[feature], columns[n_cells], counts[n_cells] = n_cells, feature, 0
                n_cells += 1
            counts[cells[feature]] += 1
        starts[row + 1] = n_cells
    return counts[:n_cells].copy(), columns[:n_cells].copy(), starts


def _context_hashes(shard: TaggedShard) -> Hashes:
    """Return a hash of each token's context within its passage, to serve as a random number."""
    words = shard.key_hashes[shard.types]
    draws = np.ones((len(words), 1), dtype=np.uint64)
    for shift in range(-PADDING, PADDING + 1):
        fold(draws, 0, words, shift)
    return draws.ravel()
