"""Reading a catalogue's file: a list with a name on each line, or a table."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from skipner_spacy.catalogue.forms import plain_words
from skipner_spacy.formats.inputs import format_suffix, read_text

MAX_NAME_CHARS = 200
MAX_NAMES = 1_000_000

_DELIMITERS = ",\t;|"
# How far down the header may stand, below a title or blank rows.
_N_HEADER_LINES = 20
_COLUMN = re.compile(r"(name|label|id)|(alias)(?:es|[ _]?\d+)?")
_ALIAS_SEPARATOR = re.compile(r"[|;\n]")
# What a spreadsheet makes of a long number.
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")


class Entry(NamedTuple):
    """One thing in a catalogue. The label and the id are empty where it has none."""

    name: str
    label: str = ""
    id: str = ""
    aliases: tuple[str, ...] = ()


def read_entries(path: Path) -> list[Entry]:
    """Return a file's entries. Rows for one thing are merged; a name for two things is refused."""
    if not path.is_file():
        raise ValueError(f"{path}: there is no such catalogue file.")
    if format_suffix(path) in (".xlsx", ".xls", ".ods", ".json", ".jsonl"):
        raise ValueError(f"{path}: save the catalogue as CSV, or as a list with a name a line.")
    lines = io.StringIO(read_text(path), newline="\n").readlines()
    while lines and not lines[-1].strip(f"{_DELIMITERS} \n"):
        lines.pop()
    merger = _Merger(path)
    for line, entry in _read_rows(lines, path):
        merger.add(line, entry)
    return merger.finish()


def _read_rows(lines: list[str], path: Path) -> Iterator[tuple[int, Entry]]:
    is_table = format_suffix(path) in (".csv", ".tsv")
    headers = [
        (len({*roles} - {""}), -number, len(roles), delimiter, roles)
        for number, line in enumerate(lines[:_N_HEADER_LINES])
        for delimiter in _DELIMITERS
        if "name" in (roles := _roles(line, delimiter))
        and (is_table or number == 0 or any(role not in ("", "name") for role in roles))
    ]
    if headers:
        _, above, width, delimiter, roles = max(headers, key=lambda header: header[:3])
        return _read_table(lines, 1 - above, delimiter if width > 1 else "\0", roles, path)
    top = [line for line in lines[:_N_HEADER_LINES] if line.strip()]
    for delimiter in _DELIMITERS if is_table else _DELIMITERS[1:]:
        if top and all(len(_roles(line, delimiter)) > 1 for line in top):
            raise ValueError(
                f'{path}: no column is called "name". The first row is {top[0].strip()[:100]!r}. '
                "Head the columns name and, if you want them, label, id and alias."
            )
    if is_table:
        return _read_table(lines, 0, "\0", ["name"], path)
    return ((number, Entry(_tidy(line))) for number, line in enumerate(lines, 1))


def _roles(line: str, delimiter: str) -> list[str]:
    """Return what each cell of a line would head."""
    cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
    matches = (_COLUMN.fullmatch(cell.strip().lower()) for cell in cells)
    return [match[1] or match[2] if match else "" for match in matches]


