"""The state of a CRF: a block of weights for each attribute, and the transitions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from skipner_spacy.core.arrays import Bools, Floats, Hashes, Ints, join_ranges
from skipner_spacy.core.hashing import HashTable
from skipner_spacy.core.storage import Arrays, require, require_size

MAX_WIDTH = 31
# Far above what training gives, and low enough that each weight's exponential is finite.
MAX_WEIGHT = 300.0


def enlarge(array: NDArray[Any], n_rows: int, n_columns: int) -> NDArray[Any]:
    """Return `array` padded with zeros to at least `n_rows` and exactly `n_columns`.

    The rows grow by at least half, so that repeated growth takes linear time.
    """
    if n_rows <= len(array) and n_columns == array.shape[1]:
        return array
    if n_rows > len(array):
        n_rows = max(n_rows, len(array) * 3 // 2)
    larger = np.zeros((max(n_rows, len(array)), n_columns), dtype=array.dtype)
    larger[: len(array), : array.shape[1]] = array
    return larger


class Weights:
    """A CRF's weights. Each attribute is found by its hash, and has some rows of `emissions`."""

    def __init__(self, n_tags: int) -> None:
        self.attributes = np.zeros(0, dtype=np.uint64)
        self.widths = np.zeros(0, dtype=np.uint8)
        self.n_rows = 0
        self.emissions = np.zeros((0, n_tags), dtype=np.float32)
        self.transitions = np.zeros((n_tags, n_tags), dtype=np.float32)
        self.first_rows = HashTable()

    @property
    def n_tags(self) -> int:
        """The number of tags."""
        return len(self.transitions)

    def find(self, attributes: Hashes) -> Ints:
        """Return each attribute's first row, or -1 if it has no weights."""
        return self.first_rows.find(attributes)

    def add_attributes(self, attributes: Hashes, widths: Ints) -> None:
        """Give zero weights to those of some distinct attributes that have none."""
        new = (self.find(attributes) < 0) & (attributes != 0)
        attributes, widths = attributes[new], widths[new].astype(np.int64)
        self.first_rows.add(attributes, self.n_rows + np.cumsum(widths) - widths)
        self.attributes = np.concatenate([self.attributes, attributes])
        self.widths = np.concatenate([self.widths, widths.astype(np.uint8)])
        self.n_rows += int(widths.sum())
        # A block is read at its template's width, which a damaged file could understate.
        self.emissions = enlarge(self.emissions, self.n_rows + MAX_WIDTH, self.n_tags)

    def add_tags(self, n_tags: int) -> None:
        """Give zero weights to further tags, up to `n_tags` in all."""
        self.transitions = np.pad(self.transitions, (0, n_tags - self.n_tags))
        self.emissions = enlarge(self.emissions, 0, n_tags)

    def add_weights(self, other: "Weights", mixing: Floats) -> None:
        """Add another CRF's weights. Its tag `i` counts `mixing[i, j]` times towards tag `j`."""
        self.add_attributes(other.attributes, other.widths)
        self.emissions[self.rows_of(other)] += other.emissions[: other.n_rows] @ mixing
        self.transitions += mixing.T @ other.transitions @ mixing

    def rows_of(self, other: "Weights") -> Ints:
        """Return the row here of each row of other weights, whose attributes must all be here."""
        starts = self.find(other.attributes).astype(np.int64)
        return join_ranges(starts, starts + other.widths)

    def subset(self, kept: Bools) -> "Weights":
        """Return a copy with only some of the attributes."""
        copy = Weights(self.n_tags)
        copy.add_attributes(self.attributes[kept], self.widths[kept])
        copy.emissions[: copy.n_rows] = self.emissions[self.rows_of(copy)]
        copy.transitions[:] = self.transitions
        return copy

    def pruned(self, *, step: float = 0.0, floor: float = 0.0) -> "Weights":
        """Return a copy without the attributes whose weights are all at most `floor` in size.

        With a `step`, weights are rounded to multiples of it first, so that they compress well.
        """
        emissions: Floats = self.emissions[: self.n_rows]
        if step:
            emissions = np.round(emissions / step) * step
        ends = np.cumsum(self.widths, dtype=np.int64)
        starts = ends - self.widths
        n_large = np.r_[0, np.cumsum((np.abs(emissions) > floor).any(axis=1))]
        kept = n_large[ends] > n_large[starts]
        copy = Weights(self.n_tags)
        copy.add_attributes(self.attributes[kept], self.widths[kept])
        copy.emissions[: copy.n_rows] = emissions[join_ranges(starts[kept], ends[kept])]
        copy.transitions[:] = self.transitions
        return copy

    def to_arrays(self) -> Arrays:
        """Return the sparse form: a bit for each weight, and the values that are not zero."""
        emissions = self.emissions[: self.n_rows].ravel()
        present = emissions != 0
        values: Floats = emissions[present]
        halves = values.astype(np.float16)
        return {
            "attributes": self.attributes,
            "widths": self.widths,
            "present": np.packbits(present),
            "values": halves if np.array_equal(halves, values) else values,
            "transitions": self.transitions,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, n_tags: int) -> "Weights":
        """Return the weights that `to_arrays` saved, after checking the arrays."""
        attributes, widths = arrays["attributes"], arrays["widths"]
        present, values = arrays["present"], arrays["values"].astype(np.float32)
        require(
            (attributes.dtype, widths.dtype, present.dtype) == (np.uint64, np.uint8, np.uint8)
            and attributes.shape == widths.shape == (len(attributes),)
            and len(present) == -(-int(widths.sum()) * n_tags // 8)
            and arrays["transitions"].shape == (n_tags, n_tags),
            "its arrays do not fit each other or its labels",
        )
        require_size(4 * int(widths.sum()) * n_tags)
        weights = cls(n_tags)
        weights.transitions[:] = arrays["transitions"]
        require(
            all(
                np.abs(part).max(initial=0) <= MAX_WEIGHT for part in (values, weights.transitions)
            ),
            "it holds weights that are too large or not numbers",
        )
        weights.add_attributes(attributes, widths)
        require(len(weights.first_rows) == len(attributes), "its attributes are not distinct")
        emissions = weights.emissions[: weights.n_rows].ravel()
        places = np.unpackbits(present, count=len(emissions)).view(bool)
        require(values.shape == (np.count_nonzero(places),), "its values do not fit their places")
        emissions[places] = values
        return weights
