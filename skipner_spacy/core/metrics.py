"""Precision, recall and F1 on exact spans, and the bootstrap."""

from dataclasses import dataclass

import numpy as np

from skipner_spacy.core.arrays import Floats, Ints

_N_RESAMPLES = 1000


@dataclass(frozen=True)
class Score:
    """Counts of entities, with precision, recall and F1 from 0 to 1."""

    n_correct: int
    n_predicted: int
    n_gold: int

    @property
    def p(self) -> float:
        """Precision."""
        return self.n_correct / max(self.n_predicted, 1)

    @property
    def r(self) -> float:
        """Recall."""
        return self.n_correct / max(self.n_gold, 1)

    @property
    def f(self) -> float:
        """F1."""
        return float(f_scores(np.array([self.n_correct, self.n_predicted, self.n_gold])))


def f_scores(counts: Ints) -> Floats:
    """Return F1 for counts whose last axis holds those of a `Score`."""
    return 2 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)


def count_spans(gold: Ints, found: Ints, n_groups: int) -> Ints:
    """Return a `Score`'s counts for each group, [n_groups, 3].

    Spans are distinct rows, whose last column is their group, such as a label. Equal rows match.
    """
    spans, n_sides = np.unique(np.vstack([gold, found]), axis=0, return_counts=True)
    sets = (spans[n_sides == 2], found, gold)
    return np.column_stack([np.bincount(each[:, -1], minlength=n_groups) for each in sets])


def bootstrap(counts: Ints, seed: int = 0) -> Ints:
    """Return the sums of many resamples of the first axis, [n_resamples, ...]."""
    # Most units have the same counts as some other, so draw how often each kind comes up.
    kinds, n_units = np.unique(counts.reshape(len(counts), -1), axis=0, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(
        len(counts), n_units / len(counts), _N_RESAMPLES
    )
    return (draws @ kinds).reshape(-1, *counts.shape[1:])


def interval(resampled: Floats) -> tuple[float, float]:
    """Return the range that holds 95% of some resampled scores."""
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    return low, high
