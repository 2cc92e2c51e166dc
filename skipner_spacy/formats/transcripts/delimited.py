"""CSV and TSV, as programs and spreadsheets save them."""

import csv
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple, NoReturn

from skipner_spacy.formats.errors import InputError
from skipner_spacy.formats.inputs import MAX_LINE_CHARS
from skipner_spacy.formats.transcripts.columns import check_columns, count_roles, find_columns
from skipner_spacy.formats.transcripts.rows import Row
from skipner_spacy.formats.transcripts.source import Source
from skipner_spacy.formats.transcripts.word_pieces import join_word_pieces

# How far down the header may stand, below a title or blank rows.
N_HEADER_LINES = 20


class Header(NamedTuple):
    """A table's row of names: how many are known, its line counted from 0, and how it is cut."""

    n_roles: int
    line: int
    delimiter: str
    names: list[str]


def find_header(lines: list[str], chosen: Mapping[str, str]) -> Header | None:
    """Return the line and delimiter that give a text column and the most other known columns."""
    headers = []
    for delimiter in ",\t;|":
        if delimiter != "," and not any(delimiter in line for line in lines):
            continue
        rows = [_split(line[:10_000], delimiter) for line in lines]
        for i, names in enumerate(rows):
            columns = find_columns(names, chosen)
            n_roles = count_roles(columns)
            if "text" in columns and (n_roles > 1 or _heads(rows, i, columns["text"])):
                headers.append(Header(n_roles, i, delimiter, names))
                if n_roles > 2:
                    break
    return max(headers, key=lambda h: (h.n_roles, len(h.names) > 1, -h.line), default=None)


def _heads(rows: list[list[str]], line: int, name: str) -> bool:
    """Whether a row with one known name is a header, and not data with a cell such as `message`.

    A title above a header has fewer cells, and the name does not fill the column below it.
    """
    *above, width = (sum(map(bool, map(str.strip, row))) for row in rows[: line + 1])
    place = rows[line].index(name)
    below = [row[place : place + 1] for row in rows[line + 1 :] if row != rows[line]]
    return max(above, default=0) < width and 2 * below.count([name]) <= len(below)


def read_delimited(source: Source) -> Iterator[Row | None]:
    """Yield the rows below the header, which becomes the source's `layout`."""
    top = source.peek(N_HEADER_LINES)
    if (header := find_header(top, source.columns)) is None:
        if filled := [(number, line) for number, line in enumerate(top, 1) if line.strip()]:
            _refuse_header(*filled[0], source)
        return iter(())
    source.layout = header
    source.skipped["lines above the header"] += sum(bool(x.strip()) for x in top[: header.line])
    rows = _read_rows(source, header)
    if header.names in (["start", "end", "text"], ["start", "end", "speaker", "text"]):
        return join_word_pieces(rows, source, lambda row: row.cells.get("text", ""), _join_piece)
    return rows


def is_whispers(header: Header) -> bool:
    """Whether this is the header of Whisper's TSV, which never quotes a cell."""
    return (header.delimiter, header.names) == ("\t", ["start", "end", "text"])


def _read_rows(source: Source, header: Header) -> Iterator[Row | None]:
    names = header.names
    while not names[-1].strip():  # Spreadsheets save empty columns.
        names = names[:-1]
    has_twins = len(set(names)) < len(names)
    for number, cells in _split_rows(source, header):
        if not cells:
            yield None
        elif len(cells) > len(names) and any(map(str.strip, cells[len(names) :])):
            raise InputError(
                f"{source.path}, line {number}: {len(cells)} cells under {len(names)} column "
                f"names. Put text that holds {header.delimiter!r} in double quotes."
            )
        elif cells != header.names and any(map(str.strip, cells)):
            row = dict(zip(names, cells, strict=False))
            if has_twins:  # Of two columns with one name, the first counts.
                row = {name: cells[names.index(name)] for name in row}
            yield Row(row, number)


def _split_rows(source: Source, header: Header) -> Iterator[tuple[int, list[str]]]:
    """Yield the line and the cells of each row, and no cells for a pause."""
    csv.field_size_limit(MAX_LINE_CHARS)
    delimiter, never_quotes = header.delimiter, is_whispers(header)
    lines = source.lines()
    number = sum(1 for _ in islice(filter(None, lines), header.line + 1)) + 1
    ahead: list[str] = []
    while (line := ahead.pop() if ahead else next(lines, None)) is not None:
        if not line:
            yield number, []
            continue
        if '"' in line and delimiter == "\t" and not never_quotes:
            is_quoted = _is_quoted_tsv(line, lines, ahead, header)
        else:
            is_quoted = '"' in line and not never_quotes
        if not is_quoted:
            cells = line.removesuffix("\n").split(delimiter)
            yield number, [x.lstrip(" ") for x in cells] if f"{delimiter} " in line else cells
            number += 1
            continue
        more = chain([line], ahead and [ahead.pop()], filter(None, lines))
        reader = csv.reader(more, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error as error:
            raise InputError(
                f"{source.path}, line {number}: a quote is not closed, or text follows it "
                f'({error}). Write " in a quoted cell as "".'
            ) from error
        yield number, cells
        number += reader.line_num


def _is_quoted_tsv(line: str, lines: Iterator[str], ahead: list[str], header: Header) -> bool:
    """Whether a line's quotes enclose cells, as from a spreadsheet, and are no part of the text.

    To tell, this may move the next line to `ahead`.
    """
    try:
        next(csv.reader([line], delimiter="\t", skipinitialspace=True, strict=True))
    except csv.Error as error:
        if "end of data" not in str(error):
            return False
        ahead += islice(filter(None, lines), 1)
        return any(text.count("\t") != len(header.names) - 1 for text in (line, *ahead))
    return True


def _join_piece(word: Row, piece: Row) -> Row:
    word.cells.update(text=word.cells["text"] + piece.cells["text"], end=piece.cells["end"])
    return word


def _refuse_header(number: int, line: str, source: Source) -> NoReturn:
    place = f"{source.path}, line {number}"
    try:
        check_columns(_split(line[:10_000], max(",\t;|", key=line.count)), source.columns)
    except InputError as error:
        raise error.at(place) from error
    raise InputError(f"{place}: this row is like those below it. Add one that names the columns.")


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.rstrip("\n")], delimiter=delimiter, skipinitialspace=True), [])
