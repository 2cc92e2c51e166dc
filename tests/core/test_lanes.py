"""The vector operations against numpy."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.core.lanes import (
    N_LANES,
    exp,
    highest,
    load,
    load_all,
    load_scores,
    repeat,
    sqrt,
    store,
    store_all,
    total,
)


@numba.njit
def combine(array, start, count):
    lanes = load(array, start, count)
    store(array, start, count, (lanes * lanes + repeat(3)) / sqrt(lanes) - lanes)


@pytest.mark.parametrize("count", [0, 1, N_LANES - 1, N_LANES, N_LANES + 5])
def test_only_the_lanes_within_the_count_are_changed(count):
    array = np.arange(1, 30, dtype=np.float32)
    expected = array.copy()
    part = expected[3 : 3 + min(count, N_LANES)]
    part[:] = (part * part + 3) / np.sqrt(part) - part
    combine(array, 3, count)
    assert array.tolist() == expected.tolist()


def test_total_adds_each_lane_once():
    add = numba.njit(lambda array: total(load(array, 0, N_LANES)))
    assert add(2 ** np.arange(N_LANES, dtype=np.float32)) == 2**N_LANES - 1


@numba.njit
def exponentials(array, out):
    store_all(out, 0, exp(load_scores(array, 0, len(array))))


@given(st.lists(st.floats(-700, 700, width=32), max_size=N_LANES))
def test_exp_has_single_precision_over_the_range_of_doubles(numbers):
    out = np.ones(N_LANES)
    exponentials(np.array(numbers, dtype=np.float32), out)
    assert out[: len(numbers)] == pytest.approx(np.exp(numbers), rel=3e-7, abs=0)
    assert not out[len(numbers) :].any()


@given(st.lists(st.sampled_from([-np.inf, -1, 0, 2.5]), min_size=N_LANES, max_size=N_LANES))
def test_highest_is_the_largest_lane(numbers):
    assert top_of(np.array(numbers, dtype=np.float32)) == max(numbers)


top_of = numba.njit(lambda array: highest(load_all(array, 0)))
