"""The steps after convert. Each reads its plan and earlier steps' outputs in the folder `work`."""

import json
from pathlib import Path

import spacy
from spacy.language import Language

from skipner_spacy.core.files import replacing
from skipner_spacy.core.progress import Track
from skipner_spacy.corpus.annotators import Annotators, builtin_for
from skipner_spacy.corpus.lexicon_job import count_text
from skipner_spacy.corpus.pretrained_vectors import open_vectors
from skipner_spacy.features.presets import PRESETS
from skipner_spacy.formats.inputs import errors_at
from skipner_spacy.lexicon.build import Statistics, learn_lexicon
from skipner_spacy.lexicon.imported import join_vectors
from skipner_spacy.lexicon.lexicon import FILE_NAME, Lexicon
from skipner_spacy.model.model_files import TAGGER_FILE
from skipner_spacy.model.pos import PosTagger
from skipner_spacy.model.settings import TrainingSettings
from skipner_spacy.pipeline.loading import find_pipe, load_pipeline
from skipner_spacy.pipeline.tables import docs_to_table
from skipner_spacy.pipeline.upstream import read_pos
from skipner_spacy.project.convert import read_docbin
from skipner_spacy.project.entries import count_listed_names, read_pairs
from skipner_spacy.project.plans import read_plan
from skipner_spacy.project.recipe import Recipe
from skipner_spacy.training import scoring
from skipner_spacy.training.evaluation import Evaluation
from skipner_spacy.training.from_files import mark_labels
from skipner_spacy.training.pipelines import has_pipeline, save_pipeline, train_pipeline


def baseline(work: Path, *, track: Track) -> None:
    """Train the models that read no lexicon of this recipe: tagger, teacher and baseline."""
    recipe = read_plan(work, "baseline")
    nlp = spacy.blank(recipe.lang)
    with replacing(work / "tagger") as draft:
        draft.mkdir()
        if docs := read_docbin(work / "labelled" / "tagger.spacy", nlp):
            tagger = PosTagger.train(docs_to_table(docs, read_pos(docs)), track)
            (draft / TAGGER_FILE).write_bytes(tagger.to_bytes())
    teacher = recipe.teacher.model
    lists = sorted(path.as_posix() for path in work.glob("labelled/names/*.txt"))
    for name, data, settings in (
        ("teacher", "teacher", teacher.model_copy(update={"names": [*teacher.names, *lists]})),
        ("baseline", "train", recipe.baseline),
    ):
        with replacing(work / name) as draft:
            draft.mkdir()
            if settings and (docs := read_docbin(work / "labelled" / f"{data}.spacy", nlp)):
                with errors_at(f"The {name}"):
                    settings = with_own_tagger(settings, work)
                    train_pipeline(docs, recipe.lang, settings, track=track).to_disk(draft)


def lexicon(work: Path, *, n_jobs: int, track: Track) -> None:
    """Make the lexicon. A recipe with no text leaves its folder empty."""
    recipe = read_plan(work, "lexicon")
    with replacing(work / "lexicon") as draft:
        draft.mkdir()
        if _shards(work):
            statistics = count_recipe(recipe, work, n_jobs=n_jobs, track=track)
            _learn(statistics, recipe, n_jobs, track).save(draft)


def _learn(statistics: Statistics, recipe: Recipe, n_jobs: int, track: Track) -> Lexicon:
    if (pretrained := recipe.pretrained) is None:
        return learn_lexicon(statistics, recipe.vectors, n_jobs=n_jobs, track=track)
    unclustered = recipe.vectors.model_copy(update={"clusters": ()})
    return join_vectors(
        learn_lexicon(statistics, unclustered, n_jobs=n_jobs, track=track),
        open_vectors(pretrained.source),
        recipe.vectors,
        n_dimensions=pretrained.n_dimensions,
        max_words=pretrained.max_words,
        n_jobs=n_jobs,
        track=track,
    )


