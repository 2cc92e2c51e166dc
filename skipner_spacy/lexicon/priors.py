"""How often each word and phrase is a name, by the teacher's tags and by the writers' capitals."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skipner_spacy.core.arrays import Ints, join_ranges
from skipner_spacy.core.storage import pack_lines
from skipner_spacy.core.tags import count_tags
from skipner_spacy.core.words import CASE_NAMES, LOWER, UPPER
from skipner_spacy.lexicon.phrases import Matcher, Phrases, phrase_key
from skipner_spacy.lexicon.tagged import TaggedCorpus, TaggedShard, renumber
from skipner_spacy.lexicon.vocabulary import Vocabulary, phrase_hashes

# A phrase that is a name less often than this is not worth matching.
_MIN_NAME_RATE = 0.01
# Not `ii` or `aa`: spelt out, they look like repeated words.
_ACRONYM = re.compile(r" (?![ai]+$)[a-z]{2,5}")


# How often each name is listed with each label.
ListedNames = Mapping[tuple[str, str], int]


class Tallies(NamedTuple):
    """The counts from which the priors and the phrases are made."""

    tags: Ints  # [n_words, n_tags]
    cases: Ints  # [n_words, 4]
    labels: Ints  # [n_phrases, n_labels]: how often the phrase was a name with each label
    capitals: Ints  # [n_phrases]: how often it was such a name and one word in capitals
    occurrences: Ints  # [n_phrases]: how often it occurred, other than within a longer name


def tally(corpus: TaggedCorpus, vocabulary: Vocabulary) -> Tallies:
    """Count the tags and cases of each word, and the labels of each phrase."""
    matcher = Matcher(pack_lines(vocabulary.phrases))
    return _total(corpus.map_groups("Counting names", _tally_shards, vocabulary, matcher))


def add_listed(tallies: Tallies, vocabulary: Vocabulary, listed: ListedNames) -> None:
    """Count listed names as if the teacher had found them. They matter where the text is thin."""
    if unknown := {label for _, label in listed}.difference(vocabulary.label_names):
        raise ValueError(f"Names are listed as {min(unknown)}, which is no label of the teacher.")
    rows = {key: row for row, key in enumerate(vocabulary.phrases)} if listed else {}
    for (name, label), count in listed.items():
        if (row := rows.get(phrase_key(name))) is not None:
            tallies.labels[row, vocabulary.label_names.index(label)] += (count + 1) // 2
            tallies.occurrences[row] += (count + 1) // 2


def as_shares(counts: Ints) -> NDArray[np.uint8]:
    """Return the square root of each count's share of its row, of 255.

    The root separates small shares from zero. An extra count in each row smooths rare words.
    """
    return np.round(255 * np.sqrt(counts / (counts.sum(axis=1, keepdims=True) + 1))).astype(
        np.uint8
    )


def mine_phrases(vocabulary: Vocabulary, tallies: Tallies) -> Phrases:
    """Return the phrases that are names often enough, and acronyms as they are spoken: `i b m`."""
    n_named = tallies.labels.sum(axis=1)
    totals = np.maximum(tallies.occurrences, n_named)
    rows = {
        vocabulary.phrases[row]: row
        for row in np.flatnonzero(n_named >= _MIN_NAME_RATE * totals).tolist()
    }
    for row in np.flatnonzero((tallies.capitals >= 5) & (2 * tallies.capitals > n_named)).tolist():
        if _ACRONYM.fullmatch(key := vocabulary.phrases[row]):
            rows.setdefault(" " + " ".join(key.strip()), row)
    keys = sorted(rows)
    kept = np.array([rows[key] for key in keys], dtype=np.int64)
    by_label = np.pad(tallies.labels[kept], ((0, 0), (0, 2)))
    labels = np.argsort(-by_label, axis=1, kind="stable")[:, :2]
    shares = np.take_along_axis(by_label, labels, axis=1) / (totals[kept, None] + 1)
    return Phrases(
        vocabulary.label_names,
        pack_lines(keys),
        np.where(shares > 0, labels, 0).astype(np.uint8),
        np.round(255 * shares).astype(np.uint8),
        np.log2(n_named[kept]).astype(np.uint8),
    )


def _tally_shards(
    shards: Iterable[TaggedShard], vocabulary: Vocabulary, matcher: Matcher
) -> Tallies:
    return _total(_tally_shard(shard, vocabulary, matcher) for shard in shards)


def _tally_shard(shard: TaggedShard, vocabulary: Vocabulary, matcher: Matcher) -> Tallies:
    n_words, n_phrases = len(vocabulary.words), len(vocabulary.phrases)
    n_labels = len(vocabulary.label_names)
    words = vocabulary.word_index.find(shard.key_hashes)[shard.types]
    starts, ends, labels = shard.spans.T
    named = vocabulary.phrase_index.find(phrase_hashes(shard))
    is_acronym = (ends - starts == 1) & (shard.cases[starts] == UPPER)

    # Where the name around each token starts and ends.
    around = np.zeros((len(words), 2), dtype=np.int64)
    around[join_ranges(starts, ends)] = shard.spans[:, :2].repeat(ends - starts, axis=0)
    first, last, matched = matcher.find(shard.pieces.take(shard.types, axis=0)).T
    outer_first, outer_last = around[first].T
    is_within = (last <= outer_last) & (outer_last - outer_first > last - first)
    return Tallies(
        _cross(words, shard.tags(vocabulary.label_names), n_words, count_tags(n_labels)),
        _cross(words, shard.cases.astype(np.int32) - LOWER, n_words, len(CASE_NAMES)),
        _cross(
            named, renumber(shard.label_names, vocabulary.label_names)[labels], n_phrases, n_labels
        ),
        np.bincount(named[is_acronym & (named >= 0)], minlength=n_phrases),
        np.bincount(matched[shard.taught[first] & ~is_within], minlength=n_phrases),
    )


def _cross(rows: Ints, columns: Ints, n_rows: int, n_columns: int) -> Ints:
    """Return how often each row goes with each column; -1 in either is not counted."""
    cells = (rows.astype(np.int64) * n_columns + columns)[(rows >= 0) & (columns >= 0)]
    return np.bincount(cells, minlength=n_rows * n_columns).reshape(n_rows, n_columns)


def _total(parts: Iterable[Tallies]) -> Tallies:
    return functools.reduce(lambda total, part: Tallies(*map(np.add, total, part)), parts)
