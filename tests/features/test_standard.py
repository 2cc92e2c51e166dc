import pytest

from skipner_spacy.features.columns.base import Words
from skipner_spacy.features.columns.patterns import STANDARD, strip_ending


@pytest.mark.parametrize(
    "forms",
    [
        "hope hopes hoped hoping",
        "city cities",
        "carry carries carried carrying",
        "class classes",
        "box boxes",
        "play plays played",
    ],
)
def test_the_regular_forms_of_a_word_share_a_stem(forms):
    assert len(set(map(strip_ending, forms.split()))) == 1


@pytest.mark.parametrize("word", ["is", "red", "king", "paris", "virus", "boss"])
def test_what_only_looks_like_an_ending_stays(word):
    assert strip_ending(word) == word


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("word", []),
        ("Émile", ["begins with a capital"]),
        ("LeBron", ["begins with a capital", "has a capital after a small letter"]),
        ("F-14", ["begins with a capital", "is all capitals", "has a digit", "has a hyphen"]),
        ("1996", ["has a digit", "is all digits"]),
        ("p.m.", ["has a full stop"]),
        ("--", ["is all punctuation"]),
    ],
)
def test_a_word_has_its_flags(text, flags):
    column = STANDARD["flags"]
    slots = column.read(Words([text]))[0].nonzero()[0]
    assert [column.describe(text, slot) for slot in slots] == [f"word {flag}" for flag in flags]
