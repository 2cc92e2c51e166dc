"""The job of `skipner redact`: from each transcript to the parts of its copy and of the log."""

import io
import os
import shutil
import sys
import tempfile
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TextIO, cast

from skipner_spacy.conversations.outcomes import Outcome, Work, run_files
from skipner_spacy.conversations.redaction.copies import FileRedactor, Log
from skipner_spacy.conversations.redaction.policy import Policy, check_labels, load_finder
from skipner_spacy.conversations.settings import skip_unread_attributes
from skipner_spacy.conversations.sources import Reading
from skipner_spacy.conversations.tagging import FileTagger
from skipner_spacy.core.garbage import pausing_gc
from skipner_spacy.formats.copies import write_copy
from skipner_spacy.formats.inputs import STDIN, is_pipe
from skipner_spacy.formats.output.spool import Spool
from skipner_spacy.formats.output.tables import format_json_line

# The key in `Outcome.counts` of the mentions that were removed. The others are what was dropped.
REMOVED = "removed"
_PART_CHARS = 2**20


@dataclass(frozen=True)
class RedactionJob:
    """What to do with each file."""

    policy: Policy = field(default_factory=Policy)
    model: str | None = None
    threshold: float | None = None
    reading: Reading = field(default_factory=Reading)
    keep_columns: tuple[str, ...] = ()
    keeps_log: bool = False
    catalogue: str | None = None


class LogPart(NamedTuple):
    """Lines of the log. A file's other parts are the text of its copy, and come first."""

    text: str


def redact_files(
    files: Sequence[Path], job: RedactionJob, *, n_process: int = 1, scheduler: str | None = None
) -> Generator[Outcome]:
    """Yield the outcome for each file. A pipe is read to its end first, as if it were a file."""
    return run_files(partial(_load_work, job), files, n_process, scheduler)


def redact_live(path: Path, job: RedactionJob, out: TextIO, log: Callable[[str], Any]) -> Outcome:
    """Write the copy of a pipe, and the lines of its log, as each turn ends."""
    outcome = Outcome()
    _write(_load_tagger(job), job, path, path, out, lambda row: log(_format(path, row)), outcome)
    return outcome


def _load_tagger(job: RedactionJob) -> FileTagger:
    with pausing_gc():
        nlp = load_finder(job.policy.labels, job.threshold, job.model, job.catalogue)
        check_labels(nlp, job.policy)
        skip_unread_attributes(nlp)
    return FileTagger(nlp, job.reading)


def _load_work(job: RedactionJob) -> Work:
    return partial(_redact_file, _load_tagger(job), job)


def _redact_file(tagger: FileTagger, job: RedactionJob, path: Path, spool: Spool) -> Outcome:
    outcome = Outcome()

    def add(part: str | LogPart) -> None:
        outcome.n_parts += 1
        spool.add(part)

    with _as_file(path) as source, Spool() as rows:
        out = _Parts(add)
        log = rows.add if job.keeps_log else None
        name = _write(tagger, job, source, path, cast(TextIO, out), log, outcome)
        out.finish()
        rows.file.seek(0)
        for row in rows.read(outcome.counts[REMOVED] * job.keeps_log):
            add(LogPart(_format(name, row)))
    return outcome


def _write(
    tagger: FileTagger,
    job: RedactionJob,
    source: Path,
    path: Path,
    out: TextIO,
    log: Log | None,
    outcome: Outcome,
) -> str:
    """Write the copy of `source`, which holds what `path` did. Returns the path fit for a log."""
    redactor = FileRedactor(tagger, job.policy, source, "/".join(path.parts[-2:]), log)
    dropped = write_copy(
        source,
        out,
        redactor,
        **job.reading.options,
        keep_columns=job.keep_columns,
        record=redactor.record,
    )
    outcome.counts.update(dropped, **{REMOVED: redactor.n_removed})
    outcome.columns = redactor.record.columns
    if redactor.safe_name == "/".join(path.parts[-2:]):
        return str(path)
    name = str(Path(*path.parts[:-2], redactor.safe_name))
    warnings.warn(
        f"The name of the file {name} holds something that was removed from its text. "
        "Check the name of its copy before you share it.",
        stacklevel=1,
    )
    return name


def _format(file: Path | str, row: Mapping[str, Any]) -> str:
    return format_json_line({"file": os.fsencode(file).decode(errors="replace"), **row})


@contextmanager
def _as_file(path: Path) -> Iterator[Path]:
    """Yield a file's own path, or that of a private copy of all that a pipe gives."""
    if not is_pipe(path):
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="skipner-") as folder:
        copy = Path(folder, f"input{''.join(path.suffixes)}")
        with (
            copy.open("wb") as file,
            nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as pipe,
        ):
            shutil.copyfileobj(pipe, file)
        try:
            yield copy
        except ValueError as error:
            raise ValueError(str(error).replace(str(copy), str(path))) from None


class _Parts(io.StringIO):
    """A text stream that hands on what it gets in large parts."""

    def __init__(self, add: Callable[[str], None]) -> None:
        super().__init__(newline="")
        self._add = add

    def write(self, text: str) -> int:
        """Take some text."""
        n_chars = super().write(text)
        if self.tell() > _PART_CHARS:
            self.finish()
        return n_chars

    def finish(self) -> None:
        """Hand on what is held."""
        self._add(self.getvalue())
        self.truncate(self.seek(0))
