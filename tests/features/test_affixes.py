from hypothesis import example, given
from hypothesis import strategies as st
from spacy.strings import hash_string

from skipner_spacy.features.columns.affixes import AFFIXES
from skipner_spacy.features.columns.base import Words


@given(st.lists(st.text(max_size=20), min_size=1))
@example(["", "a\nb", "exactly8", "sixteen letters!", "Ünïcödé", "東京", "a😀b😀"])
def test_each_affix_has_the_hash_that_spacy_gives_its_text(texts):
    words = Words(texts)
    slices = {"bias": slice(0), "word": slice(None)}
    for n in range(1, 5):
        slices |= {f"prefix{n}": slice(n), f"suffix{n}": slice(-n, None)}
    assert slices.keys() == AFFIXES.keys()
    for name, column in AFFIXES.items():
        expected = [hash_string(key[slices[name]]) for key in words.keys]
        assert column.read(words)[:, column.place].tolist() == expected
