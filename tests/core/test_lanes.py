"""The vector operations against numpy."""

import numba
import numpy as np
import pytest

from skipner_spacy.core.lanes import N_LANES, load, repeat, sqrt, store, total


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
