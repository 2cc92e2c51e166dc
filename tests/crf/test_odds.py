"""Odds and fixed spans, against the scores of whole paths."""

import itertools

import numpy as np
import pytest

from skipner_spacy.core.tags import role_at
from skipner_spacy.crf.lattice import Lattice, Transitions
from skipner_spacy.crf.odds import fix_spans, likely_tokens, span_odds
from skipner_spacy.crf.scheme import Scheme
from skipner_spacy.crf.spans import span_probabilities

FIRST, LAST = 1, 7


@pytest.fixture(params=["BIO", "BILOU"])
def lattice(request):
    scheme, random = Scheme(request.param, 2), np.random.default_rng(0)
    transitions = Transitions(random.normal(size=(scheme.n_tags,) * 2), scheme)
    scores = random.normal(size=(LAST + 1, scheme.n_tags)).astype(np.float32)
    return Lattice(scores, np.array([[FIRST, LAST]]), transitions)


def odds_by_paths(lattice, start, end, label):
    def score(tags):
        steps = lattice.transitions.scores[tags[:-1], tags[1:]]
        return lattice.scores[range(FIRST, LAST), tags].sum() + steps.sum()

    if start < FIRST or end > LAST:
        return -np.inf
    tags = lattice.transitions.scheme.tags[label]
    path = [tags[role_at(i, start, end)] if start <= i < end else 0 for i in range(FIRST, LAST)]
    return score(path) - score([0] * len(path))


def test_odds_are_the_difference_of_two_paths(lattice):
    spans = np.array(list(itertools.combinations(range(FIRST, LAST + 1), 2)))
    expected = [
        [[odds_by_paths(lattice, a - left, b + right, label) for label in (0, 1)] for a, b in spans]
        for left, right in ((0, 0), (1, 0), (0, 1))
    ]
    np.testing.assert_allclose(span_odds(lattice, spans), expected, atol=1e-4)


@pytest.mark.parametrize("floor", [-2.0, 0.0, 1.0, 3.0])
def test_a_token_is_likely_if_a_short_span_with_it_has_the_odds(lattice, floor):
    is_likely = likely_tokens(lattice, floor)
    for i in range(FIRST + 2, LAST - 2):
        spans = itertools.product([(i, i + 1), (i - 1, i + 1), (i, i + 2)], (0, 1))
        assert is_likely[i] == any(odds_by_paths(lattice, *span, x) > floor for span, x in spans)


def test_fixed_spans_are_certain(lattice):
    fix_spans(lattice, np.array([[1, 3, 0], [3, 4, 0], [5, 6, -1]]))
    spans = np.array([[1, 3, 0], [3, 4, 0], [5, 6, 0], [5, 6, 1]])
    np.testing.assert_allclose(span_probabilities(lattice, spans), [1, 1, 0, 0], atol=1e-6)
