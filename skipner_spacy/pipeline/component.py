"""The spaCy component. It only connects settings, docs and the model."""

import copy
import functools
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Optional

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import logger

from skipner_spacy.catalogue.catalogue import Catalogue
from skipner_spacy.core.batches import BATCH_TOKENS, in_batches
from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.core.validation import check
from skipner_spacy.model.decoding import label_numbers, output_labels
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.explanation import Explanation
from skipner_spacy.model.label_sets import Cascade
from skipner_spacy.model.model_files import model_from_files, model_to_files
from skipner_spacy.model.report import TrainingReport
from skipner_spacy.model.settings import Settings, TrainingSettings
from skipner_spacy.pipeline import builtin, saving
from skipner_spacy.pipeline.annotation import (
    Prediction,
    annotate,
    explain_span,
    predict_docs,
)
from skipner_spacy.pipeline.assembly import (
    check_language,
    new_model,
    resumed_model,
    starts_from_shipped,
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
from skipner_spacy.pipeline.grouping import register_entity
from skipner_spacy.pipeline.references import read_gold
from skipner_spacy.pipeline.tables import docs_to_table
from skipner_spacy.pipeline.training_run import NO_ENTITIES, TrainingRun
from skipner_spacy.pipeline.values import register_value

# What a bare `nlp.initialize()` passes on.
_DUMMY_TEXT = "x y z "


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
        self._own: EntityModel | None = None
        self._cascade: tuple[object, Cascade] | None = None
        self._catalogue: Catalogue | None = None
        self._sources: tuple[str, ...] = ()
        self._run: TrainingRun | None = None
        self._added_labels: list[str] = []
        self._resumes = False
        # What the last training decided, unless it started from zero. It is not saved.
        self.training_report: TrainingReport | None = None
        _ = self.settings, self._catalogue_labels

    @property
    def settings(self) -> Settings:
        """`cfg`, checked again whenever it has changed."""
        if self.cfg != self._checked[0]:
            settings = check(Settings, self.cfg, self.name)
            check_language(settings, self._nlp.lang or "xx")
            if settings.confidence_attr:
                register_confidence(settings.confidence_attr)
            register_value()
            register_entity()
            self._checked = (copy.deepcopy(self.cfg), settings)
        return self._checked[1]

    @property
    def entity_model(self) -> EntityModel:
        """The model that was trained or loaded or, failing that, the shipped one."""
        if self._own is not None:
            return self._own
        if not self._is_english:
            raise ValueError(
                f"{self.name} is not trained, and the shipped model is for English, not for "
                f'"{self._nlp.lang}". Call `fit` or run `skipner train --lang {self._nlp.lang}`.'
            )
        return builtin.shipped_model()

    @entity_model.setter
    def entity_model(self, model: EntityModel) -> None:
        self._own, self._run = model, None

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
        # spaCy makes the component and asks for its labels before it loads a saved copy, whose
        # file may be gone. So a bad file is reported only when it is needed.
        with suppress(ValueError, OSError):
            return self.catalogue.labels if self.catalogue else []
        return []

    @property
    def cascade(self) -> Cascade:
        """The model as it finds the label set and the catalogue's names."""
        model, label_set, catalogue = self.entity_model, self.settings.label_set, self.catalogue
        # Training adds labels to a model in place.
        key = model, len(model.labels), label_set, catalogue
        if self._cascade is None or self._cascade[0] != key:
            self._cascade = key, Cascade(model, label_set, catalogue)
        return self._cascade[1]

    @property
    def _is_english(self) -> bool:
        return self._nlp.lang == builtin.LANGUAGE

    @property
    def label_data(self) -> list[str]:
        """The labels as they are trained, before `label_map`."""
        shipped = builtin.LABELS.get(self.settings.label_set) if self._is_english else ()
        labels = shipped if self._own is None and shipped is not None else self.cascade.labels
        known = label_numbers(labels, self.settings)
        return [
            *dict.fromkeys(labels),
            *(label for label in self._added_labels if label not in known),
        ]

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels as they are written."""
        # spaCy asks for them before it saves its config, and tells a component nothing else.
        self._shorten_configured_paths()
        labels = output_labels([*self.label_data, *self._catalogue_labels], self.settings)
        return tuple(sorted(set(filter(None, labels))))

    def _shorten_configured_paths(self) -> None:
        """Take the folders out of the pipeline's config, for the files of which a copy is held."""
        if self.name in self._nlp.component_names:
            config = self._nlp.get_pipe_config(self.name)
            for key, value in saving.hide_folders(config).items():
                if self._catalogue if key == "catalogue" else self._own:
                    config[key] = value

    def __call__(self, doc: Doc) -> Doc:
        """Set the doc's entities."""
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Set the entities of a stream of docs, in batches."""
        for docs in in_batches(stream, len, BATCH_TOKENS, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Sequence[Doc]) -> list[Prediction]:
        """Return what is found in each doc, and leave the docs as they are."""
        return predict_docs(self.cascade, docs, self.settings)

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Prediction]) -> None:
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
        items = check_labelled(docs)
        run = self._start(chosen, resume=resume)
        run.fit(items, track)
        self._adopt(run, chosen, resume=resume)
        self._run, self._added_labels = None, []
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
        if self._run is not None:
            self._run.add_labels([label])
            self._own = self._run.model
        self._added_labels = list(dict.fromkeys([*self._added_labels, label]))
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
        docs = model_inputs(examples)
        gold = read_gold(examples, table := docs_to_table(docs))
        gold.warn_of_misaligned()
        if not gold.labels and not labels:
            if not gold.iobs.any():
                if docs[0].text != _DUMMY_TEXT:
                    warnings.warn(NO_ENTITIES.format(len(docs)), stacklevel=2)
                return
            if not self._added_labels:
                raise ValueError(NO_ENTITIES.format(len(docs)))
        self._nlp = nlp or self._nlp
        run = self._start(self.settings, resume=False)
        run.add_labels(labels or ())
        run.expect(examples, table, gold)
        self._adopt(run, self.settings, resume=False)
        for line in str(run.report or "").splitlines():
            logger.info("%s: %s", self.name, line)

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
        if (run := self._run) is None:
            goes_on = self._is_english and starts_from_shipped(self.settings, builtin.LANGUAGE)
            resume = self._resumes or self._own is not None or goes_on
            run = self._start(self.settings, resume=resume)
            self._adopt(run, self.settings, resume=resume)
        losses[self.name] += run.update(examples)
        self._own, self.training_report = run.model, run.report
        return losses

    def finish_update(self, sgd: Any) -> None:
        """`update` leaves nothing to finish."""

    @property
    def _rehearsal_model(self) -> None:
        """`Language.resume_training` sets this, which is all that a component hears of it."""

    @_rehearsal_model.setter
    def _rehearsal_model(self, _: None) -> None:
        self._resumes, self._run = True, None

    def _start(self, settings: TrainingSettings, *, resume: bool) -> TrainingRun:
        lang = self._nlp.lang or "xx"
        check_language(settings, lang)
        if resume:
            if settings.start == "zero" and self._own is None:
                raise ValueError('Resuming goes on from a model, and start is "zero". Choose one.')
            model = resumed_model(self.entity_model, without_held(settings, self._sources))
        elif starts_from_shipped(settings, lang):
            model = resumed_model(
                builtin.shipped_model(), without_held(settings, [builtin.BUILTIN])
            )
        else:
            model = new_model(settings, lang)
        run = TrainingRun(
            model,
            settings,
            self.settings,
            functools.partial(with_upstream, nlp=self._nlp, pipe=self),
            resume=resume,
            is_english=self._is_english,
        )
        run.add_labels(self._added_labels)
        return run

    def _adopt(self, run: TrainingRun, settings: TrainingSettings, *, resume: bool) -> None:
        sources = [*(self._sources if resume else ()), *(settings.lexicons or ()), *settings.names]
        self._own, self._sources, self._run = run.model, tuple(dict.fromkeys(sources)), run
        self.training_report = run.report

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
        """Return the model and the changed settings as bytes."""
        return saving.files_to_bytes(self._to_files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "SkipNerCRF":
        """Load what `to_bytes` returned."""
        return self._restore(*saving.read_bytes(data, f"the bytes of {self.name}"))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the model and the changed settings in a folder."""
        saving.write_folder(Path(path), self._to_files())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SkipNerCRF":
        """Load what `to_disk` saved."""
        return self._restore(*saving.read_folder(Path(path)))

    def _to_files(self) -> saving.Files:
        """The shipped model is saved like any other, so that an upgrade cannot change it."""
        old, new = (
            settings | saving.hide_folders(settings)
            for settings in (self._configured, self.settings.model_dump(mode="json"))
        )
        state = saving.State(
            has_model=self._own is not None or self._is_english,
            has_catalogue=self.catalogue is not None,
            added_labels=self._added_labels,
            changes={
                key: (old.get(key), value) for key, value in new.items() if value != old.get(key)
            },
            **saving.hide_folders({"sources": self._sources}),
        )
        return saving.to_files(
            state, self.entity_model if state.has_model else None, self.catalogue
        )

    def _restore(
        self, state: saving.State, model: EntityModel | None, catalogue: Catalogue | None
    ) -> "SkipNerCRF":
        # A setting that is overridden on loading stays so.
        as_saved = self.cfg | saving.hide_folders(self.cfg)
        changes = {
            key: new
            for key, (old, new) in state.changes.items()
            if old in (self.cfg.get(key), as_saved.get(key))
        }
        check(Settings, self.cfg | changes, f"The saved settings of {self.name}")
        self.cfg.update(changes)
        self._own, self._sources = model, state.sources
        self._catalogue = catalogue or self._catalogue
        self._added_labels, self._run = state.added_labels, None
        _ = self.settings
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A run of training stays behind, and a new process registers the extension again."""
        state = vars(self) | {"_run": None, "_cascade": None, "_checked": (None, Settings())}
        state["training_report"] = None
        # Worker processes get the saved form of the model, without its caches.
        state["_own"] = self._own and model_to_files(self._own)
        # `Pipe` keeps the name outside the instance's dictionary.
        return Pipe.__new__, (type(self),), (self.name, state)

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        self.name = state[0]
        vars(self).update(state[1])
        if files := state[1]["_own"]:
            self._own = model_from_files(files.__getitem__, "a worker's copy")
