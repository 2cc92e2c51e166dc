"""Times and dates, as transcripts write them."""

import math
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache

from skipner_spacy.formats.errors import QUOTE, InputError

# [hours:]minutes:seconds[.fraction]
CLOCK = r"(?:\d{1,4}:)?\d{1,4}:\d\d?(?:[.,]\d{1,9})?"
HALF_DAY = r"(?:[AaPp][Mm]\b|[AaPp]\.\s?[Mm]\b\.?)"
DATE = r"\d{1,4}[/.-]\d\d?[/.-]\d{1,4}"

_TIME = re.compile(
    rf"({CLOCK}|-?(?:\d{{0,15}}[.,])?\d{{1,20}}(?:e[+-]?\d\d?)?)\s?(s|{HALF_DAY})?", re.IGNORECASE
)
_HOURS_AND_MINUTES = re.compile(r"(?:[01]?\d|2[0-3]):[0-5]\d")
# At the start of a line or cell, so that a date that someone said does not count.
_DATE_IN_FILE = re.compile(r"(?:^|[\[\",;|\t])(\d\d?)[/-](\d\d?)[/-]\d\d", re.MULTILINE)


def to_seconds(value: object) -> float | None:
    """Return the seconds in `62.5`, `"62,5"`, `"62.5s"` or `"00:01:02.500"`; `None` for a blank."""
    if type(value) is float or (type(value) is int and abs(value) < 1e20):
        return float(value) if math.isfinite(value) else None
    text = "" if value is None else str(value).strip()
    if len(text) < 20 and text.replace(".", "", 1).isdecimal():
        return float(text)
    if (text := text.lower()) in ("", "nan", "na", "n/a", "null", "none", "-"):
        return None
    if not (match := _TIME.fullmatch(text)):
        raise InputError(f"{QUOTE} is not a time in seconds or as hh:mm:ss", value)
    fields = [float(field) for field in match[1].replace(",", ".").split(":")]
    if match[2] not in (None, "s"):
        fields = [fields[0] % 12 + 12 * (match[2][0] == "p"), *fields[1:], 0, 0][:3]
    seconds = 0.0
    for field in fields:
        seconds = 60 * seconds + field
    return round(seconds, 6)


def write_clock(seconds: float) -> str:
    """Return seconds as `hh:mm:ss.mmm`."""
    whole, ms = divmod(round(seconds * 1000), 1000)
    return f"{_write_whole_seconds(whole)}.{ms:03}"


@lru_cache(maxsize=2**14)
def _write_whole_seconds(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def is_hours_and_minutes(text: str) -> bool:
    """Whether a text such as `14:02` can be a time of day."""
    return bool(_HOURS_AND_MINUTES.fullmatch(text))


def to_time_of_day(text: str) -> float | None:
    """Return the seconds since midnight. Unlike for `to_seconds`, `14:02` is hours and minutes."""
    return to_seconds(f"{text}:00" if is_hours_and_minutes(text) else text)


class Dates:
    """Reads the dates of one file, in which `3/4/2024` is in March or in April throughout.

    `read_again` gives the file's text, which is searched once for a date that tells the two apart.
    """

    def __init__(self, read_again: Callable[[], Iterable[str]]) -> None:
        self._read_again: Callable[[], Iterable[str]] = read_again
        self._is_day_first: bool | None = None
        # The dates so far that could be two.
        self._unclear: set[str] = set()

    def read(self, text: str, seconds: float | None = None) -> datetime | None:
        """Return a `DATE` at `seconds` after midnight; `None` if it is no date or could be two."""
        day_first, month_first = _readings(text)
        if day_first != month_first and self._is_day_first is None:
            self._is_day_first = self._search() if day_first and month_first else bool(day_first)
            if self._is_day_first is None:
                if day_first and month_first:
                    self._unclear.add(text)
                return None
        if day := (day_first if self._is_day_first else month_first):
            with suppress(OverflowError):
                return day + timedelta(seconds=seconds or 0)
        return None

    def may_all_be(self, day: str) -> bool:
        """Whether each date so far that could be two may mean a day, which is given as ISO 8601."""
        return all(datetime.fromisoformat(day) in _readings(text) for text in self._unclear)

    def _search(self) -> bool | None:
        blocks, self._read_again = self._read_again(), tuple
        for block in blocks:
            for first, second in _DATE_IN_FILE.findall(block):
                if min(int(first), int(second)) <= 12 < max(int(first), int(second)) <= 31:
                    return int(first) > 12
        return None


@lru_cache(maxsize=1024)
def _readings(text: str) -> tuple[datetime | None, datetime | None]:
    """Return what a date means to those who put the day first, and to those who put the month."""
    first, second, third = map(int, re.split(r"\D", text))
    if first > 31:
        return (_to_date(first, second, third),) * 2
    day_first = _to_date(third, second, first)
    return day_first, day_first if "." in text else _to_date(third, first, second)


def _to_date(year: int, month: int, day: int) -> datetime | None:
    try:
        return datetime(year if year > 99 else year + (2000 if year < 69 else 1900), month, day)
    except ValueError:
        return None
