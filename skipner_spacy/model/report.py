"""What a run of training from a trained model has decided."""

from dataclasses import dataclass

from skipner_spacy.core.arrays import Bools
from skipner_spacy.core.metrics import Score
from skipner_spacy.model.distances import Choice
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.matching import Match


@dataclass(frozen=True)
class TrainingReport:
    """Its text has a line for each decision."""

    start: EntityModel  # the model before any training, with the data's labels
    matches: list[Match]
    respelt: dict[str, str]  # the spelling that was kept, for each other one
    is_left_out: Bools  # for each token of the data: whether its row seems to be unreviewed
    choice: Choice | None
    dropped: list[str]  # the labels that the data lacks, and the model no longer writes
    # For each label that the data lacks and the model keeps: how many of the starting model's
    # entities it still finds, of how many that it finds and that the starting model finds.
    unmarked: dict[str, Score]

    @property
    def distance(self) -> str | None:
        """How far training has moved, once that is chosen."""
        return self.choice.distance if self.choice else None

    def __str__(self) -> str:
        lines = [f"{old} is read as {new}." for old, new in self.respelt.items()]
        lines += map(_describe_match, self.matches)
        if self.choice:
            distance, scores, n_entities = self.choice
            tried = ", ".join(f"{name} {100 * f:.1f}" for name, f in scores.items())
            reason = f" F1 in cross-validation on {n_entities:,} entities: {tried}."
            lines.append(
                f'The distance from the starting model is "{distance}".' + reason * bool(scores)
            )
        if self.dropped:
            lines.append(
                f"The data has no {', '.join(self.dropped)}, so the model writes none. "
                "Resume to keep them."
            )
        for label, score in self.unmarked.items():
            lines.append(
                f"The data does not mark {label}. The model still finds {score.n_correct:,} of the "
                f"starting model's {score.n_gold:,} in your text and ours, and "
                f"{score.n_predicted - score.n_correct:,} more."
            )
        return "\n".join(lines)


def _describe_match(match: Match) -> str:
    if not match.is_new:
        return f"{match.label} starts as {match.origin}, by {match.by}."
    shares = ", ".join(f"{source.fine} ({share:.0%})" for source, share in match.sources.items())
    return f"{match.label} is new" + (f", and starts from {shares}." if shares else ".")
