"""Reads a date that is counted from the day of the conversation."""

import datetime

from skipner_spacy.spoken.cleaning import Words
from skipner_spacy.spoken.durations import read_lengths
from skipner_spacy.spoken.vocabulary import MONTHS, WEEKDAYS
from skipner_spacy.spoken.years import STEPS

_NAMED_DAYS = {
    "day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this": 0,  # What is left of `this morning`.
    "tomorrow": 1,
    "day after tomorrow": 2,
}
_PARTS_OF_DAY = ("morning", "afternoon", "evening", "night")


def read_relative_date(words: Words, today: datetime.date) -> str | None:
    """Return the day, week, month or year that words such as `next friday` point to."""
    if words[-1:] and words[-1] in _PARTS_OF_DAY and words != ["last", "night"]:
        words = words[:-1]
    elif words == ["this"]:
        return None
    named = _NAMED_DAYS.get(" ".join(words).removeprefix("the "))
    if named is not None:
        return _add_days(today, named)
    match words:
        case [step, "week"] if step in STEPS:
            day = _add_days(today, 7 * STEPS[step])
            return day and datetime.date.fromisoformat(day).strftime("%G-W%V")
        case [step, "month"] if step in STEPS:
            return _add_months(today, STEPS[step])
        case [step, "week", day] | [day, step, "week"] | [day, "of", step, "week"] if (
            step in STEPS and day in WEEKDAYS
        ):
            return _add_days(today, 7 * STEPS[step] + WEEKDAYS[day] - today.weekday())
        case [*steps, day] if day in WEEKDAYS:
            n_days = _count_steps(" ".join(steps), WEEKDAYS[day] - today.weekday(), 7)
            return None if n_days is None else _add_days(today, n_days)
        case [*steps, month] if month in MONTHS:
            n_months = _count_steps(" ".join(steps), MONTHS[month] - today.month, 12)
            return None if n_months is None else _add_months(today, n_months)
        case [*length, "ago" | "back"]:
            return _add_length(today, length, -1)
        case ["in", *length, "time"] | ["in", *length] | [*length, "from", "now" | "today"]:
            length = [word.removesuffix("'s") for word in length]
            return _add_length(today, length, 1)
    return None


def _count_steps(said: str, offset: int, cycle: int) -> int | None:
    """Return how far off a weekday or a month is. `offset` is how far within this week or year."""
    ahead, behind = offset % cycle or cycle, -offset % cycle or cycle
    # Nobody calls tomorrow `next friday`, or yesterday `last friday`.
    steps = {
        "next": ahead + cycle * (ahead == 1),
        "last": -behind - cycle * (behind == 1),
        "this coming": ahead,
        "this past": -behind,
        "this": offset if offset >= 0 else None,
    }
    return steps.get(said)


def _add_length(today: datetime.date, words: Words, sign: int) -> str | None:
    lengths = read_lengths(words) or {}
    if lengths.get("Y", 0) % 1:  # `a year and a half`
        lengths["M"] = lengths.get("M", 0) + 12 * lengths.pop("Y")
    if not lengths or any(count.denominator != 1 for count in lengths.values()):
        return None
    years, months, weeks, days = (sign * int(lengths.get(unit, 0)) for unit in "YMWD")
    if lengths.keys() <= {"W", "D"}:
        return _add_days(today, 7 * weeks + days)
    month = _add_months(today, 12 * years + months) if lengths.keys() <= {"Y", "M"} else None
    return month if "M" in lengths or month is None else month[:4]


def _add_days(today: datetime.date, n_days: int) -> str | None:
    day = today.toordinal() + n_days
    is_valid = 1 <= day <= datetime.date.max.toordinal()
    return datetime.date.fromordinal(day).isoformat() if is_valid else None


def _add_months(today: datetime.date, n_months: int) -> str | None:
    year, month = divmod(12 * today.year + today.month - 1 + n_months, 12)
    return f"{year:04}-{month + 1:02}" if 1 <= year <= datetime.MAXYEAR else None
