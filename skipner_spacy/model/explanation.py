"""Why a span is an entity, or why it is not."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id

from skipner_spacy.core.arrays import Ints
from skipner_spacy.core.conventions import IOB_BEGIN, IOB_INSIDE
from skipner_spacy.crf.lattice import Lattice
from skipner_spacy.crf.spans import span_probabilities
from skipner_spacy.features.evidence import weigh_evidence
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.model.decoding import decode, label_numbers, output_labels
from skipner_spacy.model.masks import preset_masks
from skipner_spacy.model.settings import Settings
from skipner_spacy.model.table import Table
from skipner_spacy.model.tagger import Tagger

NO_ENTITY = "O"
# The label under which the span is preset, to stand for each of the model's in turn.
_TRIED = "the span to explain"


class Question(NamedTuple):
    """A span of a table to explain."""

    text: str
    start: int
    end: int
    label: str  # empty for the likeliest
    against: str | None  # the rival label, or `NO_ENTITY`


class Reason(NamedTuple):
    """What a feature of one token adds to the margin. A positive weight speaks for the span."""

    token: str
    feature: str
    weight: float


@dataclass(frozen=True)
class Explanation:
    """The best reading that has the span as an entity, set against a rival reading."""

    text: str
    label: str
    found: bool  # whether the component's settings choose the span
    probability: float
    rival: str
    margin: float  # the score of the one reading less the other's: their log odds
    reasons: list[Reason]  # they sum to the margin; the weightiest come first

    def format(self, n_reasons: int = 8) -> str:
        """Return a summary with the weightiest reasons on each side."""
        verdict = "found" if self.found else "missed"
        lines = [
            f'"{self.text}" as {self.label}: {verdict}, with probability {self.probability:.3f}',
            f"Set against {self.rival}, it scores {self.margin:+.2f}.",
        ]
        width = max((len(reason.token) for reason in self.reasons), default=0)
        for title, sign in (("For", 1), ("Against", -1)):
            side = [reason for reason in self.reasons if reason.weight * sign > 0]
            shown, rest = side[:n_reasons], side[n_reasons:]
            if rest:
                shown.append(Reason("", f"{len(rest)} more", sum(r.weight for r in rest)))
            lines += [f"{title}:"] * bool(side)
            lines += [f"  {r.weight:+6.2f}  {r.token:<{width}}  {r.feature}" for r in shown]
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.format()


def explain_rows(
    tagger: Tagger, table: Table, tokens: Tokens, rows: Ints, span: Question, settings: Settings
) -> Explanation:
    """Explain a span of a table. `tokens` and `rows` are the table as the tagger reads it."""
    written = output_labels(tagger.labels, settings)
    names = [name or own for name, own in zip(written, tagger.labels, strict=True)]
    start, end = _positions(span, rows)
    against = span.against
    free = tagger.lattice(tokens)
    # The whole doc gives the features, but only the span's own sequence needs decoding.
    bounds = free.bounds[[free.bounds[:, 1].searchsorted(end)]]
    numbers = label_numbers(tagger.labels, settings)

    def lattice_of(table: Table, numbers: Mapping[str, int]) -> Lattice:
        masks = preset_masks(table, rows, tagger.scheme, numbers)
        return Lattice(free.scores, bounds, free.transitions, masks)

    def best_with(number: int | None) -> Ints:
        """Return the best path on which the span has a label or, with none, is blocked."""
        fixed = {} if number is None else {_TRIED: number}
        return lattice_of(_presetting(table, span), numbers | fixed).best_tags()

    lattice = lattice_of(table, numbers)
    choices = np.array([(start, end, number) for number in range(len(names))], dtype=np.int64)
    probabilities = span_probabilities(lattice, choices)

    def likeliest(label: str) -> int:
        """`label_map` may give several labels one name."""
        named = [number for number, name in enumerate(names) if label in ("", name)]
        if not named and label not in numbers:
            raise ValueError(f"The model has no label {label!r}. It has {', '.join(names)}.")
        return max(named or [numbers[label]], key=probabilities.__getitem__)

    number = likeliest(span.label)
    tags, rival = best_with(number), lattice.best_tags()
    if against not in (None, NO_ENTITY):
        rival = best_with(likeliest(against or ""))
    elif against == NO_ENTITY or np.array_equal(tags, rival):
        rival = best_with(None)

    words = tokens.texts(tokens.orths)
    evidence = weigh_evidence(tagger.extractor, tagger.weights, tokens, tags, rival)
    reasons = [Reason(words[position], feature, weight) for position, feature, weight in evidence]
    differ = np.flatnonzero(tags != rival)
    steps = [_sum_transitions(lattice, path, differ, rows) for path in (tags, rival)]
    reasons.append(Reason("", "the order of the tags", steps[0] - steps[1]))
    states = lattice.scores[differ, tags[differ]] - lattice.scores[differ, rival[differ]]
    rivals = [
        f'"{" ".join(words[first:last])}" as {names[label]}'
        for first, last, label in tagger.scheme.spans(rival).tolist()
        if (tags[first:last] != rival[first:last]).any() or (first < end and start < last)
    ]
    return Explanation(
        span.text,
        names[number],
        bool(written[number]) and [start, end, number] in decode(lattice, settings)[0].tolist(),
        float(probabilities[number]),
        " and ".join(rivals) or "no entity",
        float(states.sum(dtype=np.float64)) + steps[0] - steps[1],
        sorted(reasons, key=lambda reason: -abs(reason.weight)),
    )


def _positions(span: Question, rows: Ints) -> tuple[int, int]:
    inside = np.flatnonzero((span.start <= rows) & (rows < span.end))
    if not len(inside) or inside[-1] - inside[0] >= len(inside):
        raise ValueError(
            f"{span.text!r} cannot be an entity: it has no words, or crosses a sentence start or "
            "a blank line."
        )
    return int(inside[0]), int(inside[-1]) + 1


def _presetting(table: Table, span: Question) -> Table:
    iobs, ent_types = table.iobs.copy(), table.ent_types.copy()
    iobs[span.start : span.end], iobs[span.start] = IOB_INSIDE, IOB_BEGIN
    ent_types[span.start : span.end] = get_string_id(_TRIED)
    return replace(table, iobs=iobs, ent_types=ent_types)


def _sum_transitions(lattice: Lattice, tags: Ints, positions: Ints, rows: Ints) -> float:
    """Return the sum of the transitions into and out of some positions, within sequences."""
    targets = np.union1d(positions, positions + 1)
    targets = targets[(rows[targets - 1] >= 0) & (rows[targets] >= 0)]
    return float(lattice.transitions.scores[tags[targets - 1], tags[targets]].sum())
