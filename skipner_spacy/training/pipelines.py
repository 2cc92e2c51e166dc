"""Training a whole pipeline, and saving it."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from skipner_spacy.core.files import replacing
from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.model.settings import TrainingSettings
from skipner_spacy.pipeline.loading import find_pipe
from skipner_spacy.pipeline.saving import is_saved_file
from skipner_spacy.registry import FACTORY

_PIPELINE_FILES = ("config.cfg", "meta.json")
_VOCAB_FILES = ("strings.json", "vectors", "vectors.cfg", "key2row", "lookups.bin")
_SPACY_FILES = (*_PIPELINE_FILES, "tokenizer", *(f"vocab/{name}" for name in _VOCAB_FILES))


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
    """Return a trained pipeline. Unlike `fit`, it starts from zero unless it is told otherwise."""
    if not resume:
        settings = settings.model_copy(update={"start": settings.start or "zero"})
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
    if others := [path.as_posix() for path in _users_files(folder, nlp)]:
        raise ValueError(
            f"{folder} holds {', '.join(others[:3])}, which is no part of a model. "
            "Choose another place."
        )


def save_pipeline(nlp: Language, folder: Path) -> None:
    """Replace the pipeline in a folder, and keep any other files that have been put there."""
    with replacing(folder) as draft:
        nlp.to_disk(draft)
        for path in _users_files(folder, nlp):
            if not (draft / path).exists():
                (draft / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(folder / path, draft / path, follow_symlinks=False)


def _users_files(folder: Path, nlp: Language) -> list[Path]:
    """Return the files below a folder that saving a pipeline has not made, relative to it."""
    others = [name for name in nlp.component_names if nlp.get_pipe_meta(name).factory != FACTORY]
    paths = [path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir()]
    return sorted(
        relative
        for path in paths
        if (relative := path.relative_to(folder)).as_posix() not in _SPACY_FILES
        and relative.parts[0] not in others
        and path.name != ".DS_Store"
        and not is_saved_file(path)
    )
