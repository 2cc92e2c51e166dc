import itertools

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import log_expit

from skipner_spacy.core.progress import quietly
from skipner_spacy.lexicon import vectors
from skipner_spacy.lexicon.build import learn_lexicon
from skipner_spacy.lexicon.clusters import fit_sizes
from skipner_spacy.lexicon.counts import Subset
from skipner_spacy.lexicon.settings import VectorSettings
from skipner_spacy.lexicon.vectors import Batch, SkipNER, loss_gradient, train_vectors

# Word 0 has features 0 and 1 of the first subset, and word 1 its feature 2. Both have the second's.
COUNTS = {
    Subset("pos", 0): csr_array(np.array([[9_000, 3_000, 0], [0, 0, 12_000]])),
    Subset("words", 1): csr_array(np.array([[6_000, 6_000], [6_000, 6_000]])),
}


def learn(statistics, **settings):
    return learn_lexicon(statistics, VectorSettings(**settings), n_jobs=1, track=quietly)


@pytest.fixture
def batches(monkeypatch):
    """Train on `COUNTS`, and return the batches that the model saw."""
    seen, forward = [], vectors.forward

    def record(model, batch, is_train):
        seen.append(batch)
        return forward(model, batch, is_train)

    def train(weights, n_tokens=24_000):
        monkeypatch.setattr(vectors, "forward", record)
        word_counts = np.array([n_tokens // 2] * 2)
        train_vectors(COUNTS, word_counts, VectorSettings(weights=weights), quietly)
        return seen

    return train


def test_the_gradient_matches_finite_differences_of_the_papers_objective():
    random = np.random.default_rng(0)
    model = SkipNER(4, 6, 18, random)
    tables = {"words": random.normal(size=(4, 18)), "features": random.normal(size=(6, 18))}
    for name, table in tables.items():
        model.set_param(name, table.astype(np.float32))
    negatives = np.array([[1, 2, 2], [0, 4, 2]])
    batch = Batch(np.array([0, 1, 1, 3]), np.array([2, 2, 5, 0]), negatives)

    def loss():
        words, features = tables.values()
        return -sum(
            log_expit(features[f] @ words[w])
            + sum(log_expit(-features[other] @ words[w]) for other in others)
            for w, f, others in zip(*batch[:2], negatives.repeat(2, axis=0), strict=True)
        )

    gradients = {name: np.zeros_like(table) for name, table in tables.items()}
    logits, backprop = model.begin_update(batch)
    for name, rows, gradient in backprop(loss_gradient(logits, 3)):
        np.add.at(gradients[name], rows, gradient)
    base = loss()
    for name, table in tables.items():
        for index in np.ndindex(table.shape):
            table[index] += 1e-6
            assert gradients[name][index] == pytest.approx((loss() - base) / 1e-6, abs=1e-4)
            table[index] -= 1e-6


def test_negatives_come_from_the_subset_of_their_features(batches):
    subsets = [set(np.r_[b.features, b.negatives.ravel()] < 3) for b in batches("paper")]
    assert set(map(frozenset, subsets)) == {frozenset([True]), frozenset([False])}


def test_pairs_follow_the_counts_and_negatives_the_unigram_distribution(batches):
    words, features, negatives = map(np.concatenate, zip(*batches({"pos": 1}), strict=True))
    negatives = negatives.ravel()
    pairs = np.bincount(3 * words + features, minlength=6) / len(words)
    assert pairs == pytest.approx([3 / 8, 1 / 8, 0, 0, 0, 1 / 2], abs=0.01)
    assert np.bincount(negatives) / len(negatives) == pytest.approx([3 / 8, 1 / 8, 1 / 2], abs=0.03)


@pytest.mark.parametrize(("weights", "share"), [("paper", 0.5), ({"pos": 1, "words": 3}, 0.25)])
def test_a_subset_is_trained_on_in_proportion_to_its_weight(batches, weights, share):
    assert np.mean([b.features[0] < 3 for b in batches(weights)]) == pytest.approx(share, abs=0.02)


@pytest.mark.parametrize(("n_tokens", "n_draws"), [(16, 84_000), (64, 168_000), (24_000, 240_000)])
def test_draws_grow_with_the_root_of_the_text_up_to_five_passes(batches, n_tokens, n_draws):
    drawn = sum(len(batch.words) for batch in batches("paper", n_tokens))
    assert drawn == pytest.approx(n_draws, rel=0.03)


def test_a_subset_that_is_off_leaves_no_trace(statistics):
    words_only = {s: matrix for s, matrix in statistics.counts.items() if s.type != "tags"}
    lexicons = [
        learn(each, weights={"words": 1, "tags": 0})
        for each in (statistics, statistics._replace(counts=words_only))
    ]
    assert np.array_equal(lexicons[0].vectors, lexicons[1].vectors)


def test_weights_that_leave_nothing_to_learn_from_are_refused():
    with pytest.raises(ValueError, match="no features of the types"):
        train_vectors(COUNTS, np.array([1, 1]), VectorSettings(weights={"tags": 1}), quietly)


def test_one_seed_gives_one_file(statistics):
    first, again, other = (learn(statistics, seed=seed).to_bytes() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("weights", ["default", "paper", {"words": 1}])
def test_words_with_like_contexts_are_neighbours(statistics, weights):
    lexicon = learn(statistics, weights=weights)
    for group in ({"paris", "oslo", "lima"}, {"ann", "bob", "eve"}, {"rice", "soup", "bread"}):
        for word, other in itertools.permutations(group, 2):
            assert other in dict(lexicon.similar(word.title(), 4))


def test_a_word_is_in_the_cluster_with_the_nearest_centre(statistics):
    lexicon = learn(statistics, clusters=(2, 4))
    assert lexicon.cluster_sizes == [2, 4]
    points = lexicon.vectors.astype(float)
    for size, numbers in zip(lexicon.cluster_sizes, lexicon.clusters.T, strict=True):
        centres = np.array([points[numbers == k].mean(axis=0) for k in range(size)])
        nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
        assert np.mean(nearest == numbers) > 0.95


@pytest.mark.parametrize(
    ("n_words", "sizes"), [(200_000, [500, 3_000]), (2_400, [50, 300]), (1, [1])]
)
def test_a_small_vocabulary_gets_fewer_clusters(n_words, sizes):
    assert fit_sizes([500, 3_000], n_words) == sizes
