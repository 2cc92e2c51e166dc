"""The options of the commands that read transcripts."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from skipner_spacy.cli.options import check_scheduler

if TYPE_CHECKING:
    from skipner_spacy.conversations.sources import Reading


def _reading(help: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel="Reading")


def _column(holds: str) -> Any:
    return typer.Option(
        help=f"The column or key with {holds}.", metavar="NAME", rich_help_panel="CSV and JSONL"
    )


InputFormatOption = Annotated[
    str | None, _reading("Read each file as if it had this suffix, such as vtt.", "SUFFIX")
]
EncodingOption = Annotated[
    str | None, _reading("The encoding of files that are not UTF-8, such as cp1252.", "NAME")
]
DateOption = Annotated[
    str | None, _reading("The day of the conversations that give none.", "YYYY-MM-DD")
]
AnyLanguageOption = Annotated[
    bool, _reading("Accept talk that is not in the model's language.", None, "--any-language")
]
TextColumn = Annotated[str | None, _column("what was said")]
SpeakerColumn = Annotated[str | None, _column("the speaker")]
StartColumn = Annotated[str | None, _column("the start time")]
EndColumn = Annotated[str | None, _column("the end time")]
ConversationColumn = Annotated[str | None, _column("the conversation's name")]
ChannelColumn = Annotated[str | None, _column("the audio channel")]
ProcessesOption = Annotated[
    int, typer.Option("--n-process", "-n", min=1, help="How many files to work on at once.")
]
# Not `SKIPNER_SCHEDULER`: transcripts leave this machine only when the command itself says so.
ClusterOption = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        metavar="ADDRESS",
        callback=check_scheduler,
        help="A Dask scheduler. The files are sent to its workers, in place of --n-process.",
    ),
]


def parse_reading(context: typer.Context) -> "Reading":
    """Return what these options say, for a command that has them all."""
    from skipner_spacy.conversations.sources import Reading, format_date

    values = context.params
    columns = {
        option.removesuffix("_column"): name
        for option, name in values.items()
        if option.endswith("_column") and isinstance(name, str)
    }
    date = format_date(values["date"])
    return Reading(
        values["input_format"], columns, values["encoding"], date, values["any_language"]
    )
