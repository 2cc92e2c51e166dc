"""One run of training on docs: all at once with `fit`, or batch by batch as spaCy does."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from spacy.tokens import Doc
from spacy.training import Example

from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.model.adaptation import Adaptation
from skipner_spacy.model.decoding import label_numbers
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.gold import Gold
from skipner_spacy.model.label_sets import Cascade
from skipner_spacy.model.report import TrainingReport
from skipner_spacy.model.settings import Settings, TrainingSettings
from skipner_spacy.model.table import Table
from skipner_spacy.model.trainer import Trainer
from skipner_spacy.pipeline.examples import model_inputs
from skipner_spacy.pipeline.references import read_gold
from skipner_spacy.pipeline.tables import table_for

NO_ENTITIES = (
    "The training data has no entities in its {} docs. "
    "Set `doc.ents`, or give Examples whose reference has them."
)


class TrainingRun:
    """Trains a model. `annotate` runs the earlier components that it needs on docs."""

    def __init__(
        self,
        model: EntityModel,
        settings: TrainingSettings,
        output: Settings,
        annotate: Callable[[list[Doc], EntityModel], list[Doc]],
        *,
        resume: bool,
        is_english: bool,
    ) -> None:
        """An untrained model changes in place. A trained one is where training starts, and keeps
        its labels if `resume`."""
        self._model, self._is_resumed = model, resume
        self._settings, self._output, self._annotate = settings, output, annotate
        self._trainer: Trainer | Adaptation
        # Only a resumed model keeps the parts that other label sets need.
        is_fine = Cascade(model if resume else replace(model, parts={}), output.label_set).is_fine
        if model.labels:
            self._trainer = Adaptation(
                model,
                settings,
                is_fine=is_fine,
                keeps_labels=resume,
                is_english=is_english,
            )
        else:
            self._trainer = model.trainer(settings)
        # Labels that are matched along with the data's, once that has come.
        self._announced: list[str] | None = []
        self._has_warned = False
        # CRFsuite learns from all examples at once, when the first update asks.
        self._pending: Sequence[Example] = ()

    @property
    def model(self) -> EntityModel:
        """The model as it now is."""
        return self._trainer.model if isinstance(self._trainer, Adaptation) else self._model

    @property
    def report(self) -> TrainingReport | None:
        """What was decided, unless training started from zero."""
        return self._trainer.report if isinstance(self._trainer, Adaptation) else None

    def add_labels(self, labels: Iterable[str]) -> None:
        """Announce labels, under the model's names or as `label_map` writes them."""
        own_names = self._own_names()
        labels = [own_names.get(label, label) for label in labels]
        if isinstance(self._trainer, Adaptation) and self._announced is not None:
            self._announced += labels
        else:
            self._trainer.add_labels(labels)

    def fit(self, items: Sequence[Doc | Example], track: Track) -> None:
        """Learn from a whole training set."""
        table, gold = self._read(items)
        can_unlearn = self._is_resumed and any(gold.marked_labels)
        if not (table.is_word.any() and (gold.ent_types.any() or can_unlearn)):
            raise ValueError(NO_ENTITIES.format(len(items)))
        self._trainer.fit(table, gold, track)

    def expect(self, examples: Sequence[Example], table: Table, gold: Gold) -> None:
        """Take note of the whole training set, before the first `update`."""
        if isinstance(self._trainer, Adaptation):
            gold = self._with_announced(gold.renamed(self._own_names()))
        self._trainer.expect(table, gold)
        self._has_warned = bool(gold.misaligned)
        self._pending = examples if self._settings.trainer == "crfsuite" else ()

    def update(self, examples: Sequence[Example]) -> float:
        """Learn from a batch, and return its loss."""
        if self._pending:
            self._trainer.fit(*self._read(self._pending), quietly)
            self._pending = ()
        return self._trainer.update(*self._read(examples))

    def _read(self, items: Sequence[Doc | Example]) -> tuple[Table, Gold]:
        table = table_for(self.model, self._annotate(model_inputs(items), self.model))
        gold = read_gold(items, table).renamed(self._own_names())
        if gold.misaligned and not self._has_warned:
            gold.warn_of_misaligned()
            self._has_warned = True
        return table, self._with_announced(gold)

    def _with_announced(self, gold: Gold) -> Gold:
        labels, self._announced = [*(self._announced or ()), *gold.labels], None
        return gold._replace(labels=list(dict.fromkeys(labels)))

    def _own_names(self) -> dict[str, str]:
        """Data may have a label as `label_map` writes it, which must not become a rival label."""
        labels = Cascade(self.model, self._output.label_set).labels
        numbers = label_numbers(labels, self._output)
        return {name: labels[number] for name, number in numbers.items() if name not in labels}
