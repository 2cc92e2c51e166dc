"""Moving a trained CRF's weights towards new data, as far as cross-validation says is safe."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.core.metrics import Score
from skipner_spacy.core.progress import Track
from skipner_spacy.crf.emissions import Blocks, Inputs, score
from skipner_spacy.crf.lattice import Lattice, Transitions
from skipner_spacy.crf.online import OnlineTrainer
from skipner_spacy.crf.scheme import Scheme
from skipner_spacy.crf.spans import viterbi_spans
from skipner_spacy.crf.weights import Weights
from skipner_spacy.features.extractor import Extractor
from skipner_spacy.model.folds import Part, gold_and_scorable
from skipner_spacy.model.hyperparameters import Hyperparameters
from skipner_spacy.model.lessons import Lesson
from skipner_spacy.model.settings import TrainingSettings
from skipner_spacy.model.tagger import Tagger


class Comparison(NamedTuple):
    """What a candidate finds in the sequences that it was not trained on."""

    found: set[tuple[int, ...]]
    gold: set[tuple[int, ...]]

    @property
    def f(self) -> float:
        """F1."""
        return Score(len(self.found & self.gold), len(self.found), len(self.gold)).f

    def z_over(self, other: "Comparison") -> float:
        """Return the gain in F1 in standard errors, from the spans on which the two differ."""
        f = other.f
        gains = [
            (2 * (span in self.gold) - f) * (1 if span in self.found else -1)
            for span in self.found ^ other.found
        ]
        return sum(gains) / (math.hypot(*gains) or 1)


class FineTuner:
    """Trains copies of those weights of a tagger that some sequences use, which is quick."""

    def __init__(
        self, tagger: Tagger, lesson: Lesson, frozen: Ints, settings: TrainingSettings
    ) -> None:
        """The weights of the `frozen` tags stay as they are."""
        self._tagger, self._frozen, self._settings = tagger, frozen, settings
        self._start, inputs = _used_weights(tagger.weights, lesson.part.inputs)
        self._data = Part(inputs, lesson.part.masks)
        own = lesson._replace(part=self._data).own
        self._word_rows = word_rows(tagger, self._start, own)

    def fit(self, stages: Sequence[Hyperparameters], track: Track) -> None:
        """Train the tagger on all the sequences, with each stage in turn."""
        trained, weights = self._trained(stages, self._data, track), self._tagger.weights
        weights.emissions[weights.rows_of(trained)] = trained.emissions[: trained.n_rows]
        weights.transitions[:] = trained.transitions
        self._tagger.weights_changed()

    def compare(
        self, stages: Sequence[Hyperparameters], folds: Sequence[tuple[Bools, Bools]]
    ) -> Comparison:
        """Train on the first sequences of each fold, and return what is found in its second."""
        scheme, result = self._tagger.scheme, Comparison(set(), set())
        for number, (is_trained, is_held) in enumerate(folds):
            weights = self._trained(stages, self._data.take(is_trained)) if stages else self._start
            inputs, masks = self._data.take(is_held)
            lattice = _lattice(weights, inputs, scheme)
            gold, found = gold_and_scorable(viterbi_spans(lattice), masks, scheme)
            result.gold.update((number, *span) for span in gold.tolist())
            result.found.update((number, *span) for span in found.tolist())
        return result

    def _trained(
        self, stages: Sequence[Hyperparameters], data: Part, track: Track | None = None
    ) -> Weights:
        tagger, n_tokens = self._tagger, data.inputs.n_tokens
        weights = self._start.subset(np.ones(len(self._start.attributes), dtype=bool))
        for stage in stages:
            trainer = OnlineTrainer(weights, stage.online(self._settings), n_tokens=n_tokens)
            trainer.frozen = self._frozen
            trainer.movable = self._word_rows if stage.moves_only_words else None
            dropout = dropout_of(tagger.extractor, stage)
            epochs = range(stage.n_epochs(n_tokens))
            for _ in track(epochs, "Training", len(epochs)) if track else epochs:
                trainer.update(*data, tagger.scheme, dropout)
        return weights


def dropout_of(extractor: Extractor, stage: Hyperparameters) -> tuple[Floats, Floats]:
    """Return the chance of hiding each type slot and token slot.

    Where only words move, only their pairs are hidden. So a name is learnt for any context.
    """
    by_type, by_token = extractor.dropout(stage.dropout, stage.hidden)
    return by_type * (not stage.moves_only_words), by_token


def word_rows(tagger: Tagger, weights: Weights, data: Part) -> Bools:
    """Return the rows of the weights by which words, alone or in pairs, score their own tags.

    Only the words count that the labels or the weights take for part of an entity.
    """
    extractor, (inputs, masks) = tagger.extractor, data
    is_entity = _lattice(weights, inputs, tagger.scheme).best_tags() > 0
    is_entity |= (masks.table[:, 0] != 0)[masks.ids]
    positions = np.flatnonzero(is_entity)
    is_chosen = np.zeros(weights.n_rows, dtype=bool)
    for slots, blocks, items in (
        (extractor.type_slots, inputs.type_blocks, inputs.types),
        (extractor.token_slots, inputs.token_blocks, np.arange(len(inputs.types))),
    ):
        for slot, (template, _) in enumerate(slots.owners):
            is_of_words = all(part.column == "word" for part in template.parts)
            for _, shift in template.parts if is_of_words else ():
                if template.first <= -shift <= template.last:
                    rows = blocks.rows[items[positions - shift], slot]
                    is_chosen[rows[rows >= 0] + template.last + shift] = True
    return is_chosen


def _lattice(weights: Weights, inputs: Inputs, scheme: Scheme) -> Lattice:
    transitions = Transitions(weights.transitions, scheme)
    return Lattice(score(inputs, weights.emissions), inputs.bounds, transitions)


def _used_weights(weights: Weights, inputs: Inputs) -> tuple[Weights, Inputs]:
    """Return the weights of the attributes that the inputs have, and the inputs for those."""
    # The last place takes the rows -1.
    is_used = np.zeros(weights.n_rows + 1, dtype=bool)
    is_used[inputs.type_blocks.rows] = is_used[inputs.token_blocks.rows] = True
    used = weights.subset(is_used[weights.find(weights.attributes)])
    new_rows = np.full(weights.n_rows + 1, -1, dtype=np.int32)
    new_rows[weights.rows_of(used)] = np.arange(used.n_rows)

    def move(blocks: Blocks) -> Blocks:
        return blocks._replace(rows=new_rows[blocks.rows])

    return used, inputs._replace(
        type_blocks=move(inputs.type_blocks), token_blocks=move(inputs.token_blocks)
    )
