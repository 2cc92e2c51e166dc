import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.core.file_formats import ENTITY_MODEL
from skipner_spacy.core.storage import pack, unpacking
from skipner_spacy.crf.weights import Weights


def random_weights(seed, n_attributes=30, n_tags=5):
    random, weights = np.random.default_rng(seed), Weights(n_tags)
    attributes = random.integers(1, 2**64, n_attributes, dtype=np.uint64)
    for part in np.array_split(attributes, 3):
        weights.add_attributes(part, random.integers(1, 6, len(part)))
    shape = (weights.n_rows, n_tags)
    weights.emissions[: shape[0]] = random.normal(size=shape) * (random.random(shape) < 0.15)
    weights.transitions[:] = random.normal(size=(n_tags, n_tags))
    return weights


def blocks(weights):
    rows = weights.find(weights.attributes)
    return {
        int(attribute): weights.emissions[row : row + width].tolist()
        for attribute, row, width in zip(weights.attributes, rows, weights.widths, strict=True)
    }


@given(st.integers(0, 2**32), st.integers(0, 30), st.integers(1, 9))
def test_weights_survive_the_sparse_form(seed, n_attributes, n_tags):
    weights = random_weights(seed, n_attributes, n_tags)
    with unpacking(ENTITY_MODEL, pack(ENTITY_MODEL, {}, weights.to_arrays()), "weights") as (
        _,
        arrays,
    ):
        loaded = Weights.from_arrays(arrays, n_tags)
    assert blocks(loaded) == blocks(weights)
    assert np.array_equal(loaded.transitions, weights.transitions)


@pytest.mark.parametrize("floor", [0, 0.8])
def test_pruning_drops_just_the_small_attributes(floor):
    weights = random_weights(0)
    large = {key: block for key, block in blocks(weights).items() if np.abs(block).max() > floor}
    assert 0 < len(large) < len(weights.attributes)
    assert blocks(weights.pruned(floor=floor)) == large


def test_rounded_weights_are_stored_exactly_at_half_the_size():
    rounded = random_weights(0).pruned(step=1 / 32)
    assert rounded.to_arrays()["values"].dtype == np.float16
    assert blocks(Weights.from_arrays(rounded.to_arrays(), 5)) == blocks(rounded)


def test_further_tags_and_attributes_leave_the_weights_alone():
    weights = random_weights(0)
    before = blocks(weights)
    weights.add_tags(7)
    weights.add_attributes(np.r_[weights.attributes[:2], np.uint64(9)], np.array([1, 1, 2]))
    expected = {key: [[*row, 0, 0] for row in block] for key, block in before.items()}
    assert blocks(weights) == expected | {9: [[0] * 7] * 2}


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("attributes", lambda array: array[1:]),
        ("attributes", lambda array: array.astype(np.float64)),
        ("widths", lambda array: array + 1),
        ("present", lambda array: array[1:]),
        ("values", lambda array: array[1:]),
        ("values", lambda array: array[:1]),
        ("values", lambda array: array * np.nan),
        ("transitions", lambda array: array * 1e6),
        ("transitions", lambda array: array[1:]),
    ],
)
def test_arrays_that_do_not_fit_are_refused(name, change):
    arrays = dict(random_weights(0).to_arrays())
    arrays[name] = change(arrays[name])
    with pytest.raises(ValueError, match=r"do not fit|too large or not numbers"):
        Weights.from_arrays(arrays, 5)
