"""Training SkipNER vectors from the counts (Ma et al. 2016, section 2.2).

For a word w, a feature f that it occurs with, and features f' drawn from the unigram distribution
of the same subset, training maximises

    log sigmoid(v_f . v_w) + sum(log sigmoid(-v_f' . v_w))

A batch comes from one subset. Its pairs share their negatives in small groups, so most of the work
is matrix products.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from thinc.api import Model, NumpyOps
from threadpoolctl import threadpool_limits

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.jit import allocating_kernel
from skipner_spacy.core.progress import Track
from skipner_spacy.lexicon.counts import Counts
from skipner_spacy.lexicon.rows import adagrad, backprop_dots, row_dots, take_rows
from skipner_spacy.lexicon.settings import VectorSettings

# In larger groups, a rare feature is a negative too seldom, and training takes more draws.
_GROUP_SIZE, _N_SHARED_NEGATIVES = 32, 8
_N_GROUPS = 32
_BATCH_SIZE = _N_GROUPS * _GROUP_SIZE
_ROUND_SIZE = 2_000_000
_N_RISING_STEPS = 100
# The most passes over the counts of a small corpus.
_MAX_EPOCHS = 5
# Draws for each square root of the number of tokens, which is how a vocabulary grows. On dev sets,
# fewer cost F1 and more gained none.
_DRAWS_PER_ROOT = 21_000


class Batch(NamedTuple):
    """Pairs of a word and a feature, in equal groups that share their negative samples."""

    words: Ints  # [n_pairs]
    features: Ints  # [n_pairs]
    negatives: Ints  # [n_groups, n_negatives]


class Logits(NamedTuple):
    """The dot products of a batch's words with their features and with the negatives."""

    positive: Floats  # [n_pairs]
    negative: Floats  # [n_groups, group_size, n_negatives]


# For each use of a parameter: its name, the rows that were used, and their gradients. Thinc's own
# gradients are as large as the parameter, which is too slow for tables of this size.
RowGradients = list[tuple[str, Ints, Floats]]


def SkipNER(
    n_words: int, n_features: int, n_dimensions: int, random: np.random.Generator
) -> Model[Batch, Logits]:
    """Return the untrained model: a table of word vectors and one of feature vectors."""
    words = (random.random((n_words, n_dimensions), dtype=np.float32) - 0.5) / n_dimensions**0.5
    features = np.zeros((n_features, n_dimensions), dtype=np.float32)
    params: dict[str, Any] = {"words": words, "features": features}
    return Model("skipner", forward, params=params, ops=NumpyOps())


def forward(
    model: Model[Batch, Logits], batch: Batch, is_train: bool
) -> tuple[Logits, Callable[[Logits], RowGradients]]:
    """Return a batch's logits, and the function that backpropagates their gradient."""
    word_table, feature_table = (np.asarray(model.get_param(n)) for n in ("words", "features"))
    words = take_rows(word_table, batch.words)
    features = take_rows(feature_table, batch.features)
    shape = len(batch.negatives), -1, words.shape[1]
    negatives = take_rows(feature_table, batch.negatives.ravel()).reshape(shape)
    groups = words.reshape(shape)

    def backprop(d_logits: Logits) -> RowGradients:
        d_words = (d_logits.negative @ negatives).reshape(words.shape)
        d_negatives = d_logits.negative.swapaxes(1, 2) @ groups
        d_features = backprop_dots(words, features, d_logits.positive, d_words)
        return [
            ("words", batch.words, d_words),
            ("features", batch.features, d_features),
            ("features", batch.negatives.ravel(), d_negatives.reshape(-1, words.shape[1])),
        ]

    return Logits(row_dots(words, features), groups @ negatives.swapaxes(1, 2)), backprop


def loss_gradient(logits: Logits, n_negatives: int) -> Logits:
    """The gradient of the negated objective. The shared negatives stand in for `n_negatives`."""
    scale = n_negatives / logits.negative.shape[-1]
    # sigmoid(x) = (tanh(x / 2) + 1) / 2, which cannot overflow.
    return Logits(
        (np.tanh(logits.positive / 2) - 1) / 2, (np.tanh(logits.negative / 2) + 1) * (scale / 2)
    )


