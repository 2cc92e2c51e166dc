"""Training a whole pipeline, and saving it."""

from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from skipner_spacy.core.files import replacing
from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.model.settings import TrainingSettings
from skipner_spacy.pipeline.loading import find_pipe
from skipner_spacy.registry import FACTORY

_PIPELINE_FILES = ("config.cfg", "meta.json")


def new_pipeline(lang: str, settings: TrainingSettings) -> Language:
    nlp = spacy.blank(lang)
    nlp.add_pipe(FACTORY, config=settings.model_dump())
    return nlp


def train_pipeline(
    docs: Sequence[Doc],
    lang: str,
    settings: TrainingSettings,
    *,
    resume: bool = False,
    track: Track = quietly,
) -> Language:
    """Return a pipeline that is trained from zero or, with `resume`, from the shipped model."""
    nlp = new_pipeline(lang, settings)
    find_pipe(nlp).fit(docs, resume=resume, track=track)
    return nlp


def check_output(folder: Path, markers: Sequence[str], kind: str) -> None:
    """Refuse a place that holds anything but an earlier result, which has the `markers`."""
    is_empty = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not is_empty and not all((folder / marker).exists() for marker in markers):
        raise ValueError(f"{folder} exists and is not a {kind}. Choose another place.")


def has_pipeline(folder: Path) -> bool:
    return all((folder / name).exists() for name in _PIPELINE_FILES)


def check_pipeline_output(folder: Path, nlp: Language) -> None:
    """Saving replaces the whole folder, so it must hold a pipeline and nothing besides."""
    check_output(folder, _PIPELINE_FILES, "model")
    expected = {*_PIPELINE_FILES, "tokenizer", "vocab", *nlp.component_names}
    others = [p.name for p in folder.glob("*") if p.name not in expected and p.name != ".DS_Store"]
    if others:
        raise ValueError(
            f"{folder} holds {', '.join(sorted(others)[:3])}, which saving a model there would "
            "delete. Choose another place."
        )


def save_pipeline(nlp: Language, folder: Path) -> None:
    with replacing(folder) as draft:
        nlp.to_disk(draft)
