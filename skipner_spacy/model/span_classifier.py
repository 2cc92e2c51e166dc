"""Choosing a span's fine label, such as GPE, among those of its coarse label, such as LOC.

The classifier is a logistic regression, run as a CRF on sequences of one token. That token is the
span's last, and the other words that matter stand in the padding before it.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.crf.online import OnlineTrainer
from skipner_spacy.crf.optimiser import TrainerSettings
from skipner_spacy.crf.scheme import PLAIN, Masks, as_mask
from skipner_spacy.features.resources import Resources
from skipner_spacy.features.templates import Part, Template
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.model.tagger import Tagger

# The fine labels of each coarse one.
Hierarchy = Mapping[str, Sequence[str]]

# Two words before the span and two after it, then its second, last but one, first and last word.
# Each is given by the edge that it counts from (0 for the start, 1 for the end) and a distance.
_EDGES, _DISTANCES = np.array(
    [(0, -2), (0, -1), (1, 0), (1, 1), (0, 1), (1, -2), (0, 0), (1, -1)]
).T
_INNER = slice(4, 6)
_N_SLOTS = len(_EDGES)
_DROPOUT = 0.2


class SpanClassifier:
    """Gives the probability of each fine label for spans whose coarse labels are known."""

    def __init__(self, hierarchy: Hierarchy, tagger: Tagger) -> None:
        self.hierarchy = hierarchy
        self.tagger = tagger
        self._choices: dict[tuple[str, ...], Ints] = {}

    @classmethod
    def untrained(cls, hierarchy: Hierarchy, resources: Resources) -> "SpanClassifier":
        """Return one with zero weights, which reads words and the lexicons of `resources`."""
        columns = ["word", "kind"]
        for prefix, lexicon in resources.lexicons.items():
            columns += [
                f"{prefix}.vector",
                *(f"{prefix}.cluster{n}" for n in lexicon.cluster_sizes),
            ]
        templates = [
            *(Template((Part(column),), 1 - _N_SLOTS, 0) for column in columns),
            *(Template((Part(column),), -1, 0) for column in ("bias", "suffix2", "suffix3")),
            Template((Part("word", -1), Part("word")), 0, 0),
            Template((Part("kind", -1), Part("kind")), 0, 0),
            Template((Part("word", -6), Part("kind")), 0, 0),
        ]
        return cls(
            hierarchy, Tagger(templates, resources, PLAIN, fine_labels(hierarchy, hierarchy))
        )

    def shares(self, tokens: Tokens, labels: Sequence[str], spans: Ints) -> Floats:
        """Return the probability of each of `fine_labels` for spans with the coarse `labels`."""
        slots = _slots_of(tokens, spans)
        scores = self.tagger.lattice(slots)[0].scores[slots.bounds[:, 0]]
        if (key := tuple(labels)) not in self._choices:
            self._choices[key] = self._list_choices(labels)
        parents, columns = self._choices[key]
        scores = np.where(spans[:, 2:] == parents, scores[:, columns], -np.inf)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
        return odds / odds.sum(axis=1, keepdims=True)

    def _list_choices(self, labels: Sequence[str]) -> Ints:
        """Return, for each fine label, the number of its coarse one and its tag, as two rows."""
        own = self.tagger.labels
        pairs = [
            (number, own.index(fine) if label in self.hierarchy else 0)
            for number, label in enumerate(labels)
            for fine in self.hierarchy.get(label, [label])
        ]
        return np.array(pairs).T

    def trainer(self, settings: TrainerSettings, n_spans: int) -> OnlineTrainer:
        """Return the trainer that `learn` takes, for a training set with so many spans."""
        return OnlineTrainer(self.tagger.weights, settings, n_tokens=n_spans)

    def learn(self, trainer: OnlineTrainer, tokens: Tokens, spans: Ints, n_epochs: int) -> None:
        """Learn from spans whose labels are numbers among the hierarchy's fine labels."""
        tagger, slots = self.tagger, _slots_of(tokens, spans)
        inputs = tagger.extractor.training_inputs(slots, tagger.weights)
        ids = np.zeros(len(slots), dtype=np.int32)
        ids[slots.bounds[:, 0]] = spans[:, 2]
        masks = Masks(as_mask(np.eye(len(tagger.labels), dtype=bool)), ids)
        for _ in range(n_epochs):
            trainer.update(inputs, masks, tagger.scheme, tagger.extractor.dropout(_DROPOUT))
        tagger.weights_changed()


def fine_labels(hierarchy: Hierarchy, labels: Iterable[str]) -> list[str]:
    """Return the fine labels of some labels. One that is not in the hierarchy is its own."""
    return [fine for label in labels for fine in hierarchy.get(label, [label])]


def _slots_of(tokens: Tokens, spans: Ints) -> Tokens:
    positions = spans[:, _EDGES] + _DISTANCES
    # Position 0 is padding.
    positions[:, _INNER] *= spans[:, 1:2] - spans[:, :1] > 2
    orths = np.zeros((len(spans) + 1) * _N_SLOTS, dtype=np.uint64)
    orths[: positions.size] = tokens.orths.take(positions.ravel(), mode="clip")
    ends = np.arange(_N_SLOTS, len(orths), _N_SLOTS)
    return Tokens(orths, tokens.strings, np.column_stack([ends - 1, ends]), np.zeros_like(ends))
