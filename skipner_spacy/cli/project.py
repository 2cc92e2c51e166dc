"""The commands behind `project.yml`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from skipner_spacy.cli.console import console, show, track
from skipner_spacy.cli.evaluate import print_scores
from skipner_spacy.cli.options import JobsOption, SchedulerOption, count_jobs, workers

RecipeArgument = Annotated[Path, typer.Argument(help="A recipe, such as configs/sample.yml.")]
WorkArgument = Annotated[Path, typer.Argument(help="The folder for this recipe's outputs.")]


class Step(StrEnum):
    CONVERT = "convert"
    BASELINE = "baseline"
    LEXICON = "lexicon"
    TRAIN = "train"
    EVALUATE = "evaluate"
    PACKAGE = "package"
    SHIP = "ship"


def fetch(recipe: RecipeArgument, work: WorkArgument) -> None:
    """Fetch and verify a recipe's data, and plan the other steps."""
    from skipner_spacy.project.plans import needed_sources, write_plans
    from skipner_spacy.project.recipe import read_recipe

    checked = read_recipe(recipe)
    print_terms(needed_sources(checked))
    write_plans(checked, work, track)


def print_terms(names: list[str]) -> None:
    from skipner_spacy.project.fetch import SOURCES

    for name in names:
        source = SOURCES[name]
        console.print(f"{name}: {source.about}\n  Credit: {source.credit}\n  Terms: {source.terms}")


def step(
    name: Annotated[Step, typer.Argument(metavar="STEP", help=", ".join(Step))],
    work: WorkArgument,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Run one step of the workflow, as `spacy project run` does."""
    from skipner_spacy.project import convert, packaging, shipping, steps

    match name:
        case Step.CONVERT:
            convert.convert(work, n_jobs=count_jobs(jobs), track=track)
        case Step.BASELINE:
            steps.baseline(work, track=track)
        case Step.LEXICON:
            with workers(jobs, scheduler) as n_jobs:
                steps.lexicon(work, n_jobs=n_jobs, track=track)
        case Step.TRAIN:
            steps.train(work, track=track)
        case Step.EVALUATE:
            for model, evaluation in steps.evaluate(work, track=track).items():
                show(f"{work / model}:")
                print_scores(evaluation)
        case Step.PACKAGE:
            console.print(f"Built {packaging.package(work)}")
        case Step.SHIP:
            console.print(f"Replaced the shipped model, which has {shipping.ship(work):,} bytes.")
