"""Text as the feature system reads it: arrays of token hashes, with padding between sequences."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from skipner_spacy.core.arrays import Bools, Hashes, Ints
from skipner_spacy.core.hashing import empty_cells
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.sequences import Strings
from skipner_spacy.features.memory import Memory


@dataclass(slots=True)
class Tokens:
    """Each sequence has padding before it, and the last also after it."""

    orths: Hashes  # [n_positions]: the hash of the token's text, or 0 for padding
    strings: Strings
    bounds: Ints  # int64 [n_sequences, 2]: start and end
    documents: Ints  # int64 [n_sequences]: the number of each sequence's document, rising
    # What earlier steps say of each token, by the name of a column, such as "pos". 0 is unknown.
    given: Mapping[str, Hashes] = field(default_factory=dict)
    # What was said before, if there is one document and it goes on from earlier ones.
    memory: Memory | None = None
    # Where taggers that read these tokens in turn leave what they have read of new words.
    shared: dict[bytes, Any] | None = None

    def __len__(self) -> int:
        return len(self.orths)

    @property
    def n_words(self) -> int:
        """How many positions are not padding."""
        return int(np.count_nonzero(self.orths))

    def texts(self, orths: Hashes) -> list[str]:
        """Return the text of each hash, which is empty for padding."""
        strings = self.strings
        return [strings[orth] if orth else "" for orth in orths.tolist()]

    def word_table(self, name: str, n_words: int) -> Hashes:
        """Return the cells of a hash table with room for so many words: new, or remembered."""
        return self.memory.cells(name, n_words) if self.memory else empty_cells(n_words)

    def by_document(self, name: str, n_columns: int) -> Ints:
        """Return an int64 row of state for each document: zeros, or as it is remembered."""
        if self.memory:
            return self.memory.array(name, n_columns)
        return np.zeros((self.documents.item(-1) + 1, n_columns), np.int64)

    def spread(self, by_sequence: Ints) -> Ints:
        """Give each position the value of its sequence, or of the one that it pads."""
        lengths = np.diff(self.bounds[:, 1], prepend=0)
        lengths[-1] += len(self) - self.bounds[-1, 1]
        return by_sequence.repeat(lengths)


def pad_sequences(
    orths: Hashes, kept: Bools, breaks: Bools, documents: Ints, padding: int
) -> tuple[Hashes, Ints, Ints, Ints]:
    """Place some items in padded sequences. A break at any item starts a sequence at the next kept.

    Returns the hash and the item at each position, with 0 and -1 for padding, and each sequence's
    bounds and document.
    """
    n_most = int(np.count_nonzero(breaks)) + 1
    placed = np.zeros(len(kept) + (n_most + 1) * padding, np.uint64)
    sources = np.empty(len(placed), np.int64)
    bounds, owners = np.empty((n_most, 2), np.int64), np.empty(n_most, np.int64)
    n_sequences, end = _pad_sequences(
        orths, kept, breaks, documents, padding, placed, sources, bounds, owners
    )
    return placed[:end], sources[:end], bounds[:n_sequences], owners[:n_sequences]


def gather(values: Ints, sources: Ints, fill: int = 0) -> Ints:
    """Return the value of the item at each position, and `fill` for padding."""
    return np.concatenate([values, np.array([fill], dtype=values.dtype)]).take(sources)


@kernel
def _pad_sequences(
    orths: Hashes,
    kept: Bools,
    breaks: Bools,
    documents: Ints,
    padding: int,
    placed: Hashes,
    sources: Ints,
    bounds: Ints,
    owners: Ints,
) -> tuple[int, int]:
    for i in range(len(sources)):
        sources[i] = -1
    n_sequences = position = 0
    is_due = True
    for i in range(len(kept)):
        is_due = is_due or breaks[i]
        if kept[i]:
            if is_due:
                position += padding
                bounds[n_sequences, 0], owners[n_sequences] = position, documents[i]
                n_sequences += 1
                is_due = False
            placed[position], sources[position] = orths[i], i
            position += 1
            bounds[n_sequences - 1, 1] = position
    return n_sequences, position + padding
