"""The options that several commands share."""

import importlib.util
import json
from contextlib import AbstractContextManager, nullcontext
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from skipner_spacy.formats.inputs import format_suffix

if TYPE_CHECKING:
    from spacy.language import Language


class LabelSet(StrEnum):
    names = "names"
    ontonotes = "ontonotes"
    personal = "personal"
    all = "all"


LabelSetOption = Annotated[
    LabelSet | None,
    typer.Option(help="The kinds of entity to find.", show_default="the model's own setting"),
]
CatalogueOption = Annotated[
    str | None, typer.Option(metavar="FILE", help="A list or CSV of your own names to find.")
]
ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        "-m",
        metavar="MODEL",
        help="A pipeline's folder or installed name.",
        show_default="the shipped model",
    ),
]
SpeechOption = Annotated[
    bool, typer.Option("--speech", help="Lower-case the labelled data and remove punctuation.")
]
LangOption = Annotated[
    str, typer.Option("--lang", metavar="CODE", help="spaCy's code for the text's language.")
]
LabelMapOption = Annotated[
    list[str] | None,
    typer.Option(
        "--label-map",
        metavar="OLD=NEW",
        help="Rename a label, or drop it if NEW is empty. Repeat for more labels.",
    ),
]
SettingsOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Any other setting, such as seed=1."),
]
JobsOption = Annotated[
    int | None,
    typer.Option(
        "--jobs", min=1, help="How many processes to use.", show_default="each core, up to 8"
    ),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        metavar="ADDRESS",
        envvar="SKIPNER_SCHEDULER",
        help="A Dask scheduler, whose workers then stand in for --jobs.",
    ),
]


def count_jobs(jobs: int | None) -> int:
    """Return the number of processes. By default there are few enough for a laptop's memory."""
    import joblib

    return jobs or min(joblib.cpu_count(), 8)


def workers(jobs: int | None, scheduler: str | None) -> AbstractContextManager[int]:
    """Return the context in which parallel work runs. It gives the number of tasks at a time."""
    if not scheduler:
        return nullcontext(count_jobs(jobs))
    check_scheduler(scheduler)
    from skipner_spacy.core.cluster import on_cluster

    return on_cluster(scheduler)


def check_scheduler(scheduler: str | None) -> str | None:
    """Return the value of `--scheduler`, or raise if there is one and Dask is not installed."""
    if scheduler and not importlib.util.find_spec("distributed"):
        raise ValueError("--scheduler needs Dask: `pip install 'skipner-spacy[cluster]'`.")
    return scheduler


def check_uncompressed(output: Path) -> None:
    """Refuse a name such as `a.txt.gz`, which other programs would take at its word."""
    if format_suffix(output) != output.suffix.lower():
        raise ValueError(f"{output}: output is not compressed. Leave {output.suffix} off its name.")


def parse_label_map(pairs: list[str] | None) -> dict[str, str]:
    """Return the label map that the values of `--label-map` spell."""
    label_map: dict[str, str] = {}
    for pair in pairs or []:
        old, sign, new = map(str.strip, pair.partition("="))
        if not old or not sign or "=" in new:
            raise ValueError(
                f"--label-map {pair!r}: write OLD=NEW to rename a label or OLD= to drop it, "
                "and repeat the option for each label."
            )
        if label_map.setdefault(old, new) != new:
            raise ValueError(f"--label-map gives {old} two names. Keep one.")
    return label_map


def parse_settings(pairs: list[str] | None) -> dict[str, Any]:
    """Return the settings that the values of `--set` spell. A value is JSON, or else text."""
    settings = {}
    for pair in pairs or []:
        name, sign, value = map(str.strip, pair.partition("="))
        if not sign:
            raise ValueError(f"--set {pair!r}: write NAME=VALUE.")
        try:
            settings[name] = json.loads(value)
        except ValueError:
            settings[name] = value
    return settings


def language_code(lang: str) -> str:
    """Return spaCy's own code for the value of `--lang`: `en` for `eng`."""
    return blank_pipeline(lang).lang or lang


def blank_pipeline(lang: str) -> "Language":
    """Return the empty pipeline for the value of `--lang`."""
    import spacy

    try:
        return spacy.blank(lang)
    except ImportError as error:
        raise ValueError(f"--lang {lang}: give a code such as en, de or xx. {error}") from error
