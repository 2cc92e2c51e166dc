"""From a user's labelled files to a saved pipeline and its scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from skipner_spacy.core.conventions import MARKED_LABELS
from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.core.validation import check
from skipner_spacy.formats.labelled import read_labelled
from skipner_spacy.formats.labelled.labels import LabelMap
from skipner_spacy.formats.labelled.speech import speech_form
from skipner_spacy.model.settings import Settings
from skipner_spacy.pipeline.builtin import LANGUAGE
from skipner_spacy.pipeline.loading import find_pipe, load_pipeline
from skipner_spacy.training.evaluation import Evaluation
from skipner_spacy.training.holdout import hold_out
from skipner_spacy.training.pipelines import check_pipeline_output, new_pipeline, save_pipeline
from skipner_spacy.training.scoring import evaluate

# With fewer entities than this, going on from the shipped model is usually the better choice.
_FEW_ENTITIES = 1_000
# A saved model holds its own copy of its lexicons and names, whose paths may be gone by now.
_NOT_INHERITED = ("lexicons", "names", "trainer", "epochs")


class Outcome(NamedTuple):
    evaluation: Evaluation | None  # `None` if there was too little data to hold any out
    n_scored_docs: int
    should_resume: bool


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
    `resume` goes on from the pipeline `model`, or from the shipped one.
    """
    # Reading puts every word into this pipeline's vocab, so it is not the one that is saved.
    nlp = _start(settings, lang, model)
    check_pipeline_output(folder, nlp)

    def read(path: Path) -> list[Doc]:
        docs = read_labelled(path, nlp, label_map=label_map)
        return list(map(speech_form, docs)) if speech else docs

    docs = []
    for of_path in map(read, paths):
        docs += mark_labels(of_path, of_path) if partial else of_path
    fitted, scored = (docs, read(dev)) if dev else hold_out(docs)
    if scored and not dev:
        find_pipe(nlp).fit(fitted, resume=resume, track=track)
    final = _start(settings, lang, model)
    find_pipe(final).fit(docs, resume=resume, track=track)
    save_pipeline(final, folder)

    if resume:
        # An inherited label that the data never shows is no mistake.
        scored = mark_labels(scored, docs + scored)
    evaluation = evaluate(final if dev else nlp, scored, track=track) if scored else None
    is_small = sum(len(doc.ents) for doc in docs) < _FEW_ENTITIES
    return Outcome(evaluation, len(scored), is_small and not resume and nlp.lang == LANGUAGE)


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
