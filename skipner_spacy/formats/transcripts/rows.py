"""Cues from the rows of a table, whether it came as CSV or as JSON."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from skipner_spacy.formats.errors import QUOTE, InputError
from skipner_spacy.formats.transcripts.columns import (
    check_columns,
    find_columns,
    find_speakers_and_times,
)
from skipner_spacy.formats.transcripts.cues import Cue, to_name
from skipner_spacy.formats.transcripts.plain import split_lines
from skipner_spacy.formats.transcripts.prefixes import read_prefixes
from skipner_spacy.formats.transcripts.row_times import RowTimes
from skipner_spacy.formats.transcripts.source import Source

# A spreadsheet runs a cell that starts so, unless a `'` is put before it.
FORMULA_STARTS = tuple("=+-@")
_N_SAMPLE_ROWS = 100
# In these, `start` counts characters.
_LISTS_OF_SPANS = ("spans", "tokens", "entities", "ents", "label", "labels", "annotations")
# Columns that stay among the `meta` although they are read.
_ALSO_META = ("date", "language", "id")


@dataclass(slots=True)
class Row:
    """A row's cells by column name, its line, and its number if it is an item of a JSON list."""

    cells: dict[str, Any]
    line: int
    item: int = 0
    # The name of each role's column, once the row has been read.
    columns: Mapping[str, str] = field(default_factory=dict)


def read_rows(rows: Iterable[Row | None], source: Source) -> Iterator[Cue | None]:
    """Yield a cue for each row or, if no column has the speakers, for each line of its text."""
    sample, rows = source.sample(rows)
    if not sample:
        return
    table = _Table([row.cells for row in sample[:_N_SAMPLE_ROWS]], source)
    cues = (table.read(row) if row else None for row in rows)
    if table.has_speakers:
        yield from cues
    else:
        is_of_records = "start" not in table.columns
        yield from read_prefixes(_split_cells(cues, source), source, is_of_records=is_of_records)


class _Table:
    def __init__(self, sample: list[dict[str, Any]], source: Source) -> None:
        self._source = source
        self._is_csv = source.format in ("csv", "tsv")
        # JSON objects may leave keys out, so a column is missing only if all of these lack it.
        self._names = dict.fromkeys(name for cells in sample for name in cells)
        self._chosen = dict(source.columns)
        self.columns = columns = find_columns(self._names, self._chosen)
        if _names_conversations(sample, columns) and "conversation" not in self._chosen:
            self._chosen["conversation"] = columns["id"]
        self.has_speakers = any(
            cells.get(columns[role]) not in (None, "")
            for role in columns.keys() & {"speaker", "channel"}
            for cells in sample
        )
        self._times = RowTimes(sample if "text" in columns else [], columns, source.dates)
        self._plan = lru_cache(64)(self._make_plan)
        self._conversation: str | None = None
        self._speaker: str | None = None
        self._id_above = None

    def read(self, row: Row) -> Cue:
        try:
            return self._read(row)
        except InputError as error:
            item = f", item {row.item}" if row.item else ""
            raise error.at(f"{self._source.path}, line {row.line}{item}") from error

    def _make_plan(self, names: tuple[str, ...]) -> tuple[dict[str, str], list[str]]:
        """Return the columns of a row with these keys, and the keys that go to its `meta`."""
        columns = check_columns(self._names | dict.fromkeys(names), self._chosen)
        if columns["text"] not in names:
            raise InputError(f"this row has no {QUOTE}", columns["text"])
        used = {name for role, name in columns.items() if role not in _ALSO_META}
        return columns, [name for name in names if name not in used]

    def _read(self, row: Row) -> Cue:
        cells = row.cells
        columns, others = self._plan(tuple(cells))
        row.columns = columns
        if not isinstance(text := cells[columns["text"]], str):
            if isinstance(text, dict | list):
                raise InputError(f"{QUOTE} holds {QUOTE}, which is not text", columns["text"], text)
            text = "" if text is None else str(text)
        elif self._is_csv and text[:1] == "'" and text.startswith(FORMULA_STARTS, 1):
            text = text[1:]
        cue = Cue(text, None, None, None, None, False, row.line, row)
        # A spreadsheet saves a merged cell in its first row, and leaves the others blank.
        name = to_name(cells.get(columns["conversation"])) if "conversation" in columns else None
        if name and name != self._conversation:
            self._conversation, self._speaker = name, None
        cue.conversation = self._conversation
        if "speaker" in columns:
            cue.speaker = to_name(cells.get(columns["speaker"]))
            if self._is_csv:
                cue.speaker = self._speaker = cue.speaker or self._speaker
        if "channel" in columns:
            cue.channel = to_name(cells.get(columns["channel"]))
        self._times.set_times(cue, cells, columns)
        if others:
            cue.meta = {name: cells[name] for name in others}
            if isinstance(language := cells.get(columns.get("language", "")), str):
                cue.language = language.strip() or None
            if not self._is_csv and "text" not in self._chosen:
                _check_no_parts(cue.meta)
        if cue.start is None:
            # Nothing says that a row without a speaker, or with a new id, goes on from the last.
            row_id = cells.get(columns["id"]) if "id" in columns else None
            cue.opens_turn = not (cue.speaker or cue.channel) or row_id != self._id_above
            self._id_above = row_id
        return cue


def _names_conversations(sample: list[dict[str, Any]], columns: Mapping[str, str]) -> bool:
    """Whether `id` is the same in rows with different speakers, and so is not a row's own."""
    if not {"id", "speaker"} <= columns.keys() or "conversation" in columns:
        return False
    pairs = {
        (str(cells.get(columns["id"])), str(cells.get(columns["speaker"]))) for cells in sample
    }
    return len({row_id for row_id, _ in pairs}) < len(pairs) and "start" not in columns


def _check_no_parts(meta: dict[str, Any]) -> None:
    """Refuse a row with a list of parts that have speakers or times."""
    for key, value in meta.items():
        part = value[0] if type(value) is list and value else None
        lost = list(find_speakers_and_times(tuple(part)).values()) if type(part) is dict else []
        if lost and not (lost == ["start"] and key in _LISTS_OF_SPANS):
            raise InputError(
                f"JSON of an unknown shape: the items of {QUOTE} have {QUOTE}, which would be "
                "lost. Save each item as a row with a text, or name a text with --text-column",
                key,
                lost,
            )


def _split_cells(cues: Iterable[Cue | None], source: Source) -> Iterator[Cue | None]:
    """Split cells into lines, since one may hold a whole transcript with its speakers."""
    for cue in cues:
        if cue is None or "\n" not in cue.text:
            if cue:
                cue.text = cue.text.strip()
            yield cue
            continue
        texts = (f"{text}\n" for text in cue.text.splitlines())
        for i, line in enumerate(filter(None, split_lines(texts, source.skipped))):
            yield Cue(
                line.text, cue.start, cue.end, cue.speaker, cue.channel,
                cue.opens_turn if i == 0 else line.opens_turn, cue.line, cue.record,
                cue.conversation, cue.language, (line.line, line.position), cue.timestamp, cue.meta,
            )  # fmt: skip
