"""The spaCy component. It only connects settings, docs and the recogniser."""

import copy
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Optional

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples, validate_get_examples

from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.model.entity_model import Recogniser
from skipner_spacy.model.explanation import Explanation, explain
from skipner_spacy.model.gold import Gold, read_gold
from skipner_spacy.model.settings import Settings, TrainingSettings, check
from skipner_spacy.model.table import Table, read_docs
from skipner_spacy.model.trainer import Training
from skipner_spacy.pipeline import builtin, saving
from skipner_spacy.pipeline.annotation import (
    Prediction,
    annotate,
    label_numbers,
    output_labels,
    predict,
)
from skipner_spacy.pipeline.assembly import (
    check_language,
    new_recogniser,
    resumed_recogniser,
    without_held,
)
from skipner_spacy.pipeline.confidence import register_confidence
from skipner_spacy.pipeline.examples import (
    as_scored,
    check_labelled,
    model_inputs,
    warn_of_unscored,
    with_upstream,
)

# Enough to spread the cost of a call, and little enough to stay in the CPU's cache.
_BATCH_TOKENS = 4_000
# What a bare `nlp.initialize()` passes on.
_DUMMY_TEXT = "x y z "
_NO_ENTITIES = (
    "The training data has no entities in its {} docs. "
    "Set `doc.ents`, or give Examples whose reference has them."
)


