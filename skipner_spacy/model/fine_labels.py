"""Training on data in which some labels are coarse and others fine."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from skipner_spacy.core.arrays import Ints
from skipner_spacy.core.conventions import IOB_BEGIN
from skipner_spacy.core.hashing import index_of
from skipner_spacy.crf.online import OnlineTrainer
from skipner_spacy.crf.optimiser import TrainerSettings
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.model.gold import label_ids
from skipner_spacy.model.span_classifier import SpanClassifier
from skipner_spacy.model.table import Table

# A training set is taken to have at least so many spans, since `update` sees only a batch.
_MIN_SPANS = 1_000


class FineLabels:
    """Teaches the fine labels to a classifier, and gives the CRF the coarse ones in their place."""

    def __init__(self, classifier: SpanClassifier | None, seed: int) -> None:
        self._classifier = classifier
        self._hierarchy = hierarchy = classifier.hierarchy if classifier else {}
        self._parents = {fine: coarse for coarse, fines in hierarchy.items() for fine in fines}
        self._settings = TrainerSettings(rho1=0.1, rho2=1, learn_rate=0.15, seed=seed)
        self._trainer: OnlineTrainer | None = None

    def coarsen(self, labels: Iterable[str]) -> list[str]:
        """Return the labels, with each fine one replaced by its coarse one."""
        return [self._parents.get(label, label) for label in labels]

    def coarsen_table(self, table: Table) -> Table:
        """Return the table, with each fine label replaced by its coarse one."""
        if not self._parents:
            return table
        numbers = index_of(label_ids(self._parents)).find(table.ent_types)
        coarse = label_ids(self._parents.values())[numbers]
        return replace(table, ent_types=np.where(numbers >= 0, coarse, table.ent_types))

    def learn(
        self,
        table: Table,
        tokens: Tokens,
        rows: Ints,
        marked_labels: Sequence[Collection[str] | None],
        n_epochs: int,
    ) -> None:
        """Learn from the table's entities that have fine labels.

        A name of both levels, such as LOC, is fine in a doc that has or marks another fine label.
        """
        if self._classifier is None or not n_epochs:
            return
        only_fine = self._parents.keys() - self._hierarchy.keys()
        is_fine = np.array([not only_fine.isdisjoint(marked or ()) for marked in marked_labels])
        # A doc's spoken copy is numbered after all the docs, in the same order.
        docs = table.documents % len(is_fine)
        is_fine[docs[np.isin(table.ent_types, label_ids(only_fine))]] = True
        labels = index_of(label_ids(self._parents)).find(table.ent_types)
        inside = np.flatnonzero((rows >= 0) & ((labels >= 0) & is_fine[docs])[rows])
        entities = np.cumsum(table.iobs == IOB_BEGIN)[rows[inside]]
        _, firsts, lengths = np.unique(entities, return_index=True, return_counts=True)
        starts = inside[firsts]
        if len(spans := np.column_stack([starts, starts + lengths, labels[rows[starts]]])):
            n_spans = max(len(spans), _MIN_SPANS)
            self._trainer = self._trainer or self._classifier.trainer(self._settings, n_spans)
            self._classifier.learn(self._trainer, tokens, spans, n_epochs)
