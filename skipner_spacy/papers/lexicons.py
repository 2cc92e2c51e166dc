"""The lexicons that a report compares. The text is counted once, and only if one is missing."""

import functools
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from skipner_spacy.core.cache import Cache
from skipner_spacy.core.progress import Track
from skipner_spacy.corpus.pretrained_vectors import identify_vectors, open_vectors
from skipner_spacy.lexicon.build import Statistics, learn_lexicon
from skipner_spacy.lexicon.imported import Entry, import_vectors, no_phrases
from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.lexicon.settings import FeatureType
from skipner_spacy.lexicon.tagged import TaggedCorpus
from skipner_spacy.papers.word2vec import Algorithm, train_word2vec
from skipner_spacy.project.plans import digest_data
from skipner_spacy.project.recipe import Recipe
from skipner_spacy.project.steps import count_recipe, recipe_annotators

Part = Literal["case", "tags", "phrases"]


class Text(NamedTuple):
    """The size of the recipe's unlabelled text."""

    n_tokens: int  # of the words in the vocabulary
    n_words: int
    n_concepts: int
    feature_types: list[FeatureType]  # those that were counted at all


class Lexicons:
    """Builds and caches the lexicons of a report. Each is returned as its folder."""

    def __init__(self, recipe: Recipe, work: Path, cache: Cache, *, n_jobs: int, track: Track):
        self._recipe, self._work, self._cache = recipe, work, cache
        self._n_jobs, self._track = n_jobs, track
        self._tokens = [recipe.lang, list(map(digest_data, recipe.text)), dict(recipe.counts)]
        self._features = [
            self._tokens,
            [(entry.kind, digest_data(entry.data)) for entry in recipe.taxonomy],
            recipe.min_instances,
            recipe.teacher.max_words,
            recipe_annotators(recipe, work).versions,
        ]
        self._clusters = [recipe.vectors.clusters, recipe.vectors.seed]

    @functools.cached_property
    def statistics(self) -> Statistics:
        """The counts of the recipe's text."""
        return count_recipe(self._recipe, self._work, n_jobs=self._n_jobs, track=self._track)

    def describe_text(self) -> Text:
        """Return the size of the text, from the cache if it is there."""

        def describe() -> Text:
            vocabulary, _, counts = self.statistics
            return Text(
                int(vocabulary.counts.sum()),
                len(vocabulary.words),
                max(matrix.shape[1] for s, matrix in counts.items() if s.type == "concepts"),
                sorted({subset.type for subset, matrix in counts.items() if matrix.nnz}),
            )

        return Text(*self._cache.value("text", self._features, describe))

    def skipner(self, weights: dict[FeatureType, float] | Literal["paper", "default"]) -> Path:
        """Return a lexicon of SkipNER vectors with these subset weights."""
        settings = self._recipe.vectors.model_copy(update={"weights": weights})
        weighted = {kind: settings.weight(kind) for kind in self.describe_text().feature_types}

        def fill(folder: Path) -> None:
            lexicon = learn_lexicon(
                self.statistics, settings, n_jobs=self._n_jobs, track=self._track
            )
            lexicon.save(folder)

        inputs = [self._features, dict(settings) | {"weights": weighted}]
        return self._cache.folder("skipner", inputs, fill)

    def word2vec(self, algorithm: Algorithm) -> Path:
        """Return a lexicon of skip-gram or CBOW vectors."""
        settings = self._recipe.vectors

        def fill(folder: Path) -> None:
            vocabulary = self.statistics.vocabulary
            shards = sorted(self._work.glob("tagged/*.npz"))
            corpus = TaggedCorpus(shards, self._n_jobs, self._track)
            vectors, _ = train_word2vec(
                algorithm, corpus, vocabulary, settings, self._recipe.counts.window
            )
            self._import(zip(vocabulary.words, vectors, strict=True)).save(folder)

        inputs = [self._tokens, self._clusters, settings.n_dimensions, settings.n_negatives]
        return self._cache.folder(algorithm.lower(), inputs, fill)

    def outside(self, source: str) -> Path:
        """Return a lexicon of the vectors in a text file or a spaCy pipeline."""
        inputs = [identify_vectors(source), self._clusters, self._recipe.counts.max_words]
        return self._cache.folder(
            "outside", inputs, lambda folder: self._import(open_vectors(source)).save(folder)
        )

    def without(self, whole: Path, parts: tuple[Part, ...]) -> Path:
        """Return a copy of a lexicon with some of its priors or its phrases removed."""

        def fill(folder: Path) -> None:
            lexicon = Lexicon.load(whole)
            if "case" in parts:
                lexicon = replace(
                    lexicon,
                    case_shares=np.zeros_like(lexicon.case_shares),
                    magnitudes=np.zeros_like(lexicon.magnitudes),
                )
            if "tags" in parts:
                lexicon = replace(lexicon, tag_shares=np.zeros_like(lexicon.tag_shares))
            if "phrases" in parts:
                lexicon = replace(lexicon, phrases=no_phrases(lexicon.phrases.label_names))
            lexicon.save(folder)

        return self._cache.folder("part", [whole.name, parts], fill) if parts else whole

    def _import(self, entries: Iterable[Entry]) -> Lexicon:
        return import_vectors(
            entries,
            self._recipe.vectors,
            max_words=self._recipe.counts.max_words,
            n_jobs=self._n_jobs,
            track=self._track,
        )
