"""How far training moves from its starting model, and choosing that by cross-validation."""

import math
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Bools, Ints
from skipner_spacy.core.progress import Track
from skipner_spacy.model.fine_tuning import FineTuner
from skipner_spacy.model.gold import entity_spans
from skipner_spacy.model.hyperparameters import Hyperparameters
from skipner_spacy.model.lessons import NO_FOLD, Lesson
from skipner_spacy.model.settings import TrainingSettings
from skipner_spacy.model.table import Table

# All were chosen on dev sets, and on folds of training sets. With this damping, a word moves far
# only where the model is wrong about it.
WORDS = Hyperparameters(
    rho2=0.02,
    learn_rate=1.5,
    damping=4,
    dropout=0.5,
    n_visits=40_000,
    min_epochs=3,
    moves_only_words=True,
)
_FAR = Hyperparameters(margin=3, n_visits=50_000, min_epochs=7)
# The stages of training for each distance, the nearest first.
DISTANCES: dict[str, tuple[Hyperparameters, ...]] = {
    "none": (),
    "words": (WORDS,),
    "near": (_FAR._replace(rho2=3, learn_rate=0.02, margin=2), WORDS),
    "far": (_FAR,),
}
# For batches that come with no training set, and for a rate or a penalty that the settings give.
UNVALIDATED = "near"
# The distance that is usually best, from so many entities on.
_USUAL = {0: "words", 500: "near", 3_000: "far"}
# By how many standard errors another must beat it, for so many entities. On a few, a wrong choice
# costs far more than a right one gains.
_N_ENTITIES, _MIN_Z = (30, 300), (2.0, 1.5)
_MIN_ENTITIES = 5
_N_FOLDS = 5
# Cross-validation trains on about so many tokens in all, and so leaves out some folds of many.
_BUDGET_TOKENS = 200_000
# A doc is dealt in pieces if it has more than this share of the tokens.
_MAX_PIECE = 0.05


class Choice(NamedTuple):
    """A distance, with the F1 that cross-validation gave to each that it tried."""

    distance: str
    scores: dict[str, float]
    n_entities: int = 0  # that were scored


def stages_of(distance: str, settings: TrainingSettings) -> list[Hyperparameters]:
    """Return the stages of a distance. The settings that are given replace those of the first."""
    stages = list(DISTANCES[distance])
    return [stage.overridden(settings) for stage in stages[:1]] + stages[1:]


def deal_folds(table: Table, seed: int) -> Ints:
    """Return the fold of each row. Short docs stay whole, and equal ones together."""
    n_rows = len(table.orths)
    firsts = np.flatnonzero(np.r_[True, table.breaks[1:]])
    documents = table.documents[firsts]
    places = (firsts - table.documents.searchsorted(documents)) // max(_MAX_PIECE * n_rows, 1)
    starts = firsts[(np.diff(documents, prepend=-1) > 0) | (np.diff(places, prepend=-1) != 0)]
    _, pieces = np.unique(np.add.reduceat(table.orths, starts), return_inverse=True)
    of_rows = pieces.repeat(np.diff(starts, append=n_rows))
    # Pieces with entities are dealt first, so that every fold has some.
    has_entities = np.bincount(of_rows[entity_spans(table)[:, 0]], minlength=pieces.max() + 1) > 0
    shuffled = np.random.default_rng(seed).permutation(len(has_entities))
    order = shuffled[np.argsort(~has_entities[shuffled], kind="stable")]
    return (np.argsort(order) % _N_FOLDS)[of_rows]


def choose_distance(
    tuner: FineTuner, lesson: Lesson, settings: TrainingSettings, has_new: bool, track: Track
) -> Choice:
    """Return the distance that the settings ask for, or else the usual one or a clearly better.

    `has_new` says whether the data has a label that the starting model lacks.
    """
    if settings.distance or settings.rho2 is not None or settings.learn_rate is not None:
        return Choice(settings.distance or UNVALIDATED, {})
    chosen = _USUAL[max(n for n in _USUAL if n <= lesson.n_entities)]
    if has_new and chosen == "words":
        chosen = "near"
    if lesson.n_entities < _MIN_ENTITIES or not (folds := _folds(lesson)):
        return Choice(chosen, {})
    results = {
        distance: tuner.compare(stages_of(distance, settings), folds)
        for distance in track(DISTANCES, "Cross-validating", len(DISTANCES))
    }
    min_z = np.interp(math.log1p(lesson.n_entities), np.log(_N_ENTITIES), _MIN_Z)
    better = [x for x, result in results.items() if result.z_over(results[chosen]) > min_z]
    scores = {distance: result.f for distance, result in results.items()}
    best = max(better, key=scores.__getitem__, default=chosen)
    return Choice(best, scores, len(results[best].gold))


def _folds(lesson: Lesson) -> list[tuple[Bools, Bools]]:
    """Return the sequences to train on and to score, for as many folds as the budget allows."""
    numbers = np.unique(lesson.folds[lesson.folds != NO_FOLD])
    n_affordable = _BUDGET_TOKENS * len(numbers) // lesson.part.inputs.n_tokens
    if len(numbers) < 2:
        return []
    n_trained = np.clip(n_affordable, 1, len(numbers) - 1)
    n_held = len(numbers) - n_trained
    helds = [np.isin(lesson.folds, numbers[i : i + n_held]) for i in range(len(numbers))]
    return [
        (~held, held & ~lesson.are_copies) for held in helds[: max(1, n_affordable // n_trained)]
    ]
