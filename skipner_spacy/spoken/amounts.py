"""Reads counts, ranks, percentages and measures."""

import re

from skipner_spacy.spoken.cleaning import Words, strip_words
from skipner_spacy.spoken.kinds import word_kind
from skipner_spacy.spoken.numbers import (
    DIGITS,
    format_number,
    read_casual_number,
    read_digit_words,
    read_number,
    read_ordinal,
)

_PERCENT = re.compile(r"(.+?)(?: of (?:a|one)| a)? (?:%|percent|per cent|pct|percentage points?)")
_MAX_UNIT_WORDS = 6
_UNIT_KINDS = ("unit", "pound")
# The classes of words that show a range, a second measure or a vague number.
_NUMBER_KINDS = frozenset(
    {"oh", "digit", "one", "teen", "tens", "hundred", "scale", "vague_number", "fraction", "point"}
)
_NOT_IN_UNITS = frozenset({"to", "or", "and", "by", "plus", "odd", "something", "+", "-"})


def read_cardinal(words: Words) -> str | None:
    """Return a count, or the digits of a number that is dictated."""
    if (number := read_casual_number(words)) is not None:
        return format_number(number)
    if len(words) < 3 or not all(word in DIGITS for word in words):
        return None
    digits = read_digit_words(words) or ""
    return None if digits in "123456789" else digits  # `two three four` may be counting.


def read_rank(words: Words) -> str | None:
    """Return the number of an ordinal."""
    number = read_ordinal([word.removesuffix("ly") for word in strip_words(words, "the")])
    return None if number is None else str(number)


def read_percent(words: Words) -> str | None:
    """Return the number of per cent."""
    match = _PERCENT.fullmatch(" ".join(words))
    number = read_number(match[1].split() if match else words)
    return None if number is None else format_number(number)


def read_quantity(words: Words) -> str | None:
    """Return the number and then the unit as it is said: `2.5 miles`."""
    if words[-3:] == ["and", "a", "half"] and len(words) > 4:  # `a mile and a half`
        *count, unit = words[:-3]
        words = [*(["one"] if count in (["a"], ["an"]) else count), *words[-3:], unit]
    for cut in reversed(range(max(1, len(words) - _MAX_UNIT_WORDS), len(words))):
        count, units = words[:cut], words[cut:]
        if not _is_unit(units):
            continue
        if count in (["a"], ["an"]) and word_kind(units[0]) in _UNIT_KINDS:
            count = ["one"]
        # `half a mile`, `a quarter of an inch`
        number = read_casual_number(count[:1] + strip_words(count[1:], "of"), largest_head=9)
        if number is not None:
            unit = " ".join(units[1:] if units[0] in ("a", "an") else units)
            return f"{format_number(number)} {unit.replace('° ', '°')}"
    return None


def _is_unit(words: Words) -> bool:
    if words[-1] in ("a", "an", "of") or words[0] in ("of", "k"):
        return False
    return not any(
        word in _NOT_IN_UNITS or word[-1].isdigit() or word_kind(word) in _NUMBER_KINDS
        for word in words
    )
