"""Reads a time of day."""

import re

from skipner_spacy.spoken.cleaning import Words, strip_words
from skipner_spacy.spoken.numbers import ZEROS, read_below_hundred, read_integer, read_pair
from skipner_spacy.spoken.vocabulary import WEEKDAY_NAMES

_DAY_OR_ZONE = re.compile(
    rf"\b(?:(?:on )?(?:{'|'.join(WEEKDAY_NAMES)})|today|tomorrow|yesterday"
    r"|gmt|utc|bst|cet|[ecmp][sd]?t"
    r"|(?:eastern|central|mountain|pacific|local)(?: standard| daylight)?(?: time)?)\b"
)
_PART_OF_DAY = re.compile(
    r"\b(?:(?:in the|the next|this|that|at|last) )?(am|pm|morning|afternoon|evening|(?:to)?night)\b"
)
_RELATIVE = re.compile(r"(.+?)( minutes?| mins?)? (past|after|to|till?|before|of) (.+)")
_WRITTEN = re.compile(r"(\d\d?)[:.]([0-5]\d)(:[0-5]\d)?|(\d\d?)([0-5]\d)", re.ASCII)
# `five hundred hours` is a length of time.
_MILITARY = re.compile(
    r"(?:(?:oh?|zero) .+|(?:ten|eleven|twelve|\w+teen|twenty.*) hundred|0...|..:..) hours"
)
_NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
_NAMED_MINUTES = {"half": 30, "quarter": 15, "a quarter": 15, "a": 1}


def read_time(words: Words) -> str | None:
    """Return a time such as `14:20`. With no word for the part of the day, the hour is as said."""
    said = _DAY_OR_ZONE.sub("", " ".join(words))
    parts = _PART_OF_DAY.findall(said)
    words = strip_words(_PART_OF_DAY.sub("", said).split(), "at", "about", "around", "o'clock")
    clock = _read_relative(words, parts) or _read_clock(words)
    if clock is None:
        return None
    hours = {_hour_of_day(clock[0], part) for part in parts} or {clock[0]}
    hour = hours.pop()
    if hours or hour is None or hour > 24 or clock[1] > 59:
        return None
    written = _WRITTEN.fullmatch(words[0])
    return f"{hour % 24:02}:{clock[1]:02}{(written and written[3]) or ''}"


def _hour_of_day(hour: int, part: str) -> int | None:
    is_early = part in ("am", "morning") or (part.endswith("night") and hour % 12 < 4)
    if hour > 12 or hour == 0:
        return hour if (hour == 0) == is_early or part.endswith("night") else None
    if (hour == 12 and part == "evening") or (hour == 4 and part.endswith("night")):
        return None
    return hour % 12 + (0 if is_early else 12)


def _read_hour(words: Words) -> int | None:
    if words and words[-1] in _NAMED_HOURS and words[:-1] in ([], ["twelve"], ["12"]):
        return _NAMED_HOURS[words[-1]]
    return (
        read_pair(words) if words[:1] and words[0] in ZEROS and words[1:] else read_integer(words)
    )


def _read_clock(words: Words) -> tuple[int, int] | None:
    """Return the hour and the minute of `three thirty`, `15:30` or `fifteen hundred hours`."""
    if _MILITARY.fullmatch(" ".join(words)):
        words = words[:-1]
    if len(words) == 1 and (written := _WRITTEN.fullmatch(words[0])):
        return int(written[1] or written[4]), int(written[2] or written[5])
    is_half = words[:1] == ["half"]  # In Britain `half three` is half past three.
    hour = _read_hour(words[is_half : -1 if words[-1:] == ["hundred"] else None])
    if hour is not None:
        # A bare `fifteen` is more likely a count of minutes.
        return (hour, 30 * is_half) if hour <= 12 or words[-1] == "hundred" else None
    for cut in (2, 1):
        hour, minute = _read_hour(words[:cut]), read_pair(words[cut:])
        if hour is not None and minute is not None:
            return hour, minute
    return None


def _read_relative(words: Words, parts: list[str]) -> tuple[int, int] | None:
    """Return the hour and the minute of `half past three` or `twenty to five`."""
    match = _RELATIVE.fullmatch(" ".join(words))
    if not match:
        return None
    count, unit, direction, target = match.groups()
    minutes = _NAMED_MINUTES.get(count) or read_integer(count.split())
    hour = _read_hour(target.split())
    if not minutes or hour is None or minutes > 59:
        return None
    if direction in ("past", "after"):
        return hour, minutes
    # `nine to five` and `ten to eleven` may be ranges, but not `quarter to` or `ten to five`.
    if not unit and count not in _NAMED_MINUTES:
        in_words = read_below_hundred(count.split())
        if in_words not in (5, 10, 20, 25) or minutes < hour:
            return None
    if hour == 12 and {"am", "pm"} & set(parts):  # Either hour may be the one that is `pm`.
        return None
    return {0: 23, 1: 12}.get(hour, hour - 1), 60 - minutes
