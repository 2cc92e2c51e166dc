"""Fitting a trained model and a user's data to each other, before any training."""

import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from skipner_spacy.core.arrays import Bools
from skipner_spacy.core.conventions import IOB_OUTSIDE, IOB_UNSET
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.gold import Gold
from skipner_spacy.model.matching import (
    Match,
    common_spellings,
    find_sources,
    label_key,
    match_by_name,
    match_by_overlap,
    read_mentions,
)
from skipner_spacy.model.starting_model import starting_model, usable_parts, written_labels
from skipner_spacy.model.table import Table
from skipner_spacy.model.unreviewed import describe_rows, unreviewed_tokens


class StartingPoint:
    """Holds the starting model for the labels that the data has shown so far."""

    def __init__(
        self, base: EntityModel, *, is_fine: bool, keeps_labels: bool, trusts_blanks: bool
    ) -> None:
        """`is_fine` says whether `base` writes its fine labels. Unless `keeps_labels`, the starting
        model writes only those of the data."""
        self.model, self.is_fine = base, is_fine
        self.matches: dict[str, Match] = {}
        self.respelt: dict[str, str] = {}
        # Whether rows without entities count as reviewed. With `None`, each `read` tests them.
        self.trusts_blanks: bool | None = trusts_blanks or None
        # For each token that was last read.
        self.is_left_out = np.zeros(0, dtype=bool)
        self._keeps_labels = keeps_labels
        self._droppable = [] if keeps_labels else base.labels
        self._spellings: dict[str, str] = {}
        self._has_warned = False

    @property
    def dropped(self) -> list[str]:
        """The labels that are no longer written, since the data has nothing like them."""
        same = [match for match in self.matches.values() if not match.is_new]
        kept = {source.coarse for match in same for source in match.sources}
        return sorted(set(self._droppable) - kept)

    def add_labels(self, labels: Iterable[str], trained: EntityModel) -> None:
        """Take labels with no data, and so match them by their names alone.

        `trained` is what training has made of `model` so far. A further label starts from that.
        """
        if new := self._unmatched(list(labels), Counter()):
            named = self._match_by_name(new)
            self._rearrange({x: named.get(x) or Match(x, "nothing", {}) for x in new}, trained)

    def read(self, table: Table, gold: Gold, trained: EntityModel) -> tuple[Table, Gold]:
        """Match any further labels. Return the annotated table, with unreviewed rows unknown."""
        mentions = read_mentions(gold.onto(table), gold.labels)
        new = self._unmatched(gold.labels, Counter(mentions.labels))
        gold = gold.renamed(self.respelt)
        mentions = mentions._replace(labels=[self.respelt.get(x, x) for x in mentions.labels])
        table = gold.onto(table)
        self.is_left_out = np.zeros(len(table.orths), dtype=bool)
        # Docs that only say which labels they lack are there to take a label away.
        is_trusted = self.trusts_blanks or (not mentions.labels and all(gold.marked_labels))
        if not table.is_word.any() or (is_trusted and not new):
            self.add_labels(new, trained)
            return table, gold

        named = self._match_by_name(new)
        used = {None, *(source.part for match in named.values() for source in match.sources)}
        written = written_labels(self.model, is_fine=self.is_fine)
        findings = [
            find_sources(part, name, table).among(written)
            for name, part in usable_parts(self.model).items()
            if name in used or len(named) < len(new)
        ]

        def match_on(is_seen: Bools) -> dict[str, Match]:
            seen = [found.where(is_seen) for found in findings]
            kept = written if self._keeps_labels else {}
            return match_by_overlap(new, named, mentions, seen, kept)

        if not is_trusted:
            sequences = np.cumsum(table.breaks)
            is_labelled = np.isin(sequences, sequences[mentions.spans[:, 0]])
            self.is_left_out = ~is_labelled & (table.iobs == IOB_OUTSIDE)
            if self.trusts_blanks is None:
                matches = list(match_on(is_labelled).values()) + [
                    old._replace(sources={s: 1.0 for s in written if written[s] == old.label})
                    for old in self.matches.values()
                ]
                self.is_left_out = unreviewed_tokens(
                    table, self.is_left_out, findings, matches, gold.marked_labels
                )
            self._warn_of_left_out(table)
            table = replace(table, iobs=table.iobs * ~self.is_left_out)
        if new:
            self._rearrange(match_on(table.iobs != IOB_UNSET), trained)
        return table, gold

    def _warn_of_left_out(self, table: Table) -> None:
        if self.is_left_out.any() and not self._has_warned:
            self._has_warned = True
            n_rows, examples = describe_rows(table, self.is_left_out)
            warnings.warn(
                f"Rows with no entities were left out: {n_rows:,} in all, such as {examples}. They "
                "hold so many sure names that nobody seems to have reviewed them. If somebody has, "
                "set trust_blanks to true.",
                stacklevel=6,
            )

    def _unmatched(self, labels: list[str], counts: Counter[str]) -> list[str]:
        """Settle on one spelling for each label, and return those that have no match yet."""
        self._spellings = common_spellings(labels, counts) | self._spellings
        spelt = {label: self._spellings[label_key(label)] for label in labels}
        self.respelt |= {label: name for label, name in spelt.items() if label != name}
        return [name for name in dict.fromkeys(spelt.values()) if name not in self.matches]

    def _match_by_name(self, labels: list[str]) -> dict[str, Match]:
        written = written_labels(self.model, is_fine=self.is_fine)
        # Each earlier label keeps one of those that it stands for: that of its name, if any.
        for label in self.matches:
            own = [source for source in written if written[source] == label]
            for source in sorted(own, key=lambda s: label_key(s.fine) == label_key(label))[-1:]:
                del written[source]
        return match_by_name(labels, written, keeps_labels=self._keeps_labels)

    def _rearrange(self, matches: dict[str, Match], trained: EntityModel) -> None:
        self.model = starting_model(
            trained, matches.values(), is_fine=self.is_fine, keeps_labels=self._keeps_labels
        )
        self.matches = self.matches | matches
        self.is_fine |= not self.model.parts
        self._keeps_labels = True
