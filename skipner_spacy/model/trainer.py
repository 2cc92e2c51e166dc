"""Training a tagger of entities from zero: all at once, or batch by batch as spaCy does."""

from collections.abc import Callable, Iterable

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.progress import Track
from skipner_spacy.crf.emissions import Inputs, score
from skipner_spacy.crf.lattice import Transitions
from skipner_spacy.crf.loss import loss_and_gradients
from skipner_spacy.crf.online import OnlineTrainer
from skipner_spacy.crf.scheme import Masks
from skipner_spacy.features.presets import PRESETS
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.model.augmentation import with_spoken_copies
from skipner_spacy.model.fine_labels import FineLabels
from skipner_spacy.model.gold import Gold
from skipner_spacy.model.hyperparameters import choose_hyperparameters
from skipner_spacy.model.masks import gold_masks
from skipner_spacy.model.settings import TrainingSettings
from skipner_spacy.model.span_classifier import SpanClassifier
from skipner_spacy.model.table import Table
from skipner_spacy.model.tagger import Tagger

_N_FINE_EPOCHS = 4
# Where spaCy does not say how large the training set is, the penalty is that of one so large.
ASSUMED_TOKENS = 100_000

# Returns a table's tokens as the tagger reads them, and each one's row.
Prepare = Callable[[Table], tuple[Tokens, Ints]]


class Trainer:
    """One run of training, which changes the tagger in place."""

    def __init__(
        self,
        tagger: Tagger,
        prepare: Prepare,
        settings: TrainingSettings,
        classifier: SpanClassifier | None,
    ) -> None:
        """With a classifier, the data may have fine labels as well as the tagger's coarse ones."""
        self.tagger = tagger
        self._fine = FineLabels(classifier, settings.seed)
        self._prepare = prepare
        self._settings = settings
        self.hyperparameters = choose_hyperparameters(settings)
        self.online_settings = self.hyperparameters.online(settings)
        self._trainer: OnlineTrainer | None = None
        self._n_tokens = ASSUMED_TOKENS
        self._n_docs = 0

    @property
    def dropout(self) -> tuple[Floats, Floats]:
        """The probability of hiding each slot of a word type, and of a token."""
        extractor = self.tagger.extractor
        return extractor.dropout(self.hyperparameters.dropout, self.hyperparameters.hidden)

    def add_labels(self, labels: Iterable[str]) -> None:
        """Add those of the labels that are new."""
        self.tagger.add_labels(self._fine.coarsen(labels))

    def expect(self, table: Table, gold: Gold) -> None:
        """Take the labels and the size of the whole training set, before the first `update`."""
        self.add_labels(gold.labels)
        if len(table.orths):
            self._n_tokens = int(self._augmented(gold.onto(table)).is_word.sum())

    def update(self, table: Table, gold: Gold) -> float:
        """Learn from some docs once, and return their loss. CRFsuite has learnt all in `fit`."""
        if not table.is_word.any():
            return 0.0
        inputs, masks, _ = self.encode(table, gold, min_count=1, n_fine_epochs=1)
        if self._settings.trainer == "online":
            return self._epoch(inputs, masks)
        tagger = self.tagger
        if not tagger.weights.transitions.any():
            raise ValueError(
                "CRFsuite learns from all examples at once: give them to `nlp.initialize` or `fit`."
            )
        transitions = Transitions(tagger.weights.transitions, tagger.scheme)
        scores = score(inputs, tagger.weights.emissions)
        return loss_and_gradients(scores, inputs.bounds, transitions, masks)[0]

    def fit(self, table: Table, gold: Gold, track: Track) -> None:
        """Learn from the whole training set."""
        settings = self._settings
        inputs, masks, _ = self.encode(table, gold, settings.min_count, _N_FINE_EPOCHS)
        self._n_tokens = inputs.n_tokens
        n_epochs = self.hyperparameters.n_epochs(inputs.n_tokens)
        if settings.trainer == "crfsuite":
            from skipner_spacy.crf import crfsuite  # scikit-learn takes a second to import

            weights = self.tagger.weights
            rho1, rho2 = self.online_settings.rho1, self.online_settings.rho2
            crfsuite.train(weights, inputs, masks, rho1=rho1, rho2=rho2, n_steps=n_epochs)
        else:
            for _ in track(range(n_epochs), "Training", n_epochs):
                self._epoch(inputs, masks)
        self.tagger.weights_changed()

    def _augmented(self, table: Table) -> Table:
        augment = self._settings.augment
        if PRESETS[self._settings.features].augments if augment is None else augment:
            return with_spoken_copies(table, self._n_docs)
        return table

    def encode(
        self, table: Table, gold: Gold, min_count: int, n_fine_epochs: int = 0
    ) -> tuple[Inputs, Masks, Ints]:
        """Return what a trainer reads, and the number of each sequence's doc or copy of one.

        The fine labels are taught to the classifier, and the CRF's masks have the coarse ones.
        """
        tagger = self.tagger
        self.add_labels(gold.labels)
        usual = set(tagger.labels)
        marked = [usual if labels is None else labels for labels in gold.marked_labels]
        marked = marked[: table.documents[-1] + 1]
        table = self._augmented(gold.onto(table))
        self._n_docs += len(marked)
        tokens, rows = self._prepare(table)
        self._fine.learn(table, tokens, rows, gold.marked_labels, n_fine_epochs)
        table = self._fine.coarsen_table(table)
        marked = [frozenset(self._fine.coarsen(labels)) for labels in marked]
        inputs = tagger.extractor.training_inputs(tokens, tagger.weights, min_count=min_count)
        masks = gold_masks(table, rows, tagger.scheme, tagger.labels, marked)
        return inputs, masks, tokens.documents

    def _epoch(self, inputs: Inputs, masks: Masks) -> float:
        tagger = self.tagger
        if self._trainer is None:
            self._trainer = OnlineTrainer(
                tagger.weights, self.online_settings, n_tokens=self._n_tokens
            )
        tagger.weights_changed()
        return self._trainer.update(inputs, masks, tagger.scheme, self.dropout)
