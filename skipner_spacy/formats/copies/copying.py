"""Leading a transcript's cues through redaction, and to the writer of its format."""

import math
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from skipner_spacy.formats.copies.caption_writer import CaptionWriter
from skipner_spacy.formats.copies.line_writers import CtmWriter, PlainWriter
from skipner_spacy.formats.copies.names import FileNames
from skipner_spacy.formats.copies.replacements import Replacement, check_replacements, rewrite
from skipner_spacy.formats.copies.row_writers import JsonWriter, TableWriter
from skipner_spacy.formats.copies.writer import CopyWriter
from skipner_spacy.formats.errors import InputError, without_quotes
from skipner_spacy.formats.held_files import file_version
from skipner_spacy.formats.sorting import Sorter
from skipner_spacy.formats.transcripts.columns import plain_name
from skipner_spacy.formats.transcripts.cues import Conversation, Cue, copy_cue
from skipner_spacy.formats.transcripts.reading import GOES_ON, form_conversations, read_cues
from skipner_spacy.formats.transcripts.source import Source
from skipner_spacy.formats.transcripts.turns import clean_text

# Takes a conversation. Gives each of its cues with what to replace in it, and a function that
# redacts any other string of that conversation.
Redact = Callable[
    [Conversation], tuple[Iterable[tuple[Cue, Sequence[Replacement]]], Callable[[str], str]]
]

# More edits than this wait on the disk, and a pipe that never pauses is written this often.
MAX_HELD = 20_000
# The cues of a file of up to this size are kept for writing.
MAX_KEPT_CHARS = 4_000_000

_WRITERS: dict[str, type[CopyWriter]] = {
    "txt": PlainWriter,
    "ctm": CtmWriter,
    **dict.fromkeys(("vtt", "srt", "sbv"), CaptionWriter),
    **dict.fromkeys(("json", "jsonl", "ndjson", "json3"), JsonWriter),
    **dict.fromkeys(("csv", "tsv"), TableWriter),
}


@dataclass
class CopyRecord:
    """The names that a copy gives, and which of the columns to keep its source has."""

    names: FileNames = field(default_factory=FileNames)
    # As `plain_name` gives them.
    columns: set[str] = field(default_factory=set)


class _Edit(NamedTuple):
    """What a cue's redaction came to: its replacements, and the cells that were asked for."""

    cue_index: int
    replacements: Sequence[Replacement]
    cells: dict[str, Any] | None


def write_copy(
    path: Path,
    out: TextIO,
    redact: Redact,
    *,
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    keep_columns: Collection[str] = (),
    record: CopyRecord | None = None,
) -> Counter[str]:
    """Write a transcript again with its speech redacted. Return what was dropped, counted by kind.

    `redact` gets the conversations of `read_conversations`, and must give back every cue that is
    not empty. Its function for strings is called for the names of speakers, channels and the
    conversation, and for the cells of `keep_columns`, once their cue has been given back. Whatever
    else is not known to be safe is dropped. No error holds any text of the file. `record` is filled
    in as the copy is made.
    """
    open_source = partial(Source, path, format=format, columns=columns, encoding=encoding)
    source = open_source()
    job = _Job(out, redact, keep_columns, record or CopyRecord())
    if source.is_pipe:
        _copy_pipe(job, source)
    else:
        source = _copy_file(job, source, open_source)
    job.close(source)
    return +source.skipped


class _Job:
    def __init__(
        self, out: TextIO, redact: Redact, keep_columns: Collection[str], record: CopyRecord
    ) -> None:
        self._out, self._redact = out, redact
        self._keep_columns = frozenset(map(plain_name, keep_columns))
        self._names, self._seen_columns = record.names, record.columns
        self._writer: CopyWriter | None = None

    def find_edits(self, cues: Iterable[Cue | None], source: Source) -> Iterator[_Edit]:
        """Yield an edit for each spoken cue, in any order."""
        # For each cue that has gone to redaction and has not come back: its function for strings.
        away: dict[int, list[Callable[[str], str]]] = {}
        for conversation in form_conversations(cues, source):
            judge: list[Callable[[str], str]] = []
            sent = _note_sent(conversation.cues, away, judge)
            redacted, redact_string = self._redact(conversation._replace(cues=sent))
            judge.append(redact_string)
            for cue, replacements in redacted:
                if cue.text:
                    if replacements:
                        check_replacements(replacements, len(cue.text))
                    cells = self._judge(cue, away.pop(cue.index)[0], source.is_pipe)
                    yield _Edit(cue.index, replacements, cells)
            deque(sent, maxlen=0)
        if away:
            raise InputError(f"{source.path}: {len(away):,} cue(s) were never redacted.")

    def _judge(
        self, cue: Cue, redact: Callable[[str], str], is_live: bool
    ) -> dict[str, Any] | None:
        names = self._names[cue.conversation]
        if cue.conversation is not None and not names.is_judged:
            names.judge_conversation(cue.conversation, redact)
        if cue.opens_turn:  # Within a turn the speaker and the channel stay the same.
            for name in filter(None, (cue.speaker, cue.channel)):
                # In a live call, a name may be found only after its bearer has spoken.
                names.judge_speaker(name, redact, again=is_live)
        if not (self._keep_columns and cue.meta):
            return None
        return {
            name: value if (new := redact(str(value))) == str(value) else new
            for name, value in cue.meta.items()
            if plain_name(name) in self._keep_columns and isinstance(value, str | int | float)
        }

    def write(self, record: list[Cue], edits: list[_Edit | None], source: Source) -> None:
        """Write the cues of one record."""
        cues: list[Cue] = []
        if unseen := self._keep_columns - self._seen_columns:
            cells = getattr(record[0].record, "cells", record[0].meta) or ()
            self._seen_columns |= unseen.intersection(map(plain_name, cells))
        for cue, edit in zip(record, edits, strict=True):
            gap = " " if cue.text[:1] == " " else ""
            cue.text = rewrite(cue.text, edit.replacements if edit else (), source.skipped)
            cue.meta = None
            if cue.position is GOES_ON:
                cues[-1].text += gap + cue.text
            else:
                cues.append(cue)
        if self._keep_columns:
            cues[0].meta = next((edit.cells for edit in edits if edit and edit.cells), None)
        try:
            self._get_writer(source).write(cues, self._names[cues[0].conversation])
        except Exception:
            with without_quotes(source.path):
                raise

    def flush(self) -> None:
        """Let a reader of the copy see all that has been written."""
        if self._writer:
            self._writer.pause()
            self._out.flush()

    def close(self, source: Source) -> None:
        """Write the end of the copy."""
        self._get_writer(source).close()

    def _get_writer(self, source: Source) -> CopyWriter:
        if self._writer is None:
            self._writer = _WRITERS[source.format or "txt"](self._out, source, self._keep_columns)
        return self._writer


