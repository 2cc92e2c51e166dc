"""`skipner tag`."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from skipner_spacy.cli.console import console, track
from skipner_spacy.cli.options import ModelOption, check_uncompressed
from skipner_spacy.core.files import replacing
from skipner_spacy.core.garbage import pausing_gc
from skipner_spacy.core.progress import quietly
from skipner_spacy.formats.inputs import STDIN, find_files


class Format(StrEnum):
    jsonl = "jsonl"
    csv = "csv"
    html = "html"
    text = "text"
    conll = "conll"
    spacy = "spacy"
    prodigy = "prodigy"
    doccano = "doccano"


_OTHER_SUFFIXES = {"": "jsonl", "json": "jsonl", "ndjson": "jsonl", "htm": "html", "txt": "text"}


def _column(holds: str) -> Any:
    return typer.Option(
        help=f"The column or key with {holds}.", metavar="NAME", rich_help_panel="CSV and JSONL"
    )


def tag(
    paths: Annotated[
        list[Path],
        typer.Argument(help="Transcripts, folders of them, or - for standard input."),
    ],
    model: ModelOption = None,
    format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            "-f",
            help="By default the output's suffix decides; else text in a terminal, else jsonl.",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(min=0.001, max=1, help="The confidence that an entity needs.")
    ] = None,
    n_process: Annotated[
        int, typer.Option("--n-process", "-n", min=1, help="How many files to tag at once.")
    ] = 1,
    input_format: Annotated[
        str | None, typer.Option(help="Read each file as if it had this suffix, such as vtt.")
    ] = None,
    text_column: Annotated[str | None, _column("what was said")] = None,
    speaker_column: Annotated[str | None, _column("the speaker")] = None,
    start_column: Annotated[str | None, _column("the start time")] = None,
    end_column: Annotated[str | None, _column("the end time")] = None,
    conversation_column: Annotated[str | None, _column("the conversation's name")] = None,
    channel_column: Annotated[str | None, _column("the audio channel")] = None,
) -> None:
    """Find who named what, and when, in transcripts."""
    from skipner_spacy.formats.transcripts.reading import SUFFIXES, check_format

    check_format(input_format)
    output = None if output == Path("-") else output
    to_terminal = output is None and sys.stdout.isatty()
    files = find_files(paths, None if input_format else SUFFIXES)
    _check_output(output, files)
    format = format or _default_format(output, to_terminal)
    if format == Format.spacy and to_terminal:
        raise ValueError("The spacy format is binary. Name a file for it with --output.")

    with pausing_gc():
        from skipner_spacy.conversations.batch import Job, Summary, Tagged, tag_files
        from skipner_spacy.formats.output import get_writer

    columns = {
        "text": text_column,
        "speaker": speaker_column,
        "start": start_column,
        "end": end_column,
        "conversation": conversation_column,
        "channel": channel_column,
    }
    writer = get_writer(format, colour=to_terminal and not os.environ.get("NO_COLOR"))
    chosen = {role: name for role, name in columns.items() if name is not None}
    job = Job(writer, model, threshold, input_format, chosen)
    summary = Summary()

    def parts(outcomes: Iterable[Tagged]) -> Iterator[Any]:
        # A bar would be drawn over results that go to the same screen.
        shown = track if len(files) > 1 and not to_terminal else quietly
        for outcome in shown(outcomes, "Tagging", len(files)):
            summary.add(outcome)
            if outcome.error:
                console.print(f"Error: {outcome.error}", style="red")
            yield from outcome.parts
        console.print(
            f"Files: {summary.n_tagged:,} tagged, {summary.n_empty:,} empty, "
            f"{summary.n_failed:,} failed. Entities: {summary.n_entities:,}."
        )
        if summary.n_failed == len(files):
            raise typer.Exit(1)  # An earlier output is not replaced by nothing.

    with (
        _open_output(output) as stream,
        closing(tag_files(files, job, n_process=n_process)) as outcomes,
    ):
        for piece in writer.join(parts(outcomes)):
            stream.write(piece.encode() if isinstance(piece, str) else piece)
            if to_terminal:
                stream.flush()
    if summary.n_failed:
        raise typer.Exit(1)


def _default_format(output: Path | None, to_terminal: bool) -> Format:
    if output is None:
        return Format.text if to_terminal else Format.jsonl
    suffix = output.suffix[1:].lower()
    name = _OTHER_SUFFIXES.get(suffix, suffix)
    if name not in Format.__members__:
        raise ValueError(f"{output}: give --format, as one of {', '.join(Format)}.")
    return Format(name)


def _check_output(output: Path | None, files: list[Path]) -> None:
    if output is not None:
        if output.is_dir():
            raise ValueError(f"{output} is a folder. Give --output the name of a file.")
        check_uncompressed(output)
    if (target := _identify(output or sys.stdout)) is None:
        return
    for file in files:
        if _identify(sys.stdin if file == STDIN else file) == target:
            raise ValueError(f"{file} is both an input and the output. Write somewhere else.")


def _identify(file: Any) -> tuple[int, int] | None:
    """Return what a regular file has in common with its links and open streams."""
    with suppress(OSError):
        status = os.stat(file if isinstance(file, Path) else file.fileno())  # noqa: PTH116
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


@contextmanager
def _open_output(output: Path | None) -> Iterator[BinaryIO]:
    if output is None:
        try:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            # The reader, such as `head`, has enough. Python would fail again flushing at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit from None
    else:
        with replacing(output) as draft, draft.open("wb") as stream:
            yield stream
