"""Choosing spans from a lattice, and their exact probabilities.

Spans are int64 rows of (start, end, label).
"""

import math

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.core.jit import inner_kernel, kernel
from skipner_spacy.core.tags import BEGIN, INSIDE, LAST, UNIT
from skipner_spacy.crf.lattice import Lattice, Transitions
from skipner_spacy.crf.sums import BACKWARD, FACTORS, FORWARD, sum_backward, sum_forward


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
    scores, steps = lattice.scores.copy(), lattice.transitions
    has_cover = np.zeros(len(lattice.bounds), bool)
    _cover(
        scores,
        lattice.bounds,
        steps.products,
        steps.neighbours,
        floor,
        lattice.empty_sums(),
        has_cover,
    )
    return viterbi_spans(Lattice(scores, lattice.bounds[has_cover], steps))


def span_probabilities(lattice: Lattice, spans: Ints) -> Floats:
    """Return the probability that each span is an entity, with exactly that extent and label.

    The spans must be in the order of their starts.
    """
    probabilities = np.empty(len(spans))
    if len(spans):
        steps, sums = lattice.transitions, lattice.empty_sums()
        _measure(
            lattice.scores, lattice.bounds, steps.products, steps.neighbours, steps.scheme.tags,
            spans, sums, np.empty(sums.shape[1]), probabilities,
        )  # fmt: skip
    return probabilities


def likely_spans(lattice: Lattice, floor: float) -> tuple[Ints, Floats]:
    """Return every span whose probability is at least `floor`, in order, and the probabilities."""
    steps, sums, n_spans = lattice.transitions, lattice.empty_sums(), len(lattice.scores)
    while True:
        spans, probabilities = np.empty((n_spans, 3), dtype=np.int64), np.empty(n_spans)
        n_spans = _enumerate(
            lattice.scores, lattice.bounds, steps.products, steps.neighbours, steps.scheme.tags,
            floor, sums, np.empty(sums.shape[1]), spans, probabilities,
        )  # fmt: skip
        if n_spans <= len(spans):
            return spans[:n_spans], probabilities[:n_spans]


def without_overlaps(spans: Ints, probabilities: Floats) -> Bools:
    """Return which spans to keep so that none overlap, taking the most probable first."""
    if len(spans) < 2:
        return np.ones(len(spans), bool)
    taken = bytearray(spans[:, 1].max(initial=0))
    stays = np.zeros(len(spans), dtype=bool)
    order = np.argsort(-probabilities, kind="stable")
    for index, (start, end, _) in zip(order.tolist(), spans[order].tolist(), strict=True):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            stays[index] = True
    return stays


@inner_kernel
def _sum_if_doubtful(
    scores: Floats,
    start: int,
    end: int,
    steps: Floats,
    neighbours: Ints,
    floor: float,
    sums: Floats,
) -> bool:
    """Set a sequence's sums, unless its chance of any entity is below `floor`.

    Most talk has no entity, and the forward sums alone show that.
    """
    outside = (end - start - 1) * math.log(steps[0, 0, 0])
    for i in range(start, end):
        outside += scores[i, 0]
    # The margin is for rounding.
    if (
        1 - math.exp(outside - sum_forward(scores, start, end, steps, neighbours, sums))
        < 0.99 * floor
    ):
        return False
    sum_backward(0, end - start, steps, neighbours, sums)
    return True


@kernel
def _cover(
    scores: Floats,
    bounds: Ints,
    steps: Floats,
    neighbours: Ints,
    floor: float,
    sums: Floats,
    has_cover: Bools,
) -> None:
    """In the doubtful sequences, forbid O on the tokens to cover and all else on the others."""
    for s in range(len(bounds)):
        start, end = bounds[s, 0], bounds[s, 1]
        if not _sum_if_doubtful(scores, start, end, steps, neighbours, floor, sums):
            continue
        for i in range(end - start):
            is_covered = 1 - sums[FORWARD, i, 0] * sums[BACKWARD, i, 0] >= floor - 1e-9
            has_cover[s] |= is_covered
            for tag in range(scores.shape[1]):
                if is_covered == (tag == 0):
                    scores[start + i, tag] = -np.inf


@inner_kernel
def _grow(
    sums: Floats,
    steps: Floats,
    tags: Ints,
    start: int,
    stop: int,
    n_tokens: int,
    floor: float,
    by_end: Floats,
) -> int:
    """Set `by_end[i]` to the probability of the span from `start` to token `i`, for one label.

    Returns where it stopped: at `stop`, or sooner if no longer span can reach `floor`.
    """
    closing, running, inside = tags[UNIT], tags[BEGIN], tags[INSIDE]
    closed, carried = sums[FORWARD, start, closing], sums[FORWARD, start, running]
    for i in range(start, stop):
        if i > start:
            closing = tags[LAST]
            closed = carried * steps[0, running, closing] * sums[FACTORS, i, closing]
            carried *= steps[0, running, inside] * sums[FACTORS, i, inside]
            running = inside
        # In BIO the closing tag may also be continued; those paths belong to longer spans.
        rest = sums[BACKWARD, i, closing]
        if i + 1 < n_tokens:
            arrival = sums[FACTORS, i + 1, inside] * sums[BACKWARD, i + 1, inside]
            rest -= steps[0, closing, inside] * arrival
        probability = closed * rest
        by_end[i] = 0.0 if probability < 0 else 1.0 if probability > 1 else probability
        if carried * sums[BACKWARD, i, running] < floor:
            return i + 1
    return stop


@kernel
def _measure(
    scores: Floats,
    bounds: Ints,
    steps: Floats,
    neighbours: Ints,
    tags: Ints,
    spans: Ints,
    sums: Floats,
    by_end: Floats,
    probabilities: Floats,
) -> None:
    s = first = last = 0
    for k in range(len(spans)):
        start, end = spans[k, 0], spans[k, 1]
        if start >= last:
            while bounds[s, 1] <= start:
                s += 1
            first, last = bounds[s, 0], bounds[s, 1]
            sum_forward(scores, first, last, steps, neighbours, sums)
            sum_backward(start - first, last - first, steps, neighbours, sums)
        _grow(sums, steps, tags[spans[k, 2]], start - first, end - first, last - first, 0.0, by_end)
        probabilities[k] = by_end[end - first - 1]


@kernel
def _enumerate(
    scores: Floats,
    bounds: Ints,
    steps: Floats,
    neighbours: Ints,
    tags: Ints,
    floor: float,
    sums: Floats,
    by_end: Floats,
    spans: Ints,
    probabilities: Floats,
) -> int:
    """Write as many likely spans as fit, and return how many there are."""
    n_spans = 0
    for s in range(len(bounds)):
        first, n_tokens = bounds[s, 0], bounds[s, 1] - bounds[s, 0]
        if not _sum_if_doubtful(scores, first, first + n_tokens, steps, neighbours, floor, sums):
            continue
        for start in range(n_tokens):
            for label in range(len(tags)):
                begin, unit = tags[label, BEGIN], tags[label, UNIT]
                if (
                    sums[FORWARD, start, begin] * sums[BACKWARD, start, begin] < floor
                    and sums[FORWARD, start, unit] * sums[BACKWARD, start, unit] < floor
                ):
                    continue
                stop = _grow(sums, steps, tags[label], start, n_tokens, n_tokens, floor, by_end)
                for i in range(start, stop):
                    if by_end[i] >= floor:
                        if n_spans < len(spans):
                            spans[n_spans, 0], spans[n_spans, 1] = first + start, first + i + 1
                            spans[n_spans, 2], probabilities[n_spans] = label, by_end[i]
                        n_spans += 1
    return n_spans
