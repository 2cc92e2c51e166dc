import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.core.file_formats import LEXICON
from skipner_spacy.core.progress import quietly
from skipner_spacy.core.storage import pack, pack_lines, unpacking
from skipner_spacy.lexicon.build import learn_lexicon
from skipner_spacy.lexicon.lexicon import FILE_NAME, Lexicon
from skipner_spacy.lexicon.phrases import Matcher, Phrases, hash_pieces, phrase_key
from skipner_spacy.lexicon.settings import VectorSettings


@pytest.fixture(scope="module")
def lexicon(statistics):
    return learn_lexicon(statistics, VectorSettings(max_draws=20_000), n_jobs=1, track=quietly)


def test_binarising_follows_the_papers_rule(lexicon):
    # The means of the positive values are 2 and 0.5, and of the negative ones -3 and -1.
    vectors = np.array([[1, 2, 3, -2, -4, 0], [0.5, -1, 0, -1, 0.25, 0.75]], np.float16).T
    bits = dataclasses.replace(lexicon, vectors=vectors).binarised(np.arange(6))
    assert bits.T.tolist() == [[0, 1, 1, 0, -1, 0], [1, -1, 0, -1, 0, 1]]


def test_neighbours_come_by_falling_cosine(lexicon):
    vectors = np.array([[1, 0], [0, 3], [5, 5], [-1, 0]], np.float16)
    tiny = dataclasses.replace(lexicon, words=list("abcd"), vectors=vectors)
    words, cosines = zip(*tiny.similar("A", 10), strict=True)
    assert words == ("c", "b", "d")
    assert cosines == pytest.approx([0.5**0.5, 0, -1], abs=1e-5)


def test_a_saved_lexicon_loads_as_it_was(lexicon, tmp_path):
    lexicon.save(tmp_path)
    loaded = Lexicon.load(tmp_path)
    assert loaded.words == lexicon.words
    assert np.array_equal(loaded.vectors, lexicon.vectors)
    # A copy has forgotten the bytes that it came from.
    assert dataclasses.replace(loaded).to_bytes() == lexicon.to_bytes()


def test_a_file_with_any_array_cut_or_missing_is_refused(lexicon):
    with unpacking(LEXICON, lexicon.to_bytes(), "") as (header, arrays):
        sound = {name: array for name, array in arrays.items() if name != "header"}
    for name, array in sound.items():
        without = {other: array for other, array in sound.items() if other != name}
        for damaged in (without, sound | {name: array[:-1]}):
            with pytest.raises(ValueError, match="Cannot load mine: "):
                Lexicon.from_bytes(pack(LEXICON, header, damaged), "mine")


def test_vectors_that_are_not_numbers_are_refused(lexicon):
    data = dataclasses.replace(lexicon, vectors=lexicon.vectors * np.nan).to_bytes()
    with pytest.raises(ValueError, match="not all numbers"):
        Lexicon.from_bytes(data, "mine")


def test_a_file_that_is_cut_short_is_named(lexicon, tmp_path):
    (tmp_path / FILE_NAME).write_bytes(lexicon.to_bytes()[:-100])
    with pytest.raises(ValueError, match=rf"{FILE_NAME}: it is damaged"):
        Lexicon.load(tmp_path)


def test_a_folder_without_a_lexicon_says_how_to_make_one(tmp_path):
    with pytest.raises(ValueError, match="skipner lexicon build"):
        Lexicon.load(tmp_path)


@given(
    st.sets(st.lists(st.sampled_from(["a", "b", "ab"]), min_size=1, max_size=3).map(" ".join)),
    st.lists(st.sampled_from(["a", "b", "ab", "a-b", ",", ""]), max_size=12),
)
def test_the_matcher_finds_what_trying_every_span_does(names, keys):
    names = sorted(names)
    expected = [
        [start, end, names.index(spelt)]
        for start in range(len(keys))
        for end in range(start + 1, len(keys) + 1)
        if all(run := keys[start:end]) and "," not in (run[0], run[-1])
        if (spelt := " ".join(key for key in run if key != ",").replace("-", " ")) in names
    ]
    matcher = Matcher(pack_lines(list(map(phrase_key, names))))
    assert matcher.find(hash_pieces(keys)).tolist() == expected


@pytest.mark.parametrize("n_marks", [0, 200])
def test_the_longest_name_takes_its_tokens_first(n_marks):
    phrases = Phrases.from_names("LOC", ["york", "new york"])
    readings = phrases.read(hash_pieces(["new", *"-" * n_marks, "york", "or", "york"]))
    names = [phrases.keys[row] for row in readings.phrases[[-3, -1], 0]]
    assert names == [" new york", " york"]
    assert not readings.probabilities[:, 1].any()
