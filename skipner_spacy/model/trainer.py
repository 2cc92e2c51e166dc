"""Training a recogniser: all at once, or batch by batch as spaCy does."""

from collections.abc import Iterable, Sequence

import numpy as np
from spacy.tokens import Doc

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.progress import Track
from skipner_spacy.crf.emissions import Inputs, score
from skipner_spacy.crf.lattice import Transitions
from skipner_spacy.crf.online import OnlineTrainer, Schedule, loss_and_gradients
from skipner_spacy.crf.scheme import Masks
from skipner_spacy.features.presets import PRESETS
from skipner_spacy.features.templates import window
from skipner_spacy.model.augmentation import with_spoken_copies
from skipner_spacy.model.entity_model import Recogniser
from skipner_spacy.model.gold import Gold, gold_masks
from skipner_spacy.model.hyperparameters import choose_regimen
from skipner_spacy.model.settings import TrainingSettings
from skipner_spacy.model.table import Table, read_docs
from skipner_spacy.model.tagger import Labeller

_NEW_TAG_HANDICAP = 3.0
# Where spaCy does not say how large the training set is, the penalty is that of one so large.
_ASSUMED_TOKENS = 100_000


class Training:
    """One run of training, which changes the recogniser in place."""

    def __init__(self, recogniser: Recogniser, settings: TrainingSettings) -> None:
        self.recogniser = recogniser
        self._settings = settings
        # The labels that an earlier run taught. Data that never shows one says nothing against it.
        self._inherited = set(recogniser.labeller.labels)
        self.regimen = regimen = choose_regimen(settings, is_resumed=bool(self._inherited))
        self.schedule = Schedule(
            rho1=settings.rho1,
            rho2=regimen.rho2,
            learn_rate=regimen.learn_rate,
            margin=regimen.margin,
            seed=settings.seed,
        )
        self._trainer: OnlineTrainer | None = None
        self._n_tokens = _ASSUMED_TOKENS
        self._n_docs = 0

    @property
    def dropout(self) -> tuple[Floats, Floats]:
        extractor = self.recogniser.labeller.extractor
        return extractor.dropout(self.regimen.dropout, self.regimen.hidden)

    def add_labels(self, labels: Iterable[str]) -> None:
        labels = list(labels)
        labeller = self.recogniser.labeller
        n_tags = labeller.scheme.n_tags
        labeller.add_labels(labels)
        if self._inherited and labeller.scheme.n_tags > n_tags:
            _shadow_outside(labeller, n_tags)
        self._inherited.difference_update(labels)

    def expect(self, docs: Sequence[Doc], gold: Gold) -> None:
        """Take the labels and the size of the whole training set, before the first `update`."""
        self.add_labels(gold.labels)
        if any(map(len, docs)):
            self._n_tokens = int(self._augmented(gold.onto(read_docs(docs))).is_word.sum())

    def update(self, table: Table, gold: Gold) -> float:
        """Learn from some docs once, and return their loss. CRFsuite has learnt all in `fit`."""
        if not table.is_word.any():
            return 0.0
        inputs, masks, _ = self.encode(table, gold, min_count=1)
        if self._settings.trainer == "online":
            return self._epoch(inputs, masks)
        labeller = self.recogniser.labeller
        if not labeller.weights.transitions.any():
            raise ValueError(
                "CRFsuite learns from all examples at once: give them to `nlp.initialize` or `fit`."
            )
        transitions = Transitions(labeller.weights.transitions, labeller.scheme)
        scores = score(inputs, labeller.weights.emissions)
        return loss_and_gradients(scores, inputs.bounds, transitions, masks)[0]

    def fit(self, table: Table, gold: Gold, track: Track) -> None:
        """Learn from the whole training set."""
        settings = self._settings
        inputs, masks, _ = self.encode(table, gold, settings.min_count)
        self._n_tokens = inputs.n_tokens
        n_epochs = self.regimen.n_epochs(inputs.n_tokens)
        if settings.trainer == "crfsuite":
            from skipner_spacy.crf import crfsuite  # scikit-learn takes a second to import

            weights = self.recogniser.labeller.weights
            rho1, rho2 = self.schedule.rho1, self.schedule.rho2
            crfsuite.train(weights, inputs, masks, rho1=rho1, rho2=rho2, n_steps=n_epochs)
        else:
            for _ in track(range(n_epochs), "Training", n_epochs):
                self._epoch(inputs, masks)
        self.recogniser.labeller.forget()

    def _augmented(self, table: Table) -> Table:
        augment = self._settings.augment
        if PRESETS[self._settings.features].augments if augment is None else augment:
            return with_spoken_copies(table, self._n_docs)
        return table

    def encode(self, table: Table, gold: Gold, min_count: int) -> tuple[Inputs, Masks, Ints]:
        """Return what a trainer reads, and the number of each sequence's doc or copy of one."""
        labeller = self.recogniser.labeller
        self.add_labels(gold.labels)
        usual = set(labeller.labels) - self._inherited
        marked = [usual if labels is None else labels for labels in gold.marked_labels]
        marked = marked[: table.documents[-1] + 1]
        table = self._augmented(gold.onto(table))
        self._n_docs += len(marked)
        tokens, rows = self.recogniser.prepare(table)
        inputs = labeller.extractor.training_inputs(tokens, labeller.weights, min_count=min_count)
        masks = gold_masks(table, rows, labeller.scheme, labeller.labels, marked)
        return inputs, masks, tokens.documents

    def _frozen_tags(self) -> Ints:
        """Return the tags of the labels that the data does not mark, and with them O.

        Only differences between tags count, so the others can still learn anything, and the choice
        between O and such a label stays just as it was.
        """
        labeller = self.recogniser.labeller
        kept = [labeller.labels.index(label) for label in self._inherited]
        return np.flatnonzero(np.isin(labeller.scheme.labels, [-1, *kept] if kept else []))

    def _epoch(self, inputs: Inputs, masks: Masks) -> float:
        labeller = self.recogniser.labeller
        if self._trainer is None:
            self._trainer = OnlineTrainer(labeller.weights, self.schedule, n_tokens=self._n_tokens)
        labeller.forget()
        self._trainer.frozen = self._frozen_tags()
        return self._trainer.update(inputs, masks, labeller.scheme, self.dropout)


def _shadow_outside(labeller: Labeller, first_tag: int) -> None:
    """Start new tags with half of O's weights, and a bias against them.

    At zero they would be far behind O on some tokens and close on others, and what it takes to win
    a few examples would win many tokens that no example shows.
    """
    weights, extractor = labeller.weights, labeller.extractor
    weights.emissions[:, first_tag:] = weights.emissions[:, :1] / 2
    (rows,) = weights.find(extractor.read_types([""])[0].hashes)
    for row, (template, _) in zip(rows, extractor.type_slots.owners, strict=True):
        if row >= 0 and template == window("bias"):
            weights.emissions[row, first_tag:] -= _NEW_TAG_HANDICAP
