import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.core.hashing import HashTable, hash_strings, mix

KEYS = st.integers(0, 40) | st.integers(0, 2**64 - 1)


@given(st.lists(st.lists(st.tuples(KEYS, st.integers(0, 2**31 - 1)), max_size=60), max_size=5))
def test_the_table_is_a_dict_that_keeps_the_larger_value_and_has_no_key_zero(batches):
    table, expected = HashTable(), {}
    for batch in batches:
        keys, values = np.array(batch, dtype=np.uint64).reshape(-1, 2).T
        table.add(keys.copy(), values)
        for key, value in filter(lambda pair: pair[0], batch):
            expected[key] = max(value, expected.get(key, 0))
    asked = [*range(200), *expected]
    assert table.find(np.array(asked, np.uint64)).tolist() == [expected.get(k, -1) for k in asked]
    assert len(table) == len(expected)


def test_the_hashes_that_saved_models_depend_on_stay_the_same():
    # spaCy's documentation gives this hash.
    assert hash_strings(["coffee"]).tolist() == [3197928453018144401]
    golden = 0x9E3779B97F4A7C15
    mixed = (3 * golden % 2**64 ^ 5) * golden % 2**64
    assert numba.njit(lambda: mix(np.uint64(3), np.uint64(5)))() == mixed ^ (mixed >> 32)
