"""The NER model: it predicts, trains and explains. `model_files` saves it."""

from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from spacy.strings import StringStore

from skipner_spacy.catalogue.catalogue import Catalogue
from skipner_spacy.catalogue.matching import Linker
from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.core.conventions import person_number
from skipner_spacy.crf.lattice import Lattice
from skipner_spacy.features.columns.base import View
from skipner_spacy.features.presets import PRESETS, Preset
from skipner_spacy.features.resources import Resources
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.model.decoding import (
    NO_SPANS,
    Output,
    Reading,
    Spans,
    decode,
    find_candidates,
)
from skipner_spacy.model.explanation import (
    Case,
    Explanation,
    Question,
    explain_rows,
    find_positions,
)
from skipner_spacy.model.linking import Linking, Links
from skipner_spacy.model.masks import is_preset, keeps_presets, preset_masks
from skipner_spacy.model.pos import PosTagger
from skipner_spacy.model.repeats import favour_repeats
from skipner_spacy.model.settings import Settings, TrainingSettings
from skipner_spacy.model.span_classifier import Hierarchy, SpanClassifier
from skipner_spacy.model.table import Table
from skipner_spacy.model.tagger import Tagger
from skipner_spacy.model.trainer import Trainer


class Findings(NamedTuple):
    """What is found in a table. Starts and ends are its rows."""

    ents: Spans
    candidates: Spans  # if the settings ask for them
    links: Links | None  # the mentions of a catalogue's names, which are in neither of those


