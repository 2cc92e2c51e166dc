"""The best path through a lattice of tag scores, and the probabilities of all paths.

A path's score is `sum(scores[i, y[i]]) + sum(transitions[y[i - 1], y[i]])`. `bounds` has one row
(start, end) for each sequence; positions outside all sequences are padding.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.crf.scheme import Masks, Scheme


class Transitions:
    """Transition weights under a scheme's mask, in the forms that the kernels read."""

    def __init__(self, weights: Floats, scheme: Scheme) -> None:
        self.scheme = scheme
        self.scores = weights.astype(np.float64) + scheme.transition_mask
        self.factors = np.exp(self.scores)
        # The tags that may follow tag p are successors[offsets[p]:offsets[p + 1]].
        sources, targets = np.nonzero(scheme.transition_mask == 0)
        self.successors = targets.astype(np.uint32)
        self.offsets = np.searchsorted(sources, np.arange(scheme.n_tags + 1)).astype(np.uint32)

    @functools.cached_property
    def advantages(self) -> Floats:
        """The most that tag p gains on tag b by the next transition, at [b, p]."""
        with np.errstate(invalid="ignore"):
            return np.array([np.fmax.reduce(self.scores - row, axis=1) for row in self.scores])


class Posterior(NamedTuple):
    """The forward and backward sums, scaled so that `forward * backward` is the marginals.

    All are [n_positions, n_tags], and are set only within the sequences that were asked for.
    """

    factors: Floats
    forward: Floats
    backward: Floats
    log_total: float  # the log of the sum of exp(score) over all paths, summed over sequences


class Lattice:
    """Scored sequences, in which every path that the scheme or a mask forbids scores `-inf`."""

    def __init__(
        self, scores: Floats, bounds: Ints, transitions: Transitions, masks: Masks | None = None
    ) -> None:
        scheme = transitions.scheme
        self.scores = scores.copy() if masks is None else scores + masks.table[masks.ids]
        _mask_edges(self.scores, bounds, scheme.start_mask, scheme.end_mask)
        self.bounds = bounds
        self.transitions = transitions

    def only(self, sequences: Ints) -> "Lattice":
        """Return the lattice of some of the sequences. It shares its scores with this one."""
        lattice = object.__new__(Lattice)
        vars(lattice).update(vars(self), bounds=self.bounds[sequences])
        return lattice

    def best_tags(self) -> Ints:
        """Return the tags of each sequence's best path, with 0 on the padding."""
        steps = self.transitions
        tags = np.zeros(len(self.scores), dtype=np.int64)
        sources = np.empty(self.scores.shape, dtype=np.uint16)
        totals = np.empty((2, self.scores.shape[1]))
        _viterbi(
            self.scores, self.bounds, steps.scores, steps.offsets, steps.successors,
            steps.advantages, totals[0], totals[1], sources, tags,
        )  # fmt: skip
        return tags

    def posterior(self, bounds: Ints | None = None) -> Posterior:
        """Sum over the paths of the sequences in `bounds`, or of all."""
        steps = self.transitions
        factors, forward, backward = np.empty((3, *self.scores.shape))
        log_total = _forward_backward(
            self.scores, self.bounds if bounds is None else bounds, steps.factors, steps.offsets,
            steps.successors, factors, forward, backward,
        )  # fmt: skip
        return Posterior(factors, forward, backward, log_total)

    def expectations(self, sample_weight: Floats | None = None) -> tuple[Floats, Floats, float]:
        """Return the marginals, the expected count of each transition, and the log total.

        `sample_weight` multiplies the first two in each sequence.
        """
        sample_weight = np.ones(len(self.bounds)) if sample_weight is None else sample_weight
        posterior = self.posterior()
        marginals = np.zeros(self.scores.shape, dtype=np.float32)
        arrivals, departures = np.zeros((2, *self.scores.shape), dtype=np.float64)
        _marginals(self.bounds, sample_weight, *posterior[:3], marginals, arrivals, departures)
        counts = (departures[:-1].T @ arrivals[1:]) * self.transitions.factors
        return marginals, counts, posterior.log_total


@kernel
def _mask_edges(scores: Floats, bounds: Ints, start_mask: Floats, end_mask: Floats) -> None:
    for s in range(len(bounds)):
        for t in range(scores.shape[1]):
            scores[bounds[s, 0], t] += start_mask[t]
            scores[bounds[s, 1] - 1, t] += end_mask[t]


