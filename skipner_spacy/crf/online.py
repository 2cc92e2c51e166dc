"""Our trainer: AdaGrad on small batches, with the elastic net as a proximal step.

It minimises, over the weights w,

    -sum(log P(the paths that a sequence's masks allow)) + rho1 * |w|_1 + rho2 / 2 * |w|_2^2

For a fully labelled sequence the masks allow one path. When training goes on from earlier
weights, the penalty is on the distance from them.

With a margin, P is taken after adding it to the score of each wrong tag (softmax-margin: Gimpel
and Smith 2010). Alone, that would make the model overconfident. So the scores are first
multiplied by a sharpness that grows with the margin, and the log is divided by it.
"""

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Ints, join_ranges
from skipner_spacy.core.jit import kernel
from skipner_spacy.crf.emissions import Blocks, Inputs, score
from skipner_spacy.crf.gradients import Gradient, backpropagate, take_sequences
from skipner_spacy.crf.lattice import Transitions
from skipner_spacy.crf.loss import loss_and_gradients
from skipner_spacy.crf.optimiser import Optimiser, TrainerSettings
from skipner_spacy.crf.scheme import Masks, Scheme
from skipner_spacy.crf.weights import Weights

# A token whose marginals are this close to its gold tags is skipped in backpropagation.
_NEGLIGIBLE = 1e-2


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
        self._n_unpenalised = 0
        self._inputs: Inputs | None = None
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
        settings = self._settings
        if inputs is not self._inputs:
            self._inputs, self._probabilities = inputs, np.ones(len(inputs.bounds))
        order = self._random.permutation(len(inputs.bounds))
        order = order[self._random.random(len(order)) < self._probabilities[order]]
        lengths = np.diff(inputs.bounds).ravel()
        batch_numbers = (np.cumsum(lengths[order]) - lengths[order]) // settings.batch_size
        loss = 0.0
        for sequences in filter(len, np.split(order, np.flatnonzero(np.diff(batch_numbers)) + 1)):
            batch, positions = take_sequences(inputs, sequences)
            self._hide(batch.type_blocks, dropout[0])
            self._hide(batch.token_blocks, dropout[1])
            batch_masks = Masks(masks.table, masks.ids[positions])
            probabilities = self._probabilities[sequences]
            batch_loss, sizes = self._step(batch, batch_masks, scheme, 1 / probabilities)
            loss += batch_loss
            self._probabilities[sequences] = np.clip(
                sizes * probabilities / settings.easy,
                np.maximum(probabilities / 2, settings.min_visits),
                1,
            )
        self._n_unpenalised += inputs.n_tokens
        if self._n_unpenalised >= self._n_tokens:
            share = self._n_unpenalised / self._n_tokens
            self._emissions.penalise(self.weights.emissions, share)
            self._transitions.penalise(self.weights.transitions, share)
            self._n_unpenalised = 0
        return loss

    def _hide(self, blocks: Blocks, probabilities: Floats) -> None:
        """One draw serves all of an item's slots, so a word loses its whole identity at once."""
        if probabilities.any():
            _hide_rows(blocks.rows, self._random.random(len(blocks.rows)), probabilities)

    def _step(
        self, batch: Inputs, masks: Masks, scheme: Scheme, sample_weight: Floats
    ) -> tuple[float, Floats]:
        """Return the loss, and the size of each sequence's gradient."""
        emissions, transitions = self.weights.emissions, self.weights.transitions
        margin, sharpness = self._settings.margin, self._settings.sharpness
        scores = score(batch, emissions)
        if margin:
            scores *= sharpness
            scores += (np.float32(margin) * (masks.table != 0)).take(masks.ids, axis=0)
        loss, d_scores, d_transitions = loss_and_gradients(
            scores, batch.bounds, Transitions(sharpness * transitions, scheme), masks, sample_weight
        )
        sizes = np.abs(d_scores) @ np.ones(scheme.n_tags, dtype=np.float32)
        if len(self.frozen):
            d_scores[:, self.frozen] = d_transitions[np.ix_(self.frozen, self.frozen)] = 0
        for gradient in backpropagate(batch, d_scores, sizes >= _NEGLIGIBLE):
            if self.movable is not None:
                starts, widths = gradient.spans.T
                gradient.values[~self.movable[join_ranges(starts, starts + widths)]] = 0
            self._emissions.step(emissions, gradient)
        if self.movable is None:
            whole = np.array([[0, scheme.n_tags]], dtype=np.int32)
            self._transitions.step(transitions, Gradient(whole, d_transitions))
        return loss / sharpness, np.add.reduceat(sizes, batch.bounds[:, 0])


@kernel
def _hide_rows(rows: Ints, draws: Floats, probabilities: Floats) -> None:
    for slot in range(len(probabilities)):
        if probabilities[slot]:
            for i in range(len(rows)):
                rows[i, slot] = -1 if draws[i] < probabilities[slot] else rows[i, slot]
