"""Matching a training set's labels to those of a trained model, by name or by overlap."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.model.decoding import Output
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.gold import entity_spans, label_ids, span_texts
from skipner_spacy.model.settings import Settings
from skipner_spacy.model.table import Table

# The confidence from which a name counts as sure.
SURE = 0.8
_SYNONYMS = {
    "person": "per",
    "location": "loc",
    "organization": "org",
    "organisation": "org",
    "miscellaneous": "misc",
    "facility": "fac",
}
# What a label usually means. That holds while the data has too few of its names to show more.
_HINTS = {
    **dict.fromkeys(["name", "fullname", "customer", "speaker"], "PER"),
    **dict.fromkeys(["company", "corporation", "institution"], "ORG"),
    **dict.fromkeys(["city", "country"], "GPE"),
    "place": "LOC",
}
_FEW_NAMES, _MIN_FOUND = 5, 3
# A label is one of the model's if that finds this share of its names, and more in a small sample.
_MIN_RECALL, _DOUBT_OF_ONE = 0.2, 0.45
_MIN_PRECISION = 0.5
# Where this share of the rows have entities, precision says little, so recall must be higher.
_PICKED_SHARE, _MIN_PICKED_RECALL = 0.8, 0.7
# A new label starts from no label that finds less of it.
_MIN_SHARE = 0.15

Basis = Literal["name", "overlap", "nothing"]


class Source(NamedTuple):
    """One of the finest labels of a model or of its parts."""

    part: str | None
    coarse: str
    fine: str  # the coarse label again, if that has no fine ones


class Found(NamedTuple):
    """What a model or a part finds in a table."""

    spans: Ints  # [n_spans, 3]: start and end as rows, and the number in `sources`
    probabilities: Floats
    sources: list[Source]

    def where(self, is_kept: Bools) -> "Found":
        """Return the spans that start at some rows."""
        kept = is_kept[self.spans[:, 0]]
        return Found(self.spans[kept], self.probabilities[kept], self.sources)

    def among(self, sources: Collection[Source]) -> "Found":
        """Return the spans that have some labels."""
        kept = np.array([source in sources for source in self.sources])[self.spans[:, 2]]
        return Found(self.spans[kept], self.probabilities[kept], self.sources)


class Match(NamedTuple):
    """What a label of the data starts from."""

    label: str
    by: Basis
    # The labels that it stands for, each with 1. For a new label, the share of its names that
    # each of the nearest labels finds.
    sources: dict[Source, float]
    # Whether the model goes on writing those labels, since this one only sums them up.
    is_coarse: bool = False

    @property
    def is_new(self) -> bool:
        """Whether it stands for none of the model's labels."""
        return self.by == "nothing"

    @property
    def origin(self) -> str:
        """The labels that it stands for, in words."""
        return " + ".join(source.fine for source in self.sources)


class Mentions(NamedTuple):
    """The gold entities of a table."""

    spans: Ints  # [n_spans, 2]: start and end as rows
    labels: list[str]
    # The mentions of one name have the weight 1 together.
    weights: Floats
    # Whether the rows seem to be picked for a label or two, and so hide what else has none.
    are_picked: bool


def sources_of(model: EntityModel, part: str | None) -> list[Source]:
    """Return the finest labels of a model, which is the part of that name."""
    return [Source(part, model.labels[number], fine) for fine, number in model.finest_labels]


def find_sources(model: EntityModel, part: str | None, table: Table) -> Found:
    """Return what a model finds under its finest labels, whether or not it writes them."""
    labels, parents = zip(*model.finest_labels, strict=True)
    output = Output.of(labels, parents)
    spans = model.predict(replace(table, memory=None), Settings(overwrite=True), output)[0]
    return Found(*spans, sources_of(model, part))


