"""A recipe: the data and the settings of one run of the workflow. See `docs/workflow.md`."""

import itertools
from pathlib import Path
from typing import Annotated, Any, Literal

import srsly
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    model_validator,
)
from spacy.util import get_lang_class

from skipner_spacy.core.validation import Checked, check
from skipner_spacy.formats.inputs import read_text
from skipner_spacy.lexicon.settings import CountSettings, VectorSettings
from skipner_spacy.model.settings import Settings, TrainingSettings
from skipner_spacy.pipeline.builtin import LANGUAGE
from skipner_spacy.project.fetch import SOURCES

SILVER = "silver"
MAX_RECIPE_CHARS = 100_000
# Merges of merges grow exponentially.
MAX_MERGED_ALIASES = 20


def source_name(data: str) -> str | None:
    """Return the pinned source that `swne:train` names, or `None` if it is a user's path."""
    name = data.partition(":")[0]
    return name if name in SOURCES else None


_Share = Annotated[float, Field(ge=0, le=1)]


class Variation(Checked):
    """The share of an entry's docs that are rewritten in each way."""

    people: _Share = 0.0
    pronouns: _Share = 0.0
    names: _Share = 0.0
    numbers: _Share = 0.0
    disfluencies: _Share = 0.0


class Labelled(Checked):
    """A source with its split, a path, or `silver:teacher` or `silver:student`."""

    data: str
    label_map: dict[str, str | None] = {}
    marked_labels: list[str] | None = None
    only: list[str] | None = None
    unknown: list[str] = []
    words: PositiveInt | None = None
    repeat: PositiveInt = 1
    # How many dialogues to generate, if `data` is a file of templates.
    generate: PositiveInt | None = None
    # Sources of text, whose clauses are put into those dialogues.
    asides: list[str] = []
    vary: Variation = Variation()

    @property
    def is_silver(self) -> bool:
        """Whether the entry is a part of the silver data."""
        return self.data in (f"{SILVER}:teacher", f"{SILVER}:student")


class Taxonomy(Checked):
    """A source, or a path with its kind."""

    data: str
    kind: Literal["wordnet", "conceptnet", "dbpedia", "columns"] = "columns"


_Short = BeforeValidator(lambda value: {"data": value} if isinstance(value, str) else value)
LabelledList = list[Annotated[Labelled, _Short]]
TaxonomyList = list[Annotated[Taxonomy, _Short]]


class Known(Checked):
    """Where names with concepts come from, and which concepts give each label."""

    taxonomy: TaxonomyList = []
    definitions: list[str] = []
    concepts: dict[str, list[str]]
    person: str | None = None
    sure: list[str] = []


class Sample(Checked):
    """How many words a pipeline labels from each entry of `text`."""

    pipeline: str
    words: dict[str, PositiveInt]


class Silver(Checked):
    """Text that another pipeline labels. Its docs are dealt out to the teacher and the student."""

    pipeline: str
    words: dict[str, PositiveInt]
    others: list[Sample] = []
    saved: str | None = None
    label_map: dict[str, str]
    teacher_share: float = Field(default=0.0, ge=0, le=1)
    known_names: Known | None = None

    @property
    def samples(self) -> list[Sample]:
        """What each pipeline labels."""
        return [Sample(pipeline=self.pipeline, words=self.words), *self.others]


class NameLists(Checked):
    """Names to swap in and to fill templates with, and the label that each concept suggests."""

    taxonomy: TaxonomyList = []
    labels: dict[str, str] = {}
    swaps: dict[str, str] = {}
    left_out: TaxonomyList = []


class Pretrained(Checked):
    """Vectors from a file or a pipeline, to join to those of the lexicon."""

    source: str
    n_dimensions: PositiveInt = 64
    max_words: PositiveInt = 200_000


class Part(Checked):
    """A model for further labels, which is saved with the recipe's own."""

    train: LabelledList = Field(min_length=1)
    model: TrainingSettings = TrainingSettings()
    temperature: PositiveFloat = 1.0


class Teacher(Checked):
    """Either a pipeline that exists, or the data to train one on."""

    pipeline: str | None = None
    max_words: PositiveInt = 2_000_000
    train: LabelledList = []
    model: TrainingSettings = TrainingSettings(features="shape")
    # Only the first paper's own set-up should set this.
    may_share_labels: bool = False

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> "Teacher":
        if self.pipeline and self.train:
            raise ValueError("give the teacher a pipeline or data to train on, not both")
        return self


class Split(Checked):
    """A further set of data for the report."""

    train: LabelledList = Field(min_length=1)
    test: LabelledList = Field(min_length=1)


class Report(Checked):
    """What only the report reads. See `docs/papers.md`."""

    sets: list[Split] = []
    vectors: list[str] = []
    words: list[str] = ["texas", "cowboys", "batman"]
    rhos: list[NonNegativeFloat] = []
    n_seeds: PositiveInt = 3


def _language_code(lang: str) -> str:
    """Return spaCy's own code for a language: `en` for `eng`."""
    try:
        return get_lang_class(lang).lang or lang
    except ImportError:
        raise ValueError("give a code such as en, de or xx") from None


