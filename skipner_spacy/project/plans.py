"""The first step: fetch a recipe's sources, and write a plan for each later step.

weasel reruns a step when a file that it depends on changes, and cannot know a recipe's files. So
each step depends on its own plan, which holds the settings that it reads and its inputs' digests.
"""

import json
from pathlib import Path
from typing import Any

from skipner_spacy.core.cache import digest_path
from skipner_spacy.core.files import replacing
from skipner_spacy.core.progress import Track
from skipner_spacy.core.validation import check
from skipner_spacy.corpus.pretrained_vectors import identify_vectors
from skipner_spacy.corpus.teacher import identify_teacher
from skipner_spacy.model.settings import TrainingSettings
from skipner_spacy.pipeline.builtin import BUILTIN, FOLDER
from skipner_spacy.project.fetch import SOURCES, fetch_source
from skipner_spacy.project.recipe import Recipe, source_name

_TEACHER_DATA = {"teacher": {"train"}}
# The parts of the recipe that each step reads.
_READS: dict[str, dict[str, Any]] = {
    "convert": dict.fromkeys(["lang", "speech", "train", "test", "text", "silver", "tagger"], True)
    | _TEACHER_DATA
    | {"name_lists": True, "parts": {"__all__": {"train"}}}
    | {"model": {"hierarchy"}},
    "baseline": {"lang": True, "baseline": True, "teacher": {"model"}},
    "lexicon": dict.fromkeys(
        ["lang", "taxonomy", "min_instances", "counts", "vectors", "pretrained", "name_lists"], True
    )
    | {"teacher": {"pipeline", "max_words"}},
    "train": dict.fromkeys(["lang", "model", "resume", "temperature", "parts"], True),
    "evaluate": {"zero_shot": True},
}


def downloads_folder(work: Path) -> Path:
    """Recipes share what they fetch."""
    return work.parent / "downloads"


def needed_sources(recipe: Recipe) -> list[str]:
    """Return the names of the pinned sources that a recipe reads."""
    names = filter(None, map(source_name, _data_of(recipe)))
    return list(dict.fromkeys(each for name in names for each in (name, *SOURCES[name].needs)))


def write_plans(recipe: Recipe, work: Path, track: Track) -> None:
    """A wrong path in the recipe fails before anything is fetched or written."""
    plans = {step: _plan(recipe, step) for step in _READS}
    # It will hold copies of the user's text.
    work.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in needed_sources(recipe):
        fetch_source(name, downloads_folder(work), track)
    for step, plan in plans.items():
        with replacing(_plan_path(work, step)) as draft:
            draft.write_text(plan, encoding="utf-8")


def read_plan(work: Path, step: str) -> Recipe:
    """Return the recipe as a step sees it: what it does not depend on is left at its default."""
    path = _plan_path(work, step)
    if not path.is_file():
        raise ValueError(f"{path} is missing. Run the step fetch first.")
    return check(Recipe, json.loads(path.read_bytes())["recipe"], str(path))


def digest_data(data: str) -> str:
    """Return the digest of a source, of a path or of what is shipped."""
    if name := source_name(data):
        return SOURCES[name].digest
    path = FOLDER if data == BUILTIN else Path(data)
    if not path.exists():
        raise ValueError(
            f"The recipe names {data}, which is not a file or folder, nor one of the sources: "
            f"{', '.join(SOURCES)}."
        )
    return digest_path(path)


def _plan(recipe: Recipe, step: str) -> str:
    settings = recipe.model_dump(mode="json", include=_READS[step])
    part = Recipe.model_validate(settings)
    digests = {data: digest_data(data) for data in _data_of(part)}
    pipelines = [part.teacher.pipeline]
    # Saved labels stand in for their pipelines, which then need not be installed.
    if part.silver and not part.silver.saved:
        pipelines += [sample.pipeline for sample in part.silver.samples]
    digests |= {name: identify_teacher(name) for name in pipelines if name}
    if part.pretrained:
        digests[part.pretrained.source] = identify_vectors(part.pretrained.source)
    for model in (
        part.baseline,
        part.teacher.model,
        part.model,
        *(p.model for p in part.parts.values()),
    ):
        digests |= {name: digest_data(name) for name in (_files_of(model) if model else ())}
    return json.dumps({"recipe": settings, "digests": digests}, indent=2)


def _plan_path(work: Path, step: str) -> Path:
    return work / "plans" / f"{step}.json"


def _data_of(recipe: Recipe) -> list[str]:
    labelled = [entry.data for entry in recipe.labelled if not entry.is_silver]
    known = recipe.silver and recipe.silver.known_names
    lists = recipe.name_lists
    taxonomies = [
        *recipe.taxonomy,
        *(known.taxonomy if known else ()),
        *lists.taxonomy,
        *lists.left_out,
    ]
    return [*labelled, *recipe.text, *(entry.data for entry in taxonomies)]


def _files_of(model: TrainingSettings) -> list[str]:
    tagger = [] if model.pos in (None, "none", "upstream") else [str(model.pos)]
    return [*(model.lexicons or ()), *model.names, *tagger, *filter(None, [model.wordnet])]
