"""Our trainer: AdaGrad on small batches, with the elastic net as a proximal step.

It minimises, over the weights w,

    -sum(log P(the paths that a sequence's masks allow)) + rho1 * |w|_1 + rho2 / 2 * |w|_2^2

For a fully labelled sequence the masks allow one path. When training goes on from earlier
weights, the penalty is on the distance from them.

With a margin, P is taken after adding it to the score of each wrong tag (softmax-margin: Gimpel
and Smith 2010). Alone, that would make the model overconfident. So the scores are first
multiplied by a sharpness that grows with the margin, and the log is divided by it.
"""

import functools
from collections.abc import Iterable

import numpy as np
from threadpoolctl import ThreadpoolController

from skipner_spacy.core.arrays import Bools, Floats, Ints, join_ranges
from skipner_spacy.crf.batches import Batch
from skipner_spacy.crf.emissions import Inputs
from skipner_spacy.crf.gradients import Gradient
from skipner_spacy.crf.lattice import Transitions
from skipner_spacy.crf.loss import loss_and_gradients
from skipner_spacy.crf.optimiser import Optimiser, TrainerSettings
from skipner_spacy.crf.scheme import Masks, Scheme
from skipner_spacy.crf.weights import Weights

# A token whose marginals are this close to its gold tags is skipped in backpropagation.
_NEGLIGIBLE = 1e-2
# A batch is larger than the default only if an epoch still has so many steps.
_MIN_STEPS = 50
# Finding them takes milliseconds.
_thread_pools = functools.cache(ThreadpoolController)


class OnlineTrainer:
    """Updates `weights` in place. They may gain attributes and tags between calls."""

    def __init__(self, weights: Weights, settings: TrainerSettings, *, n_tokens: int) -> None:
        """`n_tokens` is the size of the training set: the penalty applies once per epoch."""
        self.weights = weights
        # The tags whose weights stay as they are, with the transitions between them.
        self.frozen: Ints = np.zeros(0, dtype=np.int64)
        # If set, only these rows of the emissions change, and no transition does.
        self.movable: Bools | None = None
        self._settings = settings
        self._n_tokens = n_tokens
        usual = max(n_tokens // _MIN_STEPS, TrainerSettings.batch_size)
        self._batch_size = min(settings.batch_size, usual)
        self._n_unpenalised = 0
        self._inputs: Inputs | None = None
        self._sequences: Batch | None = None
        self._probabilities = np.ones(0)  # of visiting each of its sequences
        self._random = np.random.default_rng(settings.seed)
        self._emissions = Optimiser(weights.emissions[: weights.n_rows], settings)
        self._transitions = Optimiser(weights.transitions, settings)

    def update(
        self, inputs: Inputs, masks: Masks, scheme: Scheme, dropout: tuple[Floats, Floats]
    ) -> float:
        """Go once through the sequences in a random order, and return the loss of those visited.

        `dropout` is the probability that an attribute is hidden, for each type slot and token slot.

        When the same `inputs` come again, a sequence with a small gradient is only sampled. It is
        weighted by the inverse of its sampling probability, so the gradient stays unbiased.
        """
        if self._sequences is None or inputs is not self._inputs:
            self._inputs, self._sequences = inputs, Batch.from_inputs(inputs)
            self._probabilities = np.ones(len(inputs.bounds))
        settings, loss = self._settings, 0.0
        # The matrix products are too small to gain from threads.
        with _thread_pools().limit(limits=1, user_api="blas"):
            for sequences in self._draw_batches(np.diff(inputs.bounds).ravel()):
                batch, positions = self._sequences.take(sequences)
                batch.hide(dropout, self._random)
                batch_masks = Masks(masks.table, masks.ids.take(positions))
                probabilities = self._probabilities[sequences]
                batch_loss, sizes = self._step(batch, batch_masks, scheme, 1 / probabilities)
                loss += batch_loss
                least = np.maximum(probabilities / 2, settings.min_visits)
                wanted = np.maximum(sizes * probabilities / settings.easy, least)
                self._probabilities[sequences] = np.minimum(wanted, 1)
        self._n_unpenalised += inputs.n_tokens
        if self._n_unpenalised >= self._n_tokens:
            share = self._n_unpenalised / self._n_tokens
            self._emissions.penalise(self.weights.emissions, share)
            self._transitions.penalise(self.weights.transitions, share)
            self._n_unpenalised = 0
        return loss

    def _draw_batches(self, lengths: Ints) -> Iterable[Ints]:
        order = self._random.permutation(len(lengths))
        order = order[self._random.random(len(order)) < self._probabilities[order]]
        numbers = (np.cumsum(lengths[order]) - lengths[order]) // self._batch_size
        return filter(len, np.split(order, np.flatnonzero(np.diff(numbers)) + 1))

    def _step(
        self, batch: Batch, masks: Masks, scheme: Scheme, sample_weight: Floats
    ) -> tuple[float, Floats]:
        """Return the loss, and the size of each sequence's gradient."""
        emissions, transitions = self.weights.emissions, self.weights.transitions
        margin, sharpness = self._settings.margin, self._settings.sharpness
        scores, bounds = batch.score(emissions), batch.inputs.bounds
        if margin:
            scores *= sharpness
            scores += (np.float32(margin) * (masks.table != 0)).take(masks.ids, axis=0)
        loss, d_scores, d_transitions = loss_and_gradients(
            scores, bounds, Transitions(sharpness * transitions, scheme), masks, sample_weight
        )
        sizes = np.abs(d_scores) @ np.ones(scheme.n_tags, dtype=np.float32)
        if len(self.frozen):
            d_scores[:, self.frozen] = d_transitions[np.ix_(self.frozen, self.frozen)] = 0
        for gradient in batch.backpropagate(d_scores, sizes >= _NEGLIGIBLE):
            if self.movable is not None:
                starts, widths = gradient.spans.T
                gradient.values[~self.movable[join_ranges(starts, starts + widths)]] = 0
            self._emissions.step(emissions, gradient)
        if self.movable is None:
            whole = np.array([[0, scheme.n_tags]], dtype=np.int32)
            self._transitions.step(transitions, Gradient(whole, d_transitions))
        return loss / sharpness, np.add.reduceat(sizes, bounds[:, 0])
