from random import Random

from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.corpus.asides import add_asides, find_clauses
from skipner_spacy.corpus.turns import Chunk


def test_clauses_are_the_short_stretches_between_marks():
    assert find_clauses([f"Well, we ski. {'So ' * 30}on? unfinished"]) == ["Well,", "we ski."]


@given(st.integers())
def test_asides_add_only_unlabelled_words_and_change_nothing_else(seed):
    turns = [[Chunk(["pin"])], [Chunk(["1", "2"], "ID_NUMBER"), Chunk(["ok"], None)]]
    said = add_asides([list(turn) for turn in turns], ["so so"], str.split, Random(seed))
    others = [chunk for turn in said for chunk in turn if chunk != Chunk(["so"])]
    assert others == turns[0] + turns[1]
    assert all(said)
