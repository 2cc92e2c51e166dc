"""A lexicon: what is known of each word, and its file."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.file_formats import LEXICON
from skipner_spacy.core.files import replacing
from skipner_spacy.core.hashing import HashTable, hash_strings, index_of
from skipner_spacy.core.storage import pack, pack_lines, require, unpack_lines, unpacking
from skipner_spacy.core.tags import count_tags
from skipner_spacy.core.words import CASE_NAMES, phrase_piece, word_key
from skipner_spacy.lexicon.phrases import Phrases

FILE_NAME = "lexicon.npz"
_TABLES: dict[str, list[type]] = {
    "magnitudes": [np.uint8],
    "vectors": [np.float16, np.int8],
    "clusters": [np.uint16],
    "tag_shares": [np.uint8],
    "case_shares": [np.uint8],
}


@dataclass(eq=False)
class Lexicon:
    """Vectors, clusters and priors with a row for each word, and phrases. It is never changed."""

    words: list[str]  # keys, the most frequent first
    magnitudes: NDArray[np.uint8]  # log2 of the word's count
    vectors: NDArray[Any]  # float16 or int8 [n_words, n_dimensions]
    cluster_sizes: list[int]
    clusters: NDArray[np.uint16]  # [n_words, n_sizes]
    tag_shares: NDArray[np.uint8]  # [n_words, n_tags], from `priors.as_shares`
    case_shares: NDArray[np.uint8]  # [n_words, 4], likewise
    phrases: Phrases
    # Compressing takes seconds, and `spacy train` saves at every checkpoint.
    _bytes: bytes | None = field(default=None, init=False, repr=False)

    @functools.cached_property
    def _index(self) -> HashTable:
        return index_of(hash_strings(self.words))

    def find(self, keys: Sequence[str]) -> Ints:
        """Return each key's row, or -1.

        A token that spaCy would split in another case or corpus (`DON'T`, `wal-mart`) has the row
        of its first part, unless it has its own.
        """
        rows = self._index.find(hash_strings(keys))
        split = [i for i in (rows < 0).nonzero()[0].tolist() if not keys[i].isalnum()]
        if split:
            firsts = [phrase_piece(keys[i]).lstrip().partition(" ")[0] for i in split]
            rows[split] = self._index.find(hash_strings(firsts))
        return rows

    @functools.cached_property
    def _means(self) -> tuple[Floats, Floats]:
        above, below = np.array([_signed_means(column) for column in self.vectors.T]).T
        return above, below

    def binarised(self, rows: Ints) -> Ints:
        """Return 1 where a value is at least the mean of its dimension's positive values, -1 where
        it is at most the mean of the negative ones, and 0 elsewhere (Ma et al. 2016, 2.3)."""
        above, below = self._means
        vectors = self.vectors[rows]
        return (vectors >= above).astype(np.int8) - (vectors <= below)

    def directions(self, rows: Ints, length: float = 1.0) -> Floats:
        """Return the words' vectors, each at the same length, as float32."""
        vectors = self.vectors.take(rows, axis=0).astype(np.float32)
        vectors *= (length / (np.sqrt(np.vecdot(vectors, vectors)) + 1e-9))[:, None]
        return vectors

    def similar(self, word: str, n_words: int = 10) -> list[tuple[str, float]]:
        """Return the nearest words, with their cosines."""
        row = self._index.find(hash_strings([word_key(word)])).item()
        if row < 0:
            raise ValueError(f"The lexicon does not hold {word!r}.")
        return self.nearest(row, n_words)

    def nearest(self, row: int, n_words: int) -> list[tuple[str, float]]:
        """Return the words nearest to the one in a row, with their cosines."""
        cosines = self._all_directions @ self._all_directions[row]
        cosines[row] = -np.inf
        n_words = min(n_words, len(cosines) - 1)
        rows = np.argpartition(-cosines, n_words)[:n_words]
        return [(self.words[i], float(cosines[i])) for i in rows[np.argsort(-cosines[rows])]]

    @functools.cached_property
    def _all_directions(self) -> Floats:
        return self.directions(np.arange(len(self.words)))

    def to_bytes(self) -> bytes:
        """Return the content of the lexicon's file."""
        if self._bytes is None:
            arrays = {name: getattr(self, name) for name in _TABLES}
            self._bytes = pack(
                LEXICON,
                {"cluster_sizes": self.cluster_sizes},
                {"words": pack_lines(self.words), **arrays, **self.phrases.to_arrays()},
            )
        return self._bytes

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "Lexicon":
        """Load and check what `to_bytes` returned. `name` is for messages."""
        with unpacking(LEXICON, data, name) as (header, arrays):
            tables = {name: arrays[name] for name in _TABLES}
            lexicon = cls(
                words=unpack_lines(arrays["words"]),
                cluster_sizes=[int(size) for size in header["cluster_sizes"]],
                phrases=Phrases.from_arrays(arrays),
                **tables,
            )
            n_words, n_labels = len(lexicon.words), len(lexicon.phrases.label_names)
            require(
                n_words > 0
                and lexicon.magnitudes.shape == (n_words,)
                and lexicon.vectors.shape == (n_words, lexicon.vectors.shape[1])
                and lexicon.clusters.shape == (n_words, len(lexicon.cluster_sizes))
                and lexicon.tag_shares.shape == (n_words, count_tags(n_labels))
                and lexicon.case_shares.shape == (n_words, len(CASE_NAMES)),
                "its tables do not fit its words",
            )
            has_types = all(tables[name].dtype in kinds for name, kinds in _TABLES.items())
            require(has_types, "its tables are of the wrong types")
            is_finite = lexicon.vectors.dtype == np.int8 or np.isfinite(lexicon.vectors).all()
            require(is_finite, "its vectors are not all numbers")
        lexicon._bytes = data
        return lexicon

    def save(self, folder: Path) -> None:
        """Write the lexicon's file into a folder."""
        with replacing(folder / FILE_NAME) as draft:
            draft.write_bytes(self.to_bytes())

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        """Return the lexicon in a folder."""
        path = folder / FILE_NAME
        if not path.is_file():
            raise ValueError(
                f"{folder} is not a lexicon: it has no {FILE_NAME}. "
                "Make one with `skipner lexicon build`."
            )
        return cls.from_bytes(path.read_bytes(), str(path))


def _signed_means(values: NDArray[Any]) -> list[float]:
    """Return the mean of the positive values and that of the negative ones, or 0 for none."""
    # NumPy is slow to compute with float16, and quick to count its patterns of bits.
    bits = values.view(f"u{values.itemsize}")
    counts = np.bincount(bits)
    found = np.flatnonzero(counts > 0)
    counts, values = counts[found], found.astype(bits.dtype).view(values.dtype).astype(np.float64)
    return [
        counts[side] @ values[side] / max(counts[side].sum(), 1)
        for side in (values > 0, values < 0)
    ]
