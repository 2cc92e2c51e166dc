"""Training and scoring one model for each seed, and comparing such trials."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.tokens import Doc

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.cache import Cache, digest_path
from skipner_spacy.core.metrics import Score, bootstrap, f_scores, interval
from skipner_spacy.core.progress import Track
from skipner_spacy.corpus.annotators import builtin_for
from skipner_spacy.features.presets import PRESETS
from skipner_spacy.formats.labelled.speech import speech_form
from skipner_spacy.model.settings import Settings
from skipner_spacy.papers.findings import Difference
from skipner_spacy.pipeline.builtin import tagger_path
from skipner_spacy.project.convert import read_docbin
from skipner_spacy.project.entries import EntryReader
from skipner_spacy.project.plans import digest_data
from skipner_spacy.project.recipe import Labelled, Recipe
from skipner_spacy.project.steps import with_own_tagger
from skipner_spacy.training.evaluation import Evaluation
from skipner_spacy.training.pipelines import train_pipeline
from skipner_spacy.training.scoring import evaluate

SHARES = (0.1, 0.2, 0.4, 0.6, 0.8, 1.0)


class Data(NamedTuple):
    """A training set and its test set."""

    name: str
    train: list[Doc]
    test: list[Doc]
    inputs: Any  # for the cache


class Trial(NamedTuple):
    """One model's evaluation for each seed. Its scores are their means, from 0 to 100."""

    evaluations: list[Evaluation]

    def scores(self, label: str | None = None) -> list[float]:
        """Return precision, recall and F1 of one label, or their micro averages."""
        scores = [Score(*row) for row in self.counts(label).sum(axis=1).tolist()]
        return [float(x) for x in 100 * np.mean([(s.p, s.r, s.f) for s in scores], axis=0)]

    def f(self, label: str | None = None) -> float:
        """Return the F1 of one label, or the micro average."""
        return self.scores(label)[2]

    @property
    def labels(self) -> list[str]:
        """The labels that occur in the test data."""
        return [label for label, score in self.evaluations[0].per_label.items() if score.n_gold]

    def counts(self, label: str | None) -> Ints:
        """Return a `Score`'s counts, [n_seeds, n_units, 3]."""
        return np.array(
            [
                each.counts[:, [label in (None, own) for own in each.labels]].sum(axis=1)
                for each in self.evaluations
            ]
        )


def difference(
    better: Sequence[Trial], worse: Sequence[Trial], labels: Sequence[str | None] = (None,)
) -> Difference:
    """Return the F1 of the trials in `better` less that of those in `worse`, as a mean of `labels`.

    The bootstrap is paired: each resample of the test data is the same for all trials and seeds.
    """
    counts = np.array([[trial.counts(label) for label in labels] for trial in (*better, *worse)])
    signs = np.array([1] * len(better) + [-1] * len(worse))

    def measure(totals: Ints) -> Floats:
        return 100 * f_scores(totals).mean(axis=(-2, -1)) @ signs

    by_unit = np.moveaxis(counts, 3, 0)
    return Difference(float(measure(by_unit.sum(axis=0))), *interval(measure(bootstrap(by_unit))))


@dataclass(frozen=True)
class Trials:
    """Runs the trials of one recipe."""

    recipe: Recipe
    work: Path
    cache: Cache
    track: Track

    @functools.cached_property
    def sets(self) -> list[Data]:
        """The recipe's own data, and then the further sets of its report."""
        recipe, nlp = self.recipe, spacy.blank(self.recipe.lang)
        own = [self.work / "labelled" / f"{name}.spacy" for name in ("train", "test")]
        train, test = (read_docbin(path, nlp) for path in own)
        sets = [Data(_names(recipe.test), train, test, list(map(digest_path, own)))]
        form: Callable[[Doc], Doc] = speech_form if recipe.speech else lambda doc: doc
        for split in recipe.report.sets:
            train, test = (
                list(map(form, EntryReader(self.work, nlp).read(entries)))
                for entries in (split.train, split.test)
            )
            digests = [digest_data(entry.data) for entry in (*split.train, *split.test)]
            inputs = [split.model_dump(), digests, recipe.speech]
            sets.append(Data(_names(split.test), train, test, inputs))
        return sets

    def settings(self, **changes: Any) -> Settings:
        """Return the recipe's model settings, without its own lexicons and lists of names."""
        plain = {"lexicons": [], "names": [], "semantics": False}
        return with_own_tagger(self.recipe.model.model_copy(update=plain | changes), self.work)

    def run(self, name: str, data: Data, settings: Settings, share: float = 1) -> Trial:
        """Train and score a model for each seed, on its own random `share` of the docs."""
        tagger = settings.pos or builtin_for(self.recipe.lang)
        has_tagger = PRESETS[settings.features].reads_pos and tagger not in (None, "none")
        inputs = [
            data.inputs,
            settings.model_dump(exclude={"lexicons", "pos", "seed"}),
            [digest_path(Path(folder)) for folder in settings.lexicons or ()],
            digest_path(tagger_path(str(tagger))) if has_tagger else None,
            self.recipe.zero_shot,
            float(share),
        ]
        seeds = range(self.recipe.report.n_seeds)
        title = f"{name}, {data.name}" + (f", {share:.0%} of the data" if share < 1 else "")
        results = [
            self.cache.value(
                "trial", [inputs, seed], functools.partial(self._fit, data, settings, share, seed)
            )
            for seed in self.track(seeds, title, len(seeds))
        ]
        return Trial(
            [Evaluation(labels, np.array(c, int), unit, []) for labels, c, unit in results]
        )

    def _fit(self, data: Data, settings: Settings, share: float, seed: int) -> Any:
        docs = draw_share(data.train, share, seed)
        nlp = train_pipeline(docs, self.recipe.lang, settings.model_copy(update={"seed": seed}))
        evaluation = evaluate(nlp, data.test, ignore_the=self.recipe.zero_shot)
        return evaluation.labels, evaluation.counts.tolist(), evaluation.unit


def draw_share(docs: list[Doc], share: float, seed: int) -> list[Doc]:
    """Return random docs in their order, at least one with entities. Shares nest, for one seed."""
    order = np.random.default_rng(seed).permutation(len(docs)).tolist()
    n_needed = next((n for n, i in enumerate(order, 1) if docs[i].ents), 1)
    return [docs[i] for i in sorted(order[: max(n_needed, math.ceil(share * len(docs)))])]


def _names(entries: Sequence[Labelled]) -> str:
    return " and ".join(entry.data for entry in entries)
