"""The extensions `Span._.value` and `Doc._.date`, whose names another package may have too."""

import datetime
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from spacy.tokens import Doc, Span

from skipner_spacy.core.conventions import CONVERSATION_DATE
from skipner_spacy.formats.extensions import extension_key
from skipner_spacy.formats.transcripts.timeline import TIMELINE, Timeline
from skipner_spacy.spoken.values import LABELS_WITH_VALUES, read_value

# Grouping and then the writers ask for each value, and most are said many times.
_read = lru_cache(maxsize=1 << 12)(read_value)


def value_label_key(span: Span) -> Any:
    """Return where `Doc.user_data` keeps the label that a span had before it was renamed."""
    return extension_key("value_label", span)


def register_value() -> None:
    """Register both extensions. A value that another package gives a span comes before ours."""
    if not Doc.has_extension("date"):
        Doc.set_extension("date", getter=_get_date, setter=_set_date)
    default, method, getter, setter = Span.get_extension("value") or (None,) * 4
    if method is not None or default is not None:
        warnings.warn(
            "Another package has taken Span._.value, so it will not hold the values of entities. "
            "Get them from skipner_spacy.spoken.values.read_value.",
            stacklevel=2,
        )
    elif not isinstance(getter, _TheirsOrOurs):
        if getter is None:
            getter, setter = _get_stored, _store
        Span.set_extension("value", getter=_TheirsOrOurs(getter), setter=setter, force=True)


@dataclass(frozen=True)
class _TheirsOrOurs:
    their_getter: Callable[[Span], Any]

    def __call__(self, span: Span) -> Any:
        if (theirs := self.their_getter(span)) is not None:
            return theirs
        label = span.doc.user_data.get(value_label_key(span), span.label_)
        return _read(span.text, label, _day_of(span)) if label in LABELS_WITH_VALUES else None


def _get_stored(span: Span) -> Any:
    return span.doc.user_data.get(extension_key("value", span))


def _store(span: Span, value: Any) -> None:
    span.doc.user_data[extension_key("value", span)] = value


def _day_of(span: Span) -> datetime.date | None:
    """A chat may go on for days, so the date of the span's own turn comes first."""
    said = Timeline(span.doc).timestamp(span.start_char) if TIMELINE in span.doc.user_data else None
    return _parse_date(said) if said else _get_date(span.doc)


def _get_date(doc: Doc) -> datetime.date | None:
    stored = doc.user_data.get(CONVERSATION_DATE)
    return None if stored is None else _parse_date(stored)


def _set_date(doc: Doc, date: datetime.date | str | None) -> None:
    if date is None:
        doc.user_data.pop(CONVERSATION_DATE, None)
    else:
        doc.user_data[CONVERSATION_DATE] = _parse_date(date).isoformat()


def _parse_date(date: datetime.date | str) -> datetime.date:
    """Return the day of a date or a timestamp, in the timestamp's own time zone."""
    try:
        return datetime.date.fromisoformat(str(date).partition("T")[0].partition(" ")[0])
    except ValueError as error:
        raise ValueError(
            f"The conversation's date is {date!r}. Give a datetime.date, or text such as "
            "'2021-02-17'."
        ) from error
