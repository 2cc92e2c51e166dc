"""Remembering the tokens of each chunk: each distinct run of characters between spaces."""

from collections.abc import Callable

import numpy as np

from skipner_spacy.core.arrays import Hashes, Ints
from skipner_spacy.core.hashing import GOLDEN, HashTable, mix
from skipner_spacy.core.jit import kernel

# The columns of a token's row.
ORTH, NORM, SPACE = range(3)

# Returns the chunks in any order, and the rows of their tokens. A chunk's last token has a space.
Tokenise = Callable[[list[str]], tuple[list[str], Hashes]]


class ChunkCache:
    """Gives the tokens of a text without making a string for each word."""

    def __init__(self) -> None:
        # The rows of all chunks so far, and for the hash of a chunk the number of its first row.
        self._rows = np.empty((0, 3), np.uint64)
        self._n_rows = 0
        self._firsts = HashTable()

    def __len__(self) -> int:
        return len(self._firsts)

    def read(self, text: str, tokenise: Tokenise, no_space: int = 0) -> tuple[Hashes, Ints]:
        """Return a text's tokens, of shape (3, n), and how many they are up to each chunk's end.

        No space is left at the end, or on either side of a token whose hash is `no_space`.
        """
        data = text.encode()
        n_chunks = data.count(b" ") + 1
        keys, ends = np.empty(n_chunks, np.uint64), np.empty(n_chunks, np.int64)
        _hash_chunks(data, keys, ends)
        firsts, n_new = self._firsts.find_and_count(keys)
        if n_new:
            new = (firsts < 0).nonzero()[0]
            places = dict(zip((keys := keys[new]).tolist(), new.tolist(), strict=True))
            chunks = [
                data[ends.item(i - 1) + 1 if i else 0 : ends.item(i)] for i in places.values()
            ]
            self._add(dict(zip(map(bytes.decode, chunks), places, strict=True)), tokenise)
            firsts[new] = self._firsts.find(keys)
        columns = np.empty((3, len(text)), np.uint64)
        _gather(self._rows, firsts, np.uint64(no_space), columns, ends)
        return columns[:, : ends[-1]], ends

    def _add(self, keys: dict[str, int], tokenise: Tokenise) -> None:
        chunks, rows = tokenise(list(keys))
        lasts = rows[:, SPACE].nonzero()[0]
        # The kernel trusts each chunk to have some rows, of which only the last has a space.
        if "" in keys or len(lasts) != len(chunks) or lasts[-1] != len(rows) - 1:
            raise ValueError("The text has white space other than single spaces between words.")
        start, self._n_rows = self._n_rows, self._n_rows + len(rows)
        if self._n_rows > len(self._rows):
            self._rows = np.resize(self._rows, (2 * self._n_rows, 3))
        self._rows[start : self._n_rows] = rows
        firsts = np.concatenate(([-1], lasts[:-1])) + (start + 1)
        self._firsts.add(np.array([keys[chunk] for chunk in chunks], np.uint64), firsts)


@kernel
def _hash_chunks(data: bytes, keys: Hashes, ends: Ints) -> None:
    n, key = 0, GOLDEN
    for i in range(len(data)):
        if data[i] == 32:
            keys[n], ends[n] = key, i
            n, key = n + 1, GOLDEN
        else:
            key = mix(key, np.uint64(data[i]))
    keys[n], ends[n] = key, len(data)


@kernel
def _gather(rows: Hashes, firsts: Ints, no_space: np.uint64, columns: Hashes, ends: Ints) -> None:
    n = 0
    for i in range(len(firsts)):
        for row in range(firsts[i], firsts[i] + columns.shape[1] - n):
            for column in range(3):
                columns[column, n] = rows[row, column]
            if rows[row, ORTH] == no_space:
                columns[SPACE, n] = columns[SPACE, max(n - 1, 0)] = 0
            n += 1
            if rows[row, SPACE]:
                break
        ends[i] = n
    columns[SPACE, n - 1] = 0
