"""Reads a year, or a decade."""

import datetime
import re
from dataclasses import dataclass

from skipner_spacy.spoken.cleaning import Words, strip_words
from skipner_spacy.spoken.numbers import (
    read_below_hundred,
    read_digit_words,
    read_in_pairs,
    read_integer,
    read_pair,
)
from skipner_spacy.spoken.vocabulary import DECADES

# The steps from the conversation's own year, month or week.
STEPS = {"last": -1, "this": 0, "next": 1}

_YEARS_AHEAD = 20
# With no date to go by, two digits from here up are in the 1900s, and lower ones are in doubt.
_FIRST_PAST_YEAR = 40


@dataclass(frozen=True)
class Years:
    """Reads years for a conversation that took place on `today`. A birth is never later."""

    today: datetime.date | None
    is_birth: bool = False

    def read(self, words: Words) -> int | None:
        """Return a year that is clear alone: `nineteen oh five`, `'95`, `next year`."""
        match words:
            case [step, "year"] if step in STEPS:
                return self.today.year + STEPS[step] if self.today else None
            case [word] if re.fullmatch("'[0-9]{2}", word):
                return self.add_century(int(word[1:]))
            case ["thousand", *_]:
                return None  # It is the end of a year, as in `may twenty two thousand`.
            case ["oh" | "o", _]:
                return self.add_century(read_pair(words))
            case ["one", "nine", _, _] | ["two", _, _, _] if digits := read_digit_words(words):
                year: int | None = int(digits)
            case _ if (pairs := read_in_pairs(words)) and pairs[0] <= 12 and pairs[1] <= 31:
                return None  # `twelve twenty five` may be a month and a day.
            case _:
                year = _read_any_year(words)
        return year if year and 1000 <= year < 2200 else None

    def read_in_date(self, words: Words) -> int | None:
        """Return a year that follows a day and a month, where two digits are enough."""
        return self.read(words) or self.add_century(read_pair(words))

    def add_century(self, digits: int | None) -> int | None:
        """Return the year that two digits stand for."""
        if digits is None or digits > 99:
            return None
        if self.today is None:
            return 1900 + digits if digits >= _FIRST_PAST_YEAR else None
        latest = self.today.year + (0 if self.is_birth else _YEARS_AHEAD)
        return latest - (latest - digits) % 100

    def read_decade(self, words: Words) -> str | None:
        """Return a decade as ISO 8601-2 writes it: `198X`."""
        *before, last = strip_words(words, "early", "mid", "late") or [""]
        if written := re.fullmatch(r"'?([0-9]{2})?([0-9]0)'?s", last):
            century, decade = written[1] and int(written[1]), int(written[2])
            if before or (century and not decade):  # The `1900s` may be ten years or a hundred.
                return None
        elif last in DECADES or (before and last == "tens"):
            century, decade = read_below_hundred(before), DECADES.get(last, 10)
            if before and not century:
                return None
        else:
            return None
        year = 100 * century + decade if century else self.add_century(decade)
        return f"{year // 10}X" if year and 1000 <= year < 2200 else None


def read_era_year(words: Words) -> str | None:
    """Return a year with its era. ISO 8601 has a year zero, so 44 BC is `-0043`."""
    bare = strip_words(words, "bc", "bce", "ad", "ce")
    year = _read_any_year(bare) if len(bare) == len(words) - 1 else None
    if not year or year > 9999:
        return None
    year = 1 - year if {"bc", "bce"} & set(words) else year
    return f"{year:05}" if year < 0 else f"{year:04}"


def _read_any_year(words: Words) -> int | None:
    pairs = read_in_pairs(words)
    return 100 * pairs[0] + pairs[1] if pairs else read_integer(words)
