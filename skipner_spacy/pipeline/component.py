"""The spaCy component. It only connects settings, docs and the model."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Optional

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples, validate_get_examples

from skipner_spacy.catalogue.catalogue import Catalogue
from skipner_spacy.core.batches import BATCH_DOCS, BATCH_TOKENS, in_batches
from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.core.validation import check
from skipner_spacy.model.decoding import label_numbers, output_labels
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.explanation import Explanation
from skipner_spacy.model.label_sets import Cascade
from skipner_spacy.model.report import TrainingReport
from skipner_spacy.model.settings import Settings, TrainingSettings
from skipner_spacy.pipeline import builtin, saving
from skipner_spacy.pipeline.annotation import Prediction, annotate, explain_span, predict_docs
from skipner_spacy.pipeline.assembly import check_language
from skipner_spacy.pipeline.confidence import register_confidence
from skipner_spacy.pipeline.examples import as_scored, check_labelled, warn_of_unscored
from skipner_spacy.pipeline.grouping import register_entity
from skipner_spacy.pipeline.learner import Learner
from skipner_spacy.pipeline.values import register_value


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
        self._learner = Learner(nlp, self)
        self._configured = copy.deepcopy(settings)
        self._checked: tuple[dict[str, Any] | None, Settings] = (None, Settings())
        self._cascade: tuple[object, Cascade] | None = None
        self._catalogue: Catalogue | None = None
        self._is_from_config = saving.is_building_from_config()
        # A saved copy of the catalogue may follow a config, and then its file need not exist.
        _ = self.settings if self._is_from_config else self.catalogue

    @property
    def settings(self) -> Settings:
        """`cfg`, checked again whenever it has changed."""
        if self.cfg != self._checked[0]:
            settings = check(Settings, self.cfg, self.name)
            check_language(settings, self._learner.lang)
            if settings.confidence_attr:
                register_confidence(settings.confidence_attr)
            register_value()
            register_entity()
            self._checked = (copy.deepcopy(self.cfg), settings)
        return self._checked[1]

    @property
    def entity_model(self) -> EntityModel:
        """The model that was trained or loaded or, failing that, the shipped one."""
        return self._learner.model

    @entity_model.setter
    def entity_model(self, model: EntityModel) -> None:
        self._learner.replace_model(model)

    @property
    def training_report(self) -> TrainingReport | None:
        """What the last training decided, unless it started from zero. It is not saved."""
        return self._learner.report

    @property
    def catalogue(self) -> Catalogue | None:
        """The catalogue that the settings name: the copy that is held, or else the file's."""
        if (source := self.settings.catalogue) is None:
            return None
        saved_as = saving.hide_folder(source)
        if self._catalogue is None or self._catalogue.source not in (source, saved_as):
            self._catalogue = Catalogue.read(source)
        return self._catalogue

    def set_catalogue(self, catalogue: str | Path | Catalogue | None) -> None:
        """Read a catalogue now, even if an earlier copy of that file is held, and use it."""
        if isinstance(catalogue, str | Path):
            # The folder is no longer needed, and its name may tell whose catalogue this is.
            catalogue = Catalogue(Catalogue.read(catalogue).entries, Path(catalogue).name)
        self._catalogue, self.cfg["catalogue"] = catalogue, catalogue and catalogue.source

    @property
    def _catalogue_labels(self) -> list[str]:
        # spaCy asks for the labels before it loads a saved copy, whose file may be gone.
        with suppress(ValueError, OSError):
            return self.catalogue.labels if self.catalogue else []
        return []

    @property
    def cascade(self) -> Cascade:
        """The model as it finds the label set and the catalogue's names."""
        return self._cascade_for(self.settings)

    def _cascade_for(self, settings: Settings) -> Cascade:
        model, label_set = self._learner.model, settings.label_set
        catalogue = self.catalogue if settings.catalogue else None
        # Training adds labels to a model in place.
        key = model, len(model.labels), label_set, catalogue
        if self._cascade is None or self._cascade[0] != key:
            self._cascade = key, Cascade(model, label_set, catalogue)
        return self._cascade[1]

    @property
    def label_data(self) -> list[str]:
        """The labels as they are trained, before `label_map`."""
        learner = self._learner
        if learner.own_model is None:
            labels = builtin.LABELS[self.settings.label_set] if learner.is_english else ()
        else:
            labels = tuple(dict.fromkeys(self.cascade.labels))
        known = label_numbers(labels, self.settings)
        return [*labels, *(label for label in learner.added_labels if label not in known)]

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels as they are written."""
        # spaCy asks for them before it saves its config, and tells a component nothing else.
        self._shorten_configured_paths()
        labels = output_labels([*self.label_data, *self._catalogue_labels], self.settings)
        return tuple(sorted(set(filter(None, labels))))

    def _shorten_configured_paths(self) -> None:
        """Take the folders out of the pipeline's config, for the files of which a copy is held."""
        if self.name in (nlp := self._learner.nlp).component_names:
            config = nlp.get_pipe_config(self.name)
            for key, value in saving.hide_folders(config).items():
                if self._catalogue if key == "catalogue" else self._learner.own_model:
                    config[key] = value

    def __call__(self, doc: Doc) -> Doc:
        """Set the doc's entities."""
        (prediction,) = self.predict([doc])
        annotate(doc, prediction, self._checked[1])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Set the entities of a stream of docs, in batches."""
        for docs in in_batches(stream, len, BATCH_TOKENS, min(batch_size, BATCH_DOCS)):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Sequence[Doc]) -> list[Prediction | None]:
        """Return what is found in each doc, and leave the docs as they are."""
        settings = self.settings
        return predict_docs(self._cascade_for(settings), docs, settings)

    def set_annotations(
        self, docs: Sequence[Doc], predictions: Sequence[Prediction | None]
    ) -> None:
        """Write what `predict` found on the docs."""
        settings = self.settings
        for doc, prediction in zip(docs, predictions, strict=True):
            annotate(doc, prediction, settings)

    def explain(self, span: Span, *, against: str | None = None) -> Explanation:
        """Return the features for and against a span as an entity, whether or not it was found.

        A span with no label is tried with its likeliest. The rival is the label `against`, or "O"
        for no entity; by default no entity for a found span, and the best path for a missed one.
        """
        return explain_span(self.cascade, span, self.settings, against)

    def fit(
        self,
        docs: Iterable[Doc | Example],
        *,
        resume: bool = False,
        track: Track = quietly,
        **settings: Any,
    ) -> "SkipNerCRF":
        """Train a new model for the docs' labels or, with `resume`, go on from the present one.

        `settings` of training, such as `trainer="crfsuite"`, hold for this call only.
        """
        configured = self.settings.model_dump(include=set(TrainingSettings.model_fields))
        chosen = check(TrainingSettings, configured | settings, f"{self.name}.fit")
        self._learner.fit(check_labelled(docs), chosen, self.settings, track, resume=resume)
        return self

    @property
    def is_trainable(self) -> bool:
        """Tells spaCy to call `update`."""
        return True

    def add_label(self, label: str) -> int:
        """Announce a label for training. Returns 1 if it is new, and 0 if not."""
        if not isinstance(label, str) or not label:
            raise ValueError(f"A label must be a string that is not empty, not {label!r}.")
        is_new = label not in (*self.label_data, *self.labels)
        self._learner.add_label(label)
        return int(is_new)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Optional[Language] = None,  # noqa: UP045 - spaCy validates these annotations
        labels: Optional[list[str]] = None,  # noqa: UP045
    ) -> None:
        """Start a new model for the examples' labels. Without any, change nothing."""
        if not callable(get_examples):
            raise TypeError(f"{self.name}.initialize takes a function that returns the examples.")
        examples = list(get_examples())
        validate_get_examples(lambda: examples, f"{self.name}.initialize")
        _ = self.catalogue  # A bad file stops `spacy train` here, not at its first evaluation.
        self._learner.nlp = nlp or self._learner.nlp
        self._learner.initialize(examples, labels or (), self.settings)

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
        if any(eg.reference.has_annotation("ENT_IOB") for eg in examples):
            losses[self.name] += self._learner.update(examples, self.settings)
        return losses

    def finish_update(self, sgd: Any) -> None:
        """`update` leaves nothing to finish."""

    @property
    def _rehearsal_model(self) -> None:
        """`Language.resume_training` sets this, which is all that a component hears of it."""

    @_rehearsal_model.setter
    def _rehearsal_model(self, _: None) -> None:
        self._learner.resume()

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Return the scorer's results, with the gold labels renamed by `label_map`."""
        examples = list(examples)
        validate_examples(examples, f"{self.name}.score")
        if self.scorer is None:
            return {}
        scored = [as_scored(eg, self.settings.label_map) for eg in examples]
        warn_of_unscored(scored, self.labels)
        return dict(self.scorer(scored, **kwargs))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Return the model and the settings as bytes."""
        return saving.files_to_bytes(self._to_files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "SkipNerCRF":
        """Load what `to_bytes` returned."""
        return self._restore(*saving.read_bytes(data, f"the bytes of {self.name}"))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the model and the settings in a folder."""
        saving.write_folder(Path(path), self._to_files())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SkipNerCRF":
        """Load what `to_disk` saved."""
        return self._restore(*saving.read_folder(Path(path)))

    def _to_files(self) -> saving.Files:
        """The shipped model is saved like any other, so that an upgrade cannot change it."""
        learner = self._learner
        model = learner.model if learner.is_english else learner.own_model
        state = saving.State(
            has_model=model is not None,
            has_catalogue=self.catalogue is not None,
            added_labels=learner.added_labels,
            changes=saving.list_changes(self._configured, self.settings),
            **saving.hide_folders({"sources": learner.sources}),
        )
        return saving.to_files(state, model, self.catalogue)

    def _restore(
        self, state: saving.State, model: EntityModel | None, catalogue: Catalogue | None
    ) -> "SkipNerCRF":
        changes = saving.changes_to_restore(state.changes, self.cfg, self._is_from_config)
        check(Settings, self.cfg | changes, f"The saved settings of {self.name}")
        self.cfg.update(changes)
        self._learner.replace_model(model)
        self._learner.sources, self._learner.added_labels = state.sources, state.added_labels
        self._catalogue = catalogue or self._catalogue
        _ = self.settings
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A new process checks the settings again, which registers the extensions."""
        state = vars(self) | {"_cascade": None, "_checked": (None, Settings())}
        # `Pipe` keeps the name outside the instance's dictionary.
        return Pipe.__new__, (type(self),), (self.name, state)

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        self.name = state[0]
        vars(self).update(state[1])