@kernel
def _viterbi(
    scores: Floats,
    bounds: Ints,
    transitions: Floats,
    offsets: Ints,
    successors: Ints,
    advantages: Floats,
    totals: Floats,
    reached: Floats,
    sources: Ints,
    tags: Ints,
) -> None:
    """`totals[t] = scores[i, t] + max(totals[p] + transitions[p, t] for p in tags)`.

    Every tag is first reached from the leading one. Another tag is then tried only if some
    transition could let it overtake the leader, which is exact and skips most of the work.
    """
    n_tags = np.uint64(scores.shape[1])
    for s in range(len(bounds)):
        start, end = np.uint64(bounds[s, 0]), np.uint64(bounds[s, 1])
        leader, lead = np.uint64(0), 0.0
        for i in range(start, end):
            for t in range(n_tags):
                reached[t] = lead + transitions[leader, t] if i > start else 0.0
                sources[i, t] = leader
            for p in range(n_tags if i > start else np.uint64(0)):
                if totals[p] + advantages[leader, p] > lead:
                    for k in range(offsets[p], offsets[p + np.uint64(1)]):
                        t = successors[k]
                        total = totals[p] + transitions[p, t]
                        better = total > reached[t]
                        sources[i, t] = p if better else sources[i, t]
                        reached[t] = total if better else reached[t]
            lead = -np.inf
            for t in range(n_tags):
                totals[t] = reached[t] + scores[i, t]
                if totals[t] > lead:
                    leader, lead = np.uint64(t), totals[t]
        for j in range(bounds[s, 1] - 1, bounds[s, 0] - 1, -1):
            tags[j] = leader
            leader = np.uint64(sources[j, leader])


@kernel
def _forward_backward(
    scores: Floats,
    bounds: Ints,
    transitions: Floats,
    offsets: Ints,
    successors: Ints,
    factors: Floats,
    forward: Floats,
    backward: Floats,
) -> float:
    """Rabiner's scaled recursions, with each position's scale folded into its `factors`."""
    n_tags = np.uint64(scores.shape[1])
    one = np.uint64(1)
    log_total = 0.0
    for s in range(len(bounds)):
        start, end = np.uint64(bounds[s, 0]), np.uint64(bounds[s, 1])
        for i in range(start, end):
            for t in range(n_tags):
                forward[i, t] = 0.0 if i > start else 1.0
            for p in range(n_tags if i > start else np.uint64(0)):
                mass = forward[i - one, p]
                if mass > 0:
                    for k in range(offsets[p], offsets[p + one]):
                        forward[i, successors[k]] += mass * transitions[p, successors[k]]
            top = -np.inf
            for t in range(n_tags):
                top = max(top, scores[i, t])
            total = 0.0
            for t in range(n_tags):
                factors[i, t] = math.exp(scores[i, t] - top) if scores[i, t] > -np.inf else 0.0
                total += forward[i, t] * factors[i, t]
            log_total += top + math.log(total)
            scale = 1 / total
            for t in range(n_tags):
                factors[i, t] *= scale
                forward[i, t] *= factors[i, t]
        for t in range(n_tags):
            backward[end - one, t] = 1.0
        for step in range(one, end - start):
            j = end - step
            for p in range(n_tags):
                total = 0.0
                if forward[j - one, p] > 0:
                    for k in range(offsets[p], offsets[p + one]):
                        t = successors[k]
                        total += transitions[p, t] * factors[j, t] * backward[j, t]
                backward[j - one, p] = total
    return log_total


@kernel
def _marginals(
    bounds: Ints,
    sample_weight: Floats,
    factors: Floats,
    forward: Floats,
    backward: Floats,
    marginals: Floats,
    arrivals: Floats,
    departures: Floats,
) -> None:
    """`P(p at i, t at i + 1) = departures[i, p] * transitions[p, t] * arrivals[i + 1, t]`."""
    for s in range(len(bounds)):
        start = np.uint64(bounds[s, 0])
        for i in range(start, np.uint64(bounds[s, 1])):
            for t in range(np.uint64(factors.shape[1])):
                departures[i, t] = forward[i, t] * sample_weight[s]
                marginals[i, t] = departures[i, t] * backward[i, t]
                arrivals[i, t] = factors[i, t] * backward[i, t] if i > start else 0.0
