"""Choosing spans from a lattice, and their exact probabilities.

Spans are int64 rows of (start, end, label).
"""

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Ints, join_ranges
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.tags import BEGIN, INSIDE, LAST, UNIT
from skipner_spacy.crf.lattice import Lattice, Transitions


def viterbi_spans(lattice: Lattice) -> Ints:
    """Return the spans on the most probable path."""
    return lattice.transitions.scheme.spans(lattice.best_tags())


def posterior_spans(lattice: Lattice) -> Ints:
    """Return the spans on the legal path with the most correct tags in expectation."""
    scheme = lattice.transitions.scheme
    marginals, _, _ = lattice.expectations()
    marginals[np.isneginf(lattice.scores)] = -np.inf
    free = Transitions(np.zeros_like(scheme.transition_mask), scheme)
    return viterbi_spans(Lattice(marginals, lattice.bounds, free))


def covering_spans(lattice: Lattice, floor: float) -> Ints:
    """Return the best spans that cover just the tokens whose chance of being in any is `floor` or
    more."""
    lattice = doubtful_part(lattice, floor)
    scores, (_, forward, backward, _) = lattice.scores.copy(), lattice.posterior()
    places = join_ranges(*lattice.bounds.T)
    is_covered = 1 - forward[places, 0] * backward[places, 0] >= floor - 1e-9
    scores[places[is_covered], 0] = scores[places[~is_covered], 1:] = -np.inf
    return viterbi_spans(Lattice(scores, lattice.bounds, lattice.transitions))


def span_probabilities(lattice: Lattice, spans: Ints) -> Floats:
    """Return the probability that each span is an entity, with exactly that extent and label."""
    probabilities = np.zeros(len(spans))
    if len(spans):
        sequences = np.searchsorted(lattice.bounds[:, 1], spans[:, 0], side="right")
        holds_span = np.zeros(len(lattice.bounds), dtype=bool)
        holds_span[sequences] = True
        posterior = lattice.posterior(lattice.bounds[holds_span])
        steps = lattice.transitions
        by_end = np.empty(len(lattice.scores))
        _measure(
            *posterior[:3], steps.factors, steps.scheme.tags, spans, lattice.bounds[sequences, 1],
            by_end, probabilities,
        )  # fmt: skip
    return probabilities


def likely_spans(lattice: Lattice, floor: float) -> tuple[Ints, Floats]:
    """Return every span whose probability is at least `floor`, in order, and the probabilities."""
    lattice, steps = doubtful_part(lattice, floor), lattice.transitions
    posterior = lattice.posterior()
    by_end = np.empty(len(lattice.scores))
    spans, probabilities = np.empty((0, 3), dtype=np.int64), np.empty(0)
    for _ in ("count", "fill"):
        n_spans = _enumerate(
            *posterior[:3], steps.factors, steps.scheme.tags, lattice.bounds, floor, by_end,
            spans, probabilities,
        )  # fmt: skip
        if n_spans > len(spans):
            spans, probabilities = np.empty((n_spans, 3), dtype=np.int64), np.empty(n_spans)
    return spans, probabilities


def doubtful_part(lattice: Lattice, floor: float) -> Lattice:
    """Return the lattice without the sequences whose chance of any entity is surely below `floor`.

    Most talk has no entity, and this bound takes a fraction of the time of the exact sums.
    """
    steps = lattice.transitions
    with np.errstate(all="ignore"):
        odds = np.exp(lattice.scores - lattice.scores[:, :1])
    odds += np.finfo(np.float32).tiny  # What has underflowed must not count as 0.
    factors = steps.factors / steps.factors[0, 0]
    ceilings = factors[1:].max(axis=0, initial=0)
    running, chances = np.empty(len(steps.scheme.tags)), np.empty(len(lattice.bounds))
    _bound_chances(odds, lattice.bounds, factors[0], ceilings, steps.scheme.tags, running, chances)
    # Where O is forbidden the bound is NaN. The margin is for rounding.
    return lattice.only(np.flatnonzero(~(chances < 0.99 * floor - 1e-8)))


def without_overlaps(spans: Ints, probabilities: Floats) -> Bools:
    """Return which spans to keep so that none overlap, taking the most probable first."""
    taken = bytearray(spans[:, 1].max(initial=0))
    stays = np.zeros(len(spans), dtype=bool)
    order = np.argsort(-probabilities, kind="stable")
    for index, (start, end, _) in zip(order.tolist(), spans[order].tolist(), strict=True):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            stays[index] = True
    return stays


