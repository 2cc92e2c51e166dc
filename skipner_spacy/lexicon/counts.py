"""Counting what each word occurs with: the features of SkipNER, in their subsets.

The objective depends on the corpus only through these counts. To cap the number of distinct
pairs, a frequent word has only a sample of its occurrences counted. Whether an occurrence is in
the sample depends on a hash of the words around it, so the counts do not depend on the sharding.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from skipner_spacy.core.arrays import Floats, Hashes, Ints, join_ranges
from skipner_spacy.core.hashing import fold
from skipner_spacy.core.storage import pack_lines
from skipner_spacy.core.tags import count_tags
from skipner_spacy.core.words import CASE_NAMES, LOWER
from skipner_spacy.lexicon.phrases import Matcher, phrase_key
from skipner_spacy.lexicon.settings import CountSettings, FeatureType
from skipner_spacy.lexicon.tagged import PADDING, TaggedCorpus, TaggedShard, renumber
from skipner_spacy.lexicon.vocabulary import Vocabulary, pair_hashes


class Subset(NamedTuple):
    """The features of one type at one offset from the word. A pair is at its first token."""

    type: FeatureType
    offset: int
    is_pair: bool = False


# For each subset, how often each word had each feature, [n_words, n_features].
Counts = dict[Subset, csr_array]


class Concepts:
    """Finds a taxonomy's names in text, and gives their tokens a concept."""

    def __init__(self, instances: Mapping[str, Iterable[str]]) -> None:
        by_name: dict[str, set[int]] = {}
        for number, concept in enumerate(sorted(instances)):
            for key in filter(None, map(phrase_key, instances[concept])):
                by_name.setdefault(key, set()).add(number)
        self.n_concepts = len(instances)
        self._matcher = Matcher(pack_lines(list(by_name)))
        self._concepts = np.array([n for of in by_name.values() for n in sorted(of)], np.int32)
        self._offsets = np.cumsum([0, *map(len, by_name.values())])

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
        concepts = np.full(len(pieces), -1)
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
    return totals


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
        pairs: dict[Subset, list[Ints]] = {}
        sizes: dict[Subset, int] = {}
        for shard in shards:
            words = self.vocabulary.word_index.find(shard.key_hashes)[shard.types]
            draws = _context_hashes(shard)
            probabilities = (draws & np.uint64(2**32 - 1)) / 2**32
            sample = np.flatnonzero((words >= 0) & (probabilities < self.rates[words]))
            for subset, features, size in self._columns(shard, words, draws):
                found = np.stack([words[sample], features[sample + subset.offset]])
                pairs.setdefault(subset, []).append(found[:, found[1] >= 0].astype(np.int32))
                sizes[subset] = size
        counts = {}
        for subset, size in sizes.items():
            rows, columns = np.hstack(pairs.pop(subset))
            shape = (len(self.vocabulary.words), size)
            counts[subset] = csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape=shape)
        return counts

    def _columns(
        self, shard: TaggedShard, words: Ints, draws: Hashes
    ) -> Iterator[tuple[Subset, Ints, int]]:
        """Yield each subset, the feature that each token gives (or -1), and how many there are."""
        vocabulary = self.vocabulary
        word_pairs = vocabulary.pair_index.find(pair_hashes(shard))
        n_pos = len(vocabulary.pos_names)
        pos = np.r_[-1, renumber(shard.pos_names, vocabulary.pos_names)][shard.pos]
        next_pos = np.roll(pos, -1)
        pos_pairs = np.where((pos < 0) | (next_pos < 0), -1, pos * n_pos + next_pos)
        concepts = self.concepts.draw(shard.pieces[shard.types], draws)
        tags = shard.tags(vocabulary.label_names)
        for offset in range(-self.window, self.window + 1):
            # A feature that holds the word itself occurs with no other word, so it relates none.
            if offset != 0:
                yield Subset("words", offset), words, len(vocabulary.words)
            if offset not in (-1, 0, self.window):
                yield Subset("words", offset, True), word_pairs, len(vocabulary.pair_index)
            yield Subset("pos", offset), pos, n_pos
            if offset != self.window:
                yield Subset("pos", offset, True), pos_pairs, n_pos**2
            yield Subset("concepts", offset), concepts, self.concepts.n_concepts
            yield Subset("tags", offset), tags, count_tags(len(vocabulary.label_names))
        yield Subset("case", 0), shard.cases.astype(np.int32) - LOWER, len(CASE_NAMES)


def _context_hashes(shard: TaggedShard) -> Hashes:
    """Return a hash of each token's context within its passage, to serve as a random number."""
    words = shard.key_hashes[shard.types]
    draws = np.ones((len(words), 1), dtype=np.uint64)
    for shift in range(-PADDING, PADDING + 1):
        fold(draws, 0, words, shift)
    return draws.ravel()
