"""Running a job on many files: in order, here or on workers, past the files that fail.

A file's results wait in a private temporary file until all of it has been read, so that one that
fails half way leaves none.
"""

import io
import logging
import pickle
import tempfile
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any

from skipner_spacy.formats.held_files import HeldFile, Parcel, pack_file
from skipner_spacy.formats.inputs import is_pipe
from skipner_spacy.formats.output.spool import Spool

# What ends the work on one file, and not the run.
FILE_ERRORS = (ValueError, OSError, MemoryError)
# A larger file is not sent to a cluster, since each machine on its way would hold all of it.
MAX_SENT_BYTES = 200_000_000

logger = logging.getLogger("skipner_spacy")


@dataclass
class Outcome:
    """What became of one file. Take all of `parts` before you read the other fields."""

    parts: Iterable[Any] = ()
    n_parts: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    # Those that the file has, of the columns that the job was told to keep.
    columns: set[str] = field(default_factory=set)


# Adds a file's parts to a spool, and raises if it fails. For a pipe it may give lazy `parts`.
Work = Callable[[Path, Spool], Outcome]


def run_files(
    load: Callable[[], Work], files: Sequence[Path], n_process: int, scheduler: str | None = None
) -> Generator[Outcome]:
    """Yield the outcome for each file in order. Close the generator to stop early."""
    n_process = min(n_process, len(files))
    if scheduler:
        yield from _run_on_cluster(load(), files, scheduler)
    elif n_process < 2 or any(map(is_pipe, files)):  # A worker cannot open our pipes.
        yield from _run_here(load(), files)
    else:
        yield from _run_in_processes(load, files, n_process)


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


def _run_here(work: Work, files: Iterable[Path]) -> Iterator[Outcome]:
    for path in files:
        with Spool() as spool:
            outcome = _run_file(work, path, spool)
            spool.file.seek(0)
            outcome.parts = outcome.parts or spool.read(outcome.n_parts)
            yield outcome


def _run_in_processes(
    load: Callable[[], Work], files: Sequence[Path], n_process: int
) -> Iterator[Outcome]:
    """The workers read the files, and leave the parts in a temporary folder."""
    from skipner_spacy.conversations.workers import start_workers

    with (
        tempfile.TemporaryDirectory(prefix="skipner-") as scratch,
        start_workers(lambda: partial(_run_paths, load(), scratch), n_process) as workers,
        closing(workers.map(files)) as batches,
    ):
        for name, outcomes in batches:
            with Path(name).open("rb") as file:
                yield from _with_parts(outcomes, file)
            Path(name).unlink()


def _run_paths(work: Work, scratch: str, batch: list[Path]) -> tuple[str, list[Outcome]]:
    with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as file:
        return file.name, [_run_file(work, path, Spool(file)) for path in batch]


def _run_on_cluster(work: Work, files: Sequence[Path], scheduler: str) -> Iterator[Outcome]:
    """The workers need no disk: they are sent the loaded work and the files, and send the parts."""
    import cloudpickle

    from skipner_spacy.conversations.workers import start_workers

    kept = {path for path in files if is_pipe(path) or path.stat().st_size > MAX_SENT_BYTES}
    if kept:
        logger.info(
            f"{len(kept):,} file(s), such as {min(kept)}, are done on this machine: pipes and "
            f"files of over {MAX_SENT_BYTES:,} bytes are not sent to a cluster."
        )
    load = partial(pickle.loads, cloudpickle.dumps(partial(_run_parcels, work)))
    with (
        start_workers(load, 1, scheduler) as workers,
        closing(workers.map([path for path in files if path not in kept], pack_file)) as batches,
    ):
        sent = (each for data, batch in batches for each in _with_parts(batch, io.BytesIO(data)))
        for path in files:
            yield from _run_here(work, [path]) if path in kept else [next(sent)]


def _run_parcels(work: Work, batch: list[Parcel]) -> tuple[bytes, list[Outcome]]:
    file = io.BytesIO()
    outcomes = [_run_file(work, HeldFile.unpack(parcel), Spool(file)) for parcel in batch]
    return file.getvalue(), outcomes


def _with_parts(outcomes: list[Outcome], file: IO[bytes]) -> Iterator[Outcome]:
    for outcome in outcomes:
        outcome.parts = Spool(file).read(outcome.n_parts)
        yield outcome
