"""Columns that come from a lexicon's tables of words."""

import functools
from bisect import bisect_left
from collections.abc import Callable

import numpy as np

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.tags import ROLE_VERBS, decode_tag
from skipner_spacy.core.words import CASE_NAMES, word_key
from skipner_spacy.features.columns.base import Columns, WordColumn, Words
from skipner_spacy.lexicon.lexicon import Lexicon

# Shares are square roots, of 255: these are at 1%, 4%, 10%, 25%, 50%, 75% and 90%.
_SHARE_STEPS = (25, 51, 81, 128, 180, 221, 242)
_ROOTS = np.arange(256, dtype=np.float32) / 255
VECTOR_SCALE = 2.0


class _LexiconColumns:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def rows(self, words: Words) -> Ints:
        return words.once(self._find, self.lexicon)

    def _find(self, words: Words) -> Ints:
        return self.lexicon.find(words.keys)

    def row(self, text: str) -> int:
        return int(self.lexicon.find([word_key(text)])[0])

    def known(self, words: Words) -> list[int]:
        """Return 1 for the words in the lexicon and 0 for the others."""
        return [row >= 0 for row in self.rows(words).tolist()]

    def steps(self, of_rows: Callable[[], Ints]) -> Callable[[Words], list[int]]:
        """Return the reader of a column that has a small number from 0 for each of the rows."""

        @functools.cache
        def codes() -> Ints:
            """An unknown word has the row -1, and so the 0 at the end."""
            return np.append(of_rows().astype(np.int32) + 1, np.int32(0))

        return lambda words: codes().take(self.rows(words)).tolist()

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

        return WordColumn(self.steps(lambda: clusters), describe)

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

    def usual_case(self, words: Words) -> list[int]:
        """A step of how often the word is lower case; unknown words and padding have their own."""
        rows = self.rows(words).tolist()
        return [
            3 + bisect_left(_SHARE_STEPS, self.lexicon.case_shares.item(row, 0))
            if row >= 0
            else 1 + bool(key)
            for row, key in zip(rows, words.keys, strict=True)
        ]

    def describe_usual_case(self, text: str, slot: int) -> str:
        return self.describe_case_share(text, 0) if self.row(text) >= 0 else "word is unknown"

    def describe_frequency(self, text: str, slot: int) -> str:
        return (
            f"word was seen {4 ** int(self.lexicon.magnitudes[self.row(text)] // 2):,} times or so"
        )


@functools.lru_cache(maxsize=1)
def _describe_neighbours(lexicon: Lexicon, row: int) -> str:
    """Cached, since each of a vector's slots asks in turn."""
    return "word is like " + ", ".join(word for word, _ in lexicon.nearest(row, 3))


def _percent(root: int) -> str:
    return f"{(root / 255) ** 2:.0%}"


def lexicon_columns(prefix: str, lexicon: Lexicon) -> Columns:
    of = _LexiconColumns(lexicon)
    n_dimensions, n_tags = lexicon.vectors.shape[1], lexicon.tag_shares.shape[1]
    columns = {
        "vector": WordColumn(of.known, of.describe_vector, n_dimensions, of.vector),
        "bits": WordColumn(of.bits, of.describe_vector, n_dimensions),
        **{f"cluster{size}": of.cluster(i) for i, size in enumerate(lexicon.cluster_sizes)},
        "tag_shares": WordColumn(of.known, of.describe_tag_share, n_tags, of.tag_shares),
        "case_shares": WordColumn(
            of.known, of.describe_case_share, len(CASE_NAMES), of.case_shares
        ),
        "usual_case": WordColumn(of.usual_case, of.describe_usual_case),
        "frequency": WordColumn(of.steps(lambda: lexicon.magnitudes // 2), of.describe_frequency),
    }
    return {f"{prefix}.{name}": column for name, column in columns.items()}
