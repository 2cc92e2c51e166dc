"""What the CRF reads, and how it sums weights into tag scores.

An attribute owns a block of consecutive weight rows, one for each token that sees it. So one
contiguous addition adds an attribute's weights to all the tokens around it, and all the attributes
of a word type sum to a single block, which serves every token of that type.

Sequences are stored in one array, with `reach` positions of padding before each and after the last.
"""

from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.lanes import N_LANES, load, prefetch, repeat, store

# The window of something that takes up one row.
_ONE_ROW = np.array([[0, 1]])
# How many items ahead a block is prefetched.
_AHEAD = 8


class Gradient(NamedTuple):
    """The gradient of some distinct blocks."""

    spans: Ints  # int32 [n_blocks, 2]: each block's first weight row, and its width
    values: Floats  # float32 [sum of the widths, n_tags]: the blocks, one after another


class Blocks(NamedTuple):
    """The attributes of some items (tokens or word types), one in each slot at most."""

    rows: Ints  # int32 [n_items, n_slots]: the block's first weight row, or -1
    values: Floats  # float32 [n_items, n_slots]: what the block is multiplied by
    windows: Ints  # int64 [n_slots, 2]: the first token that sees it, from the item, and how many

    def take(self, items: Ints) -> "Blocks":
        """Return the attributes of some of the items."""
        return Blocks(self.rows.take(items, axis=0), self.values.take(items, axis=0), self.windows)

    def add_to(self, sums: Floats, anchors: Ints, weights: Floats) -> None:
        """Add the blocks of item `i` around row `anchors[i]` of `sums`."""
        _add(*self, anchors, sums.ravel(), weights.ravel(), weights.shape[1])

    def gradient(self, d_sums: Floats, anchors: Ints) -> Gradient:
        """The transpose of `add_to`."""
        rows, spans, n_rows = _pack(self.rows, self.windows)
        values = np.zeros((n_rows, d_sums.shape[1]), dtype=np.float32)
        _add_transposed(rows, *self[1:], anchors, d_sums.ravel(), values.ravel(), values.shape[1])
        return Gradient(spans, values)


class Inputs(NamedTuple):
    """Sequences of tokens."""

    types: Ints  # int32 [n_positions]: each token's item in `type_blocks`
    type_blocks: Blocks
    token_blocks: Blocks
    bounds: Ints  # int64 [n_sequences, 2]
    reach: int

    @property
    def n_tokens(self) -> int:
        """The number of tokens, without the padding."""
        return int(np.diff(self.bounds).sum())

    def take(self, sequences: Ints) -> tuple["Inputs", Ints]:
        """Return some of the sequences, and the original index of each of their positions."""
        bounds = self.bounds.take(sequences, axis=0)
        n_tokens = (bounds[:, 1] - bounds[:, 0]).sum()
        positions = np.empty(n_tokens + (len(bounds) + 1) * self.reach, dtype=np.int64)
        _close_up(bounds, self.reach, positions)
        types, used, _ = _pack(self.types.take(positions)[:, None], _ONE_ROW)
        blocks = self.type_blocks.take(used[:, 0]), self.token_blocks.take(positions)
        return Inputs(types.ravel(), *blocks, bounds, self.reach), positions


def sum_types(blocks: Blocks, weights: Floats, reach: int) -> Floats:
    """Return one block for each word type, [n_types * (2 * reach + 1), n_tags]."""
    width = 2 * reach + 1
    sums = np.zeros((len(blocks.rows) * width, weights.shape[1]), dtype=np.float32)
    blocks.add_to(sums, np.arange(reach, len(sums), width), weights)
    return sums


def score_tokens(
    types: Ints, type_sums: Floats, token_blocks: Blocks, weights: Floats, reach: int
) -> Floats:
    """Return the score of each tag at each position, [n_positions, n_tags]."""
    n_tags = weights.shape[1]
    scores = np.zeros((len(types) + 2 * reach, n_tags), dtype=np.float32)
    _add_types(types, type_sums.ravel(), (2 * reach + 1) * n_tags, n_tags, scores.ravel())
    token_blocks.add_to(scores, np.arange(reach, len(types) + reach), weights)
    return scores[reach : len(types) + reach]


def score(inputs: Inputs, weights: Floats) -> Floats:
    """Return the score of each tag at each position, [n_positions, n_tags]."""
    type_sums = sum_types(inputs.type_blocks, weights, inputs.reach)
    return score_tokens(inputs.types, type_sums, inputs.token_blocks, weights, inputs.reach)


def backpropagate(inputs: Inputs, d_scores: Floats, kept: Bools) -> list[Gradient]:
    """Return the gradient of `score`, as if `d_scores` were zero but where `kept`."""
    reach, width = inputs.reach, 2 * inputs.reach + 1
    d_padded = np.zeros((len(d_scores) + 2 * reach, d_scores.shape[1]), dtype=np.float32)
    is_near = np.zeros(len(d_padded), dtype=bool)
    _pad_kept(d_scores, kept, reach, d_padded, is_near)
    near = is_near[reach : len(d_scores) + reach].nonzero()[0]
    anchors = near + reach
    spans, d_sums = _blocks_of_types(inputs.types.take(near), reach).gradient(d_padded, anchors)
    type_blocks = inputs.type_blocks.take(spans[:, 0] // width)
    return [
        type_blocks.gradient(d_sums, np.arange(reach, len(d_sums), width)),
        inputs.token_blocks.take(near).gradient(d_padded, anchors),
    ]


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
def _add_types(types: Ints, sums: Floats, size: int, n_tags: int, scores: Floats) -> None:
    """Add the block of each token's type, of `size` numbers, around the token."""
    for i in range(len(types)):
        block, ahead = types[i] * size, types[min(i + _AHEAD, len(types) - 1)] * size
        for k in range(0, size, N_LANES):
            prefetch(sums, ahead + k)
            at, count = i * n_tags + k, size - k
            store(scores, at, count, load(scores, at, count) + load(sums, block + k, count))


@kernel
def _add(
    rows: Ints,
    values: Floats,
    windows: Ints,
    anchors: Ints,
    sums: Floats,
    weights: Floats,
    n_tags: int,
) -> None:
    """Neighbouring slots with one window are summed in a register, and written once."""
    first = 0
    for stop in range(1, len(windows) + 1):
        offset, width = windows[first, 0], windows[first, 1]
        if stop < len(windows) and windows[stop, 0] == offset and windows[stop, 1] == width:
            continue
        for i in range(len(rows)):
            if stop - first == 1:  # A lone slot is little work, and would mostly wait for memory.
                for k in range(0, width * n_tags + N_LANES - 1, N_LANES):
                    prefetch(weights, rows[min(i + _AHEAD, len(rows) - 1), first] * n_tags + k)
                if rows[i, first] < 0:
                    continue
            window = (anchors[i] + offset) * n_tags
            for k in range(0, width * n_tags, N_LANES):
                count, total = width * n_tags - k, repeat(0)
                for slot in range(first, stop):
                    if rows[i, slot] >= 0:
                        block = load(weights, rows[i, slot] * n_tags + k, count)
                        total = total + repeat(values[i, slot]) * block
                store(sums, window + k, count, load(sums, window + k, count) + total)
        first = stop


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
