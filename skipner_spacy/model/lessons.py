"""Turning a user's labels into what a starting model learns from."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Bools, Ints
from skipner_spacy.core.conventions import IOB_OUTSIDE, IOB_UNSET
from skipner_spacy.crf.optimiser import TrainerSettings
from skipner_spacy.features.presets import PRESETS
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.model.augmentation import with_spoken_copies
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.folds import Part
from skipner_spacy.model.gold import Gold, entity_spans, label_ids, span_texts, with_entities
from skipner_spacy.model.masks import gold_masks
from skipner_spacy.model.matching import SURE, Match, find_sources
from skipner_spacy.model.ordinary_text import joined, ordinary_table, with_stand_ins
from skipner_spacy.model.settings import TrainingSettings
from skipner_spacy.model.span_classifier import SpanClassifier, fine_labels
from skipner_spacy.model.table import Table

NO_FOLD = -1
# A training set with more known tokens than this has enough ordinary text of its own.
_ENOUGH_TOKENS = 20_000
_ORDINARY_PER_TOKEN = 4  # in a batch
_MAX_STAND_INS = 100
_MIN_FINE_SPANS = 1_000
_FOLD = "fold"


class Lesson(NamedTuple):
    """A training set as the CRF and the classifier read it."""

    part: Part
    folds: Ints  # for each sequence; `NO_FOLD` for the text that we have added
    are_copies: Bools  # for each sequence: whether augmentation made it
    n_entities: int  # of the user's data
    classifier: SpanClassifier | None
    tokens: Tokens
    fine_spans: Ints  # start, end and the number among the classifier's labels

    @property
    def own(self) -> Part:
        """The sequences of the user's data, and their copies."""
        return self.part.take(self.folds != NO_FOLD)

    def teach_fine_labels(self, seed: int, learn_rate: float, n_epochs: int) -> None:
        """Train the classifier, if the data tells any fine labels apart."""
        if self.classifier and len(self.fine_spans):
            n_spans = max(len(self.fine_spans), _MIN_FINE_SPANS)
            settings = TrainerSettings(rho1=0, rho2=1, learn_rate=learn_rate, seed=seed)
            trainer = self.classifier.trainer(settings, n_spans)
            self.classifier.learn(trainer, self.tokens, self.fine_spans, n_epochs)


