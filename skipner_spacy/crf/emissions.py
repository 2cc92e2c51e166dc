"""What the CRF reads, and how it sums weights into tag scores.

An attribute owns a block of consecutive weight rows, one for each token that sees it. So one search
finds an attribute's weights for all the tokens around it, and all the attributes of a word type sum
to a single block, which serves every token of that type.

Sequences are stored in one array, with `reach` positions of padding before each and after the last.
"""

import functools
from typing import Any, NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.jit import inner_kernel, kernel
from skipner_spacy.core.lanes import (
    N_LANES,
    get,
    load,
    load_all,
    load_one,
    multiply_add,
    prefetch_run,
    put,
    repeat,
    store,
)

# How many items ahead a block is prefetched.
_AHEAD = 8
# Of the tokens' own blocks only such wide ones are prefetched: those of word pairs, which are rare.
_WIDE = 4
# Of the types' blocks, only those in runs of so few slots are: all words share those of a vector.
_FEW = 16


class Blocks(NamedTuple):
    """The attributes of some items (tokens or word types), one in each slot at most."""

    rows: Ints  # int32 [n_items, n_slots]: the block's first weight row, or -1
    values: Floats  # float32 [n_items, n_slots]: what the block is multiplied by
    windows: Ints  # int64 [n_slots, 2]: the first token that sees it, from the item, and how many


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


def sum_types(blocks: Blocks, weights: Floats, sums: Floats) -> None:
    """Set one block for each word type, in `sums` [n_types, 2 * reach + 1, n_tags]."""
    _sum_types(*blocks, weights, np.empty(len(blocks.windows), np.int64), sums)


def score_tokens(
    bounds: Ints, types: Ints, type_sums: Floats, token_blocks: Blocks, weights: Floats
) -> Floats:
    """Return the score of each tag at each position, [n_positions, n_tags]; 0 on the padding."""
    rows, values, windows = token_blocks
    scores = np.zeros((len(types), weights.shape[1]), np.float32)
    taps, wide_slots = _list_taps(windows.tobytes(), weights.shape[1])
    _score_tokens(bounds, types, type_sums, rows, values, taps, wide_slots, weights, scores)
    return scores


@functools.lru_cache(maxsize=64)
def _list_taps(windows: bytes, n_tags: int) -> tuple[Ints, Ints]:
    """Return a *tap* for each block that a token may see, and the slots with wide blocks.

    A tap is the block's place in `rows`, counted from the token's own, and the place of the token's
    weights in the block.
    """
    slots = np.frombuffer(windows, np.int64).reshape(-1, 2)
    taps = [
        (slot - (first + row) * len(slots), row * n_tags)
        for slot, (first, width) in enumerate(slots.tolist())
        for row in range(width)
    ]
    return np.array(taps, np.int64).reshape(-1, 2), np.flatnonzero(slots[:, 1] >= _WIDE)


def score(inputs: Inputs, weights: Floats) -> Floats:
    """Return the score of each tag at each position, [n_positions, n_tags]; 0 on the padding."""
    shape = len(inputs.type_blocks.rows), 2 * inputs.reach + 1, weights.shape[1]
    sum_types(inputs.type_blocks, weights, type_sums := np.empty(shape, np.float32))
    return score_tokens(inputs.bounds, inputs.types, type_sums, inputs.token_blocks, weights)


@inner_kernel
def _add_pair(array: Floats, start: int, value: Any, low: Any, high: Any) -> tuple[Any, Any]:
    """Add a multiple of two vectors of the array to `low` and `high`.

    It reads on past the end of a block, as far as the array goes, since whole vectors are faster.
    """
    if start + 2 * N_LANES <= array.size:
        first, second = load_all(array, start), load_all(array, start + N_LANES)
    else:
        first = load(array, start, array.size - start)
        second = load(array, start + N_LANES, array.size - start - N_LANES)
    return multiply_add(value, first, low), multiply_add(value, second, high)


@kernel
def _sum_types(
    rows: Ints, values: Floats, windows: Ints, weights: Floats, filled: Ints, sums: Floats
) -> None:
    """Neighbouring slots with one window are summed in registers, and written once.

    The CPU cannot guess which slots are empty, so the others are first listed without a branch.
    """
    n_slots, reach, n_tags = len(windows), sums.shape[1] // 2, sums.shape[2]
    for at in range(sums.size):
        put(sums, at, 0)
    first = 0
    for stop in range(1, n_slots + 1):
        offset, width = windows[first, 0], windows[first, 1]
        if stop < n_slots and windows[stop, 0] == offset and windows[stop, 1] == width:
            continue
        for i in range(len(rows)):
            if i + _AHEAD < len(rows) and stop - first <= _FEW:
                for at in range((i + _AHEAD) * n_slots + first, (i + _AHEAD) * n_slots + stop):
                    prefetch_run(weights, get(rows, at) * n_tags, width * n_tags)
            n_filled = 0
            for at in range(i * n_slots + first, i * n_slots + stop):
                put(filled, n_filled, at)
                n_filled += get(rows, at) >= 0
            for k in range(0, width * n_tags if n_filled else 0, 2 * N_LANES):
                low = high = repeat(0)
                for j in range(n_filled):
                    at = get(filled, j)
                    start, value = get(rows, at) * n_tags + k, load_one(values, at)
                    low, high = _add_pair(weights, start, value, low, high)
                at, count = (i * sums.shape[1] + reach + offset) * n_tags + k, width * n_tags - k
                store(sums, at, count, load(sums, at, count) + low)
                at, count = at + N_LANES, count - N_LANES
                store(sums, at, count, load(sums, at, count) + high)
        first = stop


@kernel
def _score_tokens(
    bounds: Ints,
    types: Ints,
    sums: Floats,
    rows: Ints,
    values: Floats,
    taps: Ints,
    wide_slots: Ints,
    weights: Floats,
    scores: Floats,
) -> None:
    """Each token collects its row of every block around it, for up to 32 tags at a time."""
    n_slots, width, reach, n_tags = rows.shape[1], sums.shape[1], sums.shape[1] // 2, sums.shape[2]
    for s in range(len(bounds)):
        for i in range(bounds[s, 0], bounds[s, 1]):
            if not reach <= i < len(types) - reach:
                continue
            if i + _AHEAD < len(types):
                prefetch_run(sums, get(types, i + _AHEAD) * width * n_tags, width * n_tags)
                for at in range(len(wide_slots)):
                    row = get(rows, (i + _AHEAD) * n_slots + get(wide_slots, at))
                    prefetch_run(weights, row * n_tags, _WIDE * n_tags)
            for k in range(0, n_tags, 2 * N_LANES):
                low = high = repeat(0)
                for row in range(width):
                    start = (get(types, i + reach - row) * width + row) * n_tags + k
                    low, high = _add_pair(sums, start, repeat(1), low, high)
                for tap in range(len(taps)):
                    at = i * n_slots + get(taps, 2 * tap)
                    row = get(rows, at)
                    if row >= 0:
                        start = row * n_tags + get(taps, 2 * tap + 1) + k
                        low, high = _add_pair(weights, start, load_one(values, at), low, high)
                store(scores, i * n_tags + k, n_tags - k, low)
                store(scores, i * n_tags + k + N_LANES, n_tags - k - N_LANES, high)
