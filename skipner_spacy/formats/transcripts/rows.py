"""Conversations from the rows of a table, whether it came as CSV or as JSON."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain, groupby, islice
from typing import Any

from skipner_spacy.formats.inputs import errors_at
from skipner_spacy.formats.transcripts.columns import check_columns, in_milliseconds
from skipner_spacy.formats.transcripts.cues import Conversation, Cue, to_name, to_seconds
from skipner_spacy.formats.transcripts.plain import split_lines
from skipner_spacy.formats.transcripts.prefixes import read_prefixes

# A row's place, for messages, and its cells by column name.
Row = tuple[str, dict[str, Any]]

# A time past this is a date, counted from 1970, and not a place in a recording.
_EARLIEST_DATE = 1e8


def read_rows(rows: Iterable[Row], chosen: Mapping[str, str]) -> Iterator[Conversation]:
    """Yield a conversation for each run of rows that name the same one."""
    named = _in_seconds(_to_cues(rows, chosen))
    for name, run in groupby(named, key=lambda pair: pair[0]):
        cues = (cue for _, cue in run)
        first = next(cues)
        cues_again = chain([first], cues)
        has_speakers = first.speaker is not None or first.channel is not None
        yield Conversation(name, cues_again if has_speakers else read_prefixes(_lines(cues_again)))


def _to_cues(rows: Iterable[Row], chosen: Mapping[str, str]) -> Iterator[tuple[str | None, Cue]]:
    rows = iter(rows)
    sample = list(islice(rows, 100))
    # JSON objects may leave keys out, so a column is missing only if the first rows all lack it.
    usual = dict.fromkeys(name for _, cells in sample for name in cells)
    columns_of = lru_cache(64)(lambda names: check_columns(usual | dict.fromkeys(names), chosen))
    for place, cells in chain(sample, rows):
        with errors_at(place):
            named = _to_cue(cells, columns_of(tuple(cells)))
        yield named


def _to_cue(cells: dict[str, Any], columns: dict[str, str]) -> tuple[str | None, Cue]:
    if columns["text"] not in cells:
        raise ValueError(f"this row has no {columns['text']!r:.60}")
    values = {role: cells.get(name) for role, name in columns.items()}
    if isinstance(text := values["text"], dict | list):
        raise ValueError(f"{columns['text']!r} holds {text!r:.60}, which is not text")
    cue = Cue(
        "" if text is None else str(text),
        _to_time(values, columns, "start"),
        _to_time(values, columns, "end"),
        to_name(values.get("speaker")),
        to_name(values.get("channel")),
    )
    # With no speaker and no time, nothing says that a row goes on from the one before.
    cue.opens_turn = cue.start is None and cue.speaker is None and cue.channel is None
    return to_name(values.get("conversation")), cue


def _to_time(values: dict[str, Any], columns: dict[str, str], role: str) -> float | None:
    value = values.get(role)
    try:
        seconds = to_seconds(value)
    except ValueError as error:
        try:
            date = datetime.fromisoformat(str(value).strip())
        except ValueError:
            raise ValueError(
                f"{error}. Correct it, or leave the column out with --{role}-column ''"
            ) from error
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    return seconds / 1000 if seconds and in_milliseconds(columns[role]) else seconds


def _in_seconds(named: Iterator[tuple[str | None, Cue]]) -> Iterator[tuple[str | None, Cue]]:
    """Make times count seconds from the start of their conversation."""
    sample = list(islice(named, 100))
    timed = [(cue.start, cue.end, cue.text) for _, cue in sample]
    # Whisper's TSV counts milliseconds without saying so. No one takes 30 seconds over each word.
    paces = [
        start % 1 == end % 1 == 0 and end - start > 30 * len(text.split())
        for start, end, text in timed
        if start is not None and end is not None
    ]
    unit = 1000 if sum(paces) * 2 > len(paces) else 1
    origins: dict[str | None, float] = {}
    for name, cue in chain(sample, named):
        is_date = cue.start is not None and cue.start > _EARLIEST_DATE
        if cue.start is not None and (is_date or unit > 1):
            origin = origins.setdefault(name, cue.start) if is_date else 0
            scale = 1000 if cue.start > 1000 * _EARLIEST_DATE else unit
            cue.start = round((cue.start - origin) / scale, 6)
            cue.end = cue.end and round((cue.end - origin) / scale, 6)
        yield name, cue


def _lines(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Split cells into lines, since one may hold a whole transcript with its speakers."""
    for cue in cues:
        for i, line in enumerate(split_lines(f"{text}\n" for text in cue.text.splitlines())):
            line.start, line.end = cue.start, cue.end
            line.speaker, line.channel = cue.speaker, cue.channel
            line.opens_turn |= i == 0 and cue.opens_turn
            yield line
