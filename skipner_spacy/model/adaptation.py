"""Training that goes on from a trained model: all at once, or batch by batch as spaCy does."""

import functools
from collections.abc import Iterable

import numpy as np

from skipner_spacy.core.metrics import Score, count_spans
from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.crf.online import OnlineTrainer
from skipner_spacy.model.distances import (
    UNVALIDATED,
    WORDS,
    Choice,
    choose_distance,
    deal_folds,
    stages_of,
)
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.fine_tuning import FineTuner, dropout_of, word_rows
from skipner_spacy.model.gold import Gold, entity_spans
from skipner_spacy.model.lessons import Lesson, LessonMaker
from skipner_spacy.model.matching import find_sources, first_touched
from skipner_spacy.model.ordinary_text import joined, ordinary_table
from skipner_spacy.model.report import TrainingReport
from skipner_spacy.model.settings import TrainingSettings
from skipner_spacy.model.starting_point import StartingPoint
from skipner_spacy.model.table import Table
from skipner_spacy.model.trainer import ASSUMED_TOKENS

# The classifier's rate and epochs: where the CRF moves only its words, and where it moves more.
_GENTLE, _FIRM = (0.05, 4), (0.15, 10)


class Adaptation:
    """One run of training from `base`, which stays as it is. A further label replaces `model`."""

    def __init__(
        self,
        base: EntityModel,
        settings: TrainingSettings,
        *,
        is_fine: bool,
        keeps_labels: bool,
        is_english: bool,
    ) -> None:
        """`is_fine` and `keeps_labels` are as for `StartingPoint`."""
        if settings.trainer != "online":
            raise ValueError(
                'CRFsuite cannot go on from earlier weights. Use the trainer "online".'
            )
        self.model = base
        self._settings, self._is_english = settings, is_english
        self._start = StartingPoint(
            base, is_fine=is_fine, keeps_labels=keeps_labels, trusts_blanks=settings.trust_blanks
        )
        self._choice: Choice | None = None
        self._unmarked: dict[str, Score] = {}
        # The state of `update`.
        self._expected: Lesson | None = None
        self._trainer: OnlineTrainer | None = None
        self._n_tokens = ASSUMED_TOKENS

    @property
    def report(self) -> TrainingReport:
        """What has been decided so far."""
        start = self._start
        return TrainingReport(
            start.model,
            list(start.matches.values()),
            start.respelt,
            start.is_left_out,
            self._choice,
            start.dropped,
            self._unmarked,
        )

    def add_labels(self, labels: Iterable[str]) -> None:
        """Note that the data marks these labels."""
        n_labels = len(self._start.matches)
        self._start.add_labels(labels, self.model)
        self._follow_start(n_labels)

    def expect(self, table: Table, gold: Gold) -> None:
        """Take the whole training set, before the first `update`."""
        table, gold = self._read(table, gold)
        if table.ent_types.any():
            self._start.trusts_blanks = not self._start.is_left_out.any()
            self._expected = self._whole_lesson(table, gold)
            self._n_tokens = self._expected.part.inputs.n_tokens

    def fit(self, table: Table, gold: Gold, track: Track) -> None:
        """Learn from the whole training set."""
        table, gold = self._read(table, gold)
        lesson = self._whole_lesson(table, gold)
        tuner, distance = self._choose(lesson, track)
        tuner.fit(stages_of(distance, self._settings), track)
        if distance != "none":
            effort = _GENTLE if distance == "words" else _FIRM
            lesson.teach_fine_labels(self._settings.seed, *effort)
        self._unmarked = self._compare_unmarked(table)

    def update(self, table: Table, gold: Gold) -> float:
        """Learn from some docs once, and return their loss."""
        if self._expected:
            self._choose(self._expected, quietly)
            self._expected = None
        table, gold = self._read(table, gold)
        if not (self._start.matches and table.is_word.any()):
            return 0.0
        lesson = self._lessons.lesson(table, gold, is_batch=True)
        settings, tagger = self._settings, self.model.tagger
        distance = self._choice.distance if self._choice else settings.distance or UNVALIDATED
        stages = stages_of(distance, settings)
        stage = stages[0] if stages else WORDS._replace(learn_rate=0)
        if self._trainer is None:
            online = stage.online(settings)
            self._trainer = OnlineTrainer(tagger.weights, online, n_tokens=self._n_tokens)
        self._trainer.frozen = self._lessons.frozen_tags()
        if stage.moves_only_words:
            self._trainer.movable = word_rows(tagger, tagger.weights, lesson.own)
        if stages:
            lesson.teach_fine_labels(settings.seed, _GENTLE[0], n_epochs=1)
        tagger.weights_changed()
        dropout = dropout_of(tagger.extractor, stage)
        return self._trainer.update(*lesson.part, tagger.scheme, dropout)

    def _read(self, table: Table, gold: Gold) -> tuple[Table, Gold]:
        n_labels = len(self._start.matches)
        table, gold = self._start.read(table, gold, self.model)
        self._follow_start(n_labels)
        return table, gold

    def _follow_start(self, n_labels: int) -> None:
        """Begin again from the starting model, if that has more than so many labels of the data."""
        if len(self._start.matches) > n_labels:
            self.model, self._trainer, self._expected = self._start.model.copy(), None, None
            vars(self).pop("_lessons", None)

    @functools.cached_property
    def _lessons(self) -> LessonMaker:
        start = self._start
        return LessonMaker(
            self.model,
            start.model,
            start.matches,
            self._settings,
            is_fine=start.is_fine,
            is_english=self._is_english,
        )

    def _whole_lesson(self, table: Table, gold: Gold) -> Lesson:
        return self._lessons.lesson(table, gold, folds=deal_folds(table, self._settings.seed))

    def _choose(self, lesson: Lesson, track: Track) -> tuple[FineTuner, str]:
        tuner = FineTuner(self.model.tagger, lesson, self._lessons.frozen_tags(), self._settings)
        has_new = any(match.is_new for match in self._start.matches.values())
        self._choice = choose_distance(tuner, lesson, self._settings, has_new, track)
        return tuner, self._choice.distance

    def _compare_unmarked(self, table: Table) -> dict[str, Score]:
        """Score the model against the starting one, on the labels that only those two have."""
        written = np.array(self.model.written_as(is_fine=self._start.is_fine))
        written[self._lessons.marks(None)] = ""
        if not (labels := sorted(set(written.tolist()) - {""})):
            return {}
        if self._is_english and not table.given:
            table = joined(table, ordinary_table(), table.documents[-1] + 1)
        numbers = np.array([labels.index(name) if name else -1 for name in written])
        sides = []
        for model in (self._start.model, self.model):
            spans = find_sources(model, None, table).spans
            spans[:, 2] = numbers[spans[:, 2]]
            # A name that the data gives another label is meant to change.
            is_free = first_touched(spans, entity_spans(table)) < 0
            sides.append(spans[is_free & (spans[:, 2] >= 0)])
        counts = count_spans(sides[0], sides[1], len(labels)).tolist()
        return {label: Score(*row) for label, row in zip(labels, counts, strict=True)}