def train_vectors(
    counts: Counts, word_counts: Ints, settings: VectorSettings, track: Track
) -> Floats:
    """Return a vector for each word, [n_words, n_dimensions]."""
    used = {s: m for s, m in sorted(counts.items()) if settings.weight(s.type) and m.nnz}
    if not used:
        raise ValueError("The text has no features of the types that the subset weights turn on.")
    firsts = np.cumsum([0, *(matrix.shape[1] for matrix in used.values())])
    n_counted = np.max([matrix.sum(axis=1) for matrix in counts.values()], axis=0)
    # A word is visited in proportion to the square root of its count.
    sample_weight = np.sqrt(word_counts) / np.maximum(n_counted, 1)
    samplers = [
        _Sampler(m, sample_weight, first) for m, first in zip(used.values(), firsts, strict=False)
    ]
    weights = np.array([settings.weight(subset.type) for subset in used])
    n_pairs = sum(matrix.sum() for matrix in used.values())
    n_needed = int(_DRAWS_PER_ROOT * np.sqrt(word_counts.sum()))
    n_draws = min(settings.max_draws, n_needed, _MAX_EPOCHS * n_pairs)
    n_rounds = -(-n_draws // _ROUND_SIZE)
    n_batches = np.ceil(weights / weights.sum() * n_draws / n_rounds / _BATCH_SIZE).astype(int)

    random = np.random.default_rng(settings.seed)
    model = SkipNER(len(word_counts), int(firsts[-1]), settings.n_dimensions, random)
    squares = {name: np.zeros(len(model.get_param(name)), np.float32) for name in model.param_names}
    rates = iter(settings.learn_rate * _ramp(n_rounds * n_batches.sum()))
    # The products are too small to gain from threads, and a single thread is reproducible.
    with threadpool_limits(1):
        for _ in track(range(n_rounds), "Training vectors", n_rounds):
            batches = [
                batch
                for sampler, n in zip(samplers, n_batches, strict=True)
                for batch in sampler.draw(n, random)
            ]
            for index in random.permutation(len(batches)):
                logits, backprop = model.begin_update(batches[index])
                rate = next(rates)
                for name, rows, gradients in backprop(loss_gradient(logits, settings.n_negatives)):
                    adagrad(model.get_param(name), squares[name], rows, gradients, rate)
    return np.asarray(model.get_param("words"))


def _ramp(n_steps: int) -> Floats:
    """Return the learning rate's schedule: a short warm-up to 1, then a linear decay to 0."""
    steps = np.arange(n_steps)
    return np.minimum(1, (steps + 1) / _N_RISING_STEPS) * (1 - steps / n_steps)


class _Sampler:
    """Draws the batches of one subset, whose features are numbered from `first_feature`."""

    def __init__(self, counts: csr_array, sample_weight: Floats, first_feature: int) -> None:
        # A feature for each occurrence, word by word.
        kind = np.min_scalar_type(counts.shape[1])
        self._features = counts.indices.astype(kind).repeat(counts.data)
        self._first_feature = first_feature
        row_totals = counts.sum(axis=1)
        self._row_bounds = np.r_[0, np.cumsum(row_totals)]
        self._word_bounds = np.r_[0, np.cumsum(row_totals * sample_weight)]
        self._running_noise = np.cumsum(sample_weight @ counts)

    def draw(self, n_batches: int, random: np.random.Generator) -> Iterator[Batch]:
        draws = random.random(n_batches * _BATCH_SIZE)
        words, occurrences = _draw_in_order(self._word_bounds, self._row_bounds, draws)
        features = self._features[occurrences].astype(np.int32)
        # Sorted numbers are much quicker to search for.
        noise = np.sort(random.random(n_batches * _N_GROUPS * _N_SHARED_NEGATIVES))
        found = self._running_noise.searchsorted(noise * self._running_noise[-1], "right")
        negatives = random.permutation(found).astype(np.int32).reshape(n_batches, _N_GROUPS, -1)
        order = random.permutation(len(words)).reshape(n_batches, -1)
        first = np.int32(self._first_feature)
        return map(Batch, words[order], features[order] + first, negatives + first)


@allocating_kernel
def _draw_in_order(word_bounds: Floats, row_bounds: Ints, draws: Floats) -> tuple[Ints, Ints]:
    """Return a word and one of its occurrences for each random number, by stratified sampling.

    Going through the counts in order is several times as fast as searching them for each draw.
    """
    words, occurrences = np.empty(len(draws), np.int32), np.empty(len(draws), np.int64)
    word = 0
    for i in range(len(draws)):
        # The factor keeps rounding from reaching the end.
        place = (i + draws[i]) / len(draws) * word_bounds[-1] * (1 - 1e-12)
        while word_bounds[word + 1] <= place:
            word += 1
        share = (place - word_bounds[word]) / (word_bounds[word + 1] - word_bounds[word])
        first, end = row_bounds[word], row_bounds[word + 1]
        words[i], occurrences[i] = word, min(first + int(share * (end - first)), end - 1)
    return words, occurrences
