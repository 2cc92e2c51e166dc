"""Choosing the reader for a file."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from operator import methodcaller
from pathlib import Path

from skipner_spacy.formats.inputs import check_line, format_suffix, read_lines
from skipner_spacy.formats.transcripts.captions import TIMING, read_captions
from skipner_spacy.formats.transcripts.ctm import read_ctm
from skipner_spacy.formats.transcripts.cues import Conversation, Cue
from skipner_spacy.formats.transcripts.delimited import N_HEADER_LINES, find_header, read_delimited
from skipner_spacy.formats.transcripts.json_files import read_json
from skipner_spacy.formats.transcripts.plain import read_plain
from skipner_spacy.formats.transcripts.rows import read_rows
from skipner_spacy.formats.transcripts.turns import mark_turns

FORMATS = ("txt", "vtt", "srt", "sbv", "json", "jsonl", "ndjson", "ctm", "csv", "tsv")
SUFFIXES = tuple(f".{name}" for name in FORMATS)

# Plain text is read, and given by `read_turn_texts`, in pieces of about this many characters.
PIECE_CHARS = 100_000

_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_CTM_LINE = re.compile(r"\S+\s+\S+\s+\d+\.\d+\s+\d+\.\d+\s+\S+(?:\s+\S+){0,3}\s*")
# Word processors put no-break spaces in and around the names of speakers.
_with_plain_spaces = methodcaller("replace", "\xa0", " ")


def check_format(format: str | None) -> None:
    """Raise unless `format` is one of `FORMATS`, or `None` to let each file tell its own."""
    if format is not None and format not in FORMATS:
        raise ValueError(f"{format!r} is not a transcript format: use {', '.join(FORMATS)}.")


def read_conversations(
    path: Path,
    *,
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    may_quote: bool = True,
) -> Iterator[Conversation]:
    """Yield each conversation in a file, its cues as `mark_turns` gives them.

    The rows of one conversation are brought together wherever in the file they stand.
    """
    conversations: dict[str | None, list[Cue]] = {}
    for name, cues, _ in _read_runs(path, format, columns or {}, is_held=True):
        conversations.setdefault(name, []).extend(cues)
    for name in list(conversations):
        yield Conversation(name, mark_turns(conversations.pop(name)))


def read_turn_texts(path: Path) -> Iterator[Iterator[str]]:
    """Yield, for each conversation in a file, an iterator over the texts of its turns.

    This streams, so use each iterator up before taking the next. A very long turn comes in pieces,
    and a conversation whose rows lie apart comes once for each run of them. Lines without times
    keep their line ends.
    """
    for _, cues, _ in _read_runs(path, None, {}, is_held=False):
        yield _join_turns(mark_turns(cues))


def _join_turns(cues: Iterable[Cue]) -> Iterator[str]:
    parts: list[str] = []
    n_chars = 0
    for cue in cues:
        if parts and (cue.opens_turn or n_chars >= PIECE_CHARS):
            yield "".join(parts[1:])
            parts, n_chars = [], 0
        parts += "\n" if cue.start is None else " ", cue.text
        n_chars += len(cue.text)
    if parts:
        yield "".join(parts[1:])


def _read_runs(
    path: Path, format: str | None, columns: Mapping[str, str], *, is_held: bool
) -> Iterable[Conversation]:
    check_format(format)
    if format is None and (suffix := format_suffix(path)) in SUFFIXES[1:]:
        format = suffix[1:]
    if format in (None, "txt"):
        pieces = map(_with_plain_spaces, read_lines(path, max_chars=PIECE_CHARS, is_held=is_held))
        top = list(islice(pieces, N_HEADER_LINES))
        format = format or _recognise(top, columns)
        if format == "txt":
            return [Conversation(None, read_plain(chain(top, pieces)))]
        lines = _whole_lines(chain(top, pieces), path)
    else:
        lines = map(_with_plain_spaces, read_lines(path, is_held=is_held))
    if format in ("vtt", "srt", "sbv"):
        return [Conversation(None, read_captions(lines, path))]
    if format == "ctm":
        return read_ctm(lines, path)
    if format in ("csv", "tsv"):
        return read_rows(read_delimited(lines, path, columns), columns)
    return read_json(lines, path, columns)


def _recognise(top: list[str], columns: Mapping[str, str]) -> str:
    """Tell the format from the first lines, for standard input, `.txt` and unknown suffixes."""
    lines = [line for line in top if line.strip() and not line.startswith(";;")]
    if not lines:
        return "txt"
    timings = (TIMING.fullmatch(line.strip()) for line in lines[:5])
    if lines[0].startswith("WEBVTT") or any(timings):
        return "vtt"
    if _JSON_START.match("".join(lines[:3])):
        return "json"
    if all(map(_CTM_LINE.fullmatch, lines)):
        return "ctm"
    header = find_header(lines[:1], columns) if re.search("[,\t;|]", lines[0]) else None
    return "csv" if header and (header.n_roles > 1 or "text" in columns) else "txt"


def _whole_lines(pieces: Iterable[str], path: Path) -> Iterator[str]:
    held: list[str] = []
    number, n_chars = 1, 0
    for piece in pieces:
        if piece[-1] == "\n" and not held:
            number += 1
            yield piece
            continue
        held.append(piece)
        n_chars += len(piece.removesuffix("\n"))
        check_line(n_chars, path, number)
        if piece[-1] == "\n":
            yield "".join(held)
            held, number, n_chars = [], number + 1, 0
    if held:
        yield "".join(held)
