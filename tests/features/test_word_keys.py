import itertools
import unicodedata

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.core.words import word_key
from skipner_spacy.features.columns.base import Words
from skipner_spacy.features.resources import Resources
from skipner_spacy.lexicon.phrases import Phrases, hash_pieces

SPELLINGS = {
    "u.s": ["U.S.", "u.s.", "U.S", "u.s"],
    "do": ["DON'T", "don't", "Don’t", "DON’T"],
    "wal": ["wal-mart", "Wal-Mart", "WAL‑MART", "wal mart"],
}


@pytest.fixture(scope="module")
def tokenisations():
    """Each spelling as spaCy splits it, and as a corpus may keep it whole."""
    nlp = spacy.blank("en")
    return {
        key: [words for text in texts for words in ([t.text for t in nlp(text)], text.split())]
        for key, texts in SPELLINGS.items()
    }


@pytest.mark.parametrize(
    "texts",
    [
        ["café", "CAFÉ", "cafe\u0301", "ｃａｆé"],
        ["o'neil", "O’Neil", "OʼNEIL", "o´neil"],
        ["straße", "STRASSE"],
        ["mr", "Mr."],
    ],
)
def test_a_word_has_one_key(texts):
    assert len(set(map(word_key, texts))) == 1


@given(st.text("aeiouéñçåøßłžσ'-.", min_size=1))
def test_case_and_unicode_form_do_not_change_the_key(text):
    forms = [text.upper(), text.title(), unicodedata.normalize("NFD", text)]
    assert set(map(word_key, forms)) == {word_key(text)}


def test_different_words_keep_different_keys():
    texts = ["us", "u.s.", "resume", "résumé", ".", "...", ""]
    assert len(set(map(word_key, texts))) == len(texts)


@pytest.mark.parametrize("key", SPELLINGS)
def test_each_spelling_starts_with_the_same_vector(key, tokenisations, lexicon):
    column = Resources({"lexicon": lexicon}).columns()["lexicon.vector"]
    words = Words([key, *(words[0] for words in tokenisations[key])])
    values = column.read_values(words)
    assert column.read(words)[:, column.place].all()
    assert (values == values[0]).all()


@pytest.mark.parametrize("key", SPELLINGS)
def test_a_phrase_in_any_spelling_matches_every_other(key, tokenisations):
    for listed, words in itertools.product(SPELLINGS[key], tokenisations[key]):
        phrases = Phrases.from_names("ORG", [f"big {listed} club"])
        keys = map(word_key, ["a", "Big", *words, "club", "here"])
        tags = phrases.read(hash_pieces(list(keys))).tags[:, 0]
        assert tags.tolist() == [0, 1, *[2] * len(words), 3, 0], (listed, words)
