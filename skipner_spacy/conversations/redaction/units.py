"""Reading talk as characters, so that an item looks the same however it is said.

`double five`, `55` and `fifty-five` all give `55`, and `m for mother e y` gives `mey`.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from skipner_spacy.spoken.numbers import DIGITS, read_integer, read_ordinal
from skipner_spacy.spoken.vocabulary import RADIO_ALPHABET, SMALL, SMALL_ORDINALS, TENS, words_of

# Words inside an item that one mention has and another lacks.
LINKS = frozenset(words_of("uh um er erm the of and at dot dash hyphen underscore"))
CONTRACTIONS = ("s", "m", "d", "re", "ve", "ll")
_REPEATS = {"double": 2, "triple": 3, "treble": 3}
_ORDINALS = [*SMALL_ORDINALS[1:], "twentieth", "thirtieth"]
# The words that a number may start with.
NUMBER_WORDS = frozenset([*SMALL, *TENS, *DIGITS, *_REPEATS, *_ORDINALS])
# A letter that stands in for an accent, so that a folded text keeps its length.
_ACCENT = "ʰ"
# Letters that Unicode does not take apart, as they are written in English.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "ı": "i", "đ": "d", "ð": "d", "þ": "th", "ß": "ss", "æ": "ae", "œ": "oe"}
    | {_ACCENT: ""}
)


_UMLAUTS = str.maketrans(
    dict(zip("äöüåøÄÖÜÅØ", words_of("ae oe ue aa oe Ae Oe Ue Aa Oe"), strict=True))
)
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")


def _any_of(words: Iterable[str]) -> str:
    return rf"(?:{'|'.join(words)})\b"


_TWO_DIGITS = rf"(?:{_any_of(TENS)}(?:[ -]{_any_of(SMALL[1:10])})?|{_any_of(SMALL[10:])})"
_NUMBER = rf"(?:{_TWO_DIGITS}|{_any_of(SMALL[1:10])})"
_WORD = rf"([^\W\d_]+(?:'t\b)?|\d+)(?:'{_any_of(CONTRACTIONS)}|(?<=\d)(?:st|nd|rd|th)\b)?"
# `eight hundred five` is taken as 800 and 5, as in a phone number. The look-ahead only saves time.
_UNIT = re.compile(
    rf"""(?=[\w\n])(?: (?P<letter>[a-z]),?\ (?:for|as\ in)\ (?P=letter)[a-z]+
    | (?P<times>{_any_of(_REPEATS)})\ (?P<repeated>{_any_of(DIGITS)}|[a-z0-9]\b)
    | (?P<ordinal>(?:(?:twenty|thirty)[ -])?{_any_of(_ORDINALS)})
    | (?P<number>{_NUMBER}(?:\ thousand\b(?:(?:\ and)?\ {_NUMBER})?
        |\ hundred\b(?:\ and\ {_NUMBER}|\ {_TWO_DIGITS})?)?)
    | (?P<word>{_WORD}) | \n)""",
    re.VERBOSE,
)


class Unit(NamedTuple):
    """A word, or the words for one number or letter."""

    start: int
    end: int
    chars: str
    # Whether it may be part of a code: digits, or a letter that is alone or touches digits.
    is_dictated: bool


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        plain, *marks = list(unicodedata.normalize("NFKD", chr(code).lower()))
        if unicodedata.category(plain)[0] == "M":
            plain = _ACCENT
        elif not all(map(unicodedata.combining, marks)):
            plain = chr(code)
        return self.setdefault(code, plain)


_FOLDING = _Folding({ord("’"): "'"})


def fold_text(text: str) -> str:
    """Return the text in lower case and without accents, character for character."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda run: run[0].translate(_FOLDING), text)
    return text.lower()


def expand_umlauts(text: str) -> str:
    """Return a text as it is typed without such letters: `Mueller` for `Müller`."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_UMLAUTS)


def word_chars(word: str) -> str:
    """Return the characters of a folded word. The letter o is a zero, as speech has one sound."""
    return (word if word.isascii() else word.translate(_PLAIN_LETTERS)).replace("o", "0")


def read_units(folded: str, start: int = 0) -> Iterator[Unit]:
    """Yield the units of a folded text from a word's start to the end of its line."""
    for match in _UNIT.finditer(folded, start):
        kind, (start, end) = match.lastgroup, match.span()
        if kind is None:
            return
        if kind == "word":
            word = match[match.lastindex + 1]  # type: ignore[operator]
            by_digit = folded[start - 1 : start].isdigit() or folded[end : end + 1].isdigit()
            if word in DIGITS:
                yield Unit(start, end, str(DIGITS[word]), True)
            elif by_digit or word not in LINKS:
                end = end if word.isdigit() else start + len(word)
                is_dictated = len(word) == 1 or word.isdigit() or (by_digit and len(word) < 5)
                yield Unit(start, end, word_chars(word), is_dictated)
        elif kind == "letter":
            yield Unit(start, end, word_chars(match[kind]), True)
        elif kind == "repeated":
            char = str(DIGITS.get(match[kind], match[kind]))
            yield Unit(start, end, char * _REPEATS[match["times"]], True)
        else:
            yield Unit(start, end, _read_digits(match[0], kind == "ordinal"), kind == "number")


_RADIO_LETTERS = {word_chars(word): word_chars(word[0]) for word in RADIO_ALPHABET}


def is_radio_word(unit: Unit) -> bool:
    """Whether a unit may stand for its first letter, as `echo` does, or begins `x ray`."""
    return unit.chars in _RADIO_LETTERS or unit.chars == "x"


def as_letters(units: Iterable[Unit]) -> Iterator[Unit]:
    """Yield the units with the words of the radio alphabet read as letters."""
    before = ""
    for unit in units:
        if unit.chars in _RADIO_LETTERS and not unit.is_dictated:
            yield Unit(unit.start, unit.end, _RADIO_LETTERS[unit.chars], True)
        elif (before, unit.chars) != ("x", "ray"):
            yield unit
        before = unit.chars


@lru_cache(maxsize=1 << 12)
def _read_digits(text: str, is_ordinal: bool) -> str:
    words = text.replace("-", " ").split()
    return str((read_ordinal if is_ordinal else read_integer)(words) or text)


def text_units(text: str) -> list[Unit]:
    """Return all the units of a short text."""
    return list(read_units(fold_text(text).replace("\n", " ")))


def join_units(units: Iterable[Unit]) -> str:
    """Return the characters of some units."""
    return "".join([unit.chars for unit in units])
