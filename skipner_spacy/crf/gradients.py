"""Gathering what a few sequences use: their word types, and the gradients of their blocks."""

from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.lanes import N_LANES, load, repeat, store
from skipner_spacy.crf.emissions import Blocks, Inputs

# The window of something that takes up one row.
_ONE_ROW = np.array([[0, 1]])
# The columns of a use of a block: the place in a list of items, the slot, and the first row.
_ITEM, _SLOT, _ROW = range(3)


class Gradient(NamedTuple):
    """The gradient of some distinct blocks."""

    spans: Ints  # int32 [n_blocks, 2]: each block's first weight row, and its width
    values: Floats  # float32 [sum of the widths, n_tags]: the blocks, one after another


def take_sequences(inputs: Inputs, sequences: Ints) -> tuple[Inputs, Ints]:
    """Return some of the sequences, and the original index of each of their positions."""
    bounds = inputs.bounds.take(sequences, axis=0)
    n_tokens = (bounds[:, 1] - bounds[:, 0]).sum()
    positions = np.empty(n_tokens + (len(bounds) + 1) * inputs.reach, dtype=np.int64)
    _close_up(bounds, inputs.reach, positions)
    uses, types, _ = _pack(inputs.types.reshape(-1, 1), _ONE_ROW, positions)
    type_blocks = _take_items(inputs.type_blocks, types[:, 0])
    token_blocks = _take_items(inputs.token_blocks, positions)
    return Inputs(uses[:, _ROW].copy(), type_blocks, token_blocks, bounds, inputs.reach), positions


def _take_items(blocks: Blocks, items: Ints) -> Blocks:
    rows, values, windows = blocks
    return Blocks(rows.take(items, axis=0), values.take(items, axis=0), windows)


def block_gradient(blocks: Blocks, items: Ints, d_sums: Floats, anchors: Ints) -> Gradient:
    """Return the gradient of adding the blocks of `items[i]` around row `anchors[i]` of sums."""
    uses, spans, n_rows = _pack(blocks.rows, blocks.windows, items)
    gradient = np.zeros((n_rows, d_sums.shape[1]), dtype=np.float32)
    _add_transposed(uses, blocks.values, blocks.windows, items, anchors, d_sums, gradient)
    return Gradient(spans, gradient)


def _pack(rows: Ints, windows: Ints, items: Ints) -> tuple[Ints, Ints, int]:
    """Put the distinct blocks of some items side by side.

    Returns each use of a block, each block's old first row and width, and the rows in all.
    """
    n_slots = len(items) * len(windows)
    uses, spans = np.empty((n_slots, 3), np.int32), np.empty((n_slots, 2), np.int32)
    n_uses = _list_uses(rows, items, uses)
    table = np.zeros((2 << n_uses.bit_length(), 2), np.int32)
    n_blocks, n_rows = _number_blocks(uses[:n_uses], windows, table, spans)
    return uses[:n_uses], spans[:n_blocks], n_rows


@kernel
def _list_uses(rows: Ints, items: Ints, uses: Ints) -> int:
    """The CPU cannot guess which slots are empty, so they are skipped without a branch."""
    n_uses = 0
    for i in range(len(items)):
        for slot in range(rows.shape[1]):
            row = rows[items[i], slot]
            uses[n_uses, _ITEM], uses[n_uses, _SLOT], uses[n_uses, _ROW] = i, slot, row
            n_uses += row >= 0
    return n_uses


@kernel
def _number_blocks(uses: Ints, windows: Ints, table: Ints, spans: Ints) -> tuple[int, int]:
    """Give the uses their new rows. `table` maps an old row, plus one, to a new one.

    Nor can the CPU guess which blocks are new, so only a collision branches.
    """
    n_blocks = n_rows = 0
    for u in range(len(uses)):
        row, width = uses[u, _ROW], windows[uses[u, _SLOT], 1]
        cell = (row * 0x9E3779B1 >> 16) & (len(table) - 1)
        while np.int64(table[cell, 0]) * (table[cell, 0] - row - 1):
            cell = (cell + 1) & (len(table) - 1)
        is_new = table[cell, 0] == 0
        table[cell, 0] = row + 1
        table[cell, 1] += n_rows * is_new
        uses[u, _ROW] = table[cell, 1]
        spans[n_blocks, 0], spans[n_blocks, 1] = row, width
        n_blocks += is_new
        n_rows += width * is_new
    return n_blocks, n_rows


@kernel
def _close_up(bounds: Ints, reach: int, positions: Ints) -> None:
    """List the positions of some sequences with their padding, and move `bounds` to that list."""
    n_listed = 0
    for s in range(len(bounds)):
        start, end = bounds[s, 0], bounds[s, 1]
        bounds[s, 0], bounds[s, 1] = n_listed + reach, n_listed + reach + end - start
        for position in range(start - reach, end + reach * (s == len(bounds) - 1)):
            positions[n_listed] = position
            n_listed += 1


@kernel
def _add_transposed(
    uses: Ints,
    values: Floats,
    windows: Ints,
    items: Ints,
    anchors: Ints,
    sums: Floats,
    gradient: Floats,
) -> None:
    n_tags = sums.shape[1]
    for u in range(len(uses)):
        i, slot, block = uses[u, _ITEM], uses[u, _SLOT], uses[u, _ROW] * n_tags
        window, size = (anchors[i] + windows[slot, 0]) * n_tags, windows[slot, 1] * n_tags
        value = repeat(values[items[i], slot])
        for k in range(0, size, N_LANES):
            change = value * load(sums, window + k, size - k)
            store(gradient, block + k, size - k, load(gradient, block + k, size - k) + change)
