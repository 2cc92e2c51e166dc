"""Columns that come from a lexicon's tables of words."""

import functools
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.tags import ROLE_VERBS, decode_tag
from skipner_spacy.core.words import CASE_NAMES, word_key
from skipner_spacy.features.columns.base import Columns, WordColumn, Words
from skipner_spacy.lexicon.lexicon import Lexicon

# Shares are square roots, of 255: these are at 1%, 4%, 10%, 25%, 50%, 75% and 90%.
_SHARE_STEPS = (25, 51, 81, 128, 180, 221, 242)
# The codes of `usual_case`: padding, an unknown word, and a step of how often it is lower case.
_PADDING_CASE, _UNKNOWN_CASE = 1, 2
_CASE_STEPS = 3 + np.searchsorted(_SHARE_STEPS, np.arange(256))
# The places of a word's small codes. Those of its clusters follow.
_KNOWN, _FREQUENCY, _USUAL_CASE, _CLUSTERS = range(4)
_ROOTS = np.arange(256, dtype=np.float32) / 255
VECTOR_SCALE = 2.0
# All the taggers that read one lexicon share its table of small codes.
_STEPS: WeakKeyDictionary[Lexicon, Hashes] = WeakKeyDictionary()


class _LexiconColumns:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.n_steps = _CLUSTERS + len(lexicon.cluster_sizes)

    def rows(self, words: Words) -> Ints:
        return words.once(self._find, self.lexicon)

    def _find(self, words: Words) -> Ints:
        return self.lexicon.find(words.keys)

    def row(self, text: str) -> int:
        return int(self.lexicon.find([word_key(text)])[0])

    def steps(self, words: Words) -> Hashes:
        """Return the small codes of the words, [n_words, _CLUSTERS + n_sizes]."""
        if self.lexicon not in _STEPS:
            _STEPS[self.lexicon] = _tabulate_steps(self.lexicon)
        steps: Hashes = _STEPS[self.lexicon].take(self.rows(words), 0)
        if "" in words.keys:
            steps[[not key for key in words.keys], _USUAL_CASE] = _PADDING_CASE
        return steps

    def column(self, place: int, describe: Callable[[str, int], str], **options: Any) -> WordColumn:
        return WordColumn(self.steps, describe, width=self.n_steps, place=place, **options)

    def vector(self, words: Words) -> Floats:
        return words.once(self._scale_vectors, (self.lexicon, "vector"))

    def _scale_vectors(self, words: Words) -> Floats:
        return self.lexicon.directions(self.rows(words), VECTOR_SCALE)

    def bits(self, words: Words) -> Hashes:
        rows = self.rows(words)
        return (self.lexicon.binarised(rows) % 3 * (rows >= 0)[:, None]).astype(np.uint64)

    def describe_vector(self, text: str, slot: int) -> str:
        return _describe_neighbours(self.lexicon, self.row(text))

    def cluster(self, index: int) -> WordColumn:
        clusters = self.lexicon.clusters[:, index]

        def describe(text: str, slot: int) -> str:
            members = np.flatnonzero(clusters == clusters[self.row(text)])[:3]
            return "word is in the cluster of " + ", ".join(self.lexicon.words[i] for i in members)

        return self.column(_CLUSTERS + index, describe)

    def tag_shares(self, words: Words) -> Floats:
        return _ROOTS.take(self.lexicon.tag_shares.take(self.rows(words), 0))

    def describe_tag_share(self, text: str, slot: int) -> str:
        share = _percent(self.lexicon.tag_shares[self.row(text), slot])
        label, role = decode_tag(slot)
        if slot == 0:
            return f"word is no name in {share} of its uses"
        name = self.lexicon.phrases.label_names[label]
        return f"word {ROLE_VERBS[role]} a {name} in {share} of its uses"

    def case_shares(self, words: Words) -> Floats:
        return _ROOTS.take(self.lexicon.case_shares.take(self.rows(words), 0))

    def describe_case_share(self, text: str, slot: int) -> str:
        share = _percent(self.lexicon.case_shares[self.row(text), slot])
        return f"word is {list(CASE_NAMES.values())[slot]} in {share} of its uses"

    def describe_usual_case(self, text: str, slot: int) -> str:
        return self.describe_case_share(text, 0) if self.row(text) >= 0 else "word is unknown"

    def describe_frequency(self, text: str, slot: int) -> str:
        return (
            f"word was seen {4 ** int(self.lexicon.magnitudes[self.row(text)] // 2):,} times or so"
        )


def _tabulate_steps(lexicon: Lexicon) -> Hashes:
    """An unknown word has the row -1, and so the last. The codes of the others count from 1."""
    steps = np.zeros((len(lexicon.words) + 1, _CLUSTERS + len(lexicon.cluster_sizes)), np.uint32)
    steps[:-1, _KNOWN], steps[:-1, _FREQUENCY] = 1, 1 + lexicon.magnitudes // 2
    steps[:-1, _USUAL_CASE] = _CASE_STEPS.take(lexicon.case_shares[:, 0])
    steps[-1, _USUAL_CASE] = _UNKNOWN_CASE
    np.add(lexicon.clusters, 1, out=steps[:-1, _CLUSTERS:], dtype=np.uint32)
    return steps  # type: ignore[return-value]


@functools.lru_cache(maxsize=1)
def _describe_neighbours(lexicon: Lexicon, row: int) -> str:
    """Cached, since each of a vector's slots asks in turn."""
    return "word is like " + ", ".join(word for word, _ in lexicon.nearest(row, 3))


def _percent(root: int) -> str:
    return f"{(root / 255) ** 2:.0%}"


def lexicon_columns(prefix: str, lexicon: Lexicon) -> Columns:
    of = _LexiconColumns(lexicon)
    n_dimensions, n_tags = lexicon.vectors.shape[1], lexicon.tag_shares.shape[1]

    def valued(read: Callable[[Words], Floats], describe: Any, n_slots: int) -> WordColumn:
        return of.column(_KNOWN, describe, n_slots=n_slots, read_values=read)

    columns = {
        "vector": valued(of.vector, of.describe_vector, n_dimensions),
        "bits": WordColumn(of.bits, of.describe_vector, n_dimensions, width=n_dimensions),
        **{f"cluster{size}": of.cluster(i) for i, size in enumerate(lexicon.cluster_sizes)},
        "tag_shares": valued(of.tag_shares, of.describe_tag_share, n_tags),
        "case_shares": valued(of.case_shares, of.describe_case_share, len(CASE_NAMES)),
        "usual_case": of.column(_USUAL_CASE, of.describe_usual_case),
        "frequency": of.column(_FREQUENCY, of.describe_frequency),
    }
    return {f"{prefix}.{name}": column for name, column in columns.items()}
