"""A catalogue's part in tagging: its matches are fixed while the rest is decoded."""

import functools
from typing import NamedTuple

import numpy as np

from skipner_spacy.catalogue.entries import Entry
from skipner_spacy.catalogue.matching import Choice, Linker
from skipner_spacy.core.arrays import Bools, Ints
from skipner_spacy.crf.lattice import Lattice
from skipner_spacy.crf.odds import fix_spans
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.model.decoding import Output, Reading, Spans, output_labels
from skipner_spacy.model.settings import Settings

# The label of a listed name that has none, where the CRF sees no name at all.
_OTHER = "MISC"


class Link(NamedTuple):
    """A mention of an entry, in rows of a table. A label is empty if the label set lacks it."""

    start: int
    end: int
    label: str  # before `label_map`
    probability: float
    entry: Entry
    fixed_label: str  # under which its neighbours saw it; empty for no entity


class Links(NamedTuple):
    """The mentions in a table, in order, and how they were chosen."""

    found: list[Link]
    choice: Choice
    rows: Ints  # the table's row at each of the choice's positions


class Linking:
    """The steps for one table: `fix` before it is decoded, and `finish` after."""

    def __init__(self, linker: Linker, labels: list[str], output: Output, settings: Settings):
        self.linker, self.labels, self.output, self.settings = linker, labels, output, settings

    def fix(
        self, tokens: Tokens, lattice: Lattice, is_preset: Bools | None, is_taken: Bools | None
    ) -> None:
        """Find the matches, and allow only the paths that have each as one entity or as none.

        A match may replace whole entities of an earlier stage, and clears `is_taken` there.
        """
        is_barred = None if is_taken is None else functools.partial(self._would_lose, is_taken)
        threshold = self.settings.threshold
        self.choice = self.linker.choose(tokens, lattice, is_preset, threshold, is_barred)
        if not (matches := self.choice.matches):
            return
        numbers = self.output.crf_numbers(self.settings)
        other = self.labels.index(_OTHER) if _OTHER in self.labels else None
        rows = []
        for start, end, entry, _, label, is_name in matches:
            guess = label if is_name or other is None else other
            rows.append((start, end, numbers.get(entry.label, guess), is_name))
            if is_taken is not None:
                is_taken[start:end] = False
        self._spans = np.array(rows)
        fixed = self._spans[:, :3].copy()
        fixed[self._spans[:, 3] == 0, 2] = -1
        fix_spans(lattice, fixed)

    def _would_lose(self, is_taken: Bools, start: int, end: int, entry: Entry) -> bool:
        """Whether a match would cut an earlier stage's entity, or leave nothing in its place."""
        if not is_taken[start:end].any():
            return False
        if is_taken[start - 1 : start + 1].all() or is_taken[end - 1 : end + 1].all():
            return True
        if not entry.label and len(set(self.output.parents)) < len(self.labels):
            return True
        return not all(
            output_labels([entry.label] if entry.label else self.output.labels, self.settings)
        )

    def finish(self, reading: Reading, rows: Ints) -> Links:
        """Label the matches. `rows` has the table's row at each position."""
        found = []
        if matches := self.choice.matches:
            spans = self._spans[:, :3].copy()
            shares = (reading.shares or self.output.own_shares)(spans)
            numbers = np.where(shares.any(axis=1), shares.argmax(axis=1), -1).tolist()
            labels = [*self.output.labels, ""]
            for (start, end, entry, chance, _, is_name), i in zip(matches, numbers, strict=True):
                extent = rows.item(start), rows.item(end - 1) + 1
                fixed_label = labels[i] if is_name else ""
                found.append(Link(*extent, entry.label or labels[i], chance, entry, fixed_label))
        return Links(found, self.choice, rows)

    def without_matches(self, spans: Spans) -> Spans:
        """Return the decoded spans that are not the matches themselves."""
        if not self.choice.matches:
            return spans
        starts = self._spans[:, 0]
        stays = starts.take(starts.searchsorted(spans.rows[:, 0]), mode="clip") != spans.rows[:, 0]
        return Spans(spans.rows[stays], spans.probabilities[stays])


def outside_links(spans: Spans, is_linked: Bools) -> Spans:
    """Return those of an earlier stage's spans that do not begin on a row of a match."""
    stays = ~is_linked[spans.rows[:, 0]]
    return Spans(spans.rows[stays], spans.probabilities[stays])
