import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.spoken import kinds
from skipner_spacy.spoken.kinds import KINDS, word_kind


@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        ("digit", "seven 7 zero 0"),
        ("teen", "seventeen 17"),
        ("tens", "forty 42 forty-two"),
        ("hundred", "hundred 140"),
        ("scale", "thousand grand 70,000 70k"),
        ("ordinal", "third 3rd twenty-first"),
        ("fraction", "half 1/2 ½"),
        ("year", "1905 2021 '95"),
        ("decade", "eighties 1980s '80s"),
        ("month", "february feb"),
        ("currency", "$ euros"),
        ("unit", "km miles"),
        ("clock", "pm p.m. o'clock"),
        ("letter", "m m."),
        ("long_digits", "4155550173"),
        ("", "the dallas , n't"),
    ],
)
def test_words_and_digits_share_a_class(kind, keys):
    assert {word_kind(key) for key in keys.split()} == {kind}


@given(st.text())
def test_every_key_has_a_listed_class(key):
    assert word_kind(key) in KINDS


def test_the_classes_are_those_that_saved_models_learned():
    """A new word in `vocabulary` can change them, and so what every saved model predicts."""
    tables = sorted(kinds._KIND_OF_WORD.items()), kinds._PATTERNS
    assert zlib.crc32(repr(tables).encode()) == 2237300578
