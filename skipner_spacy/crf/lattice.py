"""The best path through a lattice of tag scores, and the probabilities of all paths.

A path's score is `sum(scores[i, y[i]]) + sum(transitions[y[i - 1], y[i]])`. `bounds` has one row
(start, end) for each sequence; positions outside all sequences are padding.
"""

import functools

import numpy as np

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.lanes import (
    N_LANES,
    aligned,
    get,
    highest,
    load,
    load_all,
    load_one,
    maximum,
    multiply_add,
    narrow,
    put,
    repeat,
    repeat_double,
    round_up,
    store,
    store_all,
)
from skipner_spacy.crf.scheme import Masks, Scheme
from skipner_spacy.crf.sums import BACKWARD, FACTORS, FORWARD, sum_backward, sum_forward


class Transitions:
    """Transition weights under a scheme's mask, in the forms that the kernels read."""

    def __init__(self, weights: Floats, scheme: Scheme) -> None:
        self.scheme = scheme
        self.scores = weights.astype(np.float64) + scheme.transition_mask
        n_tags, width = scheme.n_tags, round_up(scheme.n_tags)
        # Rows that lie a large power of two apart would crowd each other out of the CPU's cache.
        width += N_LANES * (width % 64 == 0)
        # The scores from tag p at [0, p], and into tag t at [1, t], each filled up to whole
        # vectors. One more tag stands for the start of a sequence, and for its end.
        self.steps = aligned((2, n_tags + 1, width), np.float32)
        self.steps[:, :, n_tags:] = -np.inf
        self.steps[:, :n_tags, :n_tags] = self.scores, self.scores.T
        self.steps[:, n_tags, :n_tags] = scheme.start_mask, scheme.end_mask
        self.neighbours = _list_neighbours(scheme.name, scheme.n_labels)

    @functools.cached_property
    def products(self) -> Floats:
        """The exponentials of `steps`, as float64."""
        return np.exp(self.steps, dtype=np.float64, out=aligned(self.steps.shape, np.float64))


@functools.lru_cache(maxsize=16)
def _list_neighbours(name: str, n_labels: int) -> Ints:
    """Return the tags that may come before any tag of each vector, at [0, vector], and after one.

    Each list starts with its length. With many labels, it leaves out half of the tags.
    """
    legal = Scheme(name, n_labels).transition_mask == 0
    starts = range(0, len(legal), N_LANES)
    neighbours = np.zeros((2, len(starts), len(legal) + 1), np.int64)
    for side, steps in zip(neighbours, (legal, legal.T), strict=True):
        for row, start in zip(side, starts, strict=True):
            tags = np.flatnonzero(steps[:, start : start + N_LANES].any(axis=1))
            row[: len(tags) + 1] = len(tags), *tags
    return neighbours


class Lattice:
    """Scored sequences. No result has a path that the scheme or a mask forbids.

    Without masks, the lattice shares the float32 scores that it is given.
    """

    def __init__(
        self, scores: Floats, bounds: Ints, transitions: Transitions, masks: Masks | None = None
    ) -> None:
        self.scores = scores if masks is None else scores + masks.table[masks.ids]
        self.bounds = bounds
        self.transitions = transitions
        self._room = _longest(bounds), transitions.steps.shape[2]

    def only(self, sequences: Ints) -> "Lattice":
        """Return the lattice of some of the sequences. It shares its scores with this one."""
        return Lattice(self.scores, self.bounds[sequences], self.transitions)

    def empty_sums(self) -> Floats:
        """Return room for the sums over the paths of any one sequence."""
        return np.empty((3, *self._room))

    def best_tags(self) -> Ints:
        """Return the tags of each sequence's best path, with 0 on the padding."""
        tags = np.zeros(len(self.scores), np.int64)
        totals = np.empty(self._room, np.float32)
        transitions = self.transitions
        _viterbi(self.scores, self.bounds, transitions.steps, transitions.neighbours, totals, tags)
        return tags

    def expectations(self, sample_weight: Floats | None = None) -> tuple[Floats, Floats, float]:
        """Return the marginals, the expected count of each transition, and the log total.

        The last is the log of the sum of `exp(score)` over all paths, summed over the sequences.
        `sample_weight` multiplies the first two in each sequence.
        """
        sample_weight = np.ones(len(self.bounds)) if sample_weight is None else sample_weight
        steps, n_tags = self.transitions.products, self.scores.shape[1]
        marginals, counts = np.zeros(self.scores.shape, np.float32), np.zeros(steps[0, :-1].shape)
        log_total = _expect(
            self.scores, self.bounds, steps, self.transitions.neighbours, sample_weight,
            self.empty_sums(), marginals, counts,
        )  # fmt: skip
        return marginals, (counts * steps[0, :-1])[:, :n_tags], log_total


