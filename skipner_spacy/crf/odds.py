"""Quick evidence that tokens are an entity, from the scores around them alone.

The *odds* of a span are the score of the path on which it is the only entity, less that of the
path with no entity: a log ratio of two probabilities, which needs no sum over paths.
"""

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.tags import BEGIN, LAST, UNIT, role_at
from skipner_spacy.crf.lattice import Lattice


def span_odds(lattice: Lattice, spans: Ints) -> Floats:
    """Return the odds of each row (start, end, ...) with each label, [3, n_spans, n_labels].

    They are for the span itself, with one more token before it, and with one more after it; or
    `-inf` where there is no such token.
    """
    steps = lattice.transitions
    odds = np.empty((3, len(spans), steps.scheme.n_labels))
    _measure_spans(lattice.scores, lattice.bounds, steps.scores, steps.scheme.tags, spans, odds)
    return odds


def likely_tokens(lattice: Lattice, floor: float) -> Bools:
    """Return the tokens that have odds above `floor`, alone or with a neighbour."""
    steps = lattice.transitions
    is_likely = np.zeros(len(lattice.scores), dtype=bool)
    _mark_likely(lattice.scores, lattice.bounds, steps.scores, steps.scheme.tags, floor, is_likely)
    return is_likely


def fix_spans(lattice: Lattice, spans: Ints) -> None:
    """Forbid, in place, the paths without these rows (start, end, label). Label -1 is no entity."""
    scheme = lattice.transitions.scheme
    _fix(lattice.scores, scheme.tags, scheme.start_mask, spans)


@kernel
def _measure_spans(
    scores: Floats, bounds: Ints, transitions: Floats, tags: Ints, spans: Ints, odds: Floats
) -> None:
    stay = transitions[0, 0]
    for k in range(len(spans)):
        s = np.searchsorted(bounds[:, 1], spans[k, 0], side="right")
        for way in range(3):
            start, end = spans[k, 0] - (way == 1), spans[k, 1] + (way == 2)
            for label in range(len(tags)):
                total, previous = -np.inf, 0
                if bounds[s, 0] <= start and end <= bounds[s, 1]:
                    total = 0.0
                    for i in range(start, end):
                        tag = tags[label, role_at(i, start, end)]
                        total += scores[i, tag] - scores[i, 0]
                        total += transitions[previous, tag] - stay if i > bounds[s, 0] else 0.0
                        previous = tag
                    total += transitions[previous, 0] - stay if end < bounds[s, 1] else 0.0
                # A token that is fixed in an entity has no path without one.
                odds[way, k, label] = total if total < np.inf else -np.inf


@kernel
def _mark_likely(
    scores: Floats, bounds: Ints, transitions: Floats, tags: Ints, floor: float, is_likely: Bools
) -> None:
    for label in range(len(tags)):
        begin, last, unit = tags[label, BEGIN], tags[label, LAST], tags[label, UNIT]
        alone = floor + 2 * transitions[0, 0] - transitions[0, unit] - transitions[unit, 0]
        paired = floor + 3 * transitions[0, 0]
        paired -= transitions[0, begin] + transitions[begin, last] + transitions[last, 0]
        for s in range(len(bounds)):
            opened = -np.inf
            for i in range(np.uint64(bounds[s, 0]), np.uint64(bounds[s, 1])):
                outside = scores[i, 0]
                if opened + scores[i, last] - outside > paired:
                    is_likely[i - np.uint64(1)] = is_likely[i] = True
                elif scores[i, unit] - outside > alone:
                    is_likely[i] = True
                opened = scores[i, begin] - outside


@kernel
def _fix(scores: Floats, tags: Ints, start_mask: Floats, spans: Ints) -> None:
    for k in range(len(spans)):
        start, end, label = spans[k, 0], spans[k, 1], spans[k, 2]
        for i in range(start, end):
            scores[i] = -np.inf
            scores[i, tags[label, role_at(i, start, end)] if label >= 0 else 0] = 0
        # In BIO, nothing else keeps the next token from continuing the entity.
        if end < len(scores):
            for tag in range(len(start_mask)):
                scores[end, tag] += start_mask[tag]
