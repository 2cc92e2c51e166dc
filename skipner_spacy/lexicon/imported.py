"""Vectors that were trained elsewhere, as a lexicon of their own or beside those of another."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from skipner_spacy.core.arrays import Floats
from skipner_spacy.core.progress import Track
from skipner_spacy.core.words import CASE_NAMES, word_key
from skipner_spacy.lexicon.clusters import cluster, fit_sizes
from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.lexicon.phrases import Phrases
from skipner_spacy.lexicon.settings import VectorSettings

Entry = tuple[str, Floats]
# The length of each half of a joined vector. Small whole numbers compress well and load quickly.
_UNIT = 18


def import_vectors(
    entries: Iterable[Entry], settings: VectorSettings, *, max_words: int, n_jobs: int, track: Track
) -> Lexicon:
    """Return a lexicon of the first `max_words` keys, each with its first spelling's vector."""
    words, vectors = _first_spellings(entries, max_words)
    sizes = fit_sizes(settings.clusters, len(vectors))
    return Lexicon(
        words=words,
        magnitudes=np.zeros(len(vectors), dtype=np.uint8),
        vectors=vectors.astype(np.float16),
        cluster_sizes=sizes,
        clusters=cluster(vectors, sizes, seed=settings.seed, n_jobs=n_jobs, track=track),
        tag_shares=np.zeros((len(vectors), 1), dtype=np.uint8),
        case_shares=np.zeros((len(vectors), len(CASE_NAMES)), dtype=np.uint8),
        phrases=no_phrases([]),
    )


def join_vectors(
    lexicon: Lexicon,
    entries: Iterable[Entry],
    settings: VectorSettings,
    *,
    n_dimensions: int,
    max_words: int,
    n_jobs: int,
    track: Track,
) -> Lexicon:
    """Return the lexicon with the main components of other vectors after its own, clustered anew.

    It gains the words that only they have. A word has zeros for the vectors that lack it.
    """
    words, theirs = _first_spellings((entry for entry in entries if entry[0].isalpha()), max_words)
    rows = {word: row for row, word in enumerate(dict.fromkeys([*lexicon.words, *words]))}
    n_new = len(rows) - len(lexicon.words)

    def padded(table: NDArray[Any]) -> NDArray[Any]:
        return np.concatenate([table, np.zeros((n_new, *table.shape[1:]), dtype=table.dtype)])

    ours = padded(lexicon.directions(np.arange(len(lexicon.words))))
    pca = PCA(min(n_dimensions, *theirs.shape), svd_solver="covariance_eigh")
    added = np.zeros((len(rows), pca.n_components), dtype=np.float32)
    added[[rows[word] for word in words]] = normalize(pca.fit_transform(normalize(theirs)))
    vectors = np.hstack([ours, added])
    sizes = fit_sizes(settings.clusters, len(vectors))
    return replace(
        lexicon,
        words=list(rows),
        magnitudes=padded(lexicon.magnitudes),
        vectors=np.round(_UNIT * vectors).astype(np.int8),
        cluster_sizes=sizes,
        clusters=cluster(vectors, sizes, seed=settings.seed, n_jobs=n_jobs, track=track),
        tag_shares=padded(lexicon.tag_shares),
        case_shares=padded(lexicon.case_shares),
    )


def _first_spellings(entries: Iterable[Entry], max_words: int) -> tuple[list[str], Floats]:
    by_key: dict[str, Floats] = {}
    for word, vector in entries:
        # The keys are saved as lines, and the empty one is padding.
        if (key := word_key(word)).strip() and "\n" not in key:
            by_key.setdefault(key, vector)
        if len(by_key) == max_words:
            break
    if not by_key:
        raise ValueError("There are no word vectors to import.")
    vectors = np.array(list(by_key.values()), dtype=np.float32)
    if not (fits := (np.abs(vectors) <= np.finfo(np.float16).max).all(axis=1)).all():
        raise ValueError(
            f"The vector of {list(by_key)[fits.argmin()]!r} has a value that is not a number "
            "between -65,504 and 65,504."
        )
    return list(by_key), vectors


def no_phrases(label_names: list[str]) -> Phrases:
    """Return an empty list of phrases with these labels."""
    return replace(Phrases.from_names("", []), label_names=label_names)