def read_mentions(table: Table, labels: Sequence[str]) -> Mentions:
    """Return the entities of a table, which has some of these labels."""
    spans, names = entity_spans(table), dict(zip(label_ids(labels).tolist(), labels, strict=True))
    of_spans = [names[each] for each in table.ent_types[spans[:, 0]].tolist()]
    pairs = list(zip(of_spans, span_texts(table, spans), strict=True))
    counts = Counter(pairs)
    sequences = np.cumsum(table.breaks)
    n_labelled, n_rows = (len(np.unique(sequences[rows])) for rows in (spans[:, 0], table.is_word))
    are_picked = len(set(of_spans)) <= 2 and n_labelled > _PICKED_SHARE * n_rows
    return Mentions(spans, of_spans, np.array([1 / counts[pair] for pair in pairs]), are_picked)


def label_key(label: str) -> str:
    """Return what the spellings of a label share, such as `PER`, `per` and `Person`."""
    key = re.sub(r"(?<=.)[\s_-](?=.)", "", label).casefold()
    return _SYNONYMS.get(key, key)


def common_spellings(labels: Collection[str], counts: Mapping[str, int]) -> dict[str, str]:
    """Return the most frequent of the labels for each `label_key`."""
    rarest_first = sorted(labels, key=lambda label: (counts.get(label, 0), label.isupper(), label))
    return {label_key(label): label for label in rarest_first}


def match_by_name(
    labels: Sequence[str], written: Mapping[Source, str], *, keeps_labels: bool
) -> dict[str, Match]:
    """Return the matches of those labels that the model knows by name, in any of its label sets.

    `written` says how the model writes each of its finest labels, with "" for not at all.
    """
    matches: dict[str, Match] = {}
    free = list(written)

    def claim(name_of: Callable[[Source], str]) -> None:
        for label in labels:
            named = [each for each in free if label_key(label) == label_key(name_of(each))]
            if named and label not in matches:
                named = [each for each in named if each[:2] == named[0][:2]]
                matches[label] = Match(label, "name", dict.fromkeys(named, 1.0))
                free[:] = [each for each in free if each not in named]

    def unless_coarse(name: str, source: Source) -> str:
        return "" if source.part or label_key(name) == label_key(source.coarse) else name

    claim(lambda source: unless_coarse(written[source], source))
    claim(lambda source: unless_coarse(source.fine, source))
    if keeps_labels and matches:
        # Beside other fine labels, a name of both levels, such as LOC, is the fine one.
        claim(written.__getitem__)
    claim(lambda source: "" if source.part else source.coarse)
    claim(lambda source: source.fine if source.part else "")
    for label, match in matches.items():
        names = {written[source] for source in match.sources} - {""}
        matches[label] = match._replace(is_coarse=keeps_labels and len(names) > 1)
    return matches


def match_by_overlap(
    labels: Sequence[str],
    named: Mapping[str, Match],
    mentions: Mentions,
    findings: Sequence[Found],
    kept: Mapping[Source, str],
) -> dict[str, Match]:
    """Return a match for every label, given those by name and what each part finds in the data.

    `kept` says how a resumed model writes its labels. Overlap alone takes none of those away.
    """
    overlaps = _Overlaps(mentions, findings)
    matches = {label: x._replace(sources=dict(x.sources)) for label, x in named.items()}
    taken = {source for match in named.values() for source in match.sources}
    sources = [source for found in findings for source in found.sources]
    families = {each[:2]: [other for other in sources if other[:2] == each[:2]] for each in sources}
    # Of equal scores the first wins, which is a fine label and not its coarse one.
    groups = [*([source] for source in sources), *families.values()]
    pairs = [(label, group) for label in labels for group in groups if label not in named]
    for label, group in sorted(pairs, key=lambda pair: -overlaps.fit(*pair)):
        is_free = label not in matches and taken.isdisjoint(group)
        if is_free and (fit := overlaps.fit(label, group)) and not kept:
            by: Basis = "overlap" if fit > _MIN_RECALL else "name"
            matches[label] = Match(label, by, dict.fromkeys(group, 1.0))
            taken.update(group)
    # The first fine label is the commonest, and data may use it for the rest: GPE for a lake.
    for label, match in matches.items():
        family = families.get(next(iter(match.sources))[:2], [])
        rest = [each for each in family if each not in taken and family[0] in match.sources]
        # A model that calls all places LOC would else write two names for one kind.
        is_one_kind = {kept.get(each) for each in family} <= {each.fine for each in rest}
        if rest and overlaps.covers(label, rest, by_default=is_one_kind):
            match.sources.update(dict.fromkeys(rest, 1.0))
            taken.update(rest)
    for label in labels:
        if label not in matches:
            shares = [{s: overlaps.recall(label, [s]) for s in each.sources} for each in findings]
            best = max(shares, key=lambda of_part: sum(of_part.values()), default={})
            nearest = {source: share for source, share in best.items() if share >= _MIN_SHARE}
            matches[label] = Match(label, "nothing", nearest)
    return {label: matches[label] for label in labels}


