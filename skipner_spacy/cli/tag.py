"""`skipner tag`."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from skipner_spacy.cli import transcript_options as transcripts
from skipner_spacy.cli.console import console, track
from skipner_spacy.cli.options import (
    CatalogueOption,
    LabelSetOption,
    ModelOption,
    check_uncompressed,
)
from skipner_spacy.cli.outputs import check_apart, open_output
from skipner_spacy.core.garbage import pausing_gc
from skipner_spacy.core.progress import quietly
from skipner_spacy.formats.inputs import is_pipe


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


def tag(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(help="Transcripts, folders of them, or - for standard input."),
    ],
    model: ModelOption = None,
    label_set: LabelSetOption = None,
    catalogue: CatalogueOption = None,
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
    """Find who named what, and when, in transcripts."""
    with pausing_gc():
        from skipner_spacy.conversations.batch import Job, Summary, tag_files
        from skipner_spacy.conversations.outcomes import Outcome
        from skipner_spacy.conversations.sources import find_transcripts
        from skipner_spacy.formats.output import get_writer

    reading = transcripts.parse_reading(context)
    output = None if output == Path("-") else output
    to_terminal = output is None and sys.stdout.isatty()
    files = find_transcripts(paths, any_suffix=bool(input_format))
    _check_output(output, files)
    format = format or _default_format(output, to_terminal)
    if format == Format.spacy and to_terminal:
        raise ValueError("The spacy format is binary. Name a file for it with --output.")

    is_live = any(map(is_pipe, files)) and (output is None or output.is_fifo())
    colour = to_terminal and not os.environ.get("NO_COLOR")
    writer = get_writer(format, colour=colour, is_live=is_live)
    settings = {
        "threshold": threshold,
        "label_set": label_set and label_set.value,
        "catalogue": catalogue,
    }
    job = Job(writer, model, settings, reading, is_live=is_live and writer.streams)
    summary = Summary()

    def parts(outcomes: Iterable[Outcome]) -> Iterator[Any]:
        # A bar would be drawn over results that go to the same screen.
        shown = track if len(files) > 1 and not to_terminal else quietly
        for outcome in shown(outcomes, "Tagging", len(files)):
            yield from outcome.parts
            summary.add(outcome)
            for error in outcome.errors:
                console.print(f"Error: {error}", style="red")
        if summary.n_failed == len(files) and not summary.n_parts:
            console.print(summary.describe())
            raise typer.Exit(1)  # An earlier output is not replaced by nothing.

    with (
        open_output(output) as stream,
        closing(tag_files(files, job, n_process=n_process, scheduler=scheduler)) as outcomes,
    ):
        for piece in writer.join(parts(outcomes)):
            stream.write(piece.encode() if isinstance(piece, str) else piece)
            if to_terminal or is_live:
                stream.flush()
    console.print(summary.describe())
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
    check_apart([output], files)
