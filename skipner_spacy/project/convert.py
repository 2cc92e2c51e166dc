"""The step convert: a recipe's labelled data into `.spacy` files, and its text into shards."""

from collections import defaultdict
from functools import partial
from itertools import chain
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from skipner_spacy.core.cache import Cache
from skipner_spacy.core.files import replacing
from skipner_spacy.core.progress import Track
from skipner_spacy.corpus.known_names import KnownNames
from skipner_spacy.corpus.silver import label_runs, labelled_doc, sample_runs
from skipner_spacy.corpus.teacher import identify_teacher
from skipner_spacy.formats.corpus.shards import read_shard, write_shards
from skipner_spacy.formats.corpus.text import read_documents
from skipner_spacy.formats.labelled import write_labelled
from skipner_spacy.formats.labelled.speech import speech_form
from skipner_spacy.knowledge.definitions import find_definition
from skipner_spacy.project.datasets import (
    read_text_source,
)
from skipner_spacy.project.entries import (
    EntryReader,
    count_listed_names,
    read_pairs,
    warn_of_absent,
)
from skipner_spacy.project.plans import digest_data, downloads_folder, read_plan
from skipner_spacy.project.recipe import SILVER, NameLists, Recipe, Silver, source_name


def convert(work: Path, *, n_jobs: int, track: Track) -> None:
    """Write the folders `labelled` and `text`."""
    recipe = read_plan(work, "convert")
    shards = write_text(recipe, work, track)
    reader = entry_reader(recipe, shards, work, n_jobs=n_jobs, track=track)
    sets = {
        "train": recipe.train,
        "test": recipe.test,
        "teacher": recipe.teacher.train,
        "tagger": recipe.tagger,
        **{f"parts/{name}": part.train for name, part in recipe.parts.items()},
    }
    (work / "labelled" / "parts").mkdir(exist_ok=True)
    for name, entries in track(sets.items(), "Converting labelled data", len(sets)):
        docs = reader.read(entries)
        if recipe.speech and name not in ("teacher", "tagger"):
            docs = map(speech_form, docs)
        write_labelled(docs, work / "labelled" / f"{name}.spacy")


def entry_reader(
    recipe: Recipe, shards: dict[str, list[Path]], work: Path, *, n_jobs: int, track: Track
) -> EntryReader:
    """Make the silver data and the teacher's lists of known names, and return their reader."""
    nlp = spacy.blank(recipe.lang)
    known = _read_known_names(recipe, shards, work)
    silver = _read_silver(recipe, shards, work, nlp, n_jobs, track)
    with replacing(work / "labelled" / "names") as draft:
        draft.mkdir()
        if known:
            known.write_lists(draft)
            _write_name_lists(recipe.name_lists, work, draft)
            # A lexicon gains more from each name that the teacher finds than it loses by errors.
            known.correct(silver[f"{SILVER}:teacher"], doubts_words=True)
            known.correct(silver[f"{SILVER}:student"], doubts_words=False)
    return EntryReader(work, nlp, silver, recipe.name_lists, known.people() if known else ())


def _write_name_lists(lists: NameLists, work: Path, folder: Path) -> None:
    by_label = defaultdict(list)
    for name, label in sorted(count_listed_names(lists, work)):
        by_label[label].append(name)
    for label, names in by_label.items():
        (folder / f"listed-{label}.txt").write_text("\n".join(names), encoding="utf-8")


def _read_known_names(
    recipe: Recipe, shards: dict[str, list[Path]], work: Path
) -> KnownNames | None:
    if recipe.silver is None or (known := recipe.silver.known_names) is None:
        return None
    pairs = list(read_pairs(known.taxonomy, work))
    for shard in (shard for data in known.definitions for shard in shards[data]):
        pairs += filter(None, (find_definition(first.text) for first, *_ in read_shard(shard)))
    return KnownNames(
        pairs,
        known.concepts,
        person=known.person,
        hierarchy=recipe.model.hierarchy,
        sure=known.sure,
    )


def write_text(recipe: Recipe, work: Path, track: Track) -> dict[str, list[Path]]:
    """Return the shards of each entry of the recipe's `text`."""

    def write(data: str, folder: Path) -> None:
        downloads = downloads_folder(work)
        documents = (
            read_text_source(data, downloads) if source_name(data) else read_documents(Path(data))
        )
        if not write_shards(documents, folder, prefix="shard"):
            raise ValueError(f"{data} holds no text.")

    cache = Cache(work / "text")
    cache.root.mkdir(parents=True, exist_ok=True)
    folders = {
        data: cache.folder(Path(data).stem, [data, digest_data(data)], partial(write, data))
        for data in track(recipe.text, "Converting text", len(recipe.text))
    }
    cache.keep_only(folders.values())
    return {data: sorted(folder.glob("*.txt")) for data, folder in folders.items()}


def _read_silver(
    recipe: Recipe,
    shards: dict[str, list[Path]],
    work: Path,
    nlp: Language,
    n_jobs: int,
    track: Track,
) -> dict[str, list[Doc]]:
    dealt: dict[str, list[Doc]] = {f"{SILVER}:teacher": [], f"{SILVER}:student": []}
    if (silver := recipe.silver) is None:
        return dealt
    for sample in silver.samples:
        folder = _labels_folder(silver, sample.pipeline, work)
        for data, n_words in sample.words.items():
            runs, path = sample_runs(shards[data], n_words), folder / f"{Path(data).stem}.npz"
            found = label_runs(
                runs, path, sample.pipeline, lang=recipe.lang, n_jobs=n_jobs, track=track
            )
            docs = [
                labelled_doc(*pair, nlp, silver.label_map) for pair in zip(runs, found, strict=True)
            ]
            if not any(doc.ents for doc in docs):
                raise ValueError(
                    f"The silver data from {data} has no entities. The text must have case, and "
                    f"the keys of silver.label_map must be labels of {sample.pipeline}."
                )
            # Each pipeline's sample begins with the same runs, so a run goes to one side only.
            share = silver.teacher_share
            for i, doc in enumerate(docs):
                is_teachers = int((i + 1) * share) > int(i * share)
                dealt[f"{SILVER}:{'teacher' if is_teachers else 'student'}"].append(doc)
    warn_of_absent(silver.label_map.values(), chain(*dealt.values()), "silver.label_map")
    return dealt


def _labels_folder(silver: Silver, pipeline: str, work: Path) -> Path:
    name = Path(pipeline).name
    if silver.saved:
        return Path(silver.saved, name)
    return Cache(work.parent / SILVER).path(name, identify_teacher(pipeline))


def read_docbin(path: Path, nlp: Language) -> list[Doc]:
    """Read a `.spacy` file of our own, which may be empty."""
    return list(DocBin().from_disk(path).get_docs(nlp.vocab))
