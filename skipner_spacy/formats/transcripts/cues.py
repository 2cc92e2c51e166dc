"""What every reader gives: conversations made of cues."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple

from skipner_spacy.formats.errors import QUOTE, InputError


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
    # The line of the source on which the cue, or its row or JSON value, begins.
    line: int = 0
    # The caption, row or recogniser's result that the cue is part of. Only `read_cues` is sure to
    # give this, `position` and `prefix`, with which a copy of the source can be written.
    record: Any = None
    conversation: str | None = None
    # As the source declares it.
    language: str | None = None
    # Where in the record the cue is, as its reader describes.
    position: Any = None
    # The date and time of the start, where the source has dates.
    timestamp: datetime | None = None
    # The other columns of the source's row.
    meta: dict[str, Any] | None = None
    # The cue's number in the order of the source.
    index: int = 0
    # What stood before the text: times and marks, a speaker's name or `""`, and more marks.
    prefix: tuple[str, str, str] | None = None


_get_fields = attrgetter(*Cue.__slots__)  # type: ignore[attr-defined]


def copy_cue(cue: Cue) -> Cue:
    """Return what `copy.copy` would, several times as fast."""
    return Cue(*_get_fields(cue))


class Conversation(NamedTuple):
    """The cues of one recording, and its name and language if the file gives them."""

    name: str | None
    cues: Iterable[Cue]
    language: str | None = None


def to_name(value: object) -> str | None:
    """Return a speaker, channel or conversation as text, so `0` is `"0"`; `None` for a blank."""
    if value is None:
        return None
    if type(value) is float:  # As pandas saves a column of whole numbers that has gaps.
        return None if math.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, dict | list):
        raise InputError(f"{QUOTE} is not a name", value)
    return " ".join(str(value).split()) or None
