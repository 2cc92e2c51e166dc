"""One fit of a cross-validation: features read once, a 7/2/1 split, and its scores."""

import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Hashes, Ints
from skipner_spacy.core.metrics import Score, count_spans
from skipner_spacy.crf.emissions import Inputs, score
from skipner_spacy.crf.gradients import take_sequences
from skipner_spacy.crf.lattice import Lattice, Transitions
from skipner_spacy.crf.online import OnlineTrainer
from skipner_spacy.crf.optimiser import TrainerSettings
from skipner_spacy.crf.scheme import Masks, Scheme
from skipner_spacy.crf.spans import posterior_spans
from skipner_spacy.crf.weights import Weights
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.gold import Gold
from skipner_spacy.model.settings import TrainingSettings
from skipner_spacy.model.table import Table

N_FOLDS = 10
_N_CHECKING = 2  # tenths
# Unless the setting `epochs` gives the limit, it is this or what `fit` would take, if that is more.
_MAX_EPOCHS = {"online": 15, "crfsuite": 300}
# The online trainer stops after this share of its limit with no better score.
_PATIENCE_SHARE, _MIN_PATIENCE = 0.2, 3


class Part(NamedTuple):
    """Some sequences, with their labels."""

    inputs: Inputs
    masks: Masks

    def take(self, chosen: Bools) -> "Part":
        """Return the chosen sequences."""
        inputs, positions = take_sequences(self.inputs, np.flatnonzero(chosen))
        return Part(inputs, Masks(self.masks.table, self.masks.ids[positions]))


class Problem(NamedTuple):
    """All that a fit depends on, besides its fold and its penalties."""

    whole: Part
    tenths: Ints  # for each sequence: the tenth that its doc was dealt to
    are_copies: Bools  # for each sequence: whether augmentation made it
    attributes: Hashes
    widths: Ints
    scheme: Scheme
    trainer: str
    online_settings: TrainerSettings
    dropout: tuple[Floats, Floats]
    max_epochs: int

    def split(self, fold: int) -> tuple[Part, Part, Part]:
        """Return the parts to train on, to check convergence on and to score."""
        places = (self.tenths - fold) % N_FOLDS
        is_trained = places > _N_CHECKING
        is_held = ~is_trained & ~self.are_copies
        take = self.whole.take
        return take(is_trained), take(is_held & (places > 0)), take(is_held & (places == 0))


class Fit(NamedTuple):
    """The result of training on one fold."""

    macro_f: float
    micro_f: float
    n_epochs: int
    n_weights: int  # those that are not zero
    cpu_seconds: float


def pose_problem(
    model: EntityModel, table: Table, gold: Gold, settings: TrainingSettings
) -> Problem:
    """Read the features of all the docs. What a fold does not train on keeps zero weights."""
    n_docs = len(gold.marked_labels)
    has_entities = np.bincount(table.documents, gold.ent_types != 0, n_docs) > 0
    training, tagger = model.trainer(settings), model.tagger
    inputs, masks, documents = training.encode(table, gold, settings.min_count)
    # Docs with entities are dealt first, so that every tenth has some.
    shuffled = np.random.default_rng(settings.seed).permutation(n_docs)
    order = sorted(shuffled, key=lambda number: not has_entities[number])
    n_epochs = training.hyperparameters.n_epochs(inputs.n_tokens)
    max_epochs = max(_MAX_EPOCHS[settings.trainer], n_epochs)
    return Problem(
        Part(inputs, masks),
        (np.argsort(order) % N_FOLDS)[documents % n_docs],
        documents >= n_docs,
        tagger.weights.attributes,
        tagger.weights.widths,
        tagger.scheme,
        settings.trainer,
        replace(training.online_settings, rho1=0, rho2=0),
        training.dropout,
        settings.epochs or max_epochs,
    )


def fit_fold(problem: Problem, fold: int, rho1: float, rho2: float) -> Fit:
    """Return the scores on the fold's tenth, at the epoch that is best on its two tenths.

    CRFsuite cannot be asked between its steps, so it goes on until its own loss settles.
    """
    start = time.process_time()
    trained, checked, scored = problem.split(fold)
    scheme = problem.scheme
    weights = Weights(scheme.n_tags)
    weights.add_attributes(problem.attributes, problem.widths)

    def measure(n_epochs: int) -> Fit:
        n_weights = int(np.count_nonzero(weights.emissions))
        return Fit(*_macro_and_micro(scored, weights, scheme), n_epochs, n_weights, 0.0)

    if problem.trainer == "crfsuite":
        from skipner_spacy.crf import crfsuite  # scikit-learn takes a second to import

        crfsuite.train(weights, *trained, rho1=rho1, rho2=rho2, n_steps=problem.max_epochs)
        fit = measure(problem.max_epochs)
    else:
        settings = replace(problem.online_settings, rho1=rho1, rho2=rho2)
        trainer = OnlineTrainer(weights, settings, n_tokens=trained.inputs.n_tokens)
        patience = max(_MIN_PATIENCE, round(_PATIENCE_SHARE * problem.max_epochs))
        best = -1.0
        for epoch in range(1, problem.max_epochs + 1):
            trainer.update(*trained, scheme, problem.dropout)
            # A tie counts as progress: a model can go some epochs before it finds any entity.
            if (macro := _macro_and_micro(checked, weights, scheme)[0]) >= best:
                best, fit = macro, measure(epoch)
            elif epoch >= fit.n_epochs + patience:
                break
    return fit._replace(cpu_seconds=time.process_time() - start)


def _macro_and_micro(part: Part, weights: Weights, scheme: Scheme) -> tuple[float, float]:
    """The macro average is over the labels that the part has."""
    transitions = Transitions(weights.transitions, scheme)
    lattice = Lattice(score(part.inputs, weights.emissions), part.inputs.bounds, transitions)
    counts = count_entities(posterior_spans(lattice), part.masks, scheme)
    by_label = [Score(*row).f for row in counts.tolist() if row[2]]
    return sum(by_label) / len(by_label), Score(*counts.sum(axis=0).tolist()).f


def count_entities(found: Ints, masks: Masks, scheme: Scheme) -> Ints:
    """Return (n_correct, n_predicted, n_gold) for each label."""
    return count_spans(*gold_and_scorable(found, masks, scheme), scheme.n_labels)


def gold_and_scorable(found: Ints, masks: Masks, scheme: Scheme) -> tuple[Ints, Ints]:
    """Return the gold spans, and those of the found ones that can be scored.

    A span counts neither way if the annotation leaves its label open on a token. So a label
    that the doc does not mark is an error only where it lies on other entities.
    """
    allowed = masks.table == 0
    gold = scheme.spans(allowed.argmax(axis=1)[masks.ids])
    leaves_open = allowed[:, scheme.tags[:, 0]] & (allowed.sum(axis=1) > 1)[:, None]
    n_open = np.pad(leaves_open[masks.ids].cumsum(axis=0), [(1, 0), (0, 0)])
    starts, ends, labels = found.T
    return gold, found[n_open[starts, labels] == n_open[ends, labels]]
