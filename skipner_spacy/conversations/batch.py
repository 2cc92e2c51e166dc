"""The job of `skipner tag`: from many transcripts to the parts of one output."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from skipner_spacy.conversations.outcomes import (
    FILE_ERRORS,
    Outcome,
    Work,
    describe_failure,
    run_files,
)
from skipner_spacy.conversations.settings import configure, skip_unread_attributes
from skipner_spacy.conversations.sources import Reading
from skipner_spacy.conversations.tagging import FileTagger
from skipner_spacy.core.garbage import pausing_gc
from skipner_spacy.formats.inputs import is_pipe
from skipner_spacy.formats.output import Writer
from skipner_spacy.formats.output.review import CANDIDATES
from skipner_spacy.formats.output.spool import Spool
from skipner_spacy.pipeline.loading import load_pipeline


@dataclass(frozen=True)
class Job:
    """What to do with each file."""

    writer: Writer
    model: str | None = None
    # Settings of the component, as `configure` takes them.
    settings: Mapping[str, Any] = field(default_factory=dict)
    reading: Reading = field(default_factory=Reading)
    # Whether somebody waits for a pipe's results, which then cannot be held back.
    is_live: bool = False


@dataclass
class Summary:
    """The counts of a run."""

    n_tagged: int = 0
    n_empty: int = 0
    n_failed: int = 0
    n_entities: int = 0
    n_parts: int = 0

    def add(self, outcome: Outcome) -> None:
        """Count a file."""
        self.n_failed += bool(outcome.errors)
        self.n_tagged += bool(outcome.n_parts and not outcome.errors)
        self.n_empty += not (outcome.n_parts or outcome.errors)
        self.n_entities += outcome.counts["entities"]
        self.n_parts += outcome.n_parts

    def describe(self) -> str:
        """Return the counts as a line for people."""
        return (
            f"Files: {self.n_tagged:,} tagged, {self.n_empty:,} empty, {self.n_failed:,} failed. "
            f"Entities: {self.n_entities:,}."
        )


def tag_files(
    files: Sequence[Path], job: Job, *, n_process: int = 1, scheduler: str | None = None
) -> Generator[Outcome]:
    """Yield the outcome for each file, whose parts are what the writer made of each piece."""
    return run_files(partial(_load_tagger, job), files, n_process, scheduler)


def _load_tagger(job: Job) -> Work:
    with pausing_gc():
        nlp = load_pipeline(job.model)
        skip_unread_attributes(nlp)
        pipes = configure(nlp, job.settings)
        for pipe in pipes:
            pipe.cfg["confidence_attr"] = "confidence"  # Where the writers look.
        if pipes and job.writer.uses_candidates:
            pipes[-1].cfg["spans_key"] = CANDIDATES
        nlp("hello")  # A model that cannot run is one error, and not the fault of every file.
    return partial(_tag_file, FileTagger(nlp, job.reading), job)


def _tag_file(tagger: FileTagger, job: Job, path: Path, spool: Spool) -> Outcome:
    outcome = Outcome()

    def parts() -> Iterator[Any]:
        for doc, n_entities in tagger.tag(path, outcome.errors.append, is_live=job.writer.streams):
            outcome.n_parts += 1
            outcome.counts["entities"] += n_entities
            yield job.writer.render(doc)

    def live_parts() -> Iterator[Any]:
        try:
            yield from parts()
        except FILE_ERRORS as error:
            outcome.errors.append(describe_failure(path, error))

    if job.is_live and is_pipe(path):
        outcome.parts = live_parts()
    else:
        for part in parts():
            spool.add(part)
    return outcome
