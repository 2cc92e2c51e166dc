"""The negative log likelihood of the paths that some masks allow, and its gradients."""

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.crf.lattice import Lattice, Transitions
from skipner_spacy.crf.scheme import Masks


def loss_and_gradients(
    scores: Floats,
    bounds: Ints,
    transitions: Transitions,
    masks: Masks,
    sample_weight: Floats | None = None,
) -> tuple[float, Floats, Floats]:
    """Return the negative log likelihood, and its gradients for the scores and the transitions.

    `sample_weight` multiplies each sequence's gradients.
    """
    sample_weight = np.ones(len(bounds)) if sample_weight is None else sample_weight
    d_scores, d_transitions, loss = Lattice(scores, bounds, transitions).expectations(sample_weight)
    allowed = masks.table == 0
    only_tags = np.where(allowed.sum(axis=1) == 1, allowed.argmax(axis=1), -1).take(masks.ids)
    is_open = np.zeros(len(bounds), dtype=bool)
    loss -= _subtract_paths(
        scores,
        bounds,
        transitions.scores,
        only_tags,
        sample_weight,
        d_scores,
        d_transitions,
        is_open,
    )
    if is_open.any():
        lattice = Lattice(scores, bounds[is_open], transitions, masks)
        marginals, counts, log_total = lattice.expectations(sample_weight[is_open])
        d_scores -= marginals
        d_transitions -= counts
        loss -= log_total
    return loss, d_scores, d_transitions.astype(np.float32)


@kernel
def _subtract_paths(
    scores: Floats,
    bounds: Ints,
    transitions: Floats,
    tags: Ints,
    sample_weight: Floats,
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
            marginals[i, tags[i]] -= sample_weight[s]
            if i > start:
                total += transitions[tags[i - 1], tags[i]]
                counts[tags[i - 1], tags[i]] -= sample_weight[s]
    return total
