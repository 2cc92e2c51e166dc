"""`skipner report`."""

import importlib.util

from skipner_spacy.cli.console import console, show, track
from skipner_spacy.cli.options import JobsOption, SchedulerOption, workers
from skipner_spacy.cli.project import RecipeArgument, WorkArgument, print_terms


def report(
    recipe: RecipeArgument,
    work: WorkArgument,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Run the papers' experiments on a recipe, as `spacy project run report` does."""
    if not all(map(importlib.util.find_spec, ["gensim", "matplotlib"])):
        raise ValueError(
            "It needs gensim and matplotlib: `pip install 'skipner-spacy[report]'`. "
            "Use Python 3.13 for that, since gensim has no build for a later one."
        )
    from skipner_spacy.papers.page import JSON_FILE, PAGE_FILE
    from skipner_spacy.papers.running import FOLDER, run_report
    from skipner_spacy.project.plans import needed_sources
    from skipner_spacy.project.recipe import Recipe, read_recipe

    checked = read_recipe(recipe)
    for split in checked.report.sets:
        print_terms(needed_sources(Recipe(train=split.train, test=split.test)))
    with workers(jobs, scheduler) as n_jobs:
        chapters = run_report(checked, work, n_jobs=n_jobs, track=track)
    for section in (section for chapter in chapters for section in chapter.sections):
        for claim in section.claims:
            show(f"{claim.verdict:>14}: {claim.text} {claim.evidence}")
    console.print(f"Wrote {work / FOLDER / PAGE_FILE} and {JSON_FILE} beside it.")
