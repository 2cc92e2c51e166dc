"""Choosing the experiments that a recipe allows, and running them."""

from pathlib import Path

from skipner_spacy.core.cache import Cache
from skipner_spacy.core.progress import Track
from skipner_spacy.corpus.pretrained_vectors import identify_vectors
from skipner_spacy.papers.findings import Chapter
from skipner_spacy.papers.lexicons import Lexicons
from skipner_spacy.papers.page import write_report
from skipner_spacy.papers.semantics_paper import SEMANTIC, SemanticsPaper
from skipner_spacy.papers.trials import Trials
from skipner_spacy.papers.vectors_paper import VectorsPaper
from skipner_spacy.project.recipe import Recipe

FOLDER = "report"


def open_cache(work: Path) -> Cache:
    """Return the results that reports on a recipe have kept."""
    return Cache(work / FOLDER / "cache")


def run_report(recipe: Recipe, work: Path, *, n_jobs: int, track: Track) -> list[Chapter]:
    """Write the report into `work`, where the steps up to baseline have run."""
    has_semantics = recipe.model.features == SEMANTIC
    if not recipe.text and not has_semantics:
        raise ValueError(
            "The recipe has nothing to report on. The first paper's experiments need `text`, and "
            "the second's a model with `features: semantic`."
        )
    if not (work / "baseline").is_dir():
        raise ValueError(f"{work / 'baseline'} is missing. Run `spacy project run report`.")
    folder, cache = work / FOLDER, open_cache(work)
    trials = Trials(recipe, work, cache, track)
    # Data that is missing fails here, and not after an hour.
    _ = trials.sets, list(map(identify_vectors, recipe.report.vectors))
    chapters = []
    if recipe.text:
        lexicons = Lexicons(recipe, work, cache, n_jobs=n_jobs, track=track)
        chapters.append(VectorsPaper(trials, lexicons, folder).run())
    if has_semantics:
        chapters.append(SemanticsPaper(trials, folder, n_jobs).run())
    write_report(chapters, work.resolve().name, recipe.report.n_seeds, folder)
    return chapters
