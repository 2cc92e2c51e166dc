"""`skipner tune`."""

import importlib.util
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.table import Column, Table

from skipner_spacy.cli.console import PlainConsole, console, track
from skipner_spacy.cli.options import (
    JobsOption,
    LabelMapOption,
    LangOption,
    SchedulerOption,
    SettingsOption,
    SpeechOption,
    blank_pipeline,
    parse_label_map,
    parse_settings,
    workers,
)

if TYPE_CHECKING:
    from skipner_spacy.training.tuning import Point

_N_SHOWN = 5
_RhoOption = Annotated[
    list[float] | None,
    typer.Option(min=0, help="A value to try; repeat for more.", show_default="12, 0.01 to 50"),
]


def tune(
    data: Annotated[
        list[Path], typer.Argument(metavar="TRAIN...", help="Labelled files or folders.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for the results; a rerun resumes.")
    ],
    features: Annotated[
        list[str] | None,
        typer.Option(metavar="PRESET", help="Repeat to compare presets.", show_default="default"),
    ] = None,
    trainer: Annotated[str, typer.Option(metavar="online|crfsuite")] = "online",
    rho1: _RhoOption = None,
    rho2: _RhoOption = None,
    folds: Annotated[int, typer.Option(min=1, max=10, help="How many of the ten to run.")] = 10,
    lang: LangOption = "en",
    speech: SpeechOption = False,
    label_map: LabelMapOption = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    settings: SettingsOption = None,
) -> None:
    """Choose the penalties rho1 and rho2 by cross-validation."""
    from skipner_spacy.core.validation import check
    from skipner_spacy.formats.labelled.reading import read_sets
    from skipner_spacy.model.settings import Settings
    from skipner_spacy.training import tuning

    values: dict[str, Any] = {"trainer": trainer} | parse_settings(settings)
    if name := min(values.keys() & {"rho1", "rho2", "features"}, default=None):
        raise ValueError(f"--set {name}: this is what is tuned. Give its values with --{name}.")
    checked = check(Settings, values, "The options")
    if checked.start == "shipped":
        raise ValueError("--set start: this command tunes training from zero. Leave it out.")
    nlp, renamed = blank_pipeline(lang), parse_label_map(label_map)
    [docs] = read_sets([data], nlp, renamed, speech=speech)
    with workers(jobs, scheduler) as n_jobs:
        points = tuning.tune(
            docs,
            nlp.lang or lang,
            checked,
            output,
            presets=features or (),
            rho1s=rho1 or tuning.GRID,
            rho2s=rho2 or tuning.GRID,
            n_folds=folds,
            n_jobs=n_jobs,
            track=track,
        )
    _print_best(points)
    if importlib.util.find_spec("matplotlib"):
        from skipner_spacy.training.tuning_plot import plot_surfaces

        plot_surfaces(points, output / tuning.PLOT_FILE)
    else:
        (output / tuning.PLOT_FILE).unlink(missing_ok=True)
        warnings.warn(
            "The plot needs matplotlib: `pip install 'skipner-spacy[plots]'` and run this again, "
            "which repeats no fit.",
            stacklevel=1,
        )
    best = points[0]
    console.print(
        f"The results are in {output}. Train with its {tuning.CONFIG_FILE} and `spacy train`, or "
        f"give `skipner train` the same settings and:\n  --features {best.features} "
        "--set start=zero "
        f"--set rho1={best.rho1:g} --set rho2={best.rho2:g} --set epochs={best.epochs}"
    )


def _print_best(points: list["Point"]) -> None:
    titles = ("rho1", "rho2", "Macro F1", "Micro F1", "Epochs", "Weights")
    table = Table("Features", *(Column(title, justify="right") for title in titles), box=None)
    for preset in dict.fromkeys(point.features for point in points):
        for point in [each for each in points if each.features == preset][:_N_SHOWN]:
            rhos = f"{point.rho1:g}", f"{point.rho2:g}"
            scores = f"{100 * point.macro_f:.1f}", f"{100 * point.micro_f:.1f}"
            table.add_row(preset, *rhos, *scores, str(point.epochs), f"{point.n_weights:,}")
    PlainConsole().print(table)
