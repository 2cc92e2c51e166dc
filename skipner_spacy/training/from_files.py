"""From a user's labelled files to a saved pipeline and its scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from skipner_spacy.core.conventions import MARKED_LABELS
from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.core.validation import check
from skipner_spacy.formats.labelled.labels import LabelMap, map_labels
from skipner_spacy.formats.labelled.reading import read_sets
from skipner_spacy.model.matching import label_key
from skipner_spacy.model.report import TrainingReport
from skipner_spacy.model.settings import Settings
from skipner_spacy.pipeline.builtin import LANGUAGE
from skipner_spacy.pipeline.loading import find_pipe, load_pipeline
from skipner_spacy.training.evaluation import Evaluation
from skipner_spacy.training.holdout import hold_out
from skipner_spacy.training.pipelines import check_pipeline_output, new_pipeline, save_pipeline
from skipner_spacy.training.scoring import evaluate

# A saved model holds its own copy of its lexicons and names, whose paths may be gone by now.
_NOT_INHERITED = ("lexicons", "names", "trainer", "epochs")


class Outcome(NamedTuple):
    """The scores of a run of training."""

    # `None` if training started from zero, and there was too little data to hold any out.
    evaluation: Evaluation | None
    start_evaluation: Evaluation | None  # of the starting model, on the same docs
    n_scored_docs: int
    is_on_training_data: bool
    report: TrainingReport | None


def train_on_files(
    paths: Sequence[Path],
    folder: Path,
    settings: Mapping[str, Any],
    *,
    lang: str = LANGUAGE,
    dev: Path | None = None,
    resume: bool = False,
    model: str | None = None,
    partial: bool = False,
    speech: bool = False,
    label_map: LabelMap | None = None,
    track: Track = quietly,
) -> Outcome:
    """Train a pipeline on all of the files, and save it in `folder`.

    It is scored on `dev`; failing that, another is trained without some docs and scored on those.
    Where there are too few for that, it is compared with its starting model on its training data.
    `resume` goes on from the pipeline `model`, or from the shipped one.
    """
    # Reading puts every word into this pipeline's vocab, so it is not the one that is saved.
    nlp = _start(settings, lang, model)
    check_pipeline_output(folder, nlp)

    groups = [
        *([[path] for path in paths] if partial else [list(paths)]),
        *([[dev]] if dev else []),
    ]
    sets = read_sets(groups, nlp, label_map or {}, speech=speech)
    scored = sets.pop() if dev else []
    docs = [doc for each in sets for doc in (mark_labels(each, each) if partial else each)]
    final = _start(settings, lang, model)
    report = find_pipe(final).fit(docs, resume=resume, track=track).training_report
    save_pipeline(final, folder)

    start = report and report.start
    if report:
        _apply_report(report, docs, scored)
    if not dev:
        fitted, scored = hold_out(docs)
        if scored:
            same = {"distance": report.distance, "trust_blanks": True} if report else {}
            first = find_pipe(nlp).fit(fitted, resume=resume, track=track, **same)
            final, start = nlp, first.training_report and first.training_report.start
    if is_on_training_data := not scored and start is not None:
        scored = docs
    if resume:
        # An inherited label that the data never shows is no mistake.
        scored = mark_labels(scored, docs + scored)
    evaluation = evaluate(final, scored, track=track) if scored else None
    start_evaluation = None
    if start:
        find_pipe(nlp).entity_model = start
        start_evaluation = evaluate(nlp, scored)
    return Outcome(evaluation, start_evaluation, len(scored), is_on_training_data, report)


def _apply_report(report: TrainingReport, docs: list[Doc], dev_docs: list[Doc]) -> None:
    """Make the docs what training took them for, so that scoring takes them for the same."""
    ends = np.cumsum([len(doc) for doc in docs])
    for doc, is_left_out in zip(docs, np.split(report.is_left_out, ends[:-1]), strict=True):
        if is_left_out.any():
            missing = [doc[i : i + 1] for i in np.flatnonzero(is_left_out).tolist()]
            doc.set_ents([], missing=missing, default="unmodified")
    spellings = {label_key(match.label): match.label for match in report.matches}
    for doc in docs + dev_docs:
        labels = {*(ent.label_ for ent in doc.ents), *doc.user_data.get(MARKED_LABELS, ())}
        if respelt := {x: new for x in labels if (new := spellings.get(label_key(x), x)) != x}:
            map_labels(doc, respelt)


def _start(settings: Mapping[str, Any], lang: str, model: str | None) -> Language:
    checked = check(Settings, settings, "The options")
    if model is None:
        return new_pipeline(lang, checked)
    nlp = load_pipeline(model)
    find_pipe(nlp).cfg.update(checked.model_dump(include={*settings, *_NOT_INHERITED}))
    return nlp


def mark_labels(docs: list[Doc], evidence: list[Doc]) -> list[Doc]:
    """Note on the docs that only the labels in `evidence` were looked for."""
    labels = sorted({ent.label_ for doc in evidence for ent in doc.ents})
    for doc in docs:
        doc.user_data.setdefault(MARKED_LABELS, labels)
    return docs
