"""Choosing the words, word pairs and phrases that are worth counting."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Hashes, Ints, join_ranges
from skipner_spacy.core.hashing import HashTable, fold, index_of
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.words import phrase_piece
from skipner_spacy.lexicon.phrases import hash_phrases
from skipner_spacy.lexicon.settings import CountSettings
from skipner_spacy.lexicon.tagged import TaggedCorpus, TaggedShard

MAX_PHRASE_TOKENS = 8
_N_BUCKETS = 2**24 - 3  # a prime

_Reader = Callable[[TaggedShard], Hashes]


@dataclass(frozen=True)
class Vocabulary:
    """The words, word pairs and phrases to count, and the corpus's POS tags and labels."""

    words: list[str]  # keys, the most frequent first
    counts: Ints
    word_index: HashTable
    pair_index: HashTable
    phrases: list[str]  # keys
    phrase_index: HashTable
    pos_names: list[str]
    label_names: list[str]


def choose_vocabulary(corpus: TaggedCorpus, settings: CountSettings) -> Vocabulary:
    """Return the most frequent words, word pairs and phrases that the settings allow."""
    by_mention = settings.count_by == "mentions"
    n_conversations = (
        0 if by_mention else sum(corpus.map("Counting conversations", _count_conversations))
    )

    def choose(name: str, read: _Reader, limit: int, min_count: int) -> tuple[Hashes, Ints]:
        least = min_count if by_mention else min(min_count, n_conversations)
        hashes, counts = most_frequent(corpus, name, read, limit, least, by_mention=by_mention)
        return hashes[counts >= min_count], counts[counts >= min_count]

    words, counts = choose("words", word_hashes, settings.max_words, settings.min_count)
    if not len(words):
        raise ValueError(
            f"No word occurs {settings.min_count} times in the text"
            f"{'' if by_mention else ', and in as many conversations'}. "
            "Give more text, or lower the minimum count."
        )
    if not by_mention and n_conversations < settings.min_count:
        warnings.warn(
            f"The text has fewer conversations ({n_conversations}) than the minimum count "
            f"({settings.min_count}), so the lexicon keeps the words and names that all of them "
            "have. If a file holds several calls, give each in a file of its own.",
            stacklevel=2,
        )
    pairs, _ = choose("word pairs", pair_hashes, settings.max_word_pairs, settings.min_count)
    phrases, _ = choose(
        "phrases", _phrases_at_starts, settings.max_phrases, settings.min_phrase_count
    )
    word_index, phrase_index = index_of(words), index_of(phrases)
    word_keys: dict[int, str] = {}
    phrase_keys: dict[int, str] = {}
    pos_names: set[str] = set()
    label_names: set[str] = set()
    for spelt in corpus.map("Spelling them out", _spell, word_index, phrase_index):
        word_keys |= spelt.words
        phrase_keys |= spelt.phrases
        pos_names.update(spelt.pos_names)
        label_names.update(spelt.label_names)
    return Vocabulary(
        [word_keys[row] for row in range(len(words))],
        counts,
        word_index,
        index_of(pairs),
        [phrase_keys[row] for row in range(len(phrases))],
        phrase_index,
        sorted(pos_names),
        sorted(label_names),
    )


def with_phrases(vocabulary: Vocabulary, keys: Iterable[str]) -> Vocabulary:
    """Return the vocabulary with further phrases, which the text need not hold."""
    phrases = list(dict.fromkeys([*vocabulary.phrases, *filter(None, keys)]))
    if len(phrases) == len(vocabulary.phrases):
        return vocabulary
    index = index_of(hash_phrases(phrases))
    return replace(vocabulary, phrases=phrases, phrase_index=index)


