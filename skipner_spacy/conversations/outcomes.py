"""Running a job on many files: in order, in one process or several, past the files that fail.

A file's results wait in a private temporary file until all of it has been read, so that one that
fails half way leaves none.
"""

import tempfile
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from skipner_spacy.conversations.workers import map_batches
from skipner_spacy.formats.inputs import is_pipe
from skipner_spacy.formats.output.spool import Spool

# What ends the work on one file, and not the run.
FILE_ERRORS = (ValueError, OSError, MemoryError)


@dataclass
class Outcome:
    """What became of one file. Take all of `parts` before you read the other fields."""

    parts: Iterable[Any] = ()
    n_parts: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)


# Adds a file's parts to a spool, and raises if it fails. For a pipe it may give lazy `parts`.
Work = Callable[[Path, Spool], Outcome]


def run_files(
    load: Callable[[], Work], files: Sequence[Path], n_process: int
) -> Generator[Outcome, None, None]:
    """Yield the outcome for each file in order. Close the generator to stop early."""
    n_process = min(n_process, len(files))
    if n_process < 2 or any(map(is_pipe, files)):  # A worker cannot open our pipes.
        work = load()
        for path in files:
            with Spool() as spool:
                outcome = _run_file(work, path, spool)
                spool.file.seek(0)
                outcome.parts = outcome.parts or spool.read(outcome.n_parts)
                yield outcome
        return
    with (
        tempfile.TemporaryDirectory(prefix="skipner-") as scratch,
        closing(map_batches(partial(_load_worker, load, scratch), files, n_process)) as batches,
    ):
        for name, outcomes in batches:
            with Spool(Path(name).open("rb")) as spool:
                for outcome in outcomes:
                    outcome.parts = spool.read(outcome.n_parts)
                    yield outcome
            Path(name).unlink()


def describe_failure(path: Path, error: Exception) -> str:
    """Return the message for one of `FILE_ERRORS`, with the name of the file."""
    cause = "there is too little memory for it." if isinstance(error, MemoryError) else str(error)
    return cause if cause.startswith(str(path)) else f"{path}: {cause}"


def _run_file(work: Work, path: Path, spool: Spool) -> Outcome:
    start = spool.file.tell()
    try:
        return work(path, spool)
    except FILE_ERRORS as error:
        spool.file.seek(start)
        return Outcome(errors=[describe_failure(path, error)])


def _load_worker(
    load: Callable[[], Work], scratch: str
) -> Callable[[list[Path]], tuple[str, list[Outcome]]]:
    work = load()

    def run_batch(batch: list[Path]) -> tuple[str, list[Outcome]]:
        with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as file:
            return file.name, [_run_file(work, path, Spool(file)) for path in batch]

    return run_batch
