"""JSON Lines and CSV, with one row for each entity."""

import csv
import io
import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from spacy.tokens import Doc

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.formats.control_characters import escape_controls, replace_controls
from skipner_spacy.formats.output.passages import find_mentions
from skipner_spacy.formats.output.spool import Spool
from skipner_spacy.formats.transcripts.timeline import Timeline

FIELDS = (
    *("file", "conversation", "text", "label", "confidence", "start_char", "end_char"),
    *("speaker", "start", "end", "context", "value", "entity", "id", "timestamp", "meta"),
)
# At most this much of its turn is shown on each side of an entity.
CONTEXT_CHARS = 40

_FORMULA_STARTS = tuple("=+-@\t\r")
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
_encode_lines = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=("\n", ":")).encode
_JSON_ROW = "{" + ", ".join(f'"{field}": %s' for field in FIELDS) + "}\n"


class Rows(NamedTuple):
    """The rows of a doc as CSV, which ends with the columns of these keys of `meta`."""

    text: str
    keys: tuple[str, ...]


def format_json_line(row: dict[str, Any]) -> str:
    """Return an object as a line of JSON Lines."""
    return _to_json(row) + "\n"


def _to_json(value: Any, encode: Callable[[Any], str] = _encode) -> str:
    try:
        text = encode(value)
    except ValueError:  # Python reads and writes NaN, which JSON lacks.
        text = encode(json.loads(json.dumps(value), parse_constant=lambda _: None))
    return escape_controls(text)


def render_jsonl(doc: Doc) -> str:
    """Return a line of JSON for each entity."""
    if not (rows := list(_rows(doc))):
        return ""
    # A call to the encoder costs more than a row does, so all cells but `meta` share one.
    cells = _to_json([cell for row in rows for cell in (*row[:-1], 0)], _encode_lines)
    texts = cells[1:-1].split("\n")
    texts[len(FIELDS) - 1 :: len(FIELDS)] = [_to_json(row[-1]) if row[-1] else "{}" for row in rows]
    return _JSON_ROW * len(rows) % tuple(texts)


def render_csv(doc: Doc) -> Rows:
    """Return a line of CSV for each entity."""
    rows = list(_rows(doc))
    keys = tuple({key: None for row in rows for key in row[-1]})
    cells = ((*row[:-1], *map(row[-1].get, keys)) for row in rows)
    return Rows(replace_controls(_format_csv(map(_keep_as_text, row) for row in cells)), keys)


def join_csv(parts: Iterable[Rows]) -> Iterator[str]:
    """Yield a table with a column for each key of `meta`. It waits until all keys are known."""
    keys: dict[str, None] = {}
    n_parts = 0
    with Spool() as spool:
        for rows in parts:
            keys |= dict.fromkeys(rows.keys)
            n_parts += 1
            spool.add(rows)
        spool.file.seek(0)
        yield _format_header(tuple(keys))
        for rows in spool.read(n_parts):
            yield _with_columns(rows, tuple(keys))


def join_live_csv(parts: Iterable[Rows]) -> Iterator[str]:
    """Yield a table at once. The first rows settle its columns."""
    keys = None
    for rows in parts:
        if keys is None and rows.text:
            keys = rows.keys
            yield _format_header(keys)
        if not set(rows.keys) <= set(keys or ()):
            warnings.warn(
                "Later rows have other columns than the first, and those were left out. "
                "Give --format jsonl or --output to keep them.",
                stacklevel=1,
            )
        yield _with_columns(rows, keys or ())
    if keys is None:
        yield _format_header(())


def _format_header(keys: tuple[str, ...]) -> str:
    names = (f"meta.{key}" if key.lower() in FIELDS else key for key in keys)
    return replace_controls(_format_csv([[*FIELDS[:-1], *map(_keep_as_text, names)]]))


def _with_columns(rows: Rows, keys: tuple[str, ...]) -> str:
    if rows.keys == keys:
        return rows.text
    n_fields = len(FIELDS) - 1
    csv.field_size_limit(max(csv.field_size_limit(), len(rows.text)))
    table = []
    for row in csv.reader(io.StringIO(rows.text, newline="")):
        meta = dict(zip(rows.keys, row[n_fields:], strict=True))
        table.append([*row[:n_fields], *map(meta.get, keys)])
    return _format_csv(table)


def _rows(doc: Doc) -> Iterator[tuple[Any, ...]]:
    timeline = Timeline(doc)
    text, shift = timeline.text, timeline.start_char
    for start, end, label, confidence, value, entity, entity_id in find_mentions(doc):
        yield (
            *(timeline.file, timeline.conversation),
            *(text[start:end], label, confidence, start + shift, end + shift),
            *timeline.said(start, end),
            *(_context(text, start, end), value, entity, entity_id),
            *(timeline.timestamp(start), timeline.meta(start)),
        )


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
    if type(cell) is str:
        return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, dict | list) else cell
