"""The block of scores of each word type, for fixed weights."""

import numpy as np

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.lanes import (
    N_LANES,
    aligned,
    get,
    load,
    load_all,
    load_one,
    multiply_add,
    repeat,
    round_up,
    store,
)
from skipner_spacy.crf.emissions import sum_types
from skipner_spacy.crf.weights import Weights
from skipner_spacy.features.sheets import Sheet
from skipner_spacy.features.slots import Slots

# So many scores are summed at once, since each sum has to wait for its own last step.
_STRIDE = 3 * N_LANES


class TypeSums:
    """Does what `Slots.look_up` and `sum_types` would, with less work for each word.

    Nine slots in ten are real values, such as a word's vector. A block is linear in those, so the
    block of each value is worked out once, and a word only needs their weighted sum.
    """

    def __init__(self, slots: Slots, weights: Weights, reach: int, sample: Sheet) -> None:
        """`sample` is any sheet of the kind that will be summed."""
        self.block = 2 * reach + 1, weights.n_tags
        self._weights = weights
        valued = {t: of for t, of in slots.sources.items() if any(x.value >= 0 for (x,) in of)}
        self._coded = Slots({t: of for t, of in slots.sources.items() if t not in valued})
        n_values, size = sample.values.shape[1], self.block[0] * self.block[1]
        units = Sheet(
            np.ones((len(sample.codes), n_values), np.uint64), np.eye(n_values, dtype="f")
        )
        blocks = np.empty((n_values, *self.block), np.float32)
        sum_types(Slots(valued).look_up(units, weights), weights.emissions, blocks)
        self._blocks = aligned((n_values, round_up(size, _STRIDE)), np.float32)
        self._blocks[:, :size], self._blocks[:, size:] = blocks.reshape(n_values, size), 0
        # The row of the code that says whether a word has each value.
        self._code_rows = np.zeros(n_values, np.int64)
        for sources in valued.values():
            for (source,) in sources:
                self._code_rows[source.value] = source.row

    def write(self, sheet: Sheet, sums: Floats) -> None:
        """Set the block of each of a sheet's words, in `sums` [n_words, *block]."""
        sum_types(self._coded.look_up(sheet, self._weights), self._weights.emissions, sums)
        _add_values(*sheet, self._code_rows, self._blocks, sums)


@kernel
def _add_values(
    codes: Hashes, values: Floats, code_rows: Ints, blocks: Floats, sums: Floats
) -> None:
    n_values, size = len(blocks), sums.shape[1] * sums.shape[2]
    for i in range(len(sums)):
        for k in range(0, size, _STRIDE):
            first = second = third = repeat(0)
            for j in range(n_values):
                if get(codes, get(code_rows, j) * len(sums) + i):
                    value, at = load_one(values, i * n_values + j), j * blocks.shape[1] + k
                    first = multiply_add(value, load_all(blocks, at), first)
                    second = multiply_add(value, load_all(blocks, at + N_LANES), second)
                    third = multiply_add(value, load_all(blocks, at + 2 * N_LANES), third)
            for start in range(k, k + _STRIDE, N_LANES):
                at, count = i * size + start, size - start
                store(sums, at, count, load(sums, at, count) + first)
                first, second = second, third
