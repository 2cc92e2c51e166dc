"""AdaGrad, with the elastic net as a proximal step."""

from dataclasses import dataclass

import numpy as np

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.lanes import N_LANES, load, maximum, prefetch_run, repeat, sqrt, store
from skipner_spacy.crf.gradients import Gradient
from skipner_spacy.crf.weights import enlarge

# Chosen for calibrated probabilities on the dev set of SLUE and on folds of SwNE's training set.
_SHARPNESS_PER_MARGIN = 0.2
# How many blocks ahead their sums of squares are prefetched.
_AHEAD = 16


@dataclass(frozen=True, kw_only=True)
class TrainerSettings:
    """The penalties and step sizes of the online trainer."""

    rho1: float
    rho2: float
    learn_rate: float
    margin: float = 0.0
    # Added to AdaGrad's sums of squares, so that a weight's first small gradients are small steps.
    damping: float = 0.1
    batch_size: int = 500  # in tokens
    # A sequence whose gradient is smaller than this is visited less often, in proportion.
    easy: float = 0.2
    min_visits: float = 0.15
    seed: int = 0

    @property
    def sharpness(self) -> float:
        """What scores are multiplied by in training with a margin."""
        return 1 + _SHARPNESS_PER_MARGIN * self.margin


class Optimiser:
    """AdaGrad's state for one matrix of weights."""

    def __init__(self, start: Floats, settings: TrainerSettings) -> None:
        self._settings = settings
        self._rate = settings.learn_rate / settings.sharpness
        self._start = start.copy() if start.any() else start[:0].copy()
        self._squares = np.zeros((0, 0), dtype=np.float32)

    def _grow_with(self, weights: Floats) -> None:
        self._squares = enlarge(self._squares, *weights.shape)
        self._start = enlarge(self._start, 0, weights.shape[1])

    def step(self, weights: Floats, gradient: Gradient) -> None:
        """Move the weights against a gradient, in place."""
        self._grow_with(weights)
        _adagrad(
            weights.ravel(), self._squares.ravel(), gradient.spans, gradient.values.ravel(),
            weights.shape[1], self._rate, self._settings.damping,
        )  # fmt: skip

    def penalise(self, weights: Floats, share: float) -> None:
        """Apply a share of the penalty, in place."""
        settings = self._settings
        self._grow_with(weights)
        numbers = self._rate * share, settings.damping, settings.rho1, settings.rho2
        arrays = weights.ravel(), self._start.ravel(), self._squares.ravel()
        _shrink(*arrays, *np.array(numbers, dtype=np.float32))


@kernel
def _adagrad(
    weights: Floats,
    squares: Floats,
    spans: Ints,
    gradient: Floats,
    n_tags: int,
    rate: float,
    damping: float,
) -> None:
    """`w -= rate * g / sqrt(damping + sum of g * g so far)`."""
    source = 0
    for b in range(len(spans)):
        block, size = spans[b, 0] * n_tags, spans[b, 1] * n_tags
        ahead = spans[min(b + _AHEAD, len(spans) - 1), 0] * n_tags
        prefetch_run(squares, ahead, size)
        for k in range(0, size, N_LANES):
            g = load(gradient, source + k, size - k)
            total = load(squares, block + k, size - k) + g * g
            step = repeat(rate) * g / sqrt(repeat(damping) + total)
            store(squares, block + k, size - k, total)
            store(weights, block + k, size - k, load(weights, block + k, size - k) - step)
        source += size


@kernel
def _shrink(
    weights: Floats,
    start: Floats,
    squares: Floats,
    rate: np.float32,
    damping: np.float32,
    rho1: np.float32,
    rho2: np.float32,
) -> None:
    """The elastic net's proximal operator, at each weight's own step size."""
    zero = repeat(0)
    for k in range(0, len(weights), N_LANES):
        count = len(weights) - k
        origin = load(start, k, len(start) - k) if k < len(start) else zero
        change = load(weights, k, count) - origin
        step = repeat(rate) / sqrt(repeat(damping) + load(squares, k, count))
        cut = step * repeat(rho1)
        change = maximum(change - cut, zero) - maximum(zero - change - cut, zero)
        store(weights, k, count, origin + change / (repeat(1) + step * repeat(rho2)))
