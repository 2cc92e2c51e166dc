"""Copies of CSV, TSV and JSON: rows, and the results of recognisers."""

import csv
import json
from collections.abc import Callable, Mapping
from typing import Any

from skipner_spacy.formats.copies.allowed import is_allowed, is_allowed_key
from skipner_spacy.formats.copies.names import Names
from skipner_spacy.formats.copies.result_copies import copy_result
from skipner_spacy.formats.copies.writer import CopyWriter, write_prefix
from skipner_spacy.formats.transcripts.columns import find_columns, plain_name
from skipner_spacy.formats.transcripts.cues import Cue, to_name
from skipner_spacy.formats.transcripts.delimited import is_whispers
from skipner_spacy.formats.transcripts.row_times import is_date
from skipner_spacy.formats.transcripts.rows import FORMULA_STARTS, Row


class _RowWriter(CopyWriter):
    _last_id: object = None
    _n_ids = 0

    def copy_row(self, cues: list[Cue], names: Names) -> dict[str, Any]:
        """Return the cells that stay, in their order."""
        row: Row = cues[0].record
        roles = {name: role for role, name in row.columns.items()}
        kept = cues[0].meta or {}
        cells: dict[str, Any] = {}
        for name, value in row.cells.items():
            role = roles.get(name)
            if role == "text":
                cells[name] = _write_cell(cues, names)
            elif role in ("speaker", "channel", "conversation"):
                old = to_name(value)
                new = old and (names.conversation if role == "conversation" else names.speaker(old))
                cells[name] = value if new == old else new
            elif name in kept:
                cells[name] = kept[name]
            elif role == "id":  # It may be a phone number. Only where it changes matters.
                self._n_ids += value != self._last_id
                self._last_id, cells[name] = value, self._n_ids
                self.dropped["ids of rows"] += str(value) != str(self._n_ids)
            elif role in ("start", "end") or (
                is_date(value) if role == "date" else is_allowed(name, value)
            ):
                cells[name] = value
            elif value not in (None, ""):
                self.dropped["values of other columns or keys"] += 1
        return cells


def _write_cell(cues: list[Cue], names: Names) -> str:
    parts: list[str] = []
    position = None
    for cue in cues:
        if text := (write_prefix(cue, names) + cue.text).rstrip():
            parts += " " if cue.position == position else "\n" * (1 + cue.position[1]), text
            position = cue.position
    return "".join(parts[1:])


class TableWriter(_RowWriter):
    """Keeps the delimiter, the rows and their order, and the columns that are read or allowed."""

    _names: list[str] | None = None

    def write(self, cues: list[Cue], names: Names) -> None:
        columns = cues[0].record.columns
        column_names = self._names or self._write_header(columns)
        cells = self.copy_row(cues, names)
        for name, value in cells.items():
            is_text = isinstance(value, str) and name != columns.get("start")
            if is_text and value.startswith(FORMULA_STARTS) and not is_allowed(name, value):
                cells[name] = f"'{value}"
        self._write_row([cells.get(name, "") for name in column_names])

    def close(self) -> None:
        if self.source.layout and not self._names:
            self._write_header(find_columns(self.source.layout.names, self.source.columns))

    def _write_header(self, columns: Mapping[str, str]) -> list[str]:
        header = self.source.layout
        kept = (name for name in header.names if plain_name(name) in self.keep_columns)
        wanted = {*columns.values(), *kept}
        self._names = [n for n in dict.fromkeys(header.names) if n in wanted or is_allowed_key(n)]
        writer = csv.writer(self.out, delimiter=header.delimiter, lineterminator="\n")
        never_quotes = is_whispers(header._replace(names=self._names))
        self._write_row: Callable[[Any], object] = (
            self._write_unquoted if never_quotes else writer.writerow
        )
        self._write_row(self._names)
        return self._names

    def _write_unquoted(self, cells: Any) -> None:
        self.out.write("\t".join(" ".join(cell.split()) for cell in cells) + "\n")


class JsonWriter(_RowWriter):
    """Writes each row or result on a line, in a list if the source has one."""

    _n_written = 0

    def write(self, cues: list[Cue], names: Names) -> None:
        if isinstance(cues[0].record, Row):
            data = self.copy_row(cues, names)
        else:
            data = copy_result(cues, names, self.dropped)
        text = json.dumps(data, ensure_ascii=False)
        if self.source.layout:
            self.out.write((",\n" if self._n_written else "[\n") + text)
        else:
            self.out.write(text + "\n")
        self._n_written += 1

    def close(self) -> None:
        if self.source.layout:
            self.out.write("\n]\n")
        elif not self._n_written and self.source.format == "json":
            self.out.write("[]\n")
