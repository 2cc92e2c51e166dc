"""The result of comparing predicted entities with gold ones."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

N_RESAMPLES = 1000

MistakeKind = Literal["missed", "spurious", "wrong label", "wrong boundary"]
Unit = Literal["document", "sequence"]


@dataclass(frozen=True)
class Score:
    """Counts of entities, with precision, recall and F1 from 0 to 1."""

    n_correct: int
    n_predicted: int
    n_gold: int

    @property
    def p(self) -> float:
        return self.n_correct / max(self.n_predicted, 1)

    @property
    def r(self) -> float:
        return self.n_correct / max(self.n_gold, 1)

    @property
    def f(self) -> float:
        return 2 * self.n_correct / max(self.n_predicted + self.n_gold, 1)


@dataclass(frozen=True)
class Entity:
    text: str
    label: str


@dataclass(frozen=True)
class Mistake:
    """One error. `document` counts from 1, and `context` has the place in square brackets."""

    kind: MistakeKind
    document: int
    gold: Entity | None
    predicted: tuple[Entity, ...]
    context: str


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Scores on exact span and label, and the errors behind them.

    `counts` has shape (units, labels, 3): a `Score`'s counts for each document or sequence.
    """

    labels: list[str]
    counts: NDArray[np.int64]
    unit: Unit
    errors: list[Mistake]

    @property
    def overall(self) -> Score:
        """The micro average."""
        return Score(*self.counts.sum(axis=(0, 1)).tolist())

    @property
    def per_label(self) -> dict[str, Score]:
        totals = self.counts.sum(axis=0).tolist()
        return {label: Score(*row) for label, row in zip(self.labels, totals, strict=True)}

    def interval(self, label: str | None = None, *, seed: int = 0) -> tuple[float, float] | None:
        """Return the 95% bootstrap interval of F1; `None` if there is nothing to resample."""
        counts = self.counts.sum(1) if label is None else self.counts[:, self.labels.index(label)]
        if len(counts) < 2 or not counts.any():
            return None
        # Most units have the same counts as some other, so draw how often each kind comes up.
        kinds, n_units = np.unique(counts, axis=0, return_counts=True)
        rng = np.random.default_rng(seed)
        draws = rng.multinomial(len(counts), n_units / len(counts), N_RESAMPLES) @ kinds
        scores = [Score(*draw).f for draw in draws.tolist() if any(draw)]
        low, high = np.percentile(scores, [2.5, 97.5]).tolist()
        return low, high

    def to_json(self, *, errors: bool = False) -> dict[str, Any]:
        """Return spaCy's keys, `None` where there was nothing to count, and some of our own."""
        overall = self.overall
        scores = {
            "ents_p": overall.p,
            "ents_r": overall.r,
            "ents_f": overall.f,
            "ents_per_type": {
                label: {"p": score.p, "r": score.r, "f": score.f}
                for label, score in self.per_label.items()
            },
            "ents_f_interval": self.interval(),
        }
        result = (scores if self.labels else dict.fromkeys(scores)) | asdict(overall)
        return result | {"errors": list(map(asdict, self.errors))} if errors else result
