"""CSV and TSV, as programs and spreadsheets save them."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, NoReturn

from skipner_spacy.formats.inputs import MAX_LINE_CHARS, errors_at
from skipner_spacy.formats.transcripts.columns import check_columns, find_columns
from skipner_spacy.formats.transcripts.rows import Row

# How far down the header may stand, below a title or blank rows.
N_HEADER_LINES = 20


class Header(NamedTuple):
    n_roles: int
    line: int
    delimiter: str
    names: list[str]


def find_header(lines: list[str], chosen: Mapping[str, str]) -> Header | None:
    """Return the line and delimiter that give a text column and the most other known columns."""
    headers = []
    for delimiter in ",\t;|":
        rows = [_split(line[:10_000], delimiter) for line in lines]
        for i, names in enumerate(rows):
            columns = find_columns(names, chosen)
            if "text" in columns and (len(columns) > 1 or _heads(rows, i, columns["text"])):
                headers.append(Header(len(columns), i, delimiter, names))
    return max(headers, key=lambda h: (h.n_roles, len(h.names) > 1, -h.line), default=None)


def _heads(rows: list[list[str]], line: int, name: str) -> bool:
    """Whether a row with one known name is a header, and not data with a cell such as `message`.

    A title above a header has fewer cells, and the name does not fill the column below it.
    """
    *above, width = (sum(map(bool, map(str.strip, row))) for row in rows[: line + 1])
    place = rows[line].index(name)
    below = [row[place : place + 1] for row in rows[line + 1 :] if row != rows[line]]
    return max(above, default=0) < width and 2 * below.count([name]) <= len(below)


def read_delimited(lines: Iterable[str], path: Path, chosen: Mapping[str, str]) -> Iterator[Row]:
    """Yield the rows below the header."""
    lines = iter(lines)
    top = list(islice(lines, N_HEADER_LINES))
    if (header := find_header(top, chosen)) is None:
        if filled := [(number, line) for number, line in enumerate(top, 1) if line.strip()]:
            _refuse_header(*filled[0], path, chosen)
        return
    names = header.names
    while not names[-1].strip():  # Spreadsheets save empty columns.
        names = names[:-1]
    csv.field_size_limit(MAX_LINE_CHARS)
    is_whisper = (header.delimiter, names) == ("\t", ["start", "end", "text"])  # It never quotes.
    reader = csv.reader(
        chain(top[header.line + 1 :], lines),
        delimiter=header.delimiter,
        quoting=csv.QUOTE_NONE if is_whisper else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    while True:
        place = f"{path}, line {header.line + reader.line_num + 2}"
        try:
            cells = next(reader, None)
        except csv.Error as error:
            raise ValueError(
                f'{place}: a quote is not closed, or text follows it ({error}). Write " in a '
                'quoted cell as "".'
            ) from error
        if cells is None:
            return
        if any(map(str.strip, cells[len(names) :])):
            raise ValueError(
                f"{place}: {len(cells)} cells under {len(names)} column names. Put text that "
                f"holds {header.delimiter!r} in double quotes."
            )
        if cells != header.names and any(map(str.strip, cells)):
            # Of two columns with one name, the first counts.
            yield place, dict(reversed(list(zip(names, cells, strict=False))))


def _refuse_header(number: int, line: str, path: Path, chosen: Mapping[str, str]) -> NoReturn:
    place = f"{path}, line {number}"
    with errors_at(place):
        check_columns(_split(line[:10_000], max(",\t;|", key=line.count)), chosen)
    raise ValueError(f"{place}: this row is like those below it. Add one that names the columns.")


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.rstrip("\n")], delimiter=delimiter, skipinitialspace=True), [])
