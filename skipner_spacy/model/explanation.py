"""Why a span is an entity, or why it is not."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.conventions import IOB_BEGIN, IOB_INSIDE
from skipner_spacy.crf.lattice import Lattice
from skipner_spacy.crf.spans import span_probabilities
from skipner_spacy.features.evidence import weigh_evidence
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.model.decoding import Output, Reading, decode, output_labels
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
    # With a catalogue: its verdict in words and, if the rest is about the CRF, its own evidence.
    catalogue: str = ""
    listed: "Explanation | None" = None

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
        if self.catalogue:
            lines.append(f"Catalogue: {self.catalogue}")
        if self.listed:
            lines += [f"  {line}" for line in self.listed.format(n_reasons).splitlines()]
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.format()


class Case(NamedTuple):
    """A doc as a model has read it."""

    tagger: Tagger
    table: Table
    tokens: Tokens
    rows: Ints  # each token's row in the table
    free: Lattice  # without the masks of the preset entities
    bonus: Floats  # what other mentions have added to its scores
    reading: Reading
    output: Output


def explain_rows(case: Case, span: Question, settings: Settings) -> Explanation:
    """Explain a span of a table."""
    tagger, table, tokens, rows, free, bonus, reading, output = case
    written = output_labels(output.labels, settings)
    names = [name or own for name, own in zip(written, output.labels, strict=True)]
    start, end = find_positions(span, rows)
    # The whole doc gives the features, but only the span's own sequence needs decoding.
    lattice = reading.lattice.only(free.bounds[:, 1].searchsorted([end]))

    def best_with(number: int | None) -> Ints:
        """Return the best path on which the span has a label or, with none, is blocked."""
        fixed = {} if number is None else {_TRIED: output.parents[number]}
        numbers = output.crf_numbers(settings) | fixed
        masks = preset_masks(_presetting(table, span), rows, tagger.scheme, numbers)
        return Lattice(free.scores, lattice.bounds, free.transitions, masks).best_tags()

    choices = np.array([(start, end, parent) for parent in output.parents], dtype=np.int64)
    shares = reading.shares(choices).diagonal() if reading.shares else np.ones(len(choices))
    probabilities = span_probabilities(lattice, choices) * shares

    def likeliest(label: str) -> int:
        """`label_map` may give several labels one name."""
        named = [number for number, name in enumerate(names) if label in ("", name)]
        return max(named or [output.labels.index(label)], key=probabilities.__getitem__)

    number, rival_number = likeliest(span.label), None
    tags, rival = best_with(number), lattice.best_tags()
    if span.against not in (None, NO_ENTITY):
        rival = best_with(rival_number := likeliest(span.against or ""))
    elif span.against is None and np.array_equal(tags, rival):
        siblings = [i for i, parent in enumerate(output.parents) if parent == choices[number, 2]]
        if (rival_number := max(siblings, key=shares.__getitem__)) == number:
            rival, rival_number = best_with(None), None
    elif span.against == NO_ENTITY:
        rival = best_with(None)

    words = tokens.texts(tokens.orths)
    evidence = weigh_evidence(tagger.extractor, tagger.weights, tokens, tags, rival)
    reasons = [Reason(words[position], feature, weight) for position, feature, weight in evidence]
    differ = np.flatnonzero(tags != rival)
    for i in differ.tolist():
        if gain := float(bonus[i, tags[i]] - bonus[i, rival[i]]):
            reasons.append(Reason(words[i], "word is in a name elsewhere in the text", gain))
    steps = [_sum_transitions(lattice, path, differ, rows) for path in (tags, rival)]
    reasons.append(Reason("", "the order of the tags", steps[0] - steps[1]))
    fine_odds = math.log(shares[number] / (1 if rival_number is None else shares[rival_number]))
    if fine_odds:
        feature = f"{shares[number]:.0%} of such spans of {tagger.labels[choices[number, 2]]} are"
        reasons.append(Reason("", f"{feature} {names[number]}", fine_odds))
    states = lattice.scores[differ, tags[differ]] - lattice.scores[differ, rival[differ]]

    rivals = []
    for first, last, label in tagger.scheme.spans(rival).tolist():
        if (tags[first:last] != rival[first:last]).any() or (first < end and start < last):
            name = _name_of(case, names, first, last, label)
            if rival_number is not None and (first, last) == (start, end):
                name = names[rival_number]
            rivals.append(f'"{" ".join(words[first:last])}" as {name}')
    chosen = decode(reading._replace(lattice=lattice, best=None), settings).rows.tolist()
    return Explanation(
        span.text,
        names[number],
        bool(written[number]) and [start, end, number] in chosen,
        float(probabilities[number]),
        " and ".join(rivals) or "no entity",
        float(states.sum(dtype=np.float64)) + steps[0] - steps[1] + fine_odds,
        sorted(reasons, key=lambda reason: -abs(reason.weight)),
    )


def _name_of(case: Case, names: list[str], start: int, end: int, label: int) -> str:
    """Return the name that a span with one of the CRF's labels is most likely written with."""
    if case.reading.shares is None:
        return names[label]
    shares = case.reading.shares(np.array([[start, end, label]]))
    return names[shares.argmax()] if shares.any() else case.tagger.labels[label]


def find_positions(span: Question, rows: Ints) -> tuple[int, int]:
    """Return a span's start and end among the tokens, whose rows in the table are given."""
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
