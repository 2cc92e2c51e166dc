"""A component's model, and how `fit` and spaCy's calls of training replace it."""

import functools
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import logger

from skipner_spacy.core.progress import Track
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.model_files import model_from_files, model_to_files
from skipner_spacy.model.report import TrainingReport
from skipner_spacy.model.settings import Settings, TrainingSettings
from skipner_spacy.pipeline import builtin
from skipner_spacy.pipeline.assembly import model_to_train, starts_from_shipped
from skipner_spacy.pipeline.examples import model_inputs, with_upstream
from skipner_spacy.pipeline.references import read_gold
from skipner_spacy.pipeline.tables import docs_to_table
from skipner_spacy.pipeline.training_run import NO_ENTITIES, TrainingRun

if TYPE_CHECKING:
    from skipner_spacy.pipeline.component import SkipNerCRF

# What a bare `nlp.initialize()` passes on.
_DUMMY_TEXT = "x y z "


class Learner:
    """Holds the model of `pipe`, a component of `nlp`, and the run that is training it."""

    def __init__(self, nlp: Language, pipe: "SkipNerCRF") -> None:
        self.nlp, self._pipe = nlp, pipe
        self.own_model: EntityModel | None = None
        # The lexicons and lists of which the model has a copy, as the settings named them.
        self.sources: tuple[str, ...] = ()
        self.added_labels: list[str] = []
        self.report: TrainingReport | None = None
        self._run: TrainingRun | None = None
        self._resumes = False

    @property
    def lang(self) -> str:
        """The code of the pipeline's language."""
        return self.nlp.lang or "xx"

    @property
    def is_english(self) -> bool:
        """Whether the shipped model can stand in for a trained one."""
        return self.lang == builtin.LANGUAGE

    @property
    def model(self) -> EntityModel:
        """The model that was trained or loaded or, failing that, the shipped one."""
        if self.own_model is not None:
            return self.own_model
        if not self.is_english:
            raise ValueError(
                f"{self._pipe.name} is not trained, and the shipped model is for English, not for "
                f'"{self.lang}". Call `fit` or run `skipner train --lang {self.lang}`.'
            )
        return builtin.shipped_model()

    def replace_model(self, model: EntityModel | None) -> None:
        """Take another model, and end any run."""
        self.own_model, self._run = model, None

    def resume(self) -> None:
        """Let the next `update` start a run that goes on from the present model."""
        self._resumes, self._run = True, None

    def add_label(self, label: str) -> None:
        """Announce a label to this run and the next."""
        if self._run is not None:
            self._run.add_labels([label])
            self.own_model = self._run.model
        self.added_labels = list(dict.fromkeys([*self.added_labels, label]))

    def fit(
        self,
        items: Sequence[Doc | Example],
        settings: TrainingSettings,
        output: Settings,
        track: Track,
        *,
        resume: bool,
    ) -> None:
        """Make a whole run. The present model stays if it fails."""
        run = self._start(settings, output, resume=resume)
        run.fit(items, track)
        self._adopt(run, settings, resume=resume)
        self._run, self.added_labels = None, []

    def initialize(
        self, examples: Sequence[Example], labels: Sequence[str], settings: Settings
    ) -> None:
        """Start a run for these labels and those of the examples. Without any, change nothing."""
        docs = model_inputs(examples)
        gold = read_gold(examples, table := docs_to_table(docs))
        gold.warn_of_misaligned()
        if not gold.labels and not labels:
            if not gold.iobs.any():
                if docs[0].text != _DUMMY_TEXT:
                    warnings.warn(NO_ENTITIES.format(len(docs)), stacklevel=3)
                return
            if not self.added_labels:
                raise ValueError(NO_ENTITIES.format(len(docs)))
        run = self._start(settings, settings, resume=False)
        run.add_labels(labels)
        run.expect(examples, table, gold)
        self._adopt(run, settings, resume=False)
        for line in str(run.report or "").splitlines():
            logger.info("%s: %s", self._pipe.name, line)

    def update(self, examples: Sequence[Example], settings: Settings) -> float:
        """Learn from a batch, in a new run if there is none, and return the loss."""
        if (run := self._run) is None:
            goes_on = self.is_english and starts_from_shipped(settings, self.lang)
            resume = self._resumes or self.own_model is not None or goes_on
            run = self._start(settings, settings, resume=resume)
            self._adopt(run, settings, resume=resume)
        loss = run.update(examples)
        self.own_model, self.report = run.model, run.report
        return loss

    def _start(self, settings: TrainingSettings, output: Settings, *, resume: bool) -> TrainingRun:
        if resume and settings.start == "zero" and self.own_model is None:
            raise ValueError('Resuming goes on from a model, and start is "zero". Choose one.')
        run = TrainingRun(
            model_to_train(settings, self.lang, self.model if resume else None, self.sources),
            settings,
            output,
            functools.partial(with_upstream, nlp=self.nlp, pipe=self._pipe),
            resume=resume,
            is_english=self.is_english,
        )
        run.add_labels(self.added_labels)
        return run

    def _adopt(self, run: TrainingRun, settings: TrainingSettings, *, resume: bool) -> None:
        sources = [*(self.sources if resume else ()), *(settings.lexicons or ()), *settings.names]
        self.sources = tuple(dict.fromkeys(sources))
        self.own_model, self.report, self._run = run.model, run.report, run

    def __getstate__(self) -> dict[str, Any]:
        """A run stays behind. A worker process gets the model's saved form, without its caches."""
        files = self.own_model and model_to_files(self.own_model)
        return vars(self) | {"own_model": files, "report": None, "_run": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if files := state["own_model"]:
            self.own_model = model_from_files(files.__getitem__, "a worker's copy")
