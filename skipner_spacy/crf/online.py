"""Our trainer: AdaGrad on small batches, with the elastic net as a proximal step.

It minimises, over the weights w,

    -sum(log P(the paths that a sequence's masks allow)) + rho1 * |w|_1 + rho2 / 2 * |w|_2^2

For a fully labelled sequence the masks allow one path. When training goes on from earlier
weights, the penalty is on the distance from them.

With a margin, P is taken after adding it to the score of each wrong tag (softmax-margin: Gimpel
and Smith 2010). Alone, that would make the weights too sure of themselves. So the scores are first
multiplied by a sharpness that grows with the margin, and the log is divided by it.
"""

from dataclasses import dataclass

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.lanes import N_LANES, load, repeat, sqrt, store
from skipner_spacy.crf.emissions import Blocks, Gradient, Inputs, backpropagate, score
from skipner_spacy.crf.lattice import Lattice, Transitions
from skipner_spacy.crf.scheme import Masks, Scheme
from skipner_spacy.crf.weights import Weights, enlarge

# Most tokens are soon right; a token whose marginals are this close to its labels is skipped.
_NEGLIGIBLE = 1e-2
# Chosen for calibrated probabilities on the dev set of SLUE and on folds of SwNE's training set.
_SHARPNESS_PER_MARGIN = 0.2


@dataclass(frozen=True, kw_only=True)
class Schedule:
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
        return 1 + _SHARPNESS_PER_MARGIN * self.margin


def loss_and_gradients(
    scores: Floats,
    bounds: Ints,
    transitions: Transitions,
    masks: Masks,
    emphasis: Floats | None = None,
) -> tuple[float, Floats, Floats]:
    """Return the negative log likelihood, and its gradients for the scores and the transitions.

    `emphasis` multiplies each sequence's gradients.
    """
    emphasis = np.ones(len(bounds)) if emphasis is None else emphasis
    d_scores, d_transitions, loss = Lattice(scores, bounds, transitions).expectations(emphasis)
    allowed = masks.table == 0
    only_tags = np.where(allowed.sum(axis=1) == 1, allowed.argmax(axis=1), -1).take(masks.ids)
    is_open = np.zeros(len(bounds), dtype=bool)
    loss -= _subtract_paths(
        scores, bounds, transitions.scores, only_tags, emphasis, d_scores, d_transitions, is_open
    )
    if is_open.any():
        lattice = Lattice(scores, bounds[is_open], transitions, masks)
        marginals, counts, log_total = lattice.expectations(emphasis[is_open])
        d_scores -= marginals
        d_transitions -= counts
        loss -= log_total
    return loss, d_scores, d_transitions.astype(np.float32)


class OnlineTrainer:
    """Updates `weights` in place. They may gain attributes and tags between calls."""

    def __init__(self, weights: Weights, schedule: Schedule, *, n_tokens: int) -> None:
        """`n_tokens` is the size of the training set: the penalty applies once in so many."""
        self.weights = weights
        # The tags whose weights stay as they are, with the transitions between them.
        self.frozen: Ints = np.zeros(0, dtype=np.int64)
        self._schedule = schedule
        self._n_tokens = n_tokens
        self._n_unpenalised = 0
        self._inputs: Inputs | None = None
        self._chances = np.ones(0)  # of visiting each of its sequences
        self._random = np.random.default_rng(schedule.seed)
        self._emissions = _Optimiser(weights.emissions[: weights.n_rows], schedule)
        self._transitions = _Optimiser(weights.transitions, schedule)

    def update(
        self, inputs: Inputs, masks: Masks, scheme: Scheme, dropout: tuple[Floats, Floats]
    ) -> float:
        """Go once through the sequences in a random order, and return the loss of those visited.

        `dropout` is the chance that an attribute is hidden, for each type slot and token slot.

        Most utterances are soon easy. When the same `inputs` come again, an easy one is visited
        only by chance, and then counts for the times that it was not: the gradient stays unbiased.
        """
        schedule = self._schedule
        if inputs is not self._inputs:
            self._inputs, self._chances = inputs, np.ones(len(inputs.bounds))
        order = self._random.permutation(len(inputs.bounds))
        order = order[self._random.random(len(order)) < self._chances[order]]
        lengths = np.diff(inputs.bounds).ravel()
        batch_numbers = (np.cumsum(lengths[order]) - lengths[order]) // schedule.batch_size
        loss = 0.0
        for sequences in filter(len, np.split(order, np.flatnonzero(np.diff(batch_numbers)) + 1)):
            batch, positions = inputs.take(sequences)
            self._hide(batch.type_blocks, dropout[0])
            self._hide(batch.token_blocks, dropout[1])
            batch_masks = Masks(masks.table, masks.ids[positions])
            chances = self._chances[sequences]
            batch_loss, sizes = self._step(batch, batch_masks, scheme, 1 / chances)
            loss += batch_loss
            self._chances[sequences] = np.clip(
                sizes * chances / schedule.easy, np.maximum(chances / 2, schedule.min_visits), 1
            )
        self._n_unpenalised += inputs.n_tokens
        if self._n_unpenalised >= self._n_tokens:
            share = self._n_unpenalised / self._n_tokens
            self._emissions.penalise(self.weights.emissions, share)
            self._transitions.penalise(self.weights.transitions, share)
            self._n_unpenalised = 0
        return loss

    def _hide(self, blocks: Blocks, chances: Floats) -> None:
        """One draw serves all of an item's slots, so a word loses its whole identity at once."""
        if chances.any():
            _hide_rows(blocks.rows, self._random.random(len(blocks.rows)), chances)

    def _step(
        self, batch: Inputs, masks: Masks, scheme: Scheme, emphasis: Floats
    ) -> tuple[float, Floats]:
        """Return the loss, and the size of each sequence's gradient."""
        emissions, transitions = self.weights.emissions, self.weights.transitions
        margin, sharpness = self._schedule.margin, self._schedule.sharpness
        scores = score(batch, emissions)
        if margin:
            scores *= sharpness
            scores += (np.float32(margin) * (masks.table != 0)).take(masks.ids, axis=0)
        loss, d_scores, d_transitions = loss_and_gradients(
            scores, batch.bounds, Transitions(sharpness * transitions, scheme), masks, emphasis
        )
        sizes = np.abs(d_scores) @ np.ones(scheme.n_tags, dtype=np.float32)
        if len(self.frozen):
            d_scores[:, self.frozen] = d_transitions[np.ix_(self.frozen, self.frozen)] = 0
        for gradient in backpropagate(batch, d_scores, sizes >= _NEGLIGIBLE):
            self._emissions.step(emissions, gradient)
        whole = np.array([[0, scheme.n_tags]], dtype=np.int32)
        self._transitions.step(transitions, Gradient(whole, d_transitions))
        return loss / sharpness, np.add.reduceat(sizes, batch.bounds[:, 0])


