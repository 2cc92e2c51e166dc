"""Reads a date, as far as it is said."""

import calendar
import re
from collections.abc import Iterator

from skipner_spacy.spoken.cleaning import Words, strip_words
from skipner_spacy.spoken.numbers import (
    DIGITS,
    read_digit_words,
    read_integer,
    read_ordinal,
    read_pair,
)
from skipner_spacy.spoken.relative_dates import read_relative_date
from skipner_spacy.spoken.vocabulary import MONTHS, WEEKDAYS
from skipner_spacy.spoken.years import Years, read_era_year

_NUMERIC = re.compile(r"(\d{1,4})(?:[/.]| - )(\d\d?)(?:(?:[/.]| - )(\d{4}|\d\d?))?", re.ASCII)
_GROUPED = re.compile(r"(\d\d)[-/:]?(\d\d)[-/]?((?:19|20)\d\d)", re.ASCII)
_QUARTER = re.compile(r"(?:q (\S+)|(\S+) quarter)(?: (.+))")
_JOINING_WORDS = ("the", "of", "on", "in", "slash", "dash", "/")
# A day and a month take two words each at most, and a year takes five.
_MAX_WORDS = 9
_LEAP_YEAR = 2000

# A year, a month and a day. Only the month is always there.
_Date = tuple[int | None, int, int | None]


def read_date(words: Words, years: Years) -> str | None:
    """Return a date in ISO 8601: `2021-02-17`, `2021-02`, `2021`, `--02-17`, `--02`, `---17`."""
    if years.today and (relative := read_relative_date(strip_words(words, "on"), years.today)):
        return relative
    # `last year` is a date, but `the last year` may be the last twelve months.
    if words[:2] in (["the", "last"], ["the", "next"]):
        return None
    bare = [word for word in words if word not in _JOINING_WORDS]
    if len(bare) > 1:
        bare = strip_words(bare[bare[0] == "year" :], *WEEKDAYS)
    if not bare or len(bare) > _MAX_WORDS:
        return None
    if year := years.read(bare):
        return str(year)
    if period := years.read_decade(bare) or read_era_year(bare) or _read_quarter(bare, years):
        return period
    if (day := read_ordinal(bare)) and " of " not in " ".join(words):
        return f"---{day:02}" if day <= 31 else None
    has_month = any(word in MONTHS for word in bare)
    found = _with_month_name(bare, years) if has_month else _in_numbers(bare, years)
    readings = {text for date in found if (text := _format_date(*date))}
    return readings.pop() if len(readings) == 1 else None


def _format_date(year: int | None, month: int, day: int | None) -> str | None:
    if not 1 <= month <= 12:
        return None
    if day is not None and not 1 <= day <= calendar.monthrange(year or _LEAP_YEAR, month)[1]:
        return None
    return f"{year or '-'}-{month:02}" + (f"-{day:02}" if day else "")


def _read_quarter(words: Words, years: Years) -> str | None:
    match = _QUARTER.fullmatch(" ".join(words))
    if not match:
        return None
    quarter = read_integer([match[1]]) if match[1] else read_ordinal([match[2]])
    year = years.read_in_date(match[3].split())
    return f"{year}-Q{quarter}" if year and quarter in (1, 2, 3, 4) else None


def _read_small(words: Words) -> int | None:
    """Return the number of a day or a month: `ninth`, `nine`, `oh nine`."""
    return read_ordinal(words) or read_integer(words) or read_pair(words)


def _with_month_name(words: Words, years: Years) -> Iterator[_Date]:
    """Yield each way to read the words before and after the name of a month."""
    place = next(i for i, word in enumerate(words) if word in MONTHS)
    before, month, after = words[:place], MONTHS[words[place]], words[place + 1 :]
    day = _read_small(after)
    if before:
        if (year := years.read(before)) and (day or not after):
            yield year, month, day
        year = years.read_in_date(after)
        if (day := _read_small(before)) and (year or not after):
            yield year, month, day
    elif not after or (day and day <= 31):
        yield None, month, day
    elif year := years.read(after) or (None if read_ordinal(after) else years.add_century(day)):
        yield year, month, None
    else:
        for cut in (1, 2):
            day, year = _read_small(after[:cut]), years.read_in_date(after[cut:])
            if day and year:
                yield year, month, day


def _in_numbers(words: Words, years: Years) -> Iterator[_Date]:
    """Yield each way to read a date whose month is a number, in American and British order."""
    digits = read_digit_words(words) or ""
    if len(digits) in (6, 8) and (len(words) == 1 or all(word in DIGITS for word in words)):
        words = [digits[:2], digits[2:4], digits[4:]]
    elif years.is_birth and (grouped := _GROUPED.fullmatch("".join(words))):
        # A recogniser groups the eight digits of a date in any way: `1805 1946`, `31/12 1996`.
        words = list(grouped.groups())
    elif written := _NUMERIC.fullmatch(" ".join(words)):
        first, second, third = written.groups()
        if len(first) == 4:
            # `2011-12` may be a range of years.
            if third and years.read([first]):
                yield int(first), int(second), int(third)
            return
        if not third and "/" not in words[0]:  # `3 - 15` is a range, and `3.15` a number.
            return
        words = [part for part in (first, second, third) if part]
    elif len(words) < 3 and not read_ordinal(words[-1:]):
        return
    for i, j in ((1, 2), (1, 3), (2, 3), (2, 4)):
        one, other = _read_small(words[:i]), _read_small(words[i:j])
        year = years.read_in_date(words[j:])
        if not one or not other or j > len(words) or (words[j:] and not year):
            continue
        # `the ninth of the fourth` is a day of a month, and `four ninth` has the month first.
        first_is_day, second_is_day = read_ordinal(words[:i]), read_ordinal(words[i:j])
        if first_is_day or not second_is_day:
            yield year, other, one
        if not first_is_day:
            yield year, one, other