def most_frequent(
    corpus: TaggedCorpus,
    name: str,
    read: _Reader,
    limit: int,
    min_count: int,
    *,
    by_mention: bool,
) -> tuple[Hashes, Ints]:
    """Return up to `limit` of the most frequent hashes with their exact counts, in bounded memory.

    `read` gives a hash or 0 for each token. A hash must occur in `min_count` conversations or, if
    `by_mention`, so many times.

    A first pass counts into a fixed number of buckets. A hash is no more frequent than its bucket,
    so the second pass need only count the hashes in the fullest ones.
    """
    buckets = np.zeros(_N_BUCKETS, dtype=np.int64)
    for hashes, counts in corpus.map(f"Surveying {name}", _tally, read, by_mention):
        np.add.at(buckets, hashes % _N_BUCKETS, counts[:, 1])
    full = np.sort(buckets[buckets >= min_count])[::-1]
    if len(full) > 3 * limit:
        min_count = full[3 * limit]
    kept, totals = np.zeros(0, dtype=np.uint64), np.zeros((0, 2), dtype=np.int64)
    index = HashTable()
    for hashes, counts in corpus.map(f"Counting {name}", _tally, read, by_mention):
        likely = buckets[hashes % _N_BUCKETS] >= min_count
        hashes, counts = hashes[likely], counts[likely]
        new = hashes[index.find(hashes) < 0]
        index.add(new, len(kept) + np.arange(len(new)))
        kept, totals = np.concatenate([kept, new]), np.pad(totals, ((0, len(new)), (0, 0)))
        totals[index.find(hashes)] += counts
    is_enough = totals[:, 1] >= min_count
    kept, mentions = kept[is_enough], totals[is_enough, 0]
    order = np.lexsort((kept, -mentions))[:limit]
    return kept[order], mentions[order]


def word_hashes(shard: TaggedShard) -> Hashes:
    """Return the hash of each token's key, with 0 for padding."""
    return np.concatenate([np.zeros(1, np.uint64), shard.key_hashes[1:]]).take(shard.types)


def pair_hashes(shard: TaggedShard) -> Hashes:
    """Return the hash of each token together with the next."""
    words = word_hashes(shard)
    pairs = words.reshape(-1, 1).copy()
    fold(pairs, 0, words, 1)
    return pairs.ravel()


def phrase_hashes(shard: TaggedShard) -> Hashes:
    """Return the hash of each of the teacher's entities, with 0 for those that are too long."""
    hashes = np.zeros(len(shard.spans), dtype=np.uint64)
    _hash_spans(shard.pieces, shard.types, shard.spans, hashes)
    return hashes


def _count_conversations(shard: TaggedShard) -> int:
    return int(shard.conversations()[-1])


def _phrases_at_starts(shard: TaggedShard) -> Hashes:
    hashes = np.zeros(len(shard.types), dtype=np.uint64)
    hashes[shard.spans[:, 0]] = phrase_hashes(shard)
    return hashes


def _tally(shard: TaggedShard, read: _Reader, by_mention: bool) -> tuple[Hashes, Ints]:
    """Return the distinct hashes, each with its mentions and its count towards the minimum."""
    hashes = read(shard)
    distinct, mentions = np.unique(hashes, return_counts=True)
    distinct, mentions = distinct[distinct != 0], mentions[distinct != 0]
    counts = mentions
    if not by_mention:
        places = np.flatnonzero(hashes)
        rows = index_of(distinct).find(hashes[places])
        pairs = np.unique(shard.conversations()[places] * len(distinct) + rows)
        counts = np.bincount(pairs % max(len(distinct), 1), minlength=len(distinct))
    return distinct, np.column_stack([mentions, counts])


class _Spellings(NamedTuple):
    words: dict[int, str]  # keys, by their row in the vocabulary
    phrases: dict[int, str]
    pos_names: list[str]
    label_names: list[str]


def _spell(shard: TaggedShard, word_index: HashTable, phrase_index: HashTable) -> _Spellings:
    rows = word_index.find(shard.key_hashes).tolist()
    words = {row: key for row, key in zip(rows, shard.keys, strict=True) if row >= 0}
    rows, firsts = np.unique(phrase_index.find(phrase_hashes(shard)), return_index=True)
    starts, ends, _ = shard.spans[firsts[rows >= 0]].T
    types, inside = np.unique(shard.types[join_ranges(starts, ends)], return_inverse=True)
    pieces = np.array([phrase_piece(shard.keys[word]) for word in types.tolist()], dtype=object)
    keys = np.add.reduceat(pieces[inside], np.cumsum(ends - starts) - (ends - starts))
    phrases = dict(zip(rows[rows >= 0].tolist(), keys.tolist(), strict=True))
    return _Spellings(words, phrases, shard.pos_names, shard.label_names)


@kernel
def _hash_spans(pieces: Hashes, types: Ints, spans: Ints, hashes: Hashes) -> None:
    for k in range(len(spans)):
        if spans[k, 1] - spans[k, 0] <= MAX_PHRASE_TOKENS:
            for i in range(spans[k, 0], spans[k, 1]):
                hashes[k] = hashes[k] * pieces[types[i], 1] + pieces[types[i], 0]