class _Overlaps:
    """How often each label of the data and each of the model's lie on the same words."""

    def __init__(self, mentions: Mentions, findings: Sequence[Found]) -> None:
        self._least_recall = _MIN_PICKED_RECALL * mentions.are_picked
        self._n_names: Counter[str] = Counter()
        self._n_found: Counter[Source] = Counter()
        self._n_right: Counter[tuple[str, Source]] = Counter()
        self._n_recalled: Counter[tuple[str, Source]] = Counter()
        for label, weight in zip(mentions.labels, mentions.weights.tolist(), strict=True):
            self._n_names[label] += weight
        for found in findings:
            self._n_found.update(found.sources[number] for number in found.spans[:, 2].tolist())
            touched = first_touched(found.spans, mentions.spans)
            seen = set()
            for i in np.flatnonzero(touched >= 0).tolist():
                mention = int(touched[i])
                pair = mentions.labels[mention], found.sources[found.spans[i, 2]]
                self._n_right[pair] += 1
                if mention not in seen:
                    self._n_recalled[pair] += mentions.weights[mention] * found.probabilities[i]
                    seen.add(mention)

    def precision(self, label: str, group: Sequence[Source]) -> float:
        n_found = sum(self._n_found[source] for source in group)
        return sum(self._n_right[label, source] for source in group) / max(n_found, 1)

    def recall(self, label: str, group: Sequence[Source]) -> float:
        """The share of the label's distinct names that are found, times the confidences."""
        n_recalled = sum(self._n_recalled[label, source] for source in group)
        return n_recalled / max(self._n_names[label], 1)

    def covers(self, label: str, group: Sequence[Source], *, by_default: bool) -> bool:
        """Whether most of what some labels find has this label, if they find enough to tell."""
        if sum(self._n_found[source] for source in group) < _MIN_FOUND:
            return by_default
        return self.precision(label, group) > _MIN_PRECISION

    def fit(self, label: str, group: Sequence[Source]) -> float:
        """Return F1 if the two seem to mean the same, a little for a mere hint, and else 0."""
        precision, recall = self.precision(label, group), self.recall(label, group)
        # A handful of names cannot teach a new label, so the nearest of ours is the better guess.
        is_few = self._n_names[label] < _FEW_NAMES
        doubt = 0 if is_few else _DOUBT_OF_ONE / self._n_names[label] ** 0.25
        is_same = precision >= _MIN_PRECISION and recall > max(
            _MIN_RECALL + doubt, self._least_recall
        )
        if is_same:
            return 2 * precision * recall / (precision + recall)
        hint = _HINTS.get(label_key(label)) if is_few else None
        is_hinted = all(source.part is None and hint in source[1:] for source in group)
        return 1e-3 * len(group) * is_hinted


def first_touched(spans: Ints, others: Ints) -> Ints:
    """Return the number of the first of some sorted, disjoint spans that each overlaps, or -1."""
    numbers = others[:, 1].searchsorted(spans[:, 0], side="right")
    starts = np.append(others[:, 0], np.iinfo(np.int64).max)
    return np.where(starts[numbers] < spans[:, 1], numbers, -1)
