"""The step ship: make a recipe's model the one that the package comes with."""

from pathlib import Path

import spacy

from skipner_spacy.core.files import replacing
from skipner_spacy.model.label_sets import Cascade, label_sets_of
from skipner_spacy.model.model_files import TAGGER_FILE, model_to_files
from skipner_spacy.pipeline import builtin
from skipner_spacy.pipeline.loading import find_pipe
from skipner_spacy.project.fetch import SOURCES
from skipner_spacy.project.plans import needed_sources, read_plan

MAX_BYTES = 40_000_000
_MODEL_CARD = "README.md"


def ship(work: Path, folder: Path = builtin.FOLDER) -> int:
    """Write the model, its lexicon and the POS tagger to `folder`, and return their size."""
    names = [
        name for step in ("convert", "lexicon") for name in needed_sources(read_plan(work, step))
    ]
    if closed := sorted({name for name in names if not SOURCES[name].shippable}):
        raise ValueError(f"The terms of {', '.join(closed)} do not allow shipping a model.")
    if not (tagger := work / "tagger" / TAGGER_FILE).exists():
        raise ValueError(f"{work} has no POS tagger to ship. Choose a recipe with a `tagger`.")
    model = find_pipe(spacy.load(work / "model")).entity_model
    for name, labels in builtin.LABELS.items():
        if name not in label_sets_of(model) or set(Cascade(model, name).labels) != set(labels):
            raise ValueError(f"The shipped model must have the labels {', '.join(labels)}.")
    model.compact()
    files = model_to_files(model) | {TAGGER_FILE: tagger.read_bytes()}
    if (size := sum(map(len, files.values()))) > MAX_BYTES:
        raise ValueError(f"The model has {size:,} bytes, and the limit is {MAX_BYTES:,}.")
    files[_MODEL_CARD] = (builtin.FOLDER / _MODEL_CARD).read_bytes()
    with replacing(folder) as draft:
        draft.mkdir()
        for name, data in files.items():
            (draft / name).write_bytes(data)
    return size
