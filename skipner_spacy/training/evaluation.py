"""The result of comparing predicted entities with gold ones."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from skipner_spacy.core.arrays import Ints
from skipner_spacy.core.metrics import Score, bootstrap, f_scores, interval

MistakeKind = Literal["missed", "spurious", "wrong label", "wrong boundary"]
Unit = Literal["document", "sequence"]


@dataclass(frozen=True)
class Entity:
    """An entity as an error report shows it."""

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
    counts: Ints
    unit: Unit
    errors: list[Mistake]

    @property
    def overall(self) -> Score:
        """The micro average."""
        return Score(*self.counts.sum(axis=(0, 1)).tolist())

    @property
    def per_label(self) -> dict[str, Score]:
        """The score of each label."""
        totals = self.counts.sum(axis=0).tolist()
        return {label: Score(*row) for label, row in zip(self.labels, totals, strict=True)}

    def interval(self, label: str | None = None, *, seed: int = 0) -> tuple[float, float] | None:
        """Return the 95% bootstrap interval of F1; `None` if there is nothing to resample."""
        counts = self.counts.sum(1) if label is None else self.counts[:, self.labels.index(label)]
        if len(counts) < 2 or not counts.any():
            return None
        draws = bootstrap(counts, seed)
        return interval(f_scores(draws[draws.any(axis=1)]))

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
