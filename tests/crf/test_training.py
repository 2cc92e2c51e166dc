"""Block scoring and the two trainers, on random arrays."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn_crfsuite import CRF

from skipner_spacy.core.arrays import join_ranges
from skipner_spacy.crf import crfsuite
from skipner_spacy.crf.batches import Batch
from skipner_spacy.crf.emissions import Blocks, Inputs, score
from skipner_spacy.crf.gradients import take_sequences
from skipner_spacy.crf.lattice import Lattice, Transitions
from skipner_spacy.crf.loss import loss_and_gradients
from skipner_spacy.crf.online import OnlineTrainer
from skipner_spacy.crf.optimiser import TrainerSettings
from skipner_spacy.crf.scheme import Masks, Scheme, as_mask
from skipner_spacy.crf.weights import Weights

N_TAGS, REACH, N_TYPES, N_PER_SLOT = 3, 2, 8, 4
PLAIN = Scheme("plain", N_TAGS)
TYPE_WINDOWS, TOKEN_WINDOWS = np.array([[-2, 5], [0, 1]]), np.array([[-1, 4], [1, 1]])
NO_DROPOUT = (np.zeros(2), np.zeros(2))


def zero_weights(n_tags=N_TAGS):
    weights = Weights(n_tags)
    widths = np.r_[TYPE_WINDOWS[:, 1], TOKEN_WINDOWS[:, 1]].repeat(N_PER_SLOT)
    weights.add_attributes(np.arange(1, len(widths) + 1, dtype=np.uint64), widths)
    return weights


def random_inputs(random, n_sequences, n_per_slot=N_PER_SLOT):
    lengths = random.integers(1, 7, n_sequences)
    ends = np.cumsum(lengths + REACH)

    def blocks(n_items, first_slot, windows):
        attributes = random.integers(n_per_slot, size=(n_items, 2))
        attributes += 1 + N_PER_SLOT * (first_slot + np.arange(2))
        attributes[random.random(attributes.shape) < 0.2] = 0
        values = random.choice([1, 1, 0.5, -1], attributes.shape).astype(np.float32)
        return Blocks(zero_weights().find(attributes.astype(np.uint64)), values, windows)

    # Padding is alike everywhere, since training puts sequences side by side in any order.
    types, words = np.zeros(ends[-1] + REACH, dtype=np.int32), join_ranges(ends - lengths, ends)
    types[words] = random.integers(1, N_TYPES, len(words))
    by_token = blocks(len(types), 2, TOKEN_WINDOWS)
    by_token.rows[types == 0] = -1
    bounds = np.column_stack([ends - lengths, ends])
    return Inputs(types, blocks(N_TYPES, 0, TYPE_WINDOWS), by_token, bounds, REACH)


def design_matrix(inputs, n_rows):
    """Return how much of each weight row each position sees, one attribute at a time."""
    matrix = np.zeros((len(inputs.types), n_rows))
    for position, word in enumerate(inputs.types):
        for blocks, item in ((inputs.type_blocks, word), (inputs.token_blocks, position)):
            for slot, (first, width) in enumerate(blocks.windows):
                for step in range(width if blocks.rows[item, slot] >= 0 else 0):
                    if 0 <= (seer := position + first + step) < len(matrix):
                        matrix[seer, blocks.rows[item, slot] + step] += blocks.values[item, slot]
    return matrix


# A slot with one or two blocks is scored by a matrix product.
blocks_per_slot = st.lists(st.integers(1, N_PER_SLOT), min_size=2, max_size=2)


@given(st.integers(0, 2**32), st.integers(1, 70), blocks_per_slot)
def test_block_scoring_is_the_sum_over_each_tokens_attributes(seed, n_tags, n_per_slot):
    random = np.random.default_rng(seed)
    inputs = random_inputs(random, 3, n_per_slot)
    weights = random.normal(size=zero_weights(n_tags).emissions.shape).astype(np.float32)
    expected = design_matrix(inputs, len(weights)) @ weights
    expected[inputs.types == 0] = 0
    assert np.allclose(score(inputs, weights), expected, atol=1e-4)
    assert np.allclose(Batch.from_inputs(inputs).score(weights), expected, atol=1e-4)


@given(st.integers(0, 2**32), st.integers(1, 20), blocks_per_slot)
def test_backpropagation_is_the_transpose_of_scoring(seed, n_tags, n_per_slot):
    random = np.random.default_rng(seed)
    inputs, d_weights = random_inputs(random, 3, n_per_slot), zero_weights(n_tags).emissions
    d_scores = random.normal(size=(len(inputs.types), n_tags)).astype(np.float32)
    kept = random.random(len(d_scores)) < 0.3
    for spans, values in Batch.from_inputs(inputs).backpropagate(d_scores, kept):
        d_weights[join_ranges(spans[:, 0], spans.sum(axis=1))] = values
    expected = design_matrix(inputs, len(d_weights))[kept].T @ d_scores[kept]
    assert np.allclose(d_weights, expected, atol=1e-4)


@given(st.integers(0, 2**32), blocks_per_slot, st.lists(st.booleans(), min_size=4, max_size=4))
def test_dropout_hides_the_slots_that_it_is_given(seed, n_per_slot, is_hidden):
    random = np.random.default_rng(seed)
    inputs, dropout = random_inputs(random, 3, n_per_slot), np.reshape(is_hidden, (2, 2))
    weights = random.normal(size=zero_weights().emissions.shape).astype(np.float32)
    batch, _ = Batch.from_inputs(inputs).take(np.arange(3))
    batch.hide(dropout.astype(float), random)
    inputs.type_blocks.rows[:, dropout[0]] = inputs.token_blocks.rows[:, dropout[1]] = -1
    assert np.allclose(batch.score(weights), score(inputs, weights), atol=1e-4)


@given(st.integers(0, 2**32))
def test_sequences_score_the_same_when_taken_out(seed):
    random = np.random.default_rng(seed)
    inputs, sequences = random_inputs(random, 5), random.permutation(5)[:3]
    weights = random.normal(size=zero_weights().emissions.shape).astype(np.float32)
    taken, positions = take_sequences(inputs, sequences)
    words, old_words = join_ranges(*taken.bounds.T), join_ranges(*inputs.bounds[sequences].T)
    assert positions[words].tolist() == old_words.tolist()
    assert np.allclose(score(taken, weights)[words], score(inputs, weights)[old_words], atol=1e-4)


@pytest.fixture(scope="module")
def problem():
    """Inputs with the noisy tags of a random linear model."""
    random = np.random.default_rng(0)
    inputs = random_inputs(random, 60)
    truth = random.normal(size=zero_weights().emissions.shape).astype(np.float32)
    scores = score(inputs, truth)
    tags = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    return inputs, Masks(as_mask(np.eye(N_TAGS, dtype=bool)), tags.astype(np.int32))


def train_online(problem, *, n_epochs, weights=None, **settings):
    inputs, masks = problem
    weights = weights or zero_weights()
    n_tokens = int(np.diff(inputs.bounds).sum())
    schedule = TrainerSettings(learn_rate=0.3, batch_size=n_tokens // 2, **settings)
    trainer = OnlineTrainer(weights, schedule, n_tokens=n_tokens)
    for _ in range(n_epochs):
        trainer.update(inputs, masks, PLAIN, NO_DROPOUT)
    return weights


def train_crfsuite(problem, **settings):
    weights = zero_weights()
    crfsuite.train(weights, *problem, n_steps=300, **settings)
    return weights


def objective(problem, weights, rho1, rho2):
    inputs, masks = problem
    transitions = Transitions(weights.transitions, PLAIN)
    loss = loss_and_gradients(score(inputs, weights.emissions), inputs.bounds, transitions, masks)
    every = np.r_[weights.emissions.ravel(), weights.transitions.ravel()]
    return loss[0] + rho1 * np.abs(every).sum() + rho2 / 2 * every @ every


@pytest.mark.parametrize(("rho1", "rho2"), [(0, 2), (1, 0.5)])
def test_both_trainers_reach_the_same_value_of_the_objective(problem, rho1, rho2):
    ours = train_online(problem, n_epochs=400, rho1=rho1, rho2=rho2)
    theirs = train_crfsuite(problem, rho1=rho1, rho2=rho2)
    value = objective(problem, theirs, rho1, rho2)
    assert objective(problem, ours, rho1, rho2) == pytest.approx(value, rel=0.003)
    # The tolerance is close enough to tell another penalty.
    other = train_crfsuite(problem, rho1=2 * rho1, rho2=2 * rho2)
    assert objective(problem, other, rho1, rho2) > 1.01 * value


@pytest.mark.parametrize(
    "train", [lambda p, **s: train_online(p, n_epochs=30, **s), train_crfsuite]
)
def test_rho1_gives_exact_zeros(problem, train):
    dense, sparse = (np.count_nonzero(train(problem, rho1=r, rho2=0.1).emissions) for r in (0, 3))
    assert 0 < sparse < dense / 2


def test_one_seed_gives_one_result(problem):
    first, again, other = (
        train_online(problem, n_epochs=2, rho1=0, rho2=1, seed=seed).emissions for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_resumed_training_is_drawn_to_the_earlier_weights(problem):
    weights = train_crfsuite(problem, rho1=0, rho2=20)
    earlier = weights.emissions.copy()
    train_online(problem, n_epochs=2, weights=weights, rho1=1e6, rho2=0)
    assert np.array_equal(weights.emissions, earlier)


def test_imported_weights_tag_as_crfsuite_does(problem, tmp_path):
    inputs, masks = problem
    crf = CRF(c2=0.1, min_freq=-1e30, model_filename=str(tmp_path / "model"))
    crf.fit(crfsuite.as_items(inputs), [list(map(str, masks.ids[s:e])) for s, e in inputs.bounds])
    weights = zero_weights()
    crfsuite.import_weights(crf, weights)
    transitions = Transitions(weights.transitions, PLAIN)
    lattice = Lattice(score(inputs, weights.emissions), inputs.bounds, transitions)
    tags, marginals = lattice.best_tags(), lattice.expectations()[0]
    for items, (start, end) in zip(crfsuite.as_items(inputs), inputs.bounds, strict=True):
        assert list(map(str, tags[start:end])) == list(crf.predict_single(items))
        theirs = [[row[tag] for tag in "012"] for row in crf.predict_marginals_single(items)]
        assert np.allclose(marginals[start:end], theirs, atol=1e-4)


def test_a_tag_that_crfsuite_never_saw_starts_no_path(problem):
    inputs, masks = problem
    weights, scheme = zero_weights(N_TAGS + 1), Scheme("plain", N_TAGS + 1)
    masks = Masks(as_mask(np.eye(N_TAGS + 1, dtype=bool)), masks.ids)
    crfsuite.train(weights, inputs, masks, rho1=0, rho2=5, n_steps=50)
    longer = inputs.bounds[np.diff(inputs.bounds).ravel() > 1]
    transitions = Transitions(weights.transitions, scheme)
    marginals, _, _ = Lattice(score(inputs, weights.emissions), longer, transitions).expectations()
    assert marginals[:, N_TAGS].max() < 1e-6


def test_crfsuite_refuses_partial_labels(problem):
    inputs, masks = problem
    with pytest.raises(ValueError, match=r'partial labels.*"online"'):
        train_crfsuite((inputs, Masks(np.zeros_like(masks.table), masks.ids)), rho1=0, rho2=1)
