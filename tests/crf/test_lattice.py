"""The lattice against a list of all paths, whose legality is decided from the tags' names."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from skipner_spacy.crf.lattice import Lattice, Transitions
from skipner_spacy.crf.loss import loss_and_gradients
from skipner_spacy.crf.scheme import Masks, Scheme, as_mask
from skipner_spacy.crf.spans import (
    covering_spans,
    likely_spans,
    posterior_spans,
    span_probabilities,
    viterbi_spans,
    without_overlaps,
)

SPAN_SCHEMES = pytest.mark.parametrize("name", ["BIO", "BILOU"])
ALL_SCHEMES = pytest.mark.parametrize("name", ["BIO", "BILOU", "plain"])
SEEDS = st.integers(0, 2**32)


def read_path(name, path):
    """Return the spans of a path of tags, or None if it is illegal."""
    if name == "plain":
        return []
    letters = name.replace("O", "")
    spans, is_open = [], False
    for i, tag in enumerate(path):
        label, role = divmod(tag - 1, len(letters))
        letter = letters[role] if tag else "O"
        if letter in "IL":
            if not is_open or spans[-1][2] != label:
                return None
            spans[-1] = (spans[-1][0], i + 1, label)
        elif is_open and name == "BILOU":
            return None
        elif tag:
            spans.append((i, i + 1, label))
        is_open = letter in "BI"
    return None if is_open and name == "BILOU" else spans


def legal_paths(name, n_tags, length):
    paths = itertools.product(range(n_tags), repeat=length)
    return [path for path in paths if read_path(name, path) is not None]


class Case:
    """One or two short sequences with random scores and masks, and all their allowed paths."""

    def __init__(self, name, seed):
        random = np.random.default_rng(seed)
        self.name, self.scheme = name, Scheme(name, random.integers(1, 3) + (name == "plain"))
        n_tags = self.scheme.n_tags
        lengths = random.integers(1, 4 if n_tags > 5 else 5, size=random.integers(1, 3))
        ends = np.cumsum(lengths + random.integers(1, 3))
        self.bounds = np.column_stack([ends - lengths, ends])
        scale = random.choice([0.3, 2, 10])
        self.scores = random.normal(0, scale, (ends[-1] + 1, n_tags)).astype(np.float32)
        self.weights = random.normal(0, scale, (n_tags, n_tags)).astype(np.float32)
        allowed = random.random(self.scores.shape) < random.choice([0.5, 1])
        self.sequences, self.log_total = [], 0
        for start, end in self.bounds:
            paths = np.array(legal_paths(name, n_tags, end - start))
            places = np.arange(start, end)
            allowed[places, paths[random.integers(len(paths))]] = True
            paths = paths[allowed[places, paths].all(axis=1)]
            totals = self.scores[places, paths].sum(axis=1, dtype=float)
            totals += self.weights[paths[:, :-1], paths[:, 1:]].sum(axis=1, dtype=float)
            self.sequences.append((places, paths, np.exp(totals - logsumexp(totals))))
            self.log_total += logsumexp(totals)
        self.masks = Masks(as_mask(allowed), np.arange(len(allowed), dtype=np.int32))
        transitions = Transitions(self.weights, self.scheme)
        self.lattice = Lattice(self.scores, self.bounds, transitions, self.masks)

    def spans(self, places, path):
        return [(s + places[0], e + places[0], k) for s, e, k in read_path(self.name, path)]

    def marginals(self):
        marginals = np.zeros(self.scores.shape)
        for places, paths, probabilities in self.sequences:
            np.add.at(marginals, (places, paths), probabilities[:, None])
        return marginals

    def span_probabilities(self):
        by_span = Counter()
        for places, paths, probabilities in self.sequences:
            for path, probability in zip(paths, probabilities, strict=True):
                by_span.update(dict.fromkeys(self.spans(places, path), probability))
        return by_span


def rows(spans):
    return list(map(tuple, spans.tolist()))


@ALL_SCHEMES
@given(SEEDS)
def test_viterbi_finds_the_best_allowed_path(name, seed):
    case = Case(name, seed)
    expected = np.zeros(len(case.scores), dtype=int)
    for places, paths, probabilities in case.sequences:
        expected[places] = paths[probabilities.argmax()]
    assert case.lattice.best_tags().tolist() == expected.tolist()


@ALL_SCHEMES
@given(SEEDS)
def test_expectations_sum_over_all_paths(name, seed):
    case = Case(name, seed)
    steps = np.zeros(case.weights.shape)
    for _, paths, probabilities in case.sequences:
        np.add.at(steps, (paths[:, :-1], paths[:, 1:]), probabilities[:, None])
    marginals, counts, log_total = case.lattice.expectations()
    assert marginals == pytest.approx(case.marginals(), abs=1e-5)
    assert counts == pytest.approx(steps, abs=1e-5)
    assert log_total == pytest.approx(case.log_total, abs=1e-4)


@SPAN_SCHEMES
@given(SEEDS)
def test_viterbi_spans_are_those_of_the_best_path(name, seed):
    case = Case(name, seed)
    best = [case.spans(places, paths[p.argmax()]) for places, paths, p in case.sequences]
    assert rows(viterbi_spans(case.lattice)) == list(itertools.chain(*best))


@SPAN_SCHEMES
@given(SEEDS)
def test_a_spans_probability_is_that_of_the_paths_that_hold_it(name, seed):
    case = Case(name, seed)
    spans = [
        (start, end, label)
        for first, last in case.bounds.tolist()
        for start, end in itertools.combinations(range(first, last + 1), 2)
        for label in range(case.scheme.n_labels)
    ]
    probabilities = case.span_probabilities()
    found = span_probabilities(case.lattice, np.array(spans))
    assert found == pytest.approx([probabilities[span] for span in spans], abs=1e-5)


@SPAN_SCHEMES
@given(SEEDS, st.sampled_from([0.001, 0.1, 0.6]))
def test_likely_spans_are_all_those_above_the_floor(name, seed, floor):
    case = Case(name, seed)
    expected = {
        span: probability
        for span, probability in case.span_probabilities().items()
        if probability >= floor
    }
    spans, probabilities = likely_spans(case.lattice, floor)
    assert dict(zip(rows(spans), probabilities, strict=True)) == pytest.approx(expected, abs=1e-5)


@SPAN_SCHEMES
@given(SEEDS)
def test_posterior_decoding_has_the_most_right_tags_in_expectation(name, seed):
    case = Case(name, seed)
    marginals = case.marginals()
    best = [
        case.spans(places, paths[marginals[places, paths].sum(axis=1).argmax()])
        for places, paths, _ in case.sequences
    ]
    assert rows(posterior_spans(case.lattice)) == list(itertools.chain(*best))


@SPAN_SCHEMES
@given(SEEDS)
def test_a_long_path_is_legal_however_the_weights_pull(name, seed):
    random, scheme = np.random.default_rng(seed), Scheme(name, 4)
    weights = np.where(np.isinf(scheme.transition_mask), 300, -300).astype(np.float32)
    scores = random.normal(0, 500, (202, scheme.n_tags)).astype(np.float32)
    lattice = Lattice(scores, np.array([[1, 201]]), Transitions(weights, scheme))
    assert read_path(name, lattice.best_tags()[1:201].tolist()) is not None


@SPAN_SCHEMES
def test_marginals_of_a_very_long_sequence_sum_to_one(name):
    random, scheme = np.random.default_rng(0), Scheme(name, 2)
    scores = random.normal(0, 20, (20_002, scheme.n_tags)).astype(np.float32)
    transitions = Transitions(random.normal(0, 5, (scheme.n_tags,) * 2), scheme)
    marginals, _, _ = Lattice(scores, np.array([[1, 20_001]]), transitions).expectations()
    assert np.allclose(marginals[1:-1].sum(axis=1), 1, atol=1e-4)


@SPAN_SCHEMES
@pytest.mark.parametrize("free", [(), (0,), (0, 1)])
@pytest.mark.parametrize(
    ("entities", "labels", "fixed"),
    [
        ([1, 1, 0, 0], [0, 0, -1, -1], {(0, 2, 0)}),
        ([0, 1, 2, 0], [-1, 0, 0, -1], {(1, 2, 0), (2, 3, 0)}),
        ([0, 1, 1, 1], [-1, 1, 1, 1], {(1, 4, 1)}),
    ],
)
def test_masks_allow_just_the_paths_that_keep_the_entities(name, free, entities, labels, fixed):
    scheme = Scheme(name, 2)
    masks = scheme.mask(np.array(entities), np.array(labels), np.zeros(4, dtype=int), [free])
    for path in legal_paths(name, scheme.n_tags, 4):
        spans = set(read_path(name, path))
        keeps = fixed <= spans and all(label in free for _, _, label in spans - fixed)
        assert (masks.table[masks.ids, path] == 0).all() == keeps


@ALL_SCHEMES
@pytest.mark.parametrize("seed", range(5))
def test_the_gradients_of_the_loss_match_finite_differences(name, seed):
    case = Case(name, seed)

    def loss():
        transitions = Transitions(case.weights, case.scheme)
        return loss_and_gradients(case.scores, case.bounds, transitions, case.masks)

    _, *gradients = loss()
    for array, gradient in zip((case.scores, case.weights), gradients, strict=True):
        for index in np.ndindex(array.shape):
            value = array[index]
            array[index] = value + 2**-6
            above = loss()[0]
            array[index] = value - 2**-6
            below = loss()[0]
            array[index] = value
            assert gradient[index] == pytest.approx((above - below) * 2**5, abs=1e-3)


@ALL_SCHEMES
@given(SEEDS)
def test_the_loss_is_right_for_full_and_partial_labels_in_one_batch(name, seed):
    case = Case(name, seed)
    places, paths, _ = case.sequences[0]
    case.masks.table[places] = as_mask(np.eye(case.scheme.n_tags, dtype=bool))[paths[0]]
    lattice = case.scores, case.bounds, Transitions(case.weights, case.scheme)
    sample_weight = np.array([2.0, 3.0])[: len(case.bounds)]
    every, gold = (
        Lattice(*lattice, masks).expectations(sample_weight) for masks in (None, case.masks)
    )
    loss, *gradients = loss_and_gradients(*lattice, case.masks, sample_weight)
    for found, whole, part in zip((*gradients, loss), every, gold, strict=True):
        assert found == pytest.approx(whole - part, abs=1e-4)


def test_a_span_gives_way_only_to_a_likelier_one_that_stays():
    spans = np.array([[0, 2, 0], [1, 3, 0], [2, 4, 1], [4, 5, 0]])
    stays = without_overlaps(spans, np.array([0.9, 0.5, 0.4, 0.1]))
    assert stays.tolist() == [True, False, True, True]


@SPAN_SCHEMES
def test_a_further_label_moves_no_tag(name):
    assert Scheme(name, 3).tags[:2].tolist() == Scheme(name, 2).tags.tolist()


@SPAN_SCHEMES
@given(SEEDS, st.sampled_from([0.001, 0.2, 0.9]))
def test_covering_spans_hold_just_the_tokens_that_are_likely_in_one(name, seed, floor):
    case = Case(name, seed)
    lattice = Lattice(case.scores, case.bounds, case.lattice.transitions)
    expected = []
    for start, end in case.bounds:
        paths = np.array(legal_paths(name, case.scheme.n_tags, end - start))
        totals = case.scores[range(start, end), paths].sum(axis=1, dtype=float)
        totals += case.weights[paths[:, :-1], paths[:, 1:]].sum(axis=1, dtype=float)
        chances = np.exp(totals - logsumexp(totals)) @ (paths > 0)
        expected += (start + np.flatnonzero(chances >= floor)).tolist()
    spans = covering_spans(lattice, floor)
    assert [i for start, end, _ in spans for i in range(start, end)] == expected


@pytest.mark.parametrize(
    ("name", "n_labels"), [("BILOU", 4), ("BIO", 20), ("plain", 32), ("BILOU", 15)]
)
def test_tags_that_fill_several_vectors_agree_with_plain_numpy(name, n_labels):
    random, scheme = np.random.default_rng(0), Scheme(name, n_labels)
    scores = random.normal(-900, 3, (40, scheme.n_tags)).astype(np.float32)
    transitions = Transitions(random.normal(0, 2, (scheme.n_tags,) * 2), scheme)
    best = summed = scores[0] + scheme.start_mask.astype(float)
    for row in scores[1:]:
        best = row + (best[:, None] + transitions.scores).max(axis=0)
        summed = row + logsumexp(summed[:, None] + transitions.scores, axis=0)
    lattice = Lattice(scores, np.array([[0, 40]]), transitions)
    tags, (marginals, _, log_total) = lattice.best_tags(), lattice.expectations()
    found = scores[range(40), tags].sum(dtype=float) + transitions.scores[tags[:-1], tags[1:]].sum()
    assert found == pytest.approx((best + scheme.end_mask).max(), abs=1e-3)
    assert log_total == pytest.approx(logsumexp(summed + scheme.end_mask), abs=1e-3)
    assert marginals.sum(axis=1) == pytest.approx(1, abs=1e-5)
