"""Tagging many transcripts: in order, in one process or several, past the files that fail."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language

from skipner_spacy.core.garbage import pausing_gc
from skipner_spacy.formats.inputs import STDIN
from skipner_spacy.formats.output import Writer
from skipner_spacy.formats.output.review import CANDIDATES
from skipner_spacy.formats.tokenizer import TurnTokenizer
from skipner_spacy.formats.transcripts.docs import read_transcript_file, trim_entities
from skipner_spacy.pipeline.loading import load_pipeline
from skipner_spacy.registry import FACTORY

# A worker takes files in batches of up to this size, so that small ones do not cost a trip each.
BATCH_FILES = 100
BATCH_BYTES = 1_000_000
# A doc is a whole conversation, so spaCy's usual batch of a thousand would fill the memory.
PIPE_BATCH_DOCS = 16


@dataclass(frozen=True)
class Job:
    """What to do with each file."""

    writer: Writer
    model: str | None = None
    threshold: float | None = None
    input_format: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)


class Tagged(NamedTuple):
    """The outcome for one file: what the writer made of each conversation, or why it failed."""

    parts: list[Any]
    n_entities: int = 0
    error: str | None = None


@dataclass
class Summary:
    n_tagged: int = 0
    n_empty: int = 0
    n_failed: int = 0
    n_entities: int = 0

    def add(self, tagged: Tagged) -> None:
        self.n_tagged += bool(tagged.parts)
        self.n_empty += not tagged.parts and tagged.error is None
        self.n_failed += tagged.error is not None
        self.n_entities += tagged.n_entities


def tag_files(
    files: Sequence[Path], job: Job, *, n_process: int = 1
) -> Generator[Tagged, None, None]:
    """Yield the outcome for each file in order. Close the generator to stop early."""
    n_process = min(n_process, len(files))
    if n_process > 1 and STDIN not in files:  # A worker has no standard input.
        yield from _tag_in_workers(files, job, n_process)
    else:
        yield from map(_load_tagger(job), files)


def _load_tagger(job: Job) -> Callable[[Path], Tagged]:
    with pausing_gc():
        nlp = load_pipeline(job.model)
        _configure(nlp, job)
        nlp("hello")  # A model that cannot run is one error, and not the fault of every file.
    tokenizer = TurnTokenizer(nlp)

    def tag(path: Path) -> Tagged:
        parts, n_entities = [], 0
        docs = read_transcript_file(path, tokenizer, format=job.input_format, columns=job.columns)
        try:
            for doc in nlp.pipe(docs, batch_size=PIPE_BATCH_DOCS):
                n_entities += trim_entities(doc)
                parts.append(job.writer.render(doc))
        except (ValueError, OSError) as error:
            return Tagged([], error=str(error) if str(path) in str(error) else f"{path}: {error}")
        return Tagged(parts, n_entities)

    return tag


def _configure(nlp: Language, job: Job) -> None:
    pipes: list[Any] = [
        pipe for name, pipe in nlp.pipeline if nlp.get_pipe_meta(name).factory == FACTORY
    ]
    if job.threshold is not None and not pipes:
        raise ValueError(
            f"{job.model} has no {FACTORY} component, so it has no threshold to set. "
            "Leave out --threshold."
        )
    for pipe in pipes:
        pipe.cfg["confidence_attr"] = "confidence"  # Where the writers look.
        if job.threshold is not None:
            pipe.cfg["threshold"] = job.threshold
    if pipes and job.writer.uses_candidates:
        pipes[-1].cfg["spans_key"] = CANDIDATES


def _tag_in_workers(files: Sequence[Path], job: Job, n_process: int) -> Iterator[Tagged]:
    # Forking is unsafe beside the thread that draws the progress bar.
    pool = ProcessPoolExecutor(n_process, multiprocessing.get_context("spawn"), _start_worker)
    pending: deque[Future[list[Tagged]]] = deque()
    n_done = 0
    batches = _batches(files, min(BATCH_FILES, len(files) // (4 * n_process)))
    try:
        while n_done < len(files):
            # Only a few batches are under way, so a slow reader of the output holds the work back.
            while len(pending) < 4 * n_process and (batch := next(batches, None)):
                pending.append(pool.submit(_tag_batch, job, batch))
            outcomes = pending.popleft().result()
            n_done += len(outcomes)
            yield from outcomes
    except BrokenProcessPool as error:
        raise ChildProcessError(
            f"A worker process died, perhaps for lack of memory, at or after {files[n_done]}. "
            f"Only {n_done:,} of {len(files):,} files were tagged. Try fewer processes."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(files: Sequence[Path], max_files: int) -> Iterator[list[Path]]:
    batch: list[Path] = []
    n_bytes = 0
    for path in files:
        batch.append(path)
        n_bytes += path.stat().st_size if path.is_file() else 0
        if len(batch) >= max_files or n_bytes >= BATCH_BYTES:
            yield batch
            batch, n_bytes = [], 0
    if batch:
        yield batch


def _start_worker() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # Otherwise a worker whose parent was killed waits for its next batch for ever.
    threading.Thread(target=exit_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.


_worker_tagger: Callable[[Path], Tagged] | None = None


def _tag_batch(job: Job, batch: list[Path]) -> list[Tagged]:
    global _worker_tagger
    # Loaded here because an error in the pool's initializer would not reach the parent.
    _worker_tagger = _worker_tagger or _load_tagger(job)
    return list(map(_worker_tagger, batch))
