"""The reference trainer: CRFsuite's L-BFGS, on the objective of `online`.

One difference remains: CRFsuite has no masks, so its probabilities are over all tag sequences,
illegal ones too, and each token needs exactly one tag.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn_crfsuite import CRF

from skipner_spacy.core.arrays import Ints
from skipner_spacy.crf.emissions import Inputs
from skipner_spacy.crf.scheme import Masks
from skipner_spacy.crf.weights import Weights

# The weight of a transition to or from a tag that is not in the data, so unknown to CRFsuite.
_UNSEEN = -30.0


def train(
    weights: Weights, inputs: Inputs, masks: Masks, *, rho1: float, rho2: float, n_steps: int
) -> None:
    """Set `weights`, which are all zero, to CRFsuite's solution."""
    tags = _only_tags(inputs, masks)
    with tempfile.TemporaryDirectory() as folder:
        crf = CRF(
            c1=rho1,
            c2=rho2 / 2,
            max_iterations=n_steps,
            all_possible_states=True,
            all_possible_transitions=True,
            # By default a feature whose signed values sum to less than zero is dropped.
            min_freq=-1e30,
            model_filename=str(Path(folder) / "model"),
        )
        crf.fit(as_items(inputs), ([str(tag) for tag in tags[s:e]] for s, e in inputs.bounds))
        import_weights(crf, weights)
        crf.tagger_.close()


def as_items(inputs: Inputs) -> Iterator[list[dict[str, float]]]:
    """Yield each sequence as CRFsuite reads it: for each token, its weight rows' values."""
    for start, end in inputs.bounds:
        tokens = np.arange(start, end)[:, None]
        rows, values = [], []
        for blocks in (inputs.type_blocks, inputs.token_blocks):
            firsts, widths = blocks.windows.T
            slots, steps = np.nonzero(np.arange(2 * inputs.reach + 1) < widths[:, None])
            items = tokens - firsts[slots] - steps
            if blocks is inputs.type_blocks:
                items = inputs.types[items]
            rows.append(blocks.rows[items, slots] + steps)
            values.append(blocks.values[items, slots] * (blocks.rows[items, slots] >= 0))
        yield [
            {str(row): value for row, value in zip(*token, strict=True) if value}
            for token in zip(np.hstack(rows).tolist(), np.hstack(values).tolist(), strict=True)
        ]


def import_weights(crf: CRF, weights: Weights) -> None:
    """Copy the weights of a CRF that was fitted on `as_items`."""
    for (row, tag), weight in crf.state_features_.items():
        weights.emissions[int(row), int(tag)] = weight
    seen = [int(tag) for tag in crf.classes_]
    weights.transitions[:] = _UNSEEN
    weights.transitions[np.ix_(seen, seen)] = 0
    for (source, target), weight in crf.transition_features_.items():
        weights.transitions[int(source), int(target)] = weight


def _only_tags(inputs: Inputs, masks: Masks) -> Ints:
    allowed = masks.table == 0
    n_open = np.r_[0, np.cumsum(allowed.sum(axis=1)[masks.ids] > 1)]
    if n_partial := np.diff(n_open[inputs.bounds]).sum():
        raise ValueError(
            f"CRFsuite cannot learn from partial labels, and {n_partial} tokens are unknown or "
            'marked for only some labels. Use the trainer "online".'
        )
    return allowed.argmax(axis=1)[masks.ids]