def _note_sent(cues: Iterable[Cue], away: dict[int, Any], value: object) -> Iterator[Cue]:
    for cue in cues:
        if cue.text:
            away[cue.index] = value
        yield cue


def _copy_file(job: _Job, source: Source, open_source: Callable[[], Source]) -> Source:
    """Find the edits in the order of the conversations, then write in the order of the file.

    A file that is too large to hold is read twice. Returns the reading that was written.
    """
    held: list[Cue] = []

    def hold(cues: Iterable[Cue | None]) -> Iterator[Cue | None]:
        for cue in cues:
            if cue and source.n_chars_read <= MAX_KEPT_CHARS:
                held.append(copy_cue(cue))
            yield cue

    version = file_version(source.path.stat())
    sorter = Sorter(attrgetter("cue_index"), tuple, _Edit)
    edits: list[_Edit] = []
    for edit in job.find_edits(hold(read_cues(source, may_quote=False)), source):
        if edit.replacements or edit.cells:
            edits.append(edit)
            if len(edits) > MAX_HELD:
                sorter.spill(edits)
    cues: Iterable[Cue] = held
    if source.n_chars_read > MAX_KEPT_CHARS:
        held.clear()
        format, source = source.format, open_source()
        source.format = format
        cues = filter(None, read_cues(source, may_quote=False))
    in_order = sorter.merge(edits)
    next_edit = next(in_order, None)
    for record in _group(cues):
        found: list[_Edit | None] = [None] * len(record)
        while next_edit and next_edit.cue_index <= record[-1].index:
            found[next_edit.cue_index - record[0].index] = next_edit
            next_edit = next(in_order, None)
        job.write(record, found, source)
    if file_version(source.path.stat()) != version:
        raise InputError(f"{source.path}: it changed while it was read. Try again.")
    return source


def _copy_pipe(job: _Job, source: Source) -> None:
    """Write each record as soon as it and all before it have been redacted."""
    unsorted: list[Cue] = []
    records: deque[list[Cue]] = deque()
    edits: dict[int, _Edit] = {}
    latest = -1.0  # The highest index that has an edit.

    def is_ready(cue: Cue) -> bool:
        # A heading waits for the speech below it, which brings the verdict on its name.
        has_no_name = cue.speaker is None and cue.conversation is None
        return cue.index in edits or (
            (has_no_name or cue.index < latest) and not clean_text(cue.text)
        )

    def write_ready(*, is_paused: bool) -> None:
        records.extend(_group(unsorted))
        # Unless the pipe has paused, more of the last record may come.
        unsorted[:] = [] if is_paused or not unsorted else records.pop()
        while records and all(map(is_ready, records[0])):
            record = records.popleft()
            job.write(record, [edits.pop(cue.index, None) for cue in record], source)
        if is_paused:
            job.flush()

    def tap(cues: Iterable[Cue | None]) -> Iterator[Cue | None]:
        for cue in cues:
            if cue:
                unsorted.append(copy_cue(cue))
            yield cue
            # By now, redaction has done all that it can with what has come.
            if cue is None or cue.index % MAX_HELD == MAX_HELD - 1:
                write_ready(is_paused=cue is None)

    for edit in job.find_edits(tap(read_cues(source, may_quote=False)), source):
        edits[edit.cue_index], latest = edit, max(latest, edit.cue_index)
    latest = math.inf
    write_ready(is_paused=True)


def _group(cues: Iterable[Cue]) -> Iterator[list[Cue]]:
    """Yield the cues of each record. Those of plain text have none, and come one by one."""
    group: list[Cue] = []
    last = None
    for cue in cues:
        record = getattr(cue.record, "result", cue.record)
        if group and cue.position is not GOES_ON and (record is None or record is not last):
            yield group
            group = []
        group.append(cue)
        last = record
    if group:
        yield group
