"""What every reader gives: conversations made of cues."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

# [hours:]minutes:seconds[.fraction]
CLOCK = r"(?:\d{1,4}:)?\d{1,4}:\d\d?(?:[.,]\d{1,9})?"
_TIME = re.compile(
    rf"({CLOCK}|-?(?:\d{{0,15}}[.,])?\d{{1,20}}(?:e[+-]?\d\d?)?)\s?(s|[ap]m)?", re.IGNORECASE
)


@dataclass(slots=True)
class Cue:
    """A stretch of speech, from one word to a paragraph. Times are in seconds."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    channel: str | None = None
    # Whether a new turn begins here even if the speaker is the same, or unknown.
    opens_turn: bool = False
    # The date and time of the start, where the source has dates.
    timestamp: datetime | None = None
    # The other columns of the source's row.
    meta: dict[str, Any] | None = None
    # The line of the source on which the cue's caption, row or JSON value begins.
    line: int = 0
    # The cue's number in the order of the source.
    index: int = 0


class Conversation(NamedTuple):
    """The cues of one recording, and its name if the file gives one."""

    name: str | None
    cues: Iterable[Cue]
    language: str | None = None


def to_seconds(value: object) -> float | None:
    """Return the seconds in `62.5`, `"62,5"`, `"62.5s"` or `"00:01:02.500"`; `None` for a blank."""
    if type(value) is float or (type(value) is int and abs(value) < 1e20):
        return float(value) if math.isfinite(value) else None
    text = "" if value is None else str(value).strip().lower()
    if text in ("", "nan", "na", "n/a", "null", "none", "-"):
        return None
    if not (match := _TIME.fullmatch(text)):
        raise ValueError(f"{value!r:.60} is not a time in seconds or as hh:mm:ss")
    fields = [float(field) for field in match[1].replace(",", ".").split(":")]
    if match[2] in ("am", "pm"):
        fields = [fields[0] % 12 + 12 * (match[2] == "pm"), *fields[1:], 0, 0][:3]
    return round(sum(field * 60**i for i, field in enumerate(reversed(fields))), 6)


def to_name(value: object) -> str | None:
    """Return a speaker, channel or conversation as text, so `0` is `"0"`; `None` for a blank."""
    if isinstance(value, dict | list):
        raise ValueError(f"{value!r:.60} is not a name")
    return None if value is None else " ".join(str(value).split()) or None
