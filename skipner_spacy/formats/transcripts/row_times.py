"""The times in a table: seconds, milliseconds, times of day or dates."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from skipner_spacy.formats.errors import QUOTE, InputError
from skipner_spacy.formats.transcripts.columns import in_milliseconds
from skipner_spacy.formats.transcripts.cues import Cue
from skipner_spacy.formats.transcripts.times import (
    CLOCK,
    DATE,
    HALF_DAY,
    Dates,
    is_hours_and_minutes,
    to_seconds,
    to_time_of_day,
)

# A time past this is a date, counted from 1970, and not a place in a recording.
_EARLIEST_DATE = 1e8
# A recording whose first words come later than this is rarer than a time of day.
_LATEST_FIRST_WORD = 300
# A spreadsheet counts days from here. Its numbers for the years 2000 and 2100 follow.
_DAY_ZERO, _FIRST_DAY, _LAST_DAY = datetime(1899, 12, 30), 36_526, 73_051

_DAYS = re.compile(r"\d{5}(?:[.,](\d+))?")
_DATE_AND_TIME = re.compile(rf"({DATE})(?:,? +({CLOCK}(?:\s?{HALF_DAY})?))?")
_TIME_OF_DAY = re.compile(rf"{CLOCK}\s?{HALF_DAY}")


class RowTimes:
    """Reads the times of one table. The first rows decide what a number or `14:02` means."""

    def __init__(
        self, sample: list[dict[str, Any]], columns: Mapping[str, str], dates: Dates
    ) -> None:
        self._dates = dates
        self._is_time_of_day = _is_time_of_day(sample, columns)
        self._is_in_days = _is_in_days(sample, columns)
        self._unit = 1000 if _is_in_milliseconds(sample, columns) else 1
        # Each conversation's first date as written, if it is ambiguous, and that time in seconds.
        self._origins: dict[str | None, tuple[str | None, float]] = {}

    def set_times(self, cue: Cue, cells: dict[str, Any], columns: Mapping[str, str]) -> None:
        """Set a cue's times from its row. Dates count from the first of its conversation."""
        if "start" in columns:
            cue.start, cue.timestamp = self._read(cells, columns, "start", cue.conversation)
        if "end" in columns:
            cue.end, _ = self._read(cells, columns, "end", cue.conversation)
        if "date" in columns and cue.timestamp is None:
            cue.timestamp = self.read_date(cells.get(columns["date"]), cue.start)

    def read_date(self, value: object, seconds: float | None = None) -> datetime | None:
        """Return the date in a cell, if it can be told. `seconds` count if they are of the day."""
        if match := _DATE_AND_TIME.fullmatch(str(value).strip()):
            seconds = seconds if self._is_time_of_day else None
            return self._dates.read(match[1], to_time_of_day(match[2]) if match[2] else seconds)
        return _from_iso(value)

    def _read(
        self, cells: dict[str, Any], columns: Mapping[str, str], role: str, name: str | None
    ) -> tuple[float | None, datetime | None]:
        value = cells.get(columns[role])
        try:
            if self._is_time_of_day and isinstance(value, str):
                seconds = to_time_of_day(value.strip())
            else:
                seconds = to_seconds(value)
        except InputError as error:
            return self._read_dated(value, role, name, error)
        if seconds is None:
            return None, None
        if self._is_in_days and 0 < seconds < _LAST_DAY:
            date = _DAY_ZERO + timedelta(seconds=round(seconds * 86_400))
            return self._since_origin(name, None, (date - _DAY_ZERO).total_seconds()), date
        if in_milliseconds(columns[role]) or self._unit > 1 or seconds > 1000 * _EARLIEST_DATE:
            seconds = round(seconds / 1000, 6)
        if _EARLIEST_DATE < seconds < 100 * _EARLIEST_DATE:
            return self._since_origin(name, None, seconds), datetime.fromtimestamp(seconds, UTC)
        return seconds, None

    def _read_dated(
        self, value: object, role: str, name: str | None, error: InputError
    ) -> tuple[float, datetime | None]:
        if date := _from_iso(value) or self.read_date(value):
            seconds = date.replace(tzinfo=date.tzinfo or UTC).timestamp()
            return self._since_origin(name, None, seconds), date
        if match := _DATE_AND_TIME.fullmatch(str(value).strip()):
            return self._since_origin(name, match[1], to_time_of_day(match[2] or "") or 0), None
        raise InputError(
            f"{error.message}. Correct it, or leave the column out with --{role}-column ''", value
        ) from error

    def _since_origin(self, name: str | None, day: str | None, seconds: float) -> float:
        first_day, origin = self._origins.setdefault(name, (day, seconds))
        if day != first_day:
            raise InputError(
                f"cannot tell the day from the month in {QUOTE}. Write dates as 2024-12-31, or "
                "leave the column out with --start-column ''",
                day or first_day,
            )
        return round(seconds - origin, 6)


def is_date(value: object) -> bool:
    """Whether a cell holds a date, with or without a time, and nothing else."""
    return bool(_DATE_AND_TIME.fullmatch(str(value).strip()) or _from_iso(value))


def _from_iso(value: object) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(str(value).strip().removesuffix(" UTC"))
    return None


def _is_time_of_day(sample: list[dict[str, Any]], columns: Mapping[str, str]) -> bool:
    name = columns.get("start", "")
    texts = [text for cells in sample if (text := str(cells.get(name) or "").strip())]
    if not texts or "end" in columns or not name.strip().lower().startswith("time"):
        return bool(texts) and all(map(_TIME_OF_DAY.fullmatch, texts))
    if all(map(is_hours_and_minutes, texts)):
        return (to_seconds(texts[0]) or 0) >= _LATEST_FIRST_WORD
    return "date" in columns and all(re.match(CLOCK, text) for text in texts)


def _is_in_days(sample: list[dict[str, Any]], columns: Mapping[str, str]) -> bool:
    """Whether the starts are a spreadsheet's dates, which have more decimals than seconds would."""
    n_decimals = 0
    for cells in sample if "start" in columns else ():
        match = _DAYS.fullmatch(str(cells.get(columns["start"])).strip())
        if not match or not _FIRST_DAY <= int(match[0][:5]) < _LAST_DAY:
            return False
        n_decimals = max(n_decimals, len(match[1] or ""))
    return n_decimals > 3


def _is_in_milliseconds(sample: list[dict[str, Any]], columns: Mapping[str, str]) -> bool:
    """Whisper's TSV counts milliseconds without saying so. No one takes 30 seconds over a word."""
    paces = []
    for cells in sample if "start" in columns and "end" in columns else ():
        with suppress(InputError):
            values = [cells.get(columns[role]) for role in ("start", "end")]
            start, end = (None if ":" in str(value) else to_seconds(value) for value in values)
            if start is not None and end is not None and start < _EARLIEST_DATE:
                n_words = len(str(cells.get(columns["text"])).split())
                paces.append(start % 1 == end % 1 == 0 and end - start > 30 * n_words)
    return sum(paces) * 2 > len(paces)
