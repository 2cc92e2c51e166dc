"""From tagged text to a lexicon: count once, then learn from the counts."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Floats
from skipner_spacy.core.progress import Track
from skipner_spacy.lexicon.clusters import cluster, fit_sizes
from skipner_spacy.lexicon.counts import Concepts, Counts, count_features
from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.lexicon.phrases import phrase_key
from skipner_spacy.lexicon.priors import (
    ListedNames,
    Tallies,
    add_listed,
    as_shares,
    mine_phrases,
    tally,
)
from skipner_spacy.lexicon.settings import CountSettings, VectorSettings
from skipner_spacy.lexicon.tagged import TaggedCorpus
from skipner_spacy.lexicon.vectors import train_vectors
from skipner_spacy.lexicon.vocabulary import Vocabulary, choose_vocabulary, with_phrases

# Rounded to multiples of this, and with no negative zeros, vectors compress to half their size.
_VECTOR_STEP = 1 / 32


class Statistics(NamedTuple):
    """All that a lexicon needs to know of its corpus."""

    vocabulary: Vocabulary
    tallies: Tallies
    counts: Counts


def count_corpus(
    corpus: TaggedCorpus,
    taxonomy: Mapping[str, Collection[str]],
    settings: CountSettings,
    listed: ListedNames | None = None,
) -> Statistics:
    """Count all that a lexicon needs. `taxonomy` gives the instances of each concept."""
    vocabulary = choose_vocabulary(corpus, settings)
    vocabulary = with_phrases(vocabulary, (phrase_key(name) for name, _ in listed or ()))
    tallies = tally(corpus, vocabulary)
    add_listed(tallies, vocabulary, listed or {})
    counts = count_features(corpus, vocabulary, Concepts(taxonomy), settings)
    return Statistics(vocabulary, tallies, counts)


def learn_lexicon(
    statistics: Statistics, settings: VectorSettings, *, n_jobs: int, track: Track
) -> Lexicon:
    """Train and cluster the vectors, and add the priors and phrases."""
    vocabulary, tallies, counts = statistics
    vectors: Floats = train_vectors(counts, vocabulary.counts, settings, track)
    sizes = fit_sizes(settings.clusters, len(vectors))
    return Lexicon(
        words=vocabulary.words,
        magnitudes=np.log2(vocabulary.counts).astype(np.uint8),
        vectors=(np.round(vectors / _VECTOR_STEP) * _VECTOR_STEP + 0.0).astype(np.float16),
        cluster_sizes=sizes,
        clusters=cluster(vectors, sizes, seed=settings.seed, n_jobs=n_jobs, track=track),
        tag_shares=as_shares(tallies.tags),
        case_shares=as_shares(tallies.cases),
        phrases=mine_phrases(vocabulary, tallies),
    )
