"""K-means clusters of the vectors (Ma et al. 2016, section 2.3)."""

from collections.abc import Sequence

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.progress import Track

_MIN_MEAN_SIZE = 8
_N_ITERATIONS = 12


def fit_sizes(sizes: Sequence[int], n_words: int) -> list[int]:
    """Return the numbers of clusters, scaled down together if the vocabulary is small."""
    scale = min(1, n_words / _MIN_MEAN_SIZE / max(sizes, default=1))
    return sorted({max(1, round(size * scale)) for size in sizes})


def cluster(
    vectors: Floats, sizes: Sequence[int], *, seed: int, n_jobs: int, track: Track
) -> NDArray[np.uint16]:
    """Return each word's cluster for each number of clusters, [n_words, n_sizes]."""
    clusters = np.zeros((len(vectors), len(sizes)), dtype=np.uint16)
    results = Parallel(n_jobs if len(vectors) > 20_000 else 1, return_as="generator")(
        delayed(_k_means)(vectors, size, seed) for size in sizes
    )
    for column, labels in enumerate(track(results, "Clustering", len(sizes))):
        clusters[:, column] = labels
    return clusters


def _k_means(vectors: Floats, size: int, seed: int) -> Ints:
    # Threads add up their parts in any order, so only a single thread is reproducible.
    with threadpool_limits(1):
        k_means = KMeans(size, init="random", n_init=1, max_iter=_N_ITERATIONS, random_state=seed)
        return k_means.fit_predict(vectors)
