"""Opening a pipeline that labels text for us: "builtin", an installed one, or a folder."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model, use_ops

from skipner_spacy.core.cache import digest_path
from skipner_spacy.pipeline.builtin import BUILTIN, FOLDER
from skipner_spacy.pipeline.loading import load_pipeline

# These read only the tokens and what they listen to. A rule may read any annotation.
_SELF_CONTAINED = {"ner", "beam_ner"}
_TRANSFORMER = "curated_transformer"
# In word pieces. By default the spans overlap by more than a quarter, which is read twice.
_TRANSFORMER_SPANS = {"window": 192, "stride": 176, "batch_size": 16}
_BATCH_DOCS = 16


def is_folder(teacher: str) -> bool:
    """As in `load_pipeline`, a pipeline's folder goes before an installed package of its name."""
    return teacher != BUILTIN and (
        Path(teacher, "config.cfg").is_file()
        or (Path(teacher).is_dir() and not spacy.util.is_package(teacher))
    )


def identify_teacher(teacher: str) -> str:
    """Return a string that changes when the teacher does."""
    if teacher == BUILTIN:
        return digest_path(FOLDER)
    if is_folder(teacher):
        return digest_path(Path(teacher))
    if not spacy.util.is_package(teacher):
        raise ValueError(
            f"The teacher {teacher!r} is neither an installed pipeline nor a folder. "
            f"If it is one of spaCy's, run: python -m spacy download {teacher}"
        )
    return f"{teacher} {spacy.util.get_package_version(teacher)}"


@lru_cache(maxsize=1)
def load_teacher(teacher: str, version: str) -> Language:
    """Load it once in each worker, without the components that its entities do not depend on."""
    if identify_teacher(teacher) != version:
        raise ValueError(
            f"The teacher {teacher!r} is not the one that this run began with. It has changed "
            "since, or a worker has another version."
        )
    # On CPUs that thinc's own BLIS does not know, NumPy multiplies matrices much faster.
    with use_ops("numpy", use_blis=False):
        nlp = load_pipeline(None if teacher == BUILTIN else teacher)
    needed = {
        name
        for name, pipe in nlp.pipeline
        if "doc.ents" in nlp.get_pipe_meta(name).assigns or getattr(pipe, "annotate_ents", False)
    }
    if not needed:
        raise ValueError(
            f"The teacher {teacher!r} sets no entities. Choose a pipeline that does; a component "
            'of your own must declare assigns=["doc.ents"].'
        )
    if all(nlp.get_pipe_meta(name).factory in _SELF_CONTAINED for name in needed):
        for name, pipe in nlp.pipeline:
            if name not in needed and needed.isdisjoint(getattr(pipe, "listening_components", ())):
                nlp.disable_pipe(name)
    for _, pipe in nlp.pipeline:
        model = getattr(pipe, "model", None)
        for node in model.walk() if isinstance(model, Model) else ():
            if node.name == "with_strided_spans":
                node.attrs.update(_TRANSFORMER_SPANS)
    return nlp


def annotate(teacher: Language, docs: Iterable[Doc]) -> list[Doc]:
    """Return the docs with the teacher's entities."""
    precision: AbstractContextManager[Any] = nullcontext()
    if any(teacher.get_pipe_meta(name).factory == _TRANSFORMER for name in teacher.pipe_names):
        import torch

        # On a CPU that has bfloat16, this doubles the speed and changes hardly any label.
        precision = torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())
    with precision:
        return list(teacher.pipe(docs, batch_size=_BATCH_DOCS))
