"""Choosing the elastic net's rho1 and rho2 by cross-validation, as Bergamaschi et al. do."""

import csv
import itertools
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import joblib
from spacy.tokens import Doc

from skipner_spacy.core.cache import Cache
from skipner_spacy.core.files import replacing
from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.core.validation import check
from skipner_spacy.model.folds import N_FOLDS, Fit, Problem, fit_fold, pose_problem
from skipner_spacy.model.settings import Settings
from skipner_spacy.pipeline.assembly import check_language, new_model
from skipner_spacy.pipeline.references import read_gold
from skipner_spacy.pipeline.tables import table_for
from skipner_spacy.training.pipelines import check_output, new_pipeline

GRID = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0)
TABLE_FILE, CONFIG_FILE, PLOT_FILE = "table.csv", "config.cfg", "surface.png"
_FITS_FOLDER = "fits"


class Point(NamedTuple):
    """A row of the table: means over the folds, with F1 from 0 to 1."""

    features: str
    rho1: float
    rho2: float
    macro_f: float
    macro_f_sd: float
    micro_f: float
    epochs: int
    n_weights: int
    cpu_seconds: float

    def applied_to(self, settings: Settings) -> Settings:
        """Return the settings with this point's values, start and decoding."""
        chosen = {name: getattr(self, name) for name in ("features", "rho1", "rho2", "epochs")}
        return settings.model_copy(update=chosen | {"decoding": "posterior", "start": "zero"})


def tune(
    docs: Sequence[Doc],
    lang: str,
    settings: Settings,
    folder: Path,
    *,
    presets: Sequence[str] = (),
    rho1s: Sequence[float] = GRID,
    rho2s: Sequence[float] = GRID,
    n_folds: int = N_FOLDS,
    n_jobs: int = 1,
    track: Track = quietly,
) -> list[Point]:
    """Return the grid's points for each preset, best first, and write the table and the config.

    Each fit is kept in `folder` under a digest of all that it depends on, and is never repeated.
    """
    if not 1 <= n_folds <= N_FOLDS:
        raise ValueError(f"The number of folds must be from 1 to {N_FOLDS}, not {n_folds}.")
    grid = list(itertools.product(*(sorted(set(map(float, rhos))) for rhos in (rho1s, rho2s))))
    if not grid:
        raise ValueError("The grid needs a value of rho1 and a value of rho2.")
    # This checks every point. One is kept for each preset, since a fit brings its own penalties.
    variants = {
        name: check(
            Settings,
            settings.model_dump() | {"features": name, "rho1": rho1, "rho2": rho2},
            "The grid",
        )
        for name in presets or [settings.features]
        for rho1, rho2 in grid
    }
    check_output(folder, [_FITS_FOLDER], "result of tuning")
    points = []
    for name, variant in variants.items():
        problem = read_problem(docs, lang, variant)
        cache = Cache(folder / _FITS_FOLDER / f"{name}-{joblib.hash(problem)}")
        cache.root.mkdir(parents=True, exist_ok=True)
        tasks = [(fold, *rhos) for fold in range(n_folds) for rhos in grid]
        due = [task for task in tasks if not cache.path("fit", task, ".json").exists()]
        runs = joblib.Parallel(n_jobs, return_as="generator_unordered")(
            joblib.delayed(_fit)(problem, task) for task in due
        )
        # A cluster's workers need not see the folder, so the fits are saved here.
        for task, fit in track(runs, f"Fitting {name}", len(due)):
            cache.value("fit", task, fit._asdict)
        for rho1, rho2 in grid:
            fits = [Fit(**cache.value("fit", (fold, rho1, rho2), dict)) for fold in range(n_folds)]
            points.append(_average(name, rho1, rho2, fits))
    _write_table(points, folder / TABLE_FILE)
    # Of equal scores, the smaller model wins.
    points.sort(key=lambda point: (-point.macro_f, point.n_weights))
    _write_config(lang, points[0].applied_to(settings), folder / CONFIG_FILE)
    return points


def read_problem(docs: Sequence[Doc], lang: str, settings: Settings) -> Problem:
    """Return the docs' features and labels, dealt into ten parts."""
    docs = [doc for doc in docs if any(not token.is_space for token in doc)]
    if (n_labelled := sum(bool(doc.ents) for doc in docs)) < N_FOLDS:
        raise ValueError(
            f"Cross-validation deals whole documents into {N_FOLDS} parts, and only {n_labelled} "
            "have entities. Give more, or split long ones into several."
        )
    check_language(settings, lang)
    model = new_model(settings, lang)
    table = table_for(model, docs)
    gold = read_gold(docs, table)
    gold.warn_of_misaligned()
    return pose_problem(model, table, gold, settings)


def _fit(problem: Problem, task: tuple[int, float, float]) -> tuple[tuple[int, float, float], Fit]:
    return task, fit_fold(problem, *task)


def _average(features: str, rho1: float, rho2: float, fits: list[Fit]) -> Point:
    macro, micro, n_epochs, n_weights, seconds = map(statistics.fmean, zip(*fits, strict=True))
    deviation = statistics.pstdev(fit.macro_f for fit in fits)
    macro, deviation, micro = (round(value, 5) for value in (macro, deviation, micro))
    counts = round(n_epochs), round(n_weights)
    return Point(features, rho1, rho2, macro, deviation, micro, *counts, round(seconds, 2))


def _write_table(points: list[Point], path: Path) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([Point._fields, *points])


def _write_config(lang: str, settings: Settings, path: Path) -> None:
    """Write a config for `spacy train`, which counts the online trainer's epochs itself."""
    config = new_pipeline(lang, settings).config
    n_epochs = settings.epochs if settings.trainer == "online" else 1
    config["training"].update(max_epochs=n_epochs, max_steps=0, patience=0)
    with replacing(path) as draft:
        config.to_disk(draft)
