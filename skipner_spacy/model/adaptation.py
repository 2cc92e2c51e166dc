"""Training that goes on from a trained model: all at once, or batch by batch as spaCy does."""

import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from skipner_spacy.core.arrays import Bools
from skipner_spacy.core.conventions import IOB_OUTSIDE, IOB_UNSET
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
from skipner_spacy.model.lessons import Lesson, Teacher
from skipner_spacy.model.matching import (
    Found,
    Match,
    common_spellings,
    find_sources,
    first_touched,
    label_key,
    match_by_name,
    match_by_overlap,
    read_mentions,
)
from skipner_spacy.model.ordinary_text import joined, ordinary_table
from skipner_spacy.model.report import TrainingReport
from skipner_spacy.model.settings import TrainingSettings
from skipner_spacy.model.starting_model import starting_model, usable_parts, written_labels
from skipner_spacy.model.table import Table
from skipner_spacy.model.trainer import ASSUMED_TOKENS
from skipner_spacy.model.unreviewed import describe_rows, unreviewed_tokens

# The classifier's rate and epochs, by whether the CRF moves more than its words.
_FINE_TRAINING = {False: (0.05, 4), True: (0.15, 10)}


class Adaptation:
    """One run of training from `base`, which stays as it is. A new label replaces `model`."""

    def __init__(
        self,
        base: EntityModel,
        settings: TrainingSettings,
        *,
        is_fine: bool,
        keeps_labels: bool,
        is_english: bool,
    ) -> None:
        """`is_fine` says whether `base` writes its fine labels. Unless `keeps_labels`, the new
        model writes only those of the data."""
        if settings.trainer != "online":
            raise ValueError(
                'CRFsuite cannot go on from earlier weights. Use the trainer "online".'
            )
        self.model = self._start = base
        self._settings, self._is_english = settings, is_english
        self._is_fine, self._keeps_labels = is_fine, keeps_labels
        self._spellings: dict[str, str] = {}
        self._renamed: dict[str, str] = {}
        self._matches: dict[str, Match] = {}
        self._teacher: Teacher | None = None
        self._is_left_out = np.zeros(0, dtype=bool)
        self._has_warned = False
        self._unmarked: dict[str, Score] = {}
        self._dropped = [] if keeps_labels else base.labels
        self._choice: Choice | None = None
        # The state of `update`.
        self._expected: Lesson | None = None
        self._trusts_blanks: bool | None = None
        self._trainer: OnlineTrainer | None = None
        self._n_tokens = ASSUMED_TOKENS

    @property
    def report(self) -> TrainingReport:
        """What has been decided so far."""
        matches = list(self._matches.values())
        kept = {
            source.coarse for match in matches if match.by != "nothing" for source in match.sources
        }
        dropped = [label for label in self._dropped if label not in kept]
        return TrainingReport(
            self._start,
            matches,
            self._renamed,
            self._is_left_out,
            self._choice,
            dropped,
            self._unmarked,
        )

    def add_labels(self, labels: Iterable[str]) -> None:
        """Note that the data marks these labels, and match those that are new by their names."""
        if new := self._new_labels(list(labels), Counter()):
            named = self._match_by_name(new)
            self._graft({x: named.get(x) or Match(x, "nothing", {}) for x in new})

    def expect(self, table: Table, gold: Gold) -> None:
        """Take the whole training set, before the first `update`."""
        table, gold = self._read(table, gold)
        self._trusts_blanks = not self._is_left_out.any()
        if self._teacher and table.is_word.any():
            self._expected = self._lesson(table, gold)
            self._n_tokens = self._expected.part.inputs.n_tokens

    def fit(self, table: Table, gold: Gold, track: Track) -> None:
        """Learn from the whole training set."""
        table, gold = self._read(table, gold)
        lesson = self._lesson(table, gold)
        tuner, distance = self._choose(lesson, track)
        tuner.fit(stages_of(distance, self._settings), track)
        if distance != "none":
            lesson.teach_fine_labels(self._settings.seed, *_FINE_TRAINING[distance != "words"])
        self._unmarked = self._compare_unmarked(table)

    def update(self, table: Table, gold: Gold) -> float:
        """Learn from some docs once, and return their loss."""
        if self._expected:
            self._choose(self._expected, quietly)
            self._expected = None
        table, gold = self._read(table, gold)
        if self._teacher is None or not table.is_word.any():
            return 0.0
        lesson = self._teacher.lesson(table, gold, is_batch=True)
        settings, tagger = self._settings, self.model.tagger
        distance = self._choice.distance if self._choice else settings.distance or UNVALIDATED
        stages = stages_of(distance, settings)
        stage = stages[0] if stages else WORDS._replace(learn_rate=0)
        if self._trainer is None:
            online = stage.online(settings)
            self._trainer = OnlineTrainer(tagger.weights, online, n_tokens=self._n_tokens)
        self._trainer.frozen = self._teacher.frozen_tags()
        if stage.moves_only_words:
            self._trainer.movable = word_rows(tagger, tagger.weights, lesson.own)
        if stages:
            lesson.teach_fine_labels(settings.seed, _FINE_TRAINING[False][0], 1)
        tagger.weights_changed()
        dropout = dropout_of(tagger.extractor, stage)
        return self._trainer.update(*lesson.part, tagger.scheme, dropout)

    def _compare_unmarked(self, table: Table) -> dict[str, Score]:
        """Score the model against the starting one, on the labels that only those two have."""
        written = self.model.written_as(is_fine=self._is_fine)
        coarse = {s.fine for x in self._matches.values() if x.is_coarse for s in x.sources}
        finest = [fine for fine, _ in self.model.finest_labels]
        written = [
            "" if x in self._matches or fine in coarse else x
            for fine, x in zip(finest, written, strict=True)
        ]
        if not (labels := sorted(set(written) - {""})):
            return {}
        if self._is_english and not table.given:
            table = joined(table, ordinary_table(), table.documents[-1] + 1)
        numbers = np.array([labels.index(name) if name else -1 for name in written])
        sides = []
        for model in (self._start, self.model):
            spans = find_sources(model, None, table).spans
            spans[:, 2] = numbers[spans[:, 2]]
            # A name that the data gives another label is meant to change.
            sides.append(
                spans[(spans[:, 2] >= 0) & (first_touched(spans, entity_spans(table)) < 0)]
            )
        counts = count_spans(sides[0], sides[1], len(labels)).tolist()
        return {label: Score(*row) for label, row in zip(labels, counts, strict=True)}

    def _lesson(self, table: Table, gold: Gold) -> Lesson:
        assert self._teacher is not None
        folds = deal_folds(table, self._settings.seed)
        return self._teacher.lesson(table, gold, folds=folds)

    def _choose(self, lesson: Lesson, track: Track) -> tuple[FineTuner, str]:
        assert self._teacher is not None
        frozen = self._teacher.frozen_tags()
        tuner = FineTuner(self.model.tagger, lesson, frozen, self._settings)
        has_new = any(match.by == "nothing" for match in self._matches.values())
        self._choice = choose_distance(tuner, lesson, self._settings, has_new, track)
        return tuner, self._choice.distance

    def _read(self, table: Table, gold: Gold) -> tuple[Table, Gold]:
        """Match any new labels, and return the annotated table without the unreviewed rows."""
        mentions = read_mentions(gold.onto(table), gold.labels)
        new = self._new_labels(gold.labels, Counter(mentions.labels))
        gold = gold.renamed(self._renamed)
        mentions = mentions._replace(labels=[self._renamed.get(x, x) for x in mentions.labels])
        table = gold.onto(table)
        self._is_left_out = np.zeros(len(table.orths), dtype=bool)
        if not table.is_word.any():
            self.add_labels(new)
            return table, gold
        # Docs that only say which labels they lack are there to take a label away.
        is_denial = not len(mentions.spans) and all(gold.marked_labels)
        is_checked = not (self._settings.trust_blanks or self._trusts_blanks or is_denial)
        if not (new or is_checked):
            return table, gold

        named = self._match_by_name(new)
        used = {source.part for match in named.values() for source in match.sources}
        parts = usable_parts(self._start)
        written = written_labels(self._start, is_fine=self._is_fine)
        kept = written if self._keeps_labels else {}
        findings = [
            find_sources(parts[name], name, table).among(written)
            for name in parts
            if name in used or name is None or len(named) < len(new)
        ]

        def match(findings: list[Found]) -> dict[str, Match]:
            return match_by_overlap(new, named, mentions, findings, kept)

        sequences = np.cumsum(table.breaks)
        is_labelled = np.isin(sequences, sequences[mentions.spans[:, 0]])
        if is_checked:
            matches = match([found.where(is_labelled) for found in findings]) | {
                label: old._replace(sources={s: 1.0 for s in written if written[s] == label})
                for label, old in self._matches.items()
            }
            self._is_left_out = self._unreviewed(
                table, gold, is_labelled, findings, matches.values()
            )
            table = replace(table, iobs=table.iobs * ~self._is_left_out)
        if new:
            self._graft(match([found.where(table.iobs != IOB_UNSET) for found in findings]))
        return table, gold

    def _unreviewed(
        self,
        table: Table,
        gold: Gold,
        is_labelled: Bools,
        findings: list[Found],
        matches: Iterable[Match],
    ) -> Bools:
        is_blank = ~is_labelled & (table.iobs == IOB_OUTSIDE)
        if self._trusts_blanks is False:
            return is_blank
        is_left_out = unreviewed_tokens(
            table, is_blank, findings, list(matches), gold.marked_labels
        )
        n_rows, examples = describe_rows(table, is_left_out)
        if n_rows and not self._has_warned:
            self._has_warned = True
            warnings.warn(
                f"{n_rows:,} rows with no entities were left out, such as {examples}. They hold so "
                "many sure names that nobody seems to have reviewed them. If somebody has, set "
                "trust_blanks to true.",
                stacklevel=5,
            )
        return is_left_out

    def _new_labels(self, labels: list[str], counts: Counter[str]) -> list[str]:
        """Settle on one spelling for each label, and return those that have no match yet."""
        self._spellings = common_spellings(labels, counts) | self._spellings
        spelt = {label: self._spellings[label_key(label)] for label in labels}
        self._renamed |= {label: name for label, name in spelt.items() if label != name}
        return [name for name in dict.fromkeys(spelt.values()) if name not in self._matches]

    def _match_by_name(self, labels: list[str]) -> dict[str, Match]:
        written = written_labels(self.model, is_fine=self._is_fine)
        return match_by_name(labels, written, keeps_labels=self._keeps_labels)

    def _graft(self, matches: dict[str, Match]) -> None:
        def grafted(model: EntityModel) -> EntityModel:
            return starting_model(
                model, matches.values(), is_fine=self._is_fine, keeps_labels=self._keeps_labels
            )

        self._start = grafted(self.model)
        self.model = self._start.copy()
        self._matches |= matches
        self._is_fine |= not self.model.parts
        self._keeps_labels, self._trainer = True, None
        self._teacher = Teacher(
            self.model,
            self._start,
            self._matches,
            self._settings,
            is_fine=self._is_fine,
            is_english=self._is_english,
        )
