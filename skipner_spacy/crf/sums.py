"""The sums over all paths through one sequence: Rabiner's scaled forward and backward recursions.

`sums` is float64 [3, n_tokens or more, width], and its row 0 is the sequence's first token. One
array serves all sequences in turn, so it stays in the CPU's cache. `steps` and `neighbours` are
`Transitions.products` and `Transitions.neighbours`.
"""

import math

import numpy as np

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.jit import inner_kernel
from skipner_spacy.core.lanes import (
    N_LANES,
    exp,
    get,
    highest,
    load_all,
    load_one,
    load_scores,
    maximum,
    multiply_add,
    repeat,
    repeat_double,
    store_all,
    total,
)

# The planes of `sums`. The factors are the exponentials of the scores, scaled so that the product
# of the other two is the marginals.
FACTORS, FORWARD, BACKWARD = range(3)


@inner_kernel
def sum_forward(
    scores: Floats, start: int, end: int, steps: Floats, neighbours: Ints, sums: Floats
) -> float:
    """Set the factors, the forward sums and the last backward sum. Returns the log total.

    A token is scaled by the total of the one before, so that it need not wait for its own.
    """
    n_tags, width, plane = scores.shape[1], sums.shape[2], sums.shape[1] * sums.shape[2]
    log_total, mass, row = 0.0, 1.0, 0
    for i in range(start, end):
        tops = repeat(-np.inf)
        for k in range(0, n_tags, N_LANES):
            tops = maximum(load_scores(scores, i * n_tags + k, n_tags - k), tops)
        top, masses = highest(tops), repeat_double(0)
        for k in range(0, n_tags, N_LANES):
            reached = load_all(steps, n_tags * width + k)
            if i > start:
                reached, sources = repeat_double(0), neighbours[0, k // N_LANES]
                for j in range(sources[0]):
                    p = get(sources, 1 + j)
                    before = load_one(sums, FORWARD * plane + row - width + p)
                    reached = multiply_add(before, load_all(steps, p * width + k), reached)
            factors = exp(load_scores(scores, i * n_tags + k, n_tags - k) - repeat(top))
            factors = factors * repeat_double(1 / mass)
            store_all(sums, FACTORS * plane + row + k, factors)
            store_all(sums, FORWARD * plane + row + k, reached * factors)
            masses = multiply_add(reached, factors, masses)
        log_total += top + math.log(mass)
        mass = total(masses)
        row += width
    last, closing, masses = row - width, steps.size - width, repeat_double(0)
    for k in range(0, n_tags, N_LANES):
        forward = load_all(sums, FORWARD * plane + last + k)
        masses = multiply_add(forward, load_all(steps, closing + k), masses)
    mass = total(masses)
    for k in range(0, n_tags, N_LANES):
        backward = load_all(steps, closing + k) * repeat_double(1 / mass)
        store_all(sums, BACKWARD * plane + last + k, backward)
    return log_total + math.log(mass)


@inner_kernel
def sum_backward(first: int, n_tokens: int, steps: Floats, neighbours: Ints, sums: Floats) -> None:
    """After `sum_forward`, set the backward sums from the last token down to token `first`."""
    n_tags, width, plane = steps.shape[1] - 1, sums.shape[2], sums.shape[1] * sums.shape[2]
    for row in range((n_tokens - 1) * width, first * width, -width):
        for k in range(0, n_tags, N_LANES):
            left, targets = repeat_double(0), neighbours[1, k // N_LANES]
            for j in range(targets[0]):
                t = get(targets, 1 + j)
                after = load_one(sums, FACTORS * plane + row + t)
                after = after * load_one(sums, BACKWARD * plane + row + t)
                left = multiply_add(after, load_all(steps, (n_tags + 1 + t) * width + k), left)
            store_all(sums, BACKWARD * plane + row - width + k, left)
