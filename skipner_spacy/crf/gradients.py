"""Batches of sequences, and the gradient of their tag scores for the weights."""

from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.lanes import N_LANES, load, repeat, store
from skipner_spacy.crf.emissions import Blocks, Inputs

# The window of something that takes up one row.
_ONE_ROW = np.array([[0, 1]])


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
    types, used, _ = _pack(inputs.types.take(positions)[:, None], _ONE_ROW)
    type_blocks = _take_items(inputs.type_blocks, used[:, 0])
    token_blocks = _take_items(inputs.token_blocks, positions)
    return Inputs(types.ravel(), type_blocks, token_blocks, bounds, inputs.reach), positions


def backpropagate(inputs: Inputs, d_scores: Floats, kept: Bools) -> list[Gradient]:
    """Return the gradient of `score`, as if `d_scores` were zero but where `kept`."""
    reach, width = inputs.reach, 2 * inputs.reach + 1
    d_padded = np.zeros((len(d_scores) + 2 * reach, d_scores.shape[1]), dtype=np.float32)
    is_near = np.zeros(len(d_padded), dtype=bool)
    _pad_kept(d_scores, kept, reach, d_padded, is_near)
    near = is_near[reach : len(d_scores) + reach].nonzero()[0]
    anchors = near + reach
    spans, d_sums = _gradient(_blocks_of_types(inputs.types.take(near), reach), d_padded, anchors)
    type_blocks = _take_items(inputs.type_blocks, spans[:, 0] // width)
    return [
        _gradient(type_blocks, d_sums, np.arange(reach, len(d_sums), width)),
        _gradient(_take_items(inputs.token_blocks, near), d_padded, anchors),
    ]


def _take_items(blocks: Blocks, items: Ints) -> Blocks:
    return Blocks(
        blocks.rows.take(items, axis=0), blocks.values.take(items, axis=0), blocks.windows
    )


def _gradient(blocks: Blocks, d_sums: Floats, anchors: Ints) -> Gradient:
    """The transpose of `Blocks.add_to`."""
    rows, spans, n_rows = _pack(blocks.rows, blocks.windows)
    values = np.zeros((n_rows, d_sums.shape[1]), dtype=np.float32)
    _add_transposed(rows, *blocks[1:], anchors, d_sums.ravel(), values.ravel(), values.shape[1])
    return Gradient(spans, values)


def _blocks_of_types(types: Ints, reach: int) -> Blocks:
    """Each token has one attribute, its word type, whose weights are that type's sum."""
    width = 2 * reach + 1
    values = np.ones((len(types), 1), dtype=np.float32)
    return Blocks((types * width).reshape(-1, 1), values, np.array([[-reach, width]]))


def _pack(rows: Ints, windows: Ints) -> tuple[Ints, Ints, int]:
    """Put the distinct blocks side by side.

    Returns `rows` as they then are, each block's old first row and width, and the rows in all.
    """
    packed, spans = np.empty_like(rows), np.empty((rows.size, 2), dtype=np.int32)
    table = np.full((2 << rows.size.bit_length(), 2), -1, dtype=np.int32)
    n_blocks, n_rows = _number_blocks(rows, windows, table, packed, spans)
    return packed, spans[:n_blocks], n_rows


@kernel
def _number_blocks(
    rows: Ints, windows: Ints, table: Ints, packed: Ints, spans: Ints
) -> tuple[int, int]:
    """`table` maps an old row to a new one, by linear probing."""
    n_blocks = n_rows = 0
    for i in range(len(rows)):
        for slot in range(len(windows)):
            row = rows[i, slot]
            packed[i, slot] = -1
            if row < 0:
                continue
            cell = (row * 0x9E3779B1 >> 16) & (len(table) - 1)
            while table[cell, 0] != row and table[cell, 0] >= 0:
                cell = (cell + 1) & (len(table) - 1)
            if table[cell, 0] < 0:
                table[cell, 0], table[cell, 1] = row, n_rows
                spans[n_blocks, 0], spans[n_blocks, 1] = row, windows[slot, 1]
                n_blocks += 1
                n_rows += windows[slot, 1]
            packed[i, slot] = table[cell, 1]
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
def _pad_kept(d_scores: Floats, kept: Bools, reach: int, padded: Floats, is_near: Bools) -> None:
    for i in range(len(d_scores)):
        if kept[i]:
            for t in range(d_scores.shape[1]):
                padded[i + reach, t] = d_scores[i, t]
            for j in range(i, i + 2 * reach + 1):
                is_near[j] = True


@kernel
def _add_transposed(
    rows: Ints,
    values: Floats,
    windows: Ints,
    anchors: Ints,
    sums: Floats,
    weights: Floats,
    n_tags: int,
) -> None:
    for i in range(len(rows)):
        for slot in range(len(windows)):
            if rows[i, slot] >= 0:
                block, window = rows[i, slot] * n_tags, (anchors[i] + windows[slot, 0]) * n_tags
                size, value = windows[slot, 1] * n_tags, repeat(values[i, slot])
                for k in range(0, size, N_LANES):
                    change = value * load(sums, window + k, size - k)
                    store(weights, block + k, size - k, load(weights, block + k, size - k) + change)