class Recipe(Checked):
    """The data and the settings of one run."""

    lang: Annotated[str, AfterValidator(_language_code)] = "en"
    speech: bool = False
    train: LabelledList = []
    test: LabelledList = []
    zero_shot: bool = False
    text: list[str] = []
    silver: Silver | None = None
    taxonomy: TaxonomyList = []
    name_lists: NameLists = NameLists()
    min_instances: PositiveInt = 100
    tagger: LabelledList = []
    teacher: Teacher = Teacher()
    baseline: TrainingSettings | None = None
    counts: CountSettings = CountSettings()
    vectors: VectorSettings = VectorSettings()
    pretrained: Pretrained | None = None
    model: Settings = Settings()
    temperature: PositiveFloat = 1.0
    parts: dict[Literal["numbers", "personal"], Part] = {}
    resume: bool = False
    report: Report = Report()

    @property
    def labelled(self) -> list[Labelled]:
        """Every labelled entry."""
        return [*self.trained_on, *self.test, *self.tagger, *self.teacher.train]

    @property
    def trained_on(self) -> list[Labelled]:
        """The entries that the model and its parts learn from, and the sources of their asides."""
        entries = [*self.train, *(entry for part in self.parts.values() for entry in part.train)]
        return [*entries, *(Labelled(data=source) for entry in entries for source in entry.asides)]


def read_recipe(path: Path) -> Recipe:
    """Return the recipe in a YAML file, or raise an error that names what is wrong with it."""
    text = read_text(path)
    if len(text) > MAX_RECIPE_CHARS:
        raise ValueError(f"{path} is not a recipe: it has over {MAX_RECIPE_CHARS:,} characters.")
    if "<<" in text and text.count("*") > MAX_MERGED_ALIASES:
        raise ValueError(f"{path}: a recipe with << may have {MAX_MERGED_ALIASES} aliases at most.")
    try:
        values: Any = srsly.yaml_loads(text)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    if not isinstance(values, dict):
        raise ValueError(f"{path} is not a recipe. Start from a copy of configs/sample.yml.")
    # A list or section whose entries are all commented out has no value.
    for key, field in Recipe.model_fields.items():
        if isinstance(field.default, list | Checked) and values.get(key) is None:
            values.pop(key, None)
    recipe = check(Recipe, values, str(path))
    try:
        problem = _find_problem(recipe)
    except ValueError as error:
        problem = f"a path holds a character that no file name can ({error})"
    if problem:
        raise ValueError(f"{path}: {problem}.")
    return recipe


def _find_problem(recipe: Recipe) -> str | None:
    if not recipe.train or not recipe.test:
        return "a recipe needs data under both `train` and `test`"
    if recipe.resume and recipe.lang != LANGUAGE:
        return f"the shipped model is English. For {recipe.lang}, leave out `resume`"
    if shared := _shared(recipe.test, [*recipe.trained_on, *recipe.teacher.train]):
        return f"{shared} is test data, and is also trained on"
    for split in recipe.report.sets:
        if any(entry.is_silver for entry in (*split.train, *split.test)):
            return "report.sets cannot use silver data"
        if shared := _shared(split.test, [*split.train, *recipe.teacher.train]):
            return f"{shared} is test data in report.sets, and is also trained on"
    if not recipe.teacher.may_share_labels and (
        shared := _shared(recipe.train, recipe.teacher.train)
    ):
        return (
            f"both the teacher and the model train on {shared}, which would leak its labels into "
            "the lexicon. Give the teacher other data"
        )
    if not recipe.text and (recipe.taxonomy or recipe.teacher.pipeline or recipe.teacher.train):
        return "a taxonomy or a teacher serves to make a lexicon, and there is no `text` for one"
    used = {entry.data for entry in recipe.labelled if entry.is_silver}
    if recipe.silver is None:
        return "silver data is used, but there is no `silver` section" if used else None
    known = recipe.silver.known_names
    sampled = [data for sample in recipe.silver.samples for data in sample.words]
    if unknown := {*sampled, *(known.definitions if known else ())} - {*recipe.text}:
        return f"silver names {', '.join(sorted(unknown))}, which `text` does not list"
    share = recipe.silver.teacher_share
    if share in (0, 1) and (empty := f"{SILVER}:{'student' if share else 'teacher'}") in used:
        return f"{empty} is used, and silver.teacher_share = {share:g} leaves it empty"
    return None


def _shared(these: list[Labelled], those: list[Labelled]) -> str | None:
    """Return an entry that is, or holds, or is part of one of the others."""
    for this, that in itertools.product(these, those):
        for places in itertools.product(_places(this), _places(that)):
            if all(a == b for a, b in zip(*places, strict=False)):
                return this.data
    return None


def _places(entry: Labelled) -> list[tuple[str, ...]]:
    """Return where the data lies, as the parts of a path or as a source and its split."""
    if not (entry.is_silver or source_name(entry.data)):
        return [Path(entry.data).resolve().parts]
    name, *split = entry.data.split(":")
    return [(name, "dev"), (name, "test")] if split == ["heldout"] else [(name, *split)]
