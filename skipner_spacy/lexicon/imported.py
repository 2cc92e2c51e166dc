"""A lexicon of vectors that were trained elsewhere. It has clusters, and no priors or phrases."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from skipner_spacy.core.arrays import Floats
from skipner_spacy.core.progress import Track
from skipner_spacy.core.words import CASE_NAMES, word_key
from skipner_spacy.lexicon.clusters import cluster, fit_sizes
from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.lexicon.phrases import Phrases
from skipner_spacy.lexicon.settings import VectorSettings

Entry = tuple[str, Floats]


def import_vectors(
    entries: Iterable[Entry], settings: VectorSettings, *, max_words: int, n_jobs: int, track: Track
) -> Lexicon:
    """Return a lexicon of the first `max_words` keys, each with its first spelling's vector."""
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
    sizes = fit_sizes(settings.clusters, len(vectors))
    return Lexicon(
        words=list(by_key),
        magnitudes=np.zeros(len(vectors), dtype=np.uint8),
        vectors=vectors.astype(np.float16),
        cluster_sizes=sizes,
        clusters=cluster(vectors, sizes, seed=settings.seed, n_jobs=n_jobs, track=track),
        tag_shares=np.zeros((len(vectors), 1), dtype=np.uint8),
        case_shares=np.zeros((len(vectors), len(CASE_NAMES)), dtype=np.uint8),
        phrases=no_phrases([]),
    )


def no_phrases(label_names: list[str]) -> Phrases:
    """Return an empty list of phrases with these labels."""
    return replace(Phrases.from_names("", []), label_names=label_names)
