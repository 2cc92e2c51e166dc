import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.core.distinct import number_distinct


@given(st.lists(st.integers(0, 3) | st.integers(0, 2**64 - 1)))
def test_distinct_hashes_are_numbered_as_numpy_numbers_them(values):
    hashes = np.array(values, dtype=np.uint64)
    expected = np.unique(hashes, return_inverse=True)
    assert all(map(np.array_equal, number_distinct(hashes), expected))
