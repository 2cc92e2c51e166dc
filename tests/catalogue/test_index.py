"""The index and its kernels, against plain Python."""

import functools
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.strings import StringStore

from skipner_spacy.catalogue import words as word_cache
from skipner_spacy.catalogue.index import Index
from skipner_spacy.catalogue.sounds import SOUND_COSTS, SOUNDS, edit_distance, spell_out
from skipner_spacy.catalogue.words import WordCache
from skipner_spacy.features.tokens import Tokens


def search(forms, words, cache=None):
    strings = StringStore()
    orths = np.array([0, *map(strings.add, words), 0], dtype=np.uint64)
    tokens = Tokens(orths, strings, np.array([[1, len(words) + 1]]), np.zeros(1, dtype=np.int64))
    index = Index(forms, len(forms))
    rows, distances = index.search((cache or WordCache(None)).read(tokens), orths != 0)
    found = zip(rows.tolist(), distances[:, 0].tolist(), strict=True)
    return {(start - 1, end - 1, forms[form]): error for (start, end, form), error in found}


@given(*[st.text("aeptdsz", max_size=7).map(str.encode)] * 2)
def test_the_edit_distance_is_that_of_the_recurrence(said, listed):
    @functools.cache
    def cost(a, b):
        steps = [SOUND_COSTS[0, a[0]] + cost(a[1:], b)] if a else []
        steps += [SOUND_COSTS[0, b[0]] + cost(a, b[1:])] if b else []
        steps += [SOUND_COSTS[a[0], b[0]] + cost(a[1:], b[1:])] if a and b else []
        return min(steps, default=0)

    a, b = (np.array(list(text), dtype=np.uint8) for text in (said, listed))
    distance = edit_distance(
        a, len(a), b, 0, len(b), SOUND_COSTS, 99.0, np.empty(8, dtype=np.float32)
    )
    assert distance == pytest.approx(cost(said, listed), abs=1e-5)


@given(
    st.lists(st.text("abé", min_size=1, max_size=4), min_size=1, unique=True),
    st.lists(st.text("abé", min_size=1, max_size=2), min_size=1, max_size=40),
)
def test_each_run_with_a_forms_letters_is_found_or_overlaps_one_that_is(names, words):
    forms = sorted({name.replace("é", "e") for name in names})
    runs = {
        (start, end, text)
        for start in range(len(words))
        for end in range(start + 1, len(words) + 1)
        if (text := "".join(words[start:end]).replace("é", "e")) in forms
    }
    exact = {run for run, error in search(forms, words).items() if not error}
    assert exact <= runs
    assert all(
        any(a < end and start < b and x == text for a, b, x in exact) for start, end, text in runs
    )


def test_a_long_name_is_found_with_any_one_letter_changed():
    name = "bralmovidan"  # An x would count as two consonants.
    for place, letter, n_dropped in itertools.product(range(len(name)), ["", *"akmtr"], (0, 1)):
        said = name[:place] + letter + name[place + n_dropped :]
        assert (1, 2, name) in search(["other", name], ["take", said, "daily"])


@pytest.mark.parametrize(
    ("one", "other"),
    [("phase", "faze"), ("knight", "nite"), ("sea logistics", "c logistics"), ("lyft", "lift")],
)
def test_spellings_of_one_sound_are_near(one, other):
    data, offsets = spell_out([one, other])
    a, b = (data[offsets[i + SOUNDS] : offsets[i + SOUNDS + 1]] for i in (0, 3))
    assert (
        edit_distance(a, len(a), b, 0, len(b), SOUND_COSTS, 99.0, np.empty(20, np.float32)) < 0.25
    )


def test_very_long_words_and_names_are_safe():
    long = "bcdfg" * 30
    assert search([long, "acme"], [long * 9, long, "日本", "acme"]) == {
        (1, 2, long): 0,
        (3, 4, "acme"): 0,
    }


def test_a_full_cache_starts_again(monkeypatch):
    monkeypatch.setattr(word_cache, "MAX_CACHED_WORDS", 2)
    cache = WordCache(None)
    for words in (["we", "like", "acme"], ["so", "do", "acme"], ["a", "b", "acme"]):
        assert search(["acme"], words, cache) == {(2, 3, "acme"): 0}
