"""Columns that come from how a word is written."""

import re
from collections.abc import Callable
from operator import itemgetter

from spacy.strings import hash_string  # type: ignore[attr-defined]

from skipner_spacy.core.words import word_key
from skipner_spacy.features.columns.base import Columns, WordColumn
from skipner_spacy.lexicon.phrases import hash_pieces
from skipner_spacy.spoken.kinds import word_kind

_REPEATS = re.compile(r"(.)\1+", re.DOTALL)


class _CharacterClasses(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        self[code] = (
            ("A" if char.isupper() else "a") if char.isalpha() else "0" if char.isdigit() else char
        )
        return self[code]


_CLASSES = _CharacterClasses()


def pattern(text: str) -> str:
    """`LeBron` gives `AaAaaa`."""
    return text.translate(_CLASSES)


def reduced_pattern(text: str) -> str:
    """`LeBron` gives `AaAa`."""
    if text.isalpha() and text.isascii() and text.islower():
        return "a"
    return _REPEATS.sub(itemgetter(1), pattern(text))


def from_key(title: str, function: Callable[[str], str]) -> WordColumn:
    """A column that is the same across letter case."""
    return WordColumn(
        lambda words: list(map(hash_string, map(function, words.keys))),
        lambda text, _: title.format(function(word_key(text))),
    )


def from_text(title: str, function: Callable[[str], str]) -> WordColumn:
    """A column that reads the word as it was typed."""
    return WordColumn(
        lambda words: list(map(hash_string, map(function, words.texts))),
        lambda text, _: title.format(function(text)),
    )


def _outline(key: str) -> str:
    return pattern(key) if len(key) < 4 else reduced_pattern(key)


SPELLING: Columns = {
    "shape": from_text("word has the shape {}", reduced_pattern),
    "outline": from_key("word has the outline {}", _outline),
    "kind": from_key('word is of the kind "{}"', word_kind),
    # What phrases are matched on.
    "pieces": WordColumn(
        lambda words: hash_pieces(words.keys), lambda text, _: text, n_slots=2, width=2
    ),
}
