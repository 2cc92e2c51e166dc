"""`skipner redact`."""

import io
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack, closing
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, TextIO, cast

import typer

from skipner_spacy.cli import transcript_options as transcripts
from skipner_spacy.cli.console import console, track
from skipner_spacy.cli.copy_paths import plan_copies
from skipner_spacy.cli.options import ModelOption
from skipner_spacy.cli.outputs import compressing, open_output
from skipner_spacy.core.garbage import pausing_gc
from skipner_spacy.core.progress import quietly
from skipner_spacy.formats.control_characters import replace_controls
from skipner_spacy.formats.inputs import is_pipe

if TYPE_CHECKING:
    from skipner_spacy.conversations.outcomes import Outcome
    from skipner_spacy.conversations.redaction.job import RedactionJob


class Style(StrEnum):
    label = "label"
    mask = "mask"
    surrogate = "surrogate"


def redact(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(help="Transcripts, folders of them, or - for standard input."),
    ],
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE|DIR",
            help="The copy, or the folder for the copies.",
            show_default="standard output, for one file",
        ),
    ] = "-",
    style: Annotated[
        Style, typer.Option(help="Write a placeholder, stars, or a made-up value.")
    ] = Style.label,
    also: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="Remove this too, such as ORG.")
    ] = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="Leave this in, such as PER.")
    ] = None,
    keep_column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Redact this column too, where it would be dropped."),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            min=0.001, max=1, help="The confidence that a word needs. Lower removes more."
        ),
    ] = None,
    log: Annotated[
        Path | None,
        typer.Option(help="A JSONL file for the label, place and time of each removal."),
    ] = None,
    model: ModelOption = None,
    catalogue: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A list or CSV of your own names to remove too."),
    ] = None,
    n_process: transcripts.ProcessesOption = 1,
    scheduler: transcripts.ClusterOption = None,
    input_format: transcripts.InputFormatOption = None,
    encoding: transcripts.EncodingOption = None,
    date: transcripts.DateOption = None,
    any_language: transcripts.AnyLanguageOption = False,
    text_column: transcripts.TextColumn = None,
    speaker_column: transcripts.SpeakerColumn = None,
    start_column: transcripts.StartColumn = None,
    end_column: transcripts.EndColumn = None,
    conversation_column: transcripts.ConversationColumn = None,
    channel_column: transcripts.ChannelColumn = None,
) -> None:
    """Write copies of transcripts without their personal data."""
    with pausing_gc():
        from skipner_spacy.conversations.redaction.job import REMOVED, RedactionJob, redact_files
        from skipner_spacy.conversations.redaction.policy import Policy
        from skipner_spacy.formats.transcripts.columns import plain_name

    policy = Policy.from_options(style.value, also or (), keep or ())
    reading = transcripts.parse_reading(context)
    job = RedactionJob(
        policy, model, threshold, reading, tuple(keep_column or ()), bool(log), catalogue
    )
    copies = plan_copies(paths, output, log, any_suffix=bool(input_format))
    files = list(copies)
    counts: Counter[str] = Counter()
    n_failed = 0
    unseen = list(keep_column or ())
    with ExitStack() as stack:
        log_stream = stack.enter_context(open_output(log)) if log else None
        outcomes: Iterable[Outcome]
        target = copies[files[0]]
        if len(files) == 1 and is_pipe(files[0]) and (target is None or target.is_fifo()):
            outcomes = [_redact_live(files[0], job, target, log_stream)]
        else:
            outcomes = stack.enter_context(
                closing(redact_files(files, job, n_process=n_process, scheduler=scheduler))
            )
        shown = track if len(files) > 1 else quietly
        for outcome, file in zip(shown(outcomes, "Redacting", len(files)), files, strict=True):
            errors = outcome.errors or _save(outcome, copies[file], log_stream)
            n_failed += bool(errors)
            counts.update(() if errors else outcome.counts)
            unseen = [name for name in unseen if plain_name(name) not in outcome.columns]
            for error in errors:
                console.print(f"Error: {error}", style="red")
        console.print(
            f"Files: {len(files) - n_failed:,} redacted, {n_failed:,} failed. "
            f"Mentions removed: {counts.pop(REMOVED, 0):,}."
        )
        if dropped := ", ".join(f"{kind} ({n:,})" for kind, n in counts.most_common() if n):
            console.print(f"Dropped from the copies: {dropped}.")
        if n_failed == len(files):
            raise typer.Exit(1)  # An earlier log is not replaced by nothing.
    for name in unseen:
        message = f"--keep-column {name!r}: no row has this column, so no copy has. Check its name."
        console.print(f"Error: {message}", style="red")
    if n_failed or unseen:
        raise typer.Exit(1)


def _save(outcome: "Outcome", target: Path | None, log: BinaryIO | None) -> list[str]:
    """Write a file's copy and its part of the log. Returns what went wrong."""
    from skipner_spacy.conversations.redaction.job import LogPart

    if not outcome.n_parts:
        return []
    parts = iter(outcome.parts)
    first_row = []
    try:
        with open_output(target) as raw, compressing(raw, target) as stream:
            for part in parts:
                if isinstance(part, LogPart):
                    first_row.append(part)
                    break
                stream.write((part if target else replace_controls(part)).encode())
    except OSError as error:
        return [f"{target or 'standard output'}: {error.strerror or error}."]
    if log:
        log.writelines(part.text.encode() for part in chain(first_row, parts))
    return []


def _redact_live(
    path: Path, job: "RedactionJob", target: Path | None, log: BinaryIO | None
) -> "Outcome":
    from skipner_spacy.conversations.redaction.job import redact_live

    def write_log(line: str) -> None:
        if log:
            log.write(line.encode())
            log.flush()

    with open_output(target) as stream:
        return redact_live(path, job, cast(TextIO, _Printable(stream)), write_log)


class _Printable(io.TextIOBase):
    """A text stream that passes no control character on."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(replace_controls(text).encode())
        return len(text)

    def flush(self) -> None:
        if not self._stream.closed:
            self._stream.flush()
