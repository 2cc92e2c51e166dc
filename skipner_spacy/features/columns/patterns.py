"""The columns of Bergamaschi et al. that need nothing but the word."""

import re

import numpy as np

from skipner_spacy.core.arrays import Hashes
from skipner_spacy.features.columns.base import Columns, WordColumn, Words
from skipner_spacy.features.columns.spelling import from_key, from_text, pattern

# Each is sought in the word's extended pattern, so that it holds for every alphabet.
_FLAGS = {
    "begins with a capital": "^A",
    "is all capitals": "^[^a]*A[^a]*$",
    "has a capital after a small letter": "a.*A",
    "has a digit": "0",
    "is all digits": "^0+$",
    "has a hyphen": ".-.",
    "has a full stop": r"[Aa]\.",
    "is all punctuation": "^[^Aa0]+$",
}
_SEARCHES = [re.compile(flag).search for flag in _FLAGS.values()]
# Words that are longer than this, such as addresses, share their patterns.
_MAX_PATTERN = 24
_ENDING = re.compile(r"(?<=...)(?:es|(?<![sui])s|ed|ing|e)$")


def strip_ending(key: str) -> str:
    """Return what the regular forms of an English word share: `hope`, `hoping` give `hop`."""
    stem = _ENDING.sub("", key)
    return f"{stem[:-1]}y" if stem != key and stem.endswith("i") else stem


def _pattern(text: str) -> str:
    return pattern(text[:_MAX_PATTERN])


def _read_flags(words: Words) -> Hashes:
    patterns = list(map(_pattern, words.texts))
    flags = {each: [bool(search(each)) for search in _SEARCHES] for each in set(patterns)}
    return np.array([flags[each] for each in patterns], dtype=np.uint64)


STANDARD: Columns = {
    "form": from_text('word is written "{}"', str),
    "lemma": from_key('word has the stem "{}"', strip_ending),
    "pattern": from_text("word has the pattern {}", _pattern),
    "flags": WordColumn(
        _read_flags, lambda _, slot: f"word {list(_FLAGS)[slot]}", len(_FLAGS), width=len(_FLAGS)
    ),
}