class SkipNerCRF(Pipe):
    """Finds named entities with a linear-chain CRF that reads lexicons."""

    # `update` applies its own gradients, so there is no thinc model for spaCy's optimiser.
    model = None

    def __init__(
        self, nlp: Language, name: str, *, scorer: Callable[..., Any] | None, **settings: Any
    ) -> None:
        self.name = name
        self.vocab = nlp.vocab
        self.scorer = scorer
        self.cfg = settings
        self._nlp = nlp
        self._configured = copy.deepcopy(settings)
        self._checked: tuple[dict[str, Any] | None, Settings] = (None, Settings())
        self._own: Recogniser | None = None
        self._sources: tuple[str, ...] = ()
        self._training: Training | None = None
        self._has_warned = False
        self._added_labels: list[str] = []
        self._resumes = False
        # CRFsuite learns from all examples at once, when the first update asks.
        self._pending: list[Example] | None = None
        _ = self.settings

    @property
    def settings(self) -> Settings:
        """`cfg`, checked again whenever it has changed."""
        if self.cfg != self._checked[0]:
            settings = check(Settings, self.cfg, self.name)
            check_language(settings, self._nlp.lang or "xx")
            if settings.confidence_attr:
                register_confidence(settings.confidence_attr)
            self._checked = (copy.deepcopy(self.cfg), settings)
        return self._checked[1]

    @property
    def recogniser(self) -> Recogniser:
        """The model that was trained or loaded or, failing that, the shipped one."""
        if self._own is not None:
            return self._own
        if not self._is_english:
            raise ValueError(
                f"{self.name} is not trained, and the shipped model is for English, not for "
                f'"{self._nlp.lang}". Call `fit` or run `skipner train --lang {self._nlp.lang}`.'
            )
        return builtin.shipped_recogniser()

    @property
    def _is_english(self) -> bool:
        return self._nlp.lang == builtin.LANGUAGE

    @property
    def label_data(self) -> list[str]:
        """The labels as they are trained, before `label_map`."""
        shipped = builtin.LABELS if self._is_english else ()
        labels = shipped if self._own is None else self._own.labeller.labels
        known = label_numbers(labels, self.settings)
        return [*labels, *(label for label in self._added_labels if label not in known)]

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels as they are written."""
        return tuple(sorted(set(filter(None, output_labels(self.label_data, self.settings)))))

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Sequence[Doc]) -> list[Prediction]:
        """Return what is found in each doc, and leave the docs as they are."""
        return predict(self.recogniser, docs, self.settings)

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Prediction]) -> None:
        settings = self.settings
        for doc, prediction in zip(docs, predictions, strict=True):
            annotate(doc, prediction, settings)

    def explain(self, span: Span, *, against: str | None = None) -> Explanation:
        """Return the features for and against a span as an entity, whether or not it was found.

        A span with no label is tried with its likeliest. The rival is the label `against`, or "O"
        for no entity; by default no entity for a found span, and the best path for a missed one.
        """
        return explain(self.recogniser, span, self.settings, against)

    def fit(
        self,
        docs: Iterable[Doc | Example],
        *,
        resume: bool = False,
        track: Track = quietly,
        **settings: Any,
    ) -> "SkipNerCRF":
        """Train from zero weights or, with `resume`, from the present ones.

        `settings` of training, such as `trainer="crfsuite"`, hold for this call only.
        """
        configured = self.settings.model_dump(include=set(TrainingSettings.model_fields))
        chosen = check(TrainingSettings, configured | settings, f"{self.name}.fit")
        items = check_labelled(docs)
        training = self._start(chosen, resume=resume)
        table, gold = self._read(training, items)
        gold.warn_of_misfits()
        if not (gold.labels if resume else gold.ent_types.any()):
            raise ValueError(_NO_ENTITIES.format(len(items)))
        training.fit(table, gold, track)
        self._adopt(training, chosen, resume=resume)
        self._training, self._added_labels = None, []
        return self

    @property
    def is_trainable(self) -> bool:
        return True

    def add_label(self, label: str) -> int:
        """Announce a label for training. Returns 1 if it is new, and 0 if not."""
        if not isinstance(label, str) or not label:
            raise ValueError(f"A label must be a string that is not empty, not {label!r}.")
        is_new = label not in (*self.label_data, *self.labels)
        if self._training is not None:
            self._training.add_labels([self._own_names(self._training).get(label, label)])
        self._added_labels = list(dict.fromkeys([*self._added_labels, label]))
        return int(is_new)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Optional[Language] = None,  # noqa: UP045 - spaCy validates these annotations
        labels: Optional[list[str]] = None,  # noqa: UP045
    ) -> None:
        """Start from zero weights, with the examples' labels. Without any, change nothing."""
        if not callable(get_examples):
            raise TypeError(f"{self.name}.initialize takes a function that returns the examples.")
        examples = list(get_examples())
        validate_get_examples(lambda: examples, f"{self.name}.initialize")
        docs = model_inputs(examples)
        gold = read_gold(examples, read_docs(docs))
        gold.warn_of_misfits()
        if not gold.labels and not labels:
            if not gold.iobs.any():
                if docs[0].text != _DUMMY_TEXT:
                    warnings.warn(_NO_ENTITIES.format(len(docs)), stacklevel=2)
                return
            if not self._added_labels:
                raise ValueError(_NO_ENTITIES.format(len(docs)))
        self._nlp = nlp or self._nlp
        training = self._start(self.settings, resume=False)
        training.add_labels(labels or ())
        training.expect(docs, gold)
        self._adopt(training, self.settings, resume=False)
        self._has_warned = bool(gold.misfits)
        self._pending = examples if self.settings.trainer == "crfsuite" else None

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Any = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch. The settings `dropout` and `learn_rate` replace `drop` and `sgd`."""
        examples = list(examples)
        validate_examples(examples, f"{self.name}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if not any(eg.reference.has_annotation("ENT_IOB") for eg in examples):
            return losses
        if (training := self._training) is None:
            resume = self._resumes or self._own is not None
            training = self._start(self.settings, resume=resume)
            self._adopt(training, self.settings, resume=resume)
        if self._pending:
            training.fit(*self._read(training, self._pending), quietly)
            self._pending = None
        table, gold = self._read(training, examples)
        if gold.misfits and not self._has_warned:
            gold.warn_of_misfits()
            self._has_warned = True
        losses[self.name] += training.update(table, gold)
        return losses

    def finish_update(self, sgd: Any) -> None:
        """`update` leaves nothing to finish."""

    @property
    def _rehearsal_model(self) -> None:
        """`Language.resume_training` sets this, which is all that a component hears of it."""

    @_rehearsal_model.setter
    def _rehearsal_model(self, _: None) -> None:
        self._resumes, self._training = True, None

    def _start(self, settings: TrainingSettings, *, resume: bool) -> Training:
        lang = self._nlp.lang or "xx"
        check_language(settings, lang)
        training = Training(
            resumed_recogniser(self.recogniser, without_held(settings, self._sources))
            if resume
            else new_recogniser(settings, lang),
            settings,
        )
        own_names = self._own_names(training)
        training.add_labels(own_names.get(label, label) for label in self._added_labels)
        return training

    def _adopt(self, training: Training, settings: TrainingSettings, *, resume: bool) -> None:
        sources = [*(self._sources if resume else ()), *(settings.lexicons or ()), *settings.names]
        self._own, self._sources = training.recogniser, tuple(dict.fromkeys(sources))
        self._training, self._pending, self._has_warned = training, None, False

    def _own_names(self, training: Training) -> dict[str, str]:
        """Data may have a label as `label_map` writes it, which must not become a rival label."""
        labels = training.recogniser.labeller.labels
        numbers = label_numbers(labels, self.settings)
        return {name: labels[number] for name, number in numbers.items() if name not in labels}

    def _read(self, training: Training, items: Sequence[Doc | Example]) -> tuple[Table, Gold]:
        recogniser = training.recogniser
        table = recogniser.read(with_upstream(model_inputs(items), recogniser, self._nlp, self))
        return table, read_gold(items, table).renamed(self._own_names(training))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        examples = list(examples)
        validate_examples(examples, f"{self.name}.score")
        if self.scorer is None:
            return {}
        scored = [as_scored(eg, self.settings.label_map) for eg in examples]
        warn_of_unscored(scored, self.labels)
        return dict(self.scorer(scored, **kwargs))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return saving.files_to_bytes(self._to_files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "SkipNerCRF":
        return self._restore(*saving.read_bytes(data, f"the bytes of {self.name}"))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        saving.write_folder(Path(path), self._to_files())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SkipNerCRF":
        return self._restore(*saving.read_folder(Path(path)))

    def _to_files(self) -> saving.Files:
        """The shipped model is saved like any other, so that an upgrade cannot change it."""
        state = saving.State(
            has_model=self._own is not None or self._is_english,
            added_labels=self._added_labels,
            sources=self._sources,
            changes={
                key: (self._configured.get(key), value)
                for key, value in self.settings.model_dump(mode="json").items()
                if value != self._configured.get(key)
            },
        )
        return saving.to_files(state, self.recogniser if state.has_model else None)

    def _restore(self, state: saving.State, recogniser: Recogniser | None) -> "SkipNerCRF":
        # A setting that is overridden on loading stays so.
        changes = {k: new for k, (old, new) in state.changes.items() if self.cfg.get(k) == old}
        check(Settings, self.cfg | changes, f"The saved settings of {self.name}")
        self.cfg.update(changes)
        self._own, self._sources = recogniser, state.sources
        self._added_labels, self._training, self._pending = state.added_labels, None, None
        _ = self.settings
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A run of training stays behind, and a new process registers the extension again."""
        state = vars(self) | {"_training": None, "_pending": None, "_checked": (None, Settings())}
        # `Pipe` keeps the name outside the instance's dictionary.
        return Pipe.__new__, (type(self),), (self.name, state)

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        self.name = state[0]
        vars(self).update(state[1])


def _batches(docs: Iterable[Doc], max_docs: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    n_tokens = 0
    for doc in docs:
        batch.append(doc)
        n_tokens += len(doc)
        if n_tokens >= _BATCH_TOKENS or len(batch) >= max_docs:
            yield batch
            batch, n_tokens = [], 0
    if batch:
        yield batch