class LessonMaker:
    """Makes lessons for `model`. What the data leaves open, they take from `start`."""

    def __init__(
        self,
        model: EntityModel,
        start: EntityModel,
        matches: Mapping[str, Match],
        settings: TrainingSettings,
        *,
        is_fine: bool,
        is_english: bool,
    ) -> None:
        self._model, self._start, self._settings = model, start, settings
        self._random = np.random.default_rng(settings.seed)
        self._n_docs = 0
        finest = [(model.labels[number], fine) for fine, number in model.finest_labels]
        self._parents = np.array([number for _, number in model.finest_labels])
        written = np.array(model.written_as(is_fine=is_fine))
        # Which of the model's finest labels each label of the data may stand for.
        self._meanings: dict[str, Bools] = {label: written == label for label in matches}
        for label, match in matches.items():
            if match.is_coarse:
                summed_up = {source[1:] for source in match.sources}
                self._meanings[label] = np.array([each in summed_up for each in finest])
        self._new = [label for label, match in matches.items() if match.is_new]
        self._taught = np.unique(self._parents[self.marks(None)])
        # Whether the data tells some fine labels apart, for each of the CRF's labels.
        shares = [
            np.bincount(self._parents, means) / np.bincount(self._parents)
            for means in self._meanings.values()
        ]
        self._is_split = np.any([(share > 0) & (share < 1) for share in shares], axis=0)
        reads_given = model.reads_upstream_pos or model.resources.upstream
        self._ordinary = self._labelled_ordinary() if is_english and not reads_given else None

    def frozen_tags(self) -> Ints:
        """Return the tags of the labels that the data does not mark, and with them O.

        Only differences between tags count, so the others can still learn anything, and the choice
        between O and such a label stays just as it was.
        """
        of_tags = self._model.tagger.scheme.labels
        is_kept = ~np.isin(of_tags, self._taught)
        return np.flatnonzero(is_kept & (np.count_nonzero(is_kept) > 1))

    def lesson(
        self,
        table: Table,
        gold: Gold,
        *,
        folds: Ints | None = None,
        is_batch: bool = False,
    ) -> Lesson:
        """`table` has the gold entities, and `folds` the fold of each of its rows."""
        model, tagger = self._model, self._model.tagger
        marked = gold.marked_labels[: table.documents[-1] + 1]
        marks = {each: self.marks(each) for each in set(marked)}
        coarse = {x: {model.labels[i] for i in self._parents[mask]} for x, mask in marks.items()}
        of_docs = [coarse[each] for each in marked]
        spans, n_rows = entity_spans(table), len(table.orths)
        is_new = np.isin(table.ent_types[spans[:, 0]], label_ids(self._new))
        table = self._in_finest_labels(table, spans, np.array([marks[each] for each in marked]))
        n_known = int(np.count_nonzero(table.is_word & (table.iobs != IOB_UNSET)))
        if self._ordinary and n_known < _ENOUGH_TOKENS:
            ordinary = _unknown_at(self._ordinary, set(span_texts(table, spans)))
            if is_new.any():
                chosen = self._random.permutation(spans[is_new])[:_MAX_STAND_INS]
                stand_ins = with_stand_ins(table, chosen, ordinary, self._random)
                table = joined(table, stand_ins, len(of_docs))
                of_docs += of_docs[: stand_ins.documents[-1] + 1]
            if is_batch:
                ordinary = self._sample(ordinary, _ORDINARY_PER_TOKEN * n_known)
            table = joined(table, ordinary, len(of_docs))
            of_docs += [set(model.labels)] * (ordinary.documents[-1] + 1)
        of_rows = np.full(len(table.orths), NO_FOLD)
        of_rows[:n_rows] = 0 if folds is None else folds
        table = replace(table, given={**table.given, _FOLD: of_rows})
        augment = self._settings.augment
        if PRESETS[self._settings.features].augments if augment is None else augment:
            table = with_spoken_copies(table, self._n_docs)
        self._n_docs += len(marked)

        tokens, rows = model.prepare(table)
        min_count = 1 if is_batch else self._settings.min_count
        inputs = tagger.extractor.training_inputs(tokens, tagger.weights, min_count=min_count)
        fine_spans, table = self._coarsened(table, rows)
        return Lesson(
            Part(inputs, gold_masks(table, rows, tagger.scheme, tagger.labels, of_docs)),
            tokens.given[_FOLD][tokens.bounds[:, 0]],
            tokens.documents >= len(of_docs),
            len(spans),
            model.classifier,
            tokens,
            fine_spans,
        )

    def marks(self, labels: Collection[str] | None) -> Bools:
        """Return which finest labels some labels of the data stand for. `None` is all of them."""
        means = [x for label, x in self._meanings.items() if labels is None or label in labels]
        return np.any([np.zeros(len(self._parents), dtype=bool), *means], axis=0)

    def _sample(self, table: Table, n_tokens: int) -> Table:
        """Return random docs of a table with about so many tokens, and at least one."""
        docs = self._random.permutation(np.unique(table.documents))
        chosen = docs[: 1 + len(docs) * n_tokens // len(table.orths)]
        return table.take(np.flatnonzero(np.isin(table.documents, chosen)))

    def _in_finest_labels(self, table: Table, spans: Ints, is_marked: Bools) -> Table:
        """Give each entity the likeliest of the finest labels that its own may stand for.

        A doc that marks DATE and not TIME also gets the times that the starting model finds, since
        the CRF has one label for both. `is_marked` is [n_docs, n_finest_labels].
        """
        start, finest = self._start, [fine for fine, _ in self._model.finest_labels]
        numbers = {each: i for i, each in enumerate(label_ids(self._meanings).tolist())}
        of_spans = [numbers[each] for each in table.ent_types[spans[:, 0]].tolist()]
        shares = np.array(list(self._meanings.values()), dtype=np.float64)[of_spans]
        if start.classifier and self._is_split.any():
            tokens, rows = start.prepare(table)
            parents = self._parents[shares.argmax(axis=1)]
            placed, has_words = _in_positions(np.column_stack([spans, parents]), rows)
            if len(placed):
                shares[has_words] *= start.classifier.shares(tokens, start.labels, placed) + 1e-30
            found = find_sources(start, None, table).spans
            n_inside = np.r_[0, np.cumsum(table.iobs != IOB_OUTSIDE)]
            found = found[
                ~is_marked[table.documents[found[:, 0]], found[:, 2]]
                & self._is_split[self._parents[found[:, 2]]]
                & (n_inside[found[:, 0]] == n_inside[found[:, 1]])
            ]
            table = with_entities(table, found, [finest[i] for i in found[:, 2]])
        return with_entities(table, spans, [finest[i] for i in shares.argmax(axis=1)])

    def _coarsened(self, table: Table, rows: Ints) -> tuple[Ints, Table]:
        """Return the spans that teach the classifier, and the table with the CRF's labels."""
        model, spans = self._model, entity_spans(table)
        finest = [fine for fine, _ in model.finest_labels]
        numbers = {each: i for i, each in enumerate(label_ids(finest).tolist())}
        of_spans = np.array([numbers[x] for x in table.ent_types[spans[:, 0]].tolist()], dtype=int)
        parents = self._parents[of_spans]
        own = fine_labels(model.hierarchy, model.hierarchy)
        in_classifier = np.array([own.index(fine) if fine in own else -1 for fine in finest])
        fine_spans = np.column_stack([spans, in_classifier[of_spans]])[self._is_split[parents]]
        coarse = with_entities(table, spans, [model.labels[i] for i in parents])
        return _in_positions(fine_spans, rows)[0], coarse

    def _labelled_ordinary(self) -> Table:
        """Return the ordinary text with the starting model's entities, or unknown if unsure."""
        table = ordinary_table()
        spans, probabilities, sources = find_sources(self._start, None, table)
        table.iobs[:] = IOB_OUTSIDE
        for start, end, _ in spans.tolist():
            table.iobs[start:end] = IOB_UNSET
        sure = spans[probabilities >= SURE]
        return with_entities(table, sure, [sources[i].fine for i in sure[:, 2]])


def _unknown_at(table: Table, names: Collection[tuple[str, ...]]) -> Table:
    """Return the table, unknown wherever it has one of some names or an entity that touches one."""
    is_name = np.zeros(len(table.orths), dtype=bool)
    words = [table.strings[orth].lower() for orth in table.orths.tolist()]
    for length in {len(name) for name in names}:
        for start in range(len(words)):
            if tuple(words[start : start + length]) in names:
                is_name[start : start + length] = True
    for start, end in entity_spans(table).tolist():
        is_name[start:end] = is_name[start:end].any()
    return replace(table, iobs=table.iobs * ~is_name, ent_types=table.ent_types * ~is_name)


def _in_positions(spans: Ints, rows: Ints) -> tuple[Ints, Bools]:
    """Return those spans of a table that have words, as positions of tokens, and which they are."""
    positions = np.flatnonzero(rows >= 0)
    first, stop = rows[positions].searchsorted(spans[:, :2].T)
    has_words = first < stop
    first, stop = first[has_words], stop[has_words]
    return np.column_stack(
        [positions[first], positions[stop - 1] + 1, spans[has_words, 2]]
    ), has_words