@kernel
def _longest(bounds: Ints) -> int:
    longest = 0
    for s in range(len(bounds)):
        if bounds[s, 1] - bounds[s, 0] > longest:
            longest = bounds[s, 1] - bounds[s, 0]
    return longest


@kernel
def _viterbi(
    scores: Floats, bounds: Ints, steps: Floats, neighbours: Ints, totals: Floats, tags: Ints
) -> None:
    """`totals[i, t] = scores[i, t] + max(totals[i - 1, p] + transitions[p, t] for p in tags)`.

    Each row is lowered by the top of the one before, which keeps float32 precise. The way back
    finds each best `p` again, which costs less than noting it for every tag.
    """
    n_tags, width = scores.shape[1], totals.shape[1]
    for s in range(len(bounds)):
        start, end = bounds[s, 0], bounds[s, 1]
        row, shift = 0, repeat(0)
        for i in range(start, end):
            tops = repeat(-np.inf)
            for k in range(0, n_tags, N_LANES):
                reached = load_all(steps, n_tags * width + k)
                if i > start:
                    reached = repeat(-np.inf)
                    sources = neighbours[0, k // N_LANES]
                    for j in range(sources[0]):
                        p = get(sources, 1 + j)
                        way = load_one(totals, row - width + p) + load_all(steps, p * width + k)
                        reached = maximum(way, reached)
                reached = reached + (load(scores, i * n_tags + k, n_tags - k) - shift)
                store_all(totals, row + k, reached)
                tops = maximum(reached, tops)
            row, shift = row + width, repeat(highest(tops))
        tag = n_tags
        for i in range(end - 1, start - 1, -1):
            row, into = row - width, (n_tags + 1 + tag) * width
            # The CPU guesses that tag 0 stays the best, and goes on without waiting.
            best, tag = get(totals, row) + get(steps, into), 0
            for k in range(0, n_tags, N_LANES):
                top = highest(load_all(totals, row + k) + load_all(steps, into + k))
                if top > best:
                    best, tag = top, k
                    while get(totals, row + tag) + get(steps, into + tag) < top:
                        tag += 1
            put(tags, i, tag)


@kernel
def _expect(
    scores: Floats,
    bounds: Ints,
    steps: Floats,
    neighbours: Ints,
    sample_weight: Floats,
    sums: Floats,
    marginals: Floats,
    counts: Floats,
) -> float:
    """`P(p at i - 1, t at i) = forward[i - 1, p] * steps[p, t] * factors[i, t] * backward[i, t]`.

    `counts` gets the sums of this without `steps`.
    """
    n_tags, width, plane = scores.shape[1], sums.shape[2], sums.shape[1] * sums.shape[2]
    log_total = 0.0
    for s in range(len(bounds)):
        start, end, weight = bounds[s, 0], bounds[s, 1], repeat_double(sample_weight[s])
        log_total += sum_forward(scores, start, end, steps, neighbours, sums)
        sum_backward(0, end - start, steps, neighbours, sums)
        for i in range(start, end):
            row = (i - start) * width
            for k in range(0, n_tags, N_LANES):
                backward = weight * load_all(sums, BACKWARD * plane + row + k)
                shares = narrow(load_all(sums, FORWARD * plane + row + k) * backward)
                store(marginals, i * n_tags + k, n_tags - k, shares)
                arrivals = load_all(sums, FACTORS * plane + row + k) * backward
                sources = neighbours[0, k // N_LANES]
                for j in range(sources[0] if i > start else 0):
                    p = get(sources, 1 + j)
                    before, at = load_one(sums, FORWARD * plane + row - width + p), p * width + k
                    store_all(counts, at, multiply_add(before, arrivals, load_all(counts, at)))
    return log_total