def _read_table(
    lines: list[str], n_above: int, delimiter: str, roles: list[str], path: Path
) -> Iterator[tuple[int, Entry]]:
    """In a table with one column, nothing separates cells, which `delimiter` gives as NUL."""
    if twins := [role for role in Entry._fields if roles.count(role) > 1]:
        raise ValueError(f"{path}, line {n_above}: two columns are called {twins[0]}. Rename one.")
    places = [roles.index(role) if role in roles else len(roles) for role in Entry._fields[:3]]
    alias_places = [place for place, role in enumerate(roles) if role == "alias"]
    reader = csv.reader(lines[n_above:], delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = n_above + reader.line_num + 1
        try:
            cells = next(reader, None)
        except csv.Error as error:
            raise ValueError(
                f"{path}, line {line}: a quote is not closed, or text follows it ({error}). Write "
                '" in a quoted cell as "".'
            ) from error
        if cells is None:
            return
        if any(map(str.strip, cells[len(roles) :])):
            raise ValueError(
                f"{path}, line {line}: {len(cells)} cells under {len(roles)} column names. Put a "
                f"name that holds {delimiter!r} in double quotes."
            )
        if n_above and lines[line - 1].lstrip("\ufeff").strip() == lines[n_above - 1].strip():
            continue  # The header again, as where two files were joined, each with its BOM.
        cells += [""] * (len(roles) + 1 - len(cells))
        name, label, id_ = (_tidy(cells[place]) for place in places)
        aliases = (_tidy(x) for at in alias_places for x in _ALIAS_SEPARATOR.split(cells[at]))
        yield line, Entry(name, label, id_, tuple(filter(None, aliases)))


def _tidy(text: str) -> str:
    return " ".join(text.split())


class _Merger:
    """Collects rows, and notes what is odd in them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # Each entry and its line, without aliases, and the entry of each id and name's letters.
        self.rows: list[tuple[int, Entry]] = []
        self.by_id: dict[str, int] = {}
        self.by_letters: dict[str, int] = {}
        self.aliases: dict[int, list[str]] = {}
        self.labels: dict[str, str] = {}
        self.respelt: list[str] = []
        self.blank: list[str] = []
        self.repeated: list[str] = []
        self.clashes: list[str] = []

    def add(self, line: int, entry: Entry) -> None:
        if not any(entry):
            self.blank.append(f"line {line}")
            return
        letters = self._letters(line, entry.name)
        spelling = self.labels.setdefault(entry.label.casefold(), entry.label)
        if spelling != entry.label:
            self.respelt.append(f"{entry.label} on line {line} as {spelling}")
            entry = entry._replace(label=spelling)
        if _ROUNDED.fullmatch(entry.id):
            raise self._error(
                line, f"a spreadsheet has rounded the id {entry.id}. Save ids as text"
            )
        number = self.by_id.get(entry.id, self.by_letters.get(letters))
        if number is None:
            number = self.by_letters[letters] = len(self.rows)
            self.rows.append((line, entry))
        else:
            first_line, first = self.rows[number]
            label, id_ = first.label or entry.label, first.id or entry.id
            # Without an id to say so, another entry's alias is not taken to be the same thing.
            is_other = entry.id not in self.by_id and letters != self._letters(line, first.name)
            if is_other or entry.label not in ("", label) or entry.id not in ("", id_):
                self._clash(line, entry.name, entry, number)
                return
            self.rows[number] = first_line, first._replace(label=label, id=id_)
            if not entry.aliases:
                self.repeated.append(f"{entry.name!r} on line {line}, as on line {first_line}")
            self._add_aliases(line, [entry.name], entry, number)
        if entry.id:
            self.by_id[entry.id] = number
        self._add_aliases(line, entry.aliases, entry, number)

    def _add_aliases(self, line: int, aliases: Iterable[str], entry: Entry, number: int) -> None:
        for alias in aliases:
            letters = self._letters(line, alias)
            if letters not in self.by_letters:
                self.by_letters[letters] = number
                self.aliases.setdefault(number, []).append(alias)
            elif self.by_letters[letters] != number:
                self._clash(line, alias, entry, self.by_letters[letters])

    def _letters(self, line: int, name: str) -> str:
        if len(name) > MAX_NAME_CHARS:
            raise self._error(line, f"a name is over the limit of {MAX_NAME_CHARS} characters")
        if len(self.by_letters) >= MAX_NAMES:
            raise self._error(line, f"over the limit of {MAX_NAMES:,} names and aliases")
        if not name:
            raise self._error(line, "this row has no name. Give it one, or remove it")
        letters = "".join(plain_words(name))
        if not letters:
            raise self._error(line, f"{name!r} has no letter or digit. Write it as it is said")
        return letters

    def _clash(self, line: int, name: str, entry: Entry, number: int) -> None:
        first_line, first = self.rows[number]
        self.clashes.append(
            f"line {line}: {name!r} stands for {_show(entry)}, and on line {first_line} for "
            f"{_show(first)}"
        )

    def _error(self, line: int, problem: str) -> ValueError:
        return ValueError(f"{self.path}, line {line}: {problem}.")

    def finish(self) -> list[Entry]:
        if self.clashes:
            more = f" {len(self.clashes) - 5:,} more rows clash." * (len(self.clashes) > 5)
            raise ValueError(
                f"{self.path}, {'; '.join(self.clashes[:5])}.{more} A name can have one id and one "
                "label, so remove or rename one of each pair."
            )
        if not self.rows:
            raise ValueError(f"{self.path}: the catalogue has no names.")
        for places, what in (
            (self.blank, "skipped {:,} blank row(s), such as {}"),
            (self.repeated, "merged {:,} row(s) that repeat a name or an id, such as {}"),
            (self.respelt, "gave {:,} label(s) the case of an earlier row's, and so read {}"),
        ):
            if places:
                warnings.warn(f"{self.path}: {what.format(len(places), places[0])}.", stacklevel=2)
        return [
            Entry(*entry[:3], tuple(self.aliases.get(number, ())))
            for number, (_, entry) in enumerate(self.rows)
        ]


def _show(entry: Entry) -> str:
    details = ", ".join(filter(None, [entry.label, entry.id and f"id {entry.id}"]))
    return f"{entry.name} ({details})" if details else entry.name