@kernel
def _bound_chances(
    odds: Floats,
    bounds: Ints,
    after_outside: Floats,
    ceilings: Floats,
    tags: Ints,
    running: Floats,
    chances: Floats,
) -> None:
    """The forward recursion, with each step from an entity's tag at the most that it can be.

    The path that is all O weighs 1. The others end in O, a closed entity or a running one.
    """
    for s in range(len(bounds)):
        outside, closed = 1.0, 0.0
        for label in range(len(tags)):
            running[label] = odds[bounds[s, 0], tags[label, BEGIN]]
            closed += odds[bounds[s, 0], tags[label, UNIT]]
        for i in range(bounds[s, 0] + 1, bounds[s, 1]):
            closing = 0.0
            for label in range(len(tags)):
                begin, inside = np.uint64(tags[label, BEGIN]), np.uint64(tags[label, INSIDE])
                last, unit = np.uint64(tags[label, LAST]), np.uint64(tags[label, UNIT])
                closing += odds[i, unit] * (outside * after_outside[unit] + closed * ceilings[unit])
                closing += odds[i, last] * running[label] * ceilings[last]
                running[label] *= odds[i, inside] * ceilings[inside]
                opening = outside * after_outside[begin] + closed * ceilings[begin]
                running[label] += odds[i, begin] * opening
            outside, closed = outside + closed * ceilings[0], closing
        chances[s] = 1 - 1 / (outside + closed)


@kernel
def _grow(
    factors: Floats,
    forward: Floats,
    backward: Floats,
    transitions: Floats,
    tags: Ints,
    start: int,
    stop: int,
    sequence_end: int,
    floor: float,
    by_end: Floats,
) -> int:
    """Set `by_end[i]` to the probability of the span from `start` to token `i`, for one label.

    Returns where it stopped: at `stop`, or sooner if no longer span can reach `floor`.
    """
    closing, closed = tags[UNIT], forward[start, tags[UNIT]]
    running, carried = tags[BEGIN], forward[start, tags[BEGIN]]
    inside = tags[INSIDE]
    for i in range(start, stop):
        if i > start:
            closing = tags[LAST]
            closed = carried * transitions[running, closing] * factors[i, closing]
            carried *= transitions[running, inside] * factors[i, inside]
            running = inside
        # In BIO the closing tag may also be continued; those paths belong to longer spans.
        rest = backward[i, closing]
        if i + 1 < sequence_end:
            rest -= transitions[closing, inside] * factors[i + 1, inside] * backward[i + 1, inside]
        by_end[i] = min(max(closed * rest, 0.0), 1.0)
        if carried * backward[i, running] < floor:
            return i + 1
    return stop


@kernel
def _measure(
    factors: Floats,
    forward: Floats,
    backward: Floats,
    transitions: Floats,
    tags: Ints,
    spans: Ints,
    sequence_ends: Ints,
    by_end: Floats,
    probabilities: Floats,
) -> None:
    for k in range(len(spans)):
        start, end, label = spans[k, 0], spans[k, 1], spans[k, 2]
        _grow(
            factors, forward, backward, transitions, tags[label], start, end, sequence_ends[k],
            0.0, by_end,
        )  # fmt: skip
        probabilities[k] = by_end[end - 1]


@kernel
def _enumerate(
    factors: Floats,
    forward: Floats,
    backward: Floats,
    transitions: Floats,
    tags: Ints,
    bounds: Ints,
    floor: float,
    by_end: Floats,
    spans: Ints,
    probabilities: Floats,
) -> int:
    """Write as many likely spans as fit, and return how many there are."""
    n_spans = 0
    for s in range(len(bounds)):
        end = bounds[s, 1]
        for start in range(bounds[s, 0], end):
            for label in range(len(tags)):
                begin, unit = tags[label, BEGIN], tags[label, UNIT]
                if (
                    forward[start, begin] * backward[start, begin] < floor
                    and forward[start, unit] * backward[start, unit] < floor
                ):
                    continue
                stop = _grow(
                    factors, forward, backward, transitions, tags[label], start, end, end, floor,
                    by_end,
                )  # fmt: skip
                for i in range(start, stop):
                    if by_end[i] >= floor:
                        if n_spans < len(spans):
                            spans[n_spans, 0], spans[n_spans, 1] = start, i + 1
                            spans[n_spans, 2], probabilities[n_spans] = label, by_end[i]
                        n_spans += 1
    return n_spans
