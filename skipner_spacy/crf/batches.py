"""Sequences as the online trainer reads them: their tag scores, and the gradient of those.

Most slots of a word type are the dimensions of its vector, so all types use the same few blocks in
them. Those blocks are scored by one matrix product, and the others one by one.
"""

from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.crf.emissions import Blocks, Inputs, score_tokens, sum_types
from skipner_spacy.crf.gradients import Gradient, block_gradient, take_sequences


class SharedBlocks(NamedTuple):
    """The blocks of the type slots that have only one or two."""

    slots: Ints  # [n_blocks]
    spans: Ints  # as in a `Gradient`
    # The weight row by which each token around a type sees each block, and whether it does.
    rows: Ints  # [n_blocks * (2 * reach + 1)]
    is_seen: Bools


class Batch(NamedTuple):
    """Some sequences. The type slots of `inputs` are those without shared blocks."""

    inputs: Inputs
    own_slots: Ints
    shared: SharedBlocks
    shared_values: Floats  # [n_types, n_shared_blocks], with 0 where a type lacks the block

    @classmethod
    def from_inputs(cls, inputs: Inputs) -> "Batch":
        """Return all the sequences."""
        rows, values, windows = inputs.type_blocks
        last = rows.max(axis=0)
        first = np.where(rows < 0, last, rows).min(axis=0)
        is_shared = ((rows < 0) | (rows == first) | (rows == last)).all(axis=0)
        sides, slots = np.nonzero(is_shared & [last >= 0, first < last])
        starts = np.where(sides, first[slots], last[slots])
        steps = np.arange(-inputs.reach, inputs.reach + 1) - windows[slots, :1]
        is_seen = (steps >= 0) & (steps < windows[slots, 1:])
        spans = np.column_stack([starts, windows[slots, 1]]).astype(np.int32)
        seen_rows = starts[:, None] + steps * is_seen
        shared = SharedBlocks(slots, spans, seen_rows.ravel(), is_seen.ravel())
        shared_values = values.take(slots, axis=1) * (rows.take(slots, axis=1) == starts)
        own = np.flatnonzero(~is_shared)
        blocks = Blocks(rows.take(own, axis=1), values.take(own, axis=1), windows[own])
        return cls(inputs._replace(type_blocks=blocks), own, shared, shared_values)

    def take(self, sequences: Ints) -> tuple["Batch", Ints]:
        """Return a copy of some of the sequences, and the old index of each of their positions."""
        inputs, positions = take_sequences(self.inputs, sequences)
        types = np.empty(len(inputs.type_blocks.rows), dtype=np.int64)
        types[inputs.types] = self.inputs.types.take(positions)
        values = self.shared_values.take(types, axis=0)
        return Batch(inputs, self.own_slots, self.shared, values), positions

    def hide(self, dropout: tuple[Floats, Floats], random: np.random.Generator) -> None:
        """Drop attributes, with a probability for each type slot and each token slot.

        One draw serves all of an item's slots, so a word loses its whole identity at once.
        """
        by_type, by_token = dropout
        if by_type.any():
            draws = random.random(len(self.shared_values))
            _hide_rows(self.inputs.type_blocks.rows, draws, by_type[self.own_slots])
            if (of_shared := by_type[self.shared.slots]).any():
                self.shared_values[draws[:, None] < of_shared] = 0
        if by_token.any():
            draws = random.random(len(self.inputs.types))
            _hide_rows(self.inputs.token_blocks.rows, draws, by_token)

    def score(self, weights: Floats) -> Floats:
        """Return the score of each tag at each position, [n_positions, n_tags]."""
        inputs, shared = self.inputs, self.shared
        sums = np.empty(
            (len(self.shared_values), 2 * inputs.reach + 1, weights.shape[1]), np.float32
        )
        sum_types(inputs.type_blocks, weights, sums)
        blocks = weights.take(shared.rows, axis=0)
        blocks[~shared.is_seen] = 0
        sums += (self.shared_values @ blocks.reshape(-1, sums[0].size)).reshape(sums.shape)
        return score_tokens(inputs.bounds, inputs.types, sums, inputs.token_blocks, weights)

    def backpropagate(self, d_scores: Floats, kept: Bools) -> list[Gradient]:
        """Return the gradient of `score`, as if `d_scores` were zero but where `kept`."""
        inputs, shared = self.inputs, self.shared
        reach, width, n_tags = inputs.reach, 2 * inputs.reach + 1, d_scores.shape[1]
        d_padded = np.zeros((len(d_scores) + 2 * reach, n_tags), dtype=np.float32)
        is_near = np.zeros(len(d_padded), dtype=bool)
        _pad_kept(d_scores, kept, reach, d_padded, is_near)
        near = is_near[reach : len(d_scores) + reach].nonzero()[0]
        spans, d_sums = block_gradient(_blocks_of_types(inputs), near, d_padded, near + reach)
        types = spans[:, 0].astype(np.int64) // width
        d_shared = self.shared_values.take(types, axis=0).T @ d_sums.reshape(-1, width * n_tags)
        return [
            Gradient(shared.spans, d_shared.reshape(-1, n_tags).compress(shared.is_seen, axis=0)),
            block_gradient(inputs.type_blocks, types, d_sums, np.arange(reach, len(d_sums), width)),
            block_gradient(inputs.token_blocks, near, d_padded, near + reach),
        ]


def _blocks_of_types(inputs: Inputs) -> Blocks:
    """Each token has one attribute, its word type, whose weights are that type's sum."""
    width = 2 * inputs.reach + 1
    rows = (inputs.types * width).reshape(-1, 1)
    return Blocks(rows, np.ones(rows.shape, np.float32), np.array([[-inputs.reach, width]]))


@kernel
def _hide_rows(rows: Ints, draws: Floats, probabilities: Floats) -> None:
    for i in range(len(rows)):
        for slot in range(len(probabilities)):
            rows[i, slot] |= -np.int32(draws[i] < probabilities[slot])


@kernel
def _pad_kept(d_scores: Floats, kept: Bools, reach: int, padded: Floats, is_near: Bools) -> None:
    for i in range(len(d_scores)):
        if kept[i]:
            for t in range(d_scores.shape[1]):
                padded[i + reach, t] = d_scores[i, t]
            for j in range(i, i + 2 * reach + 1):
                is_near[j] = True
