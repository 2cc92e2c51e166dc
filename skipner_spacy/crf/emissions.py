"""What the CRF reads, and how it sums weights into tag scores.

An attribute owns a block of consecutive weight rows, one for each token that sees it. So one
contiguous addition adds an attribute's weights to all the tokens around it, and all the attributes
of a word type sum to a single block, which serves every token of that type.

Sequences are stored in one array, with `reach` positions of padding before each and after the last.
"""

from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.lanes import N_LANES, load, prefetch, repeat, store

# How many items ahead a block is prefetched.
_AHEAD = 8


class Blocks(NamedTuple):
    """The attributes of some items (tokens or word types), one in each slot at most."""

    rows: Ints  # int32 [n_items, n_slots]: the block's first weight row, or -1
    values: Floats  # float32 [n_items, n_slots]: what the block is multiplied by
    windows: Ints  # int64 [n_slots, 2]: the first token that sees it, from the item, and how many

    def add_to(self, sums: Floats, anchors: Ints, weights: Floats) -> None:
        """Add the blocks of item `i` around row `anchors[i]` of `sums`."""
        _add(*self, anchors, sums.ravel(), weights.ravel(), weights.shape[1])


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
