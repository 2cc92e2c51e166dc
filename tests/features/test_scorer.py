import itertools
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from skipner_spacy.crf.emissions import score
from skipner_spacy.crf.gradients import take_sequences
from skipner_spacy.crf.weights import Weights
from skipner_spacy.features import scorer
from skipner_spacy.features.extractor import Extractor
from skipner_spacy.features.presets import PRESETS
from skipner_spacy.features.resources import Resources
from skipner_spacy.features.scorer import Scorer

SMALL_CACHE = 8_000


@pytest.fixture(scope="module", params=["default", "paper"])
def model(request, lexicon, make_tokens):
    """An extractor, random weights, and texts with the inputs that training would read."""
    random = np.random.default_rng(0)
    resources = Resources({"lexicon": lexicon})
    extractor = Extractor(PRESETS[request.param].templates(resources), resources.columns())
    # They have no digits, since training reads long numbers in disguise.
    unknown = ["".join(letters) for letters in itertools.product("vwxyz", repeat=3)]
    words = [*lexicon.words, *map(str.title, lexicon.words), ".", *unknown]
    texts = [
        make_tokens([random.choice(words, n).tolist() for n in (size, 1, 4)], extractor.reach)
        for size in random.choice([3, 10, 80], 30)
    ]
    weights = Weights(5)
    inputs = [extractor.training_inputs(tokens, weights) for tokens in texts]
    weights.emissions[:] = random.normal(size=weights.emissions.shape)
    return extractor, weights, texts, inputs


@pytest.mark.parametrize("n_threads", [1, 8])
@pytest.mark.parametrize("n_bytes", [SMALL_CACHE, scorer.MAX_CACHE_BYTES])
def test_cached_scores_are_the_uncached_ones(model, n_bytes, n_threads, monkeypatch):
    monkeypatch.setattr(scorer, "MAX_CACHE_BYTES", n_bytes)
    extractor, weights, texts, inputs = model
    with ThreadPoolExecutor(n_threads) as pool:
        found = list(pool.map(Scorer(extractor, weights), texts * 3))
    for (scores, _), of_text in zip(found, inputs * 3, strict=True):
        assert np.allclose(scores, score(of_text, weights.emissions), atol=1e-3)


def test_the_cache_stays_near_its_limit_as_new_words_come(model, make_tokens, monkeypatch):
    monkeypatch.setattr(scorer, "MAX_CACHE_BYTES", 100_000)
    extractor, weights, texts, _ = model
    Scorer(extractor, weights)(texts[0])
    batches = [[f"w{i}x{j}" for j in range(200)] for i in range(40)]
    laid_out = [make_tokens([words], extractor.reach) for words in batches]
    tracemalloc.start()
    try:
        score_tokens = Scorer(extractor, weights)
        for tokens in laid_out:
            score_tokens(tokens)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    # The rows of all 8,000 words would take 800,000 bytes or more.
    assert held < 300_000


def test_a_shuffled_batch_scores_as_the_whole_text_does(model):
    _, weights, _, inputs = model
    for whole in inputs:
        batch, positions = take_sequences(whole, np.array([2, 0, 1]))
        scores, expected = score(batch, weights.emissions), score(whole, weights.emissions)
        for start, end in batch.bounds:
            assert np.allclose(scores[start:end], expected[positions[start:end]], atol=1e-3)