class _Optimiser:
    """AdaGrad's state for one matrix of weights."""

    def __init__(self, start: Floats, schedule: Schedule) -> None:
        self._schedule = schedule
        self._rate = schedule.learn_rate / schedule.sharpness
        self._start = start.copy() if start.any() else start[:0].copy()
        self._squares = np.zeros((0, 0), dtype=np.float32)

    def _grow_with(self, weights: Floats) -> None:
        self._squares = enlarge(self._squares, *weights.shape)
        self._start = enlarge(self._start, 0, weights.shape[1])

    def step(self, weights: Floats, gradient: Gradient) -> None:
        self._grow_with(weights)
        _adagrad(
            weights.ravel(), self._squares.ravel(), gradient.spans, gradient.values.ravel(),
            weights.shape[1], self._rate, self._schedule.damping,
        )  # fmt: skip

    def penalise(self, weights: Floats, share: float) -> None:
        schedule = self._schedule
        self._grow_with(weights)
        numbers = self._rate * share, schedule.damping, schedule.rho1, schedule.rho2
        arrays = weights.ravel(), self._start.ravel(), self._squares.ravel()
        _shrink(*arrays, *np.array(numbers, dtype=np.float32))


@kernel
def _hide_rows(rows: Ints, draws: Floats, chances: Floats) -> None:
    for slot in range(len(chances)):
        if chances[slot]:
            for i in range(len(rows)):
                rows[i, slot] = -1 if draws[i] < chances[slot] else rows[i, slot]


@kernel
def _subtract_paths(
    scores: Floats,
    bounds: Ints,
    transitions: Floats,
    tags: Ints,
    emphasis: Floats,
    marginals: Floats,
    counts: Floats,
    is_open: Bools,
) -> float:
    """Subtract the paths of the fully labelled sequences, and return the sum of their scores.

    The other sequences, in which some tag is -1, are marked in `is_open`.
    """
    total = 0.0
    for s in range(len(bounds)):
        start, end = bounds[s, 0], bounds[s, 1]
        for i in range(start, end):
            is_open[s] |= tags[i] < 0
        if is_open[s]:
            continue
        for i in range(start, end):
            total += scores[i, tags[i]]
            marginals[i, tags[i]] -= emphasis[s]
            if i > start:
                total += transitions[tags[i - 1], tags[i]]
                counts[tags[i - 1], tags[i]] -= emphasis[s]
    return total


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
    zero, one = np.float32(0), np.float32(1)
    for k in range(len(weights)):
        origin = start[k] if k < len(start) else zero
        change = weights[k] - origin
        if change != 0:
            step = rate / np.sqrt(damping + squares[k])
            size = max(abs(change) - step * rho1, zero) / (one + step * rho2)
            weights[k] = origin + (size if change > 0 else -size)
