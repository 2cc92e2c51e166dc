"""Reads the value of an entity from its text and its label."""

import datetime
from collections.abc import Callable

from skipner_spacy.spoken.amounts import read_cardinal, read_percent, read_quantity, read_rank
from skipner_spacy.spoken.cleaning import Words, drop_repeats, split_words
from skipner_spacy.spoken.dates import read_date
from skipner_spacy.spoken.durations import read_duration
from skipner_spacy.spoken.money import read_money
from skipner_spacy.spoken.spelling import read_code, read_digits, read_email
from skipner_spacy.spoken.times import read_time
from skipner_spacy.spoken.years import Years

# No value takes more characters to say, and the readers try several splits of what they get.
MAX_CHARS = 500

_DICTATED: dict[str, Callable[[str], str | None]] = {
    "PHONE": read_digits,
    "CARD_NUMBER": read_digits,
    "ID_NUMBER": read_code,
    "EMAIL": read_email,
}
_AMOUNTS: dict[str, Callable[[Words], str | None]] = {
    "CARDINAL": read_cardinal,
    "ORDINAL": read_rank,
    "PERCENT": read_percent,
    "QUANTITY": read_quantity,
    "MONEY": read_money,
}
LABELS_WITH_VALUES = frozenset({*_DICTATED, *_AMOUNTS, "DATE", "BIRTH_DATE", "TIME"})


def read_value(text: str, label: str, today: datetime.date | None = None) -> str | None:
    """Return an entity's value, or None if its label has none or its words do not settle it.

    `today` is the day of the conversation, which `tomorrow` needs. docs/values.md has the formats.
    """
    if label not in LABELS_WITH_VALUES or len(text) > MAX_CHARS:
        return None
    if label in _DICTATED:
        return _DICTATED[label](text)
    words = split_words(text)
    value = _read_words(words, label, today)
    if value is None and (fluent := drop_repeats(words)) != words:
        return _read_words(fluent, label, today)
    return value


def _read_words(words: Words, label: str, today: datetime.date | None) -> str | None:
    if label in _AMOUNTS:
        return _AMOUNTS[label](words)
    if label == "BIRTH_DATE":
        return read_date(words, Years(today, is_birth=True))
    point = read_time(words) if label == "TIME" else read_date(words, Years(today))
    return point or read_duration(words)