def recipe_annotators(recipe: Recipe, work: Path) -> Annotators:
    """Return the POS tagger and the teacher that read the recipe's text."""
    has_own_teacher = has_pipeline(work / "teacher")
    return Annotators(
        lang=recipe.lang,
        tagger=_own_tagger(work) or builtin_for(recipe.lang),
        teacher=str(work / "teacher") if has_own_teacher else recipe.teacher.pipeline,
        teacher_needs_case=has_own_teacher,
        max_taught_words=recipe.teacher.max_words,
    )


def count_recipe(recipe: Recipe, work: Path, *, n_jobs: int, track: Track) -> Statistics:
    """Tag and count the recipe's text."""
    annotators = recipe_annotators(recipe, work)
    return count_text(
        _shards(work),
        work / "tagged",
        annotators,
        [read_pairs(recipe.taxonomy, work)],
        recipe.counts,
        listed=count_listed_names(recipe.name_lists, work),
        min_instances=recipe.min_instances,
        n_jobs=n_jobs,
        track=track,
    )


def train(work: Path, *, track: Track) -> None:
    """Train the model and its parts, with the recipe's lexicon after those that they name."""
    recipe = read_plan(work, "train")

    def fit(data: str, settings: TrainingSettings, temperature: float, resume: bool) -> Language:
        settings = with_own_tagger(settings, work)
        if (work / "lexicon" / FILE_NAME).exists() and PRESETS[settings.features].reads_lexicons:
            lexicons = [*(settings.lexicons or ()), (work / "lexicon").as_posix()]
            settings = settings.model_copy(update={"lexicons": lexicons})
        docs = read_docbin(work / "labelled" / f"{data}.spacy", spacy.blank(recipe.lang))
        nlp = train_pipeline(docs, recipe.lang, settings, resume=resume, track=track)
        find_pipe(nlp).entity_model.soften(temperature)
        return nlp

    nlp = fit("train", recipe.model, recipe.temperature, recipe.resume)
    model = find_pipe(nlp).entity_model
    for name, part in recipe.parts.items():
        trained = fit(f"parts/{name}", part.model, part.temperature, resume=False)
        model.parts = model.parts | {name: find_pipe(trained).entity_model}
    save_pipeline(nlp, work / "model")


def evaluate(work: Path, *, track: Track) -> dict[str, Evaluation]:
    """Score the baseline, if there is one, and the model on the test data."""
    recipe = read_plan(work, "evaluate")
    evaluations = {}
    for name in ["baseline", "model"] if has_pipeline(work / "baseline") else ["model"]:
        nlp = load_pipeline(str(work / name))
        docs = read_docbin(work / "labelled" / "test.spacy", nlp)
        # This step depends on the model, and so on all that the model was made from.
        if name == "model" and read_plan(work, "train").resume:
            # An inherited label that the data never shows is no mistake.
            mark_labels(docs, docs + read_docbin(work / "labelled" / "train.spacy", nlp))
        evaluations[name] = scoring.evaluate(nlp, docs, ignore_the=recipe.zero_shot, track=track)
    scores = {name: evaluation.to_json() for name, evaluation in evaluations.items()}
    with replacing(work / "scores.json") as draft:
        draft.write_text(json.dumps(scores, indent=2), encoding="utf-8")
    return evaluations


def _shards(work: Path) -> list[Path]:
    if not (work / "text").is_dir():
        raise ValueError(f"{work / 'text'} is missing. Run the step convert first.")
    return sorted(work.glob("text/*/*.txt"))


def _own_tagger(work: Path) -> str | None:
    path = work / "tagger" / TAGGER_FILE
    return path.as_posix() if path.exists() else None


def with_own_tagger[Kind: TrainingSettings](settings: Kind, work: Path) -> Kind:
    """Return the settings with the recipe's POS tagger, where they want the default one."""
    wants_default = settings.pos is None and PRESETS[settings.features].reads_pos
    return settings.model_copy(update={"pos": _own_tagger(work)}) if wants_default else settings
