"""Kernels on some rows of a table of vectors, which is far larger than the CPU's cache."""

import numpy as np

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.jit import allocating_kernel
from skipner_spacy.core.lanes import N_LANES, load, prefetch, prefetch_run, repeat, store, total

# How many rows ahead one is prefetched.
_AHEAD = 24


@allocating_kernel
def take_rows(table: Floats, rows: Ints) -> Floats:
    """Return `table[rows]`."""
    width, taken = table.shape[1], np.empty((len(rows), table.shape[1]), np.float32)
    for i in range(len(rows)):
        prefetch_run(table, rows[min(i + _AHEAD, len(rows) - 1)] * width, width)
        start = rows[i] * width
        for k in range(0, width, N_LANES):
            store(taken, i * width + k, width - k, load(table, start + k, width - k))
    return taken


@allocating_kernel
def row_dots(left: Floats, right: Floats) -> Floats:
    """Return the dot product of each pair of rows."""
    width, dots = left.shape[1], np.empty(len(left), np.float32)
    for i in range(len(left)):
        sums = repeat(0)
        for k in range(0, width, N_LANES):
            at, count = i * width + k, width - k
            sums = sums + load(left, at, count) * load(right, at, count)
        dots[i] = total(sums)
    return dots


@allocating_kernel
def backprop_dots(left: Floats, right: Floats, d_dots: Floats, d_left: Floats) -> Floats:
    """For `row_dots`, add the gradient of `left` to `d_left`, and return that of `right`."""
    width, d_right = left.shape[1], np.empty_like(right)
    for i in range(len(left)):
        d_dot = repeat(d_dots[i])
        for k in range(0, width, N_LANES):
            at, count = i * width + k, width - k
            store(d_left, at, count, load(d_left, at, count) + d_dot * load(right, at, count))
            store(d_right, at, count, d_dot * load(left, at, count))
    return d_right


@allocating_kernel
def adagrad(table: Floats, squares: Floats, rows: Ints, gradients: Floats, rate: float) -> None:
    """Take a step of AdaGrad, with one sum of squares for each row.

    The roots and divisions have loops of their own, which LLVM vectorises.
    """
    width, steps = table.shape[1], row_dots(gradients, gradients)
    for i in range(len(rows)):
        prefetch(squares, rows[i])
        steps[i] /= np.float32(width)
    for i in range(len(rows)):
        squares[rows[i]] += steps[i]
        steps[i] = squares[rows[i]]
    for i in range(len(rows)):
        steps[i] = np.float32(rate) / np.sqrt(steps[i] + np.float32(1e-2))
    for i in range(len(rows)):
        prefetch_run(table, rows[min(i + _AHEAD, len(rows) - 1)] * width, width)
        start, step = rows[i] * width, repeat(steps[i])
        for k in range(0, width, N_LANES):
            change = step * load(gradients, i * width + k, width - k)
            store(table, start + k, width - k, load(table, start + k, width - k) - change)
