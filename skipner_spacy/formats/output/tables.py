"""JSON Lines and CSV, with one row for each entity."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Doc

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.formats.output.passages import find_mentions
from skipner_spacy.formats.transcripts.timeline import Timeline

FIELDS = (
    *("file", "conversation", "text", "label", "confidence", "start_char", "end_char"),
    *("speaker", "start", "end", "context"),
)
# At most this much of its turn is shown on each side of an entity.
CONTEXT_CHARS = 40

_encode = json.JSONEncoder(ensure_ascii=False).encode


def format_json_line(row: dict[str, Any]) -> str:
    """Return an object as a line of JSON Lines."""
    return _encode(row) + "\n"


def render_jsonl(doc: Doc) -> str:
    return "".join(format_json_line(dict(zip(FIELDS, row, strict=True))) for row in _rows(doc))


def render_csv(doc: Doc) -> str:
    return _format_csv(map(_keep_as_text, row) for row in _rows(doc))


def join_csv(parts: Iterable[str]) -> Iterator[str]:
    yield _format_csv([FIELDS])
    yield from parts


def _rows(doc: Doc) -> Iterator[tuple[Any, ...]]:
    timeline = Timeline(doc)
    source = timeline.file, timeline.conversation
    for start, end, label, confidence in find_mentions(doc):
        mention = timeline.text[start:end], label, confidence, start, end
        yield *source, *mention, *timeline.said(start, end), _context(timeline.text, start, end)


def _context(text: str, start: int, end: int) -> str:
    before = text[max(start - CONTEXT_CHARS - 1, 0) : start].rpartition(BREAK)[2]
    after = text[end : end + CONTEXT_CHARS + 1].partition(BREAK)[0]
    # What fills the window may be cut in the middle of a word.
    if len(before) > CONTEXT_CHARS:
        before = before.partition(" ")[2]
    if len(after) > CONTEXT_CHARS:
        after = after.rpartition(" ")[0]
    return (before + text[start:end] + after).strip()


def _format_csv(rows: Iterable[Iterable[Any]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue()


def _keep_as_text(cell: Any) -> Any:
    """Put a quote before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if type(cell) is str and cell.startswith(tuple("=+-@\t\r")) else cell
