"""Who spoke each part of a doc, and when."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.formats.errors import InputError
from skipner_spacy.formats.transcripts.cues import Cue

# The key in `Doc.user_data` of a dict of plain values, which `Doc.to_bytes` can save.
TIMELINE = "skipner_timeline"
# `Doc.to_bytes` and pickle recurse, and cannot go as deep as the JSON parser of a newer Python.
_MAX_META_DEPTH = 100


class Said(NamedTuple):
    """Who began a stretch of text, and its times in seconds. What is unknown is `None`."""

    speaker: str | None
    start_seconds: float | None
    end_seconds: float | None


def lay_out(
    cues: Sequence[Cue], file: str, conversation: str | None, *, start_char: int = 0
) -> dict[str, Any]:
    """Return the data of a `Timeline`: the cues' joined text, and columns with a row for each."""
    parts: list[str] = []
    offsets, speakers, starts, ends = [], [], [], []
    offset = -len(BREAK if cues and cues[0].opens_turn else " ")  # The first gap is left out.
    has_timestamps = has_metas = False
    for cue in cues:
        gap = BREAK if cue.opens_turn else " "
        parts += gap, cue.text
        offsets.append(offset := offset + len(gap))
        offset += len(cue.text)
        speakers.append(cue.speaker)
        starts.append(cue.start)
        ends.append(cue.end)
        has_timestamps = has_timestamps or cue.timestamp is not None
        has_metas = has_metas or bool(cue.meta)
    data: dict[str, Any] = {
        "file": file,
        "conversation": conversation,
        "start_char": start_char,
        "text": "".join(parts[1:]),
        "offsets": offsets,
        "speakers": speakers,
        "starts": starts,
        "ends": ends,
    }
    if has_timestamps:
        data["timestamps"] = [cue.timestamp and cue.timestamp.isoformat() for cue in cues]
    if has_metas:
        data["metas"] = [_fit_to_save(cue.meta) for cue in cues]
    return data


def _fit_to_save(value: Any, depth: int = 0) -> Any:
    """Return a JSON value with text for each whole number that `Doc.to_bytes` cannot hold."""
    if depth > _MAX_META_DEPTH:
        raise InputError(f"the JSON of a row is nested over {_MAX_META_DEPTH} levels deep")
    if type(value) is dict:
        return {
            key: x if type(x) is str else _fit_to_save(x, depth + 1) for key, x in value.items()
        }
    if type(value) is list:
        return [_fit_to_save(x, depth + 1) for x in value]
    return str(value) if type(value) is int and not -(2**63) <= value < 2**64 else value


class Timeline:
    """The source, speakers and times of a doc that `read_transcripts` made."""

    def __init__(self, doc: Doc) -> None:
        if TIMELINE not in doc.user_data:
            raise ValueError(
                "This doc has no speakers or times. Make it with read_transcripts, and save it "
                "with DocBin(store_user_data=True)."
            )
        self._data = doc.user_data[TIMELINE]
        self.file: str = self._data["file"]
        self.conversation: str | None = self._data["conversation"]
        # Where this doc starts in the conversation's text: 0, unless it is a later piece or turn.
        self.start_char: int = self._data.get("start_char", 0)
        # `Doc.text` is the same, but is joined from the tokens each time.
        self.text: str = self._data["text"]
        # Where in the text each cue begins.
        self.offsets: list[int] = self._data["offsets"]

    def said(self, start_char: int, end_char: int) -> Said:
        """Return the speaker and start of the first cue in a range, and the end of the last."""
        first = bisect_right(self.offsets, start_char) - 1
        last = bisect_right(self.offsets, end_char - 1, first + 1) - 1
        return Said(
            self._data["speakers"][first], self._data["starts"][first], self._data["ends"][last]
        )

    def timestamp(self, start_char: int) -> str | None:
        """Return the date and time of the cue at a character as ISO 8601, if the source has it."""
        return self._cell("timestamps", start_char)

    def meta(self, start_char: int) -> dict[str, Any]:
        """Return the other columns of the source's row at a character."""
        return self._cell("metas", start_char) or {}

    def _cell(self, column: str, start_char: int) -> Any:
        cells = self._data.get(column)
        return cells and cells[bisect_right(self.offsets, start_char) - 1]


def add_extensions() -> None:
    """Register the `._.` attributes, leaving alone any name that another package has taken."""
    getters: list[tuple[Any, str, Callable[..., Any]]] = [
        *((kind, name, _get_said) for kind in (Token, Span) for name in Said._fields),
        *((Span, name, _get_cell) for name in ("timestamp", "meta")),
        *((Doc, name, _get_source) for name in ("file", "conversation")),
    ]
    for kind, name, getter in getters:
        if not kind.has_extension(name):
            kind.set_extension(name, getter=partial(getter, name))


def _get_said(name: str, part: Token | Span) -> str | float | None:
    if TIMELINE not in part.doc.user_data:
        return None
    span = part if isinstance(part, Span) else part.doc[part.i : part.i + 1]
    return getattr(Timeline(part.doc).said(span.start_char, span.end_char), name)


def _get_cell(name: str, span: Span) -> Any:
    has_timeline = TIMELINE in span.doc.user_data
    return getattr(Timeline(span.doc), name)(span.start_char) if has_timeline else None


def _get_source(name: str, doc: Doc) -> str | None:
    return doc.user_data.get(TIMELINE, {}).get(name)
