"""The label sets, and the cascade of a model's parts that finds each."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from skipner_spacy.catalogue.catalogue import Catalogue
from skipner_spacy.core.arrays import Bools
from skipner_spacy.core.conventions import IOB_BEGIN
from skipner_spacy.model.decoding import NO_SPANS, Output, Spans, label_numbers
from skipner_spacy.model.entity_model import EntityModel, Findings
from skipner_spacy.model.explanation import NO_ENTITY, Explanation, Question
from skipner_spacy.model.link_explanation import explain_link, with_links
from skipner_spacy.model.linking import outside_links
from skipner_spacy.model.settings import Settings
from skipner_spacy.model.table import Table


class Stage(NamedTuple):
    """One step of a cascade."""

    part: str | None  # `None` for the model itself, which finds names
    is_fine: bool = True
    only: tuple[str, ...] = ()  # if given, its other labels are not written
    # If given, what its label PER is written as, however a resumed model spells that.
    person: str | None = None


# Where two stages would mark one token, the earlier wins.
STAGES = {
    "names": [Stage(None, is_fine=False)],
    "ontonotes": [Stage(None), Stage("numbers")],
    "personal": [Stage("personal"), Stage(None, is_fine=False, only=("PER",), person="PER")],
    "all": [Stage("personal", person="PERSON"), Stage(None, person="PERSON"), Stage("numbers")],
}


def label_sets_of(model: EntityModel) -> list[str]:
    """Return the names of the label sets whose parts a model has."""
    parts = {None, *model.parts}
    return [name for name, stages in STAGES.items() if all(s.part in parts for s in stages)]


class Cascade:
    """A model as it finds one label set. A model with no parts writes its own finest labels."""

    def __init__(
        self, model: EntityModel, label_set: str, catalogue: Catalogue | None = None
    ) -> None:
        if label_set not in (offered := label_sets_of(model)):
            raise ValueError(
                f'This model does not have the label set "{label_set}". It has '
                f"{', '.join(offered)}, with the labels that it was trained on. Choose one of "
                "those, or use the shipped model or one that was resumed from it."
            )
        self.model = model
        self.linker = model.linker(catalogue) if catalogue and model.labels else None
        self._stages = []
        for stage in STAGES[label_set] if model.parts else [Stage(None)]:
            part = model.parts[stage.part] if stage.part else model
            self._stages.append((part, _output(part, stage)))
            if part is model:
                self.is_fine = stage.is_fine
        # A label may stand twice, if a resumed model has learnt one that a part has.
        self.labels = [label for _, output in self._stages for label in output.labels]

    def predict(self, table: Table, settings: Settings) -> Findings:
        """Return what the stages find, with `labels`. A catalogue is matched in that of names."""
        if len(self._stages) == 1:
            return self.model.predict(table, settings, self._stages[0][1], None, self.linker)
        table, taken = replace(table, shared={}), np.zeros(len(table.orths), dtype=bool)
        sides: tuple[list[Spans], ...] = ([NO_SPANS], [NO_SPANS])
        n_labels, links = 0, None
        for part, output in self._stages:
            linker = self.linker if part is self.model else None
            found = part.predict(table, settings, output, taken, linker)
            _take(taken, found.ents)
            if found.links is not None:
                links, is_linked = found.links, np.zeros_like(taken)
                for link in links.found:
                    taken[link.start : link.end] = is_linked[link.start : link.end] = True
                for side in sides if links.found else ():
                    side[1:] = [outside_links(spans, is_linked) for spans in side[1:]]
            for side, spans in zip(sides, found[:2], strict=True):
                if len(spans.rows):
                    spans.rows[:, 2] += n_labels
                    side.append(spans)
            n_labels += len(output.labels)
        return Findings(_merge(sides[0]), _merge(sides[1]), links)

    def explain(self, table: Table, span: Question, settings: Settings) -> Explanation:
        """Explain a span as a catalogue's name, if it is matched, and otherwise as an entity."""
        if not self.linker or (links := self.predict(table, settings).links) is None:
            return self._explain_entity(table, span, settings)
        listed, verdict = explain_link(self.linker, links, span, settings)
        others = [link for link in links.found if link.end <= span.start or span.end <= link.start]
        labels = self.linker.catalogue.labels
        is_own = span.label in label_numbers(self.labels, settings)
        if span.label in label_numbers(labels, settings) and not is_own:
            span = span._replace(label="")
        if listed and listed.found and span.against is None and span.label in ("", listed.label):
            return replace(listed, catalogue=verdict)
        explanation = self._explain_entity(with_links(table, others), span, settings)
        is_found = explanation.found and len(others) == len(links.found)
        return replace(explanation, found=is_found, catalogue=verdict, listed=listed)

    def _explain_entity(self, table: Table, span: Question, settings: Settings) -> Explanation:
        """Explain a span in the stage that has its label or, with none, finds it likeliest."""
        asked = {span.label, span.against} - {"", None, NO_ENTITY}
        if unknown := sorted(map(str, asked - label_numbers(self.labels, settings).keys())):
            names = dict.fromkeys(settings.label_map.get(x) or x for x in self.labels)
            raise ValueError(f"The model has no label {unknown[0]!r}. It has {', '.join(names)}.")
        taken = np.zeros(len(table.orths), dtype=bool)
        explanations = []
        for part, output in self._stages:
            if asked <= label_numbers(output.labels, settings).keys():
                blocked = taken.copy()
                blocked[span.start : span.end] = False
                iobs: Any = np.where(blocked, IOB_BEGIN, table.iobs)
                explanation = part.explain(replace(table, iobs=iobs), span, settings, output)
                is_free = not taken[span.start : span.end].any()
                explanations.append(replace(explanation, found=explanation.found and is_free))
            if part is not self._stages[-1][0]:
                _take(taken, part.predict(table, settings, output, taken).ents)
        if not explanations:
            raise ValueError(
                f"{span.label} and {span.against} are found by different parts of the model, whose "
                "scores do not compare. Explain the span with each label in turn."
            )
        return max(explanations, key=lambda each: (each.found, each.probability))


def _output(model: EntityModel, stage: Stage) -> Output:
    parents = [number for _, number in model.finest_labels]
    names = model.written_as(is_fine=stage.is_fine)
    for i, number in enumerate(parents):
        label = model.labels[number]
        if stage.only and label not in stage.only:
            names[i] = ""
        elif stage.person and label == "PER":
            names[i] = stage.person
    return Output.of(names, parents)._replace(by_word=stage.part == "personal")


def _take(taken: Bools, spans: Spans) -> None:
    for start, end, _ in spans.rows.tolist():
        taken[start:end] = True


def _merge(parts: list[Spans]) -> Spans:
    if len(parts) <= 2:
        return parts[-1]
    rows, probabilities = map(np.concatenate, zip(*parts, strict=True))
    order = rows[:, 0].argsort(kind="stable")
    return Spans(rows[order], probabilities[order])
