import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from spacy.strings import hash_string

from skipner_spacy.crf.weights import Weights
from skipner_spacy.features.sheets import Sheet, Source
from skipner_spacy.features.slots import Slots
from skipner_spacy.features.templates import Part, Template

GOLDEN = 0x9E3779B97F4A7C15


def attribute(template, columns, item):
    """The hash as saved models know it, in Python's own integers."""
    hashed = hash_string(f"{template.name} 0")
    for column, shift in template.parts:
        codes = columns[int(column)]
        if not (0 <= item + shift < len(codes) and codes[item + shift]):
            return 0
        hashed = (hashed * GOLDEN ^ codes[item + shift]) * GOLDEN % 2**64
        hashed ^= hashed >> 32
    return hashed


parts = st.builds(Part, st.sampled_from("012"), st.integers(-7, 7))
templates = st.lists(parts, min_size=1, max_size=3).map(lambda of: Template(tuple(of), 0, 0))


# The sizes lie on both sides of a tile's, and the columns have few, some and many values.
@given(st.lists(templates, min_size=1, max_size=4, unique=True), st.sampled_from([1, 5, 256, 700]))
def test_each_item_gets_the_row_of_its_attribute_or_none(chosen, n_items):
    random = np.random.default_rng(n_items)
    codes = random.integers(0, [[3], [40], [5_000]], (3, n_items)).astype(np.uint64)
    sheet = Sheet(codes, np.zeros((0, 0), np.float32))
    slots = Slots({t: [[Source(int(c), shift=shift) for c, shift in t.parts]] for t in chosen})
    columns = codes.tolist()
    expected = [[attribute(t, columns, i) for t in chosen] for i in range(n_items)]

    known = sorted({hashed for row in expected for hashed in row} - {0})[::2]
    weights = Weights(1)
    weights.add_attributes(np.array(known, np.uint64), np.ones(len(known), int))
    row_of = {hashed: row for row, hashed in enumerate(known)}
    rows = slots.look_up(sheet, weights).rows
    assert rows.tolist() == [[row_of.get(hashed, -1) for hashed in row] for row in expected]
    assert slots.hashes(sheet, 0).tolist() == [row[0] for row in expected]