@dataclass(eq=False)
class EntityModel:
    """Finds entities in a `Table`. Only the package `model` looks inside its taggers."""

    tagger: Tagger
    # Without one, a model that reads POS takes it from the table.
    pos_tagger: PosTagger | None = None
    classifier: SpanClassifier | None = None
    # What a word gains where it is a sure name elsewhere in its doc. See `repeats`.
    mention_bonus: float = 0.0
    # The models that find further labels, by the names that `label_sets` gives them.
    parts: dict[str, "EntityModel"] = field(default_factory=dict)
    # The finest labels that are written under other names, or with "" not at all.
    renamed: dict[str, str] = field(default_factory=dict)

    @classmethod
    def untrained(
        cls, settings: TrainingSettings, resources: Resources, pos_tagger: PosTagger | None
    ) -> "EntityModel":
        """Return a model with no labels and zero weights."""
        preset, hierarchy = PRESETS[settings.features], settings.hierarchy
        tagger = Tagger(preset.templates(resources), resources, settings.scheme or preset.scheme)
        classifier = SpanClassifier.untrained(hierarchy, resources) if hierarchy else None
        return cls(tagger, pos_tagger, classifier, settings.mention_bonus)

    def extended(
        self, preset: Preset, resources: Resources, pos_tagger: PosTagger | None
    ) -> "EntityModel":
        """Return a copy that also has the preset's templates for the columns that are new."""
        added = resources.columns().keys() - self.resources.columns().keys()
        templates = [
            template
            for template in preset.templates(resources)
            if added.intersection(part.column for part in template.parts)
        ]
        classifier = self.classifier and SpanClassifier(
            self.hierarchy, self.classifier.tagger.copy([], resources)
        )
        tagger = self.tagger.copy(templates, resources)
        return replace(self, tagger=tagger, pos_tagger=pos_tagger, classifier=classifier)

    def copy(self) -> "EntityModel":
        """Return a copy that can be trained while this one stays as it is."""
        return self.extended(PRESETS["default"], self.resources, self.pos_tagger)

    @property
    def hierarchy(self) -> Hierarchy:
        """The fine labels of those labels that have any."""
        return self.classifier.hierarchy if self.classifier else {}

    @property
    def labels(self) -> list[str]:
        """The labels as they are trained."""
        return self.tagger.labels

    @property
    def finest_labels(self) -> list[tuple[str, int]]:
        """Each fine label, or label that has none, with its number in `labels`."""
        hierarchy = self.hierarchy
        return [(fine, i) for i, x in enumerate(self.labels) for fine in hierarchy.get(x, [x])]

    def written_as(self, *, is_fine: bool) -> list[str]:
        """Return the name under which each of the finest labels is written, or ""."""
        return [
            self.renamed.get(fine, fine if is_fine else self.labels[number])
            for fine, number in self.finest_labels
        ]

    @property
    def resources(self) -> Resources:
        """What the model reads besides the text."""
        return self.tagger.resources

    @property
    def scheme(self) -> str:
        """BIO or BILOU."""
        return self.tagger.scheme.name

    @property
    def columns(self) -> set[str]:
        """The names of the columns that the templates read."""
        return {part.column for each in self.tagger.extractor.templates for part in each.parts}

    @property
    def reads_upstream_pos(self) -> bool:
        """Whether an earlier component must give the POS tags."""
        return self.resources.has_pos and self.pos_tagger is None

    def prepare(self, table: Table) -> tuple[Tokens, Ints]:
        """Return the tokens as the tagger reads them, and each one's row in the table."""
        if (pos_tagger := self.pos_tagger) is None:
            return table.tokens(self.tagger.extractor.reach)
        tokens, rows = table.tokens(max(self.tagger.extractor.reach, pos_tagger.reach))
        return (pos_tagger.tag(tokens) if len(tokens.bounds) else tokens), rows

    def linker(self, catalogue: Catalogue) -> Linker:
        """Return what finds a catalogue's names with this model's evidence."""
        lexicons = self.resources.lexicons.values()
        largest = max(lexicons, key=lambda lexicon: len(lexicon.words), default=None)
        return Linker(catalogue, largest, person_number(self.labels))

    def predict(
        self,
        table: Table,
        settings: Settings,
        output: Output,
        taken: Bools | None = None,
        linker: Linker | None = None,
    ) -> Findings:
        """Return what is found in a table, apart from its presets and the rows that are `taken`."""
        tokens, rows = self.prepare(table)
        if not len(tokens.bounds):
            return Findings(NO_SPANS, NO_SPANS, None)
        masks = None
        if keeps_presets(table, settings):
            masks = preset_masks(table, rows, self.tagger.scheme, output.crf_numbers(settings))
        lattice, view = self.tagger.lattice(tokens, masks)
        is_taken = None
        if taken is not None and np.count_nonzero(taken):
            is_taken = taken.take(rows) & (rows >= 0)
        linking = linker and Linking(linker, self.labels, output, settings)
        if linking:
            is_fixed = None if masks is None else is_preset(table.iobs).take(rows)
            linking.fix(tokens, lattice, is_fixed, is_taken)
        if is_taken is not None:
            lattice.scores[is_taken.nonzero()[0], 1:] = -np.inf
        reading = self._read(lattice, view, table, output)

        ents, candidates = decode(reading, settings), NO_SPANS
        if settings.spans_key is not None:
            candidates = find_candidates(reading, settings.spans_threshold)
        if linking:
            ents, candidates = linking.without_matches(ents), linking.without_matches(candidates)
        presets = None if masks is None else is_preset(table.iobs)
        return Findings(
            _in_rows(ents, rows, presets),
            _in_rows(candidates, rows, presets),
            linking.finish(reading, rows) if linking else None,
        )

    def _read(self, lattice: Lattice, view: View, table: Table, output: Output) -> Reading:
        best: Spans | None = None
        shares: Callable[[Ints], Floats] | None = None
        if self.mention_bonus:
            best = favour_repeats(lattice, view, self.labels, self.mention_bonus, table.speakers)
        if (merging := output.merging) is not None and (classifier := self.classifier):

            def shares(spans: Ints) -> Floats:
                return classifier.shares(view.tokens, self.labels, spans) @ merging

        elif len(output.labels) < len(self.labels):
            shares = output.own_shares
        return Reading(lattice, best, shares, output.by_word)

    def explain(
        self, table: Table, span: Question, settings: Settings, output: Output
    ) -> Explanation:
        """Return the features for and against a span, given the table's preset entities."""
        tokens, rows = self.prepare(table)
        find_positions(span, rows)  # Without any words, there is nothing to score.
        tag_names = StringStore(self.pos_tagger.labels if self.pos_tagger else [])
        stores: list[Any] = [tag_names, tokens.strings]
        tokens = replace(tokens, strings=ChainMap(*stores))
        masks = preset_masks(table, rows, self.tagger.scheme, output.crf_numbers(settings))
        free, view = self.tagger.lattice(tokens)
        lattice = Lattice(free.scores, free.bounds, free.transitions, masks)
        before = lattice.scores.copy()
        reading = self._read(lattice, view, table, output)
        bonus = np.subtract(
            lattice.scores, before, out=np.zeros_like(before), where=before > -np.inf
        )
        free.scores += bonus
        case = Case(self.tagger, table, tokens, rows, free, bonus, reading, output)
        return explain_rows(case, span, settings)

    def trainer(self, settings: TrainingSettings) -> Trainer:
        """Start a run of training from zero, which changes this model in place."""
        return Trainer(self.tagger, self.prepare, settings, self.classifier)

    def soften(self, temperature: float) -> None:
        """Divide the CRF's scores, to lower its confidences. The best path stays as it is."""
        self.tagger.soften(temperature)
        self.mention_bonus /= temperature

    def compact(self) -> None:
        """Round the weights and drop the smallest, for smaller files."""
        for model in (self, *self.parts.values()):
            model.tagger.compact()
            if model.classifier:
                model.classifier.tagger.compact()


def _in_rows(found: Spans, rows: Ints, presets: Bools | None) -> Spans:
    """Move spans from positions to the rows of a table, and leave out those that are preset."""
    spans, probabilities = found
    if not len(spans):
        return found
    spans[:, 0], spans[:, 1] = rows.take(spans[:, 0]), rows.take(spans[:, 1] - 1) + 1
    if presets is None:
        return found
    is_new = ~presets[spans[:, 0]]
    return Spans(spans[is_new], probabilities[is_new])
