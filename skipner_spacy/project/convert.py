"""The step convert: a recipe's labelled data into `.spacy` files, and its text into shards."""

import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from skipner_spacy.core.cache import Cache
from skipner_spacy.core.conventions import MARKED_LABELS
from skipner_spacy.core.files import replacing
from skipner_spacy.core.progress import Track
from skipner_spacy.corpus.known_names import KnownNames
from skipner_spacy.corpus.silver import label_silver
from skipner_spacy.formats.corpus.shards import read_shard, write_shards
from skipner_spacy.formats.corpus.text import read_documents
from skipner_spacy.formats.labelled import map_labels, read_labelled, write_labelled
from skipner_spacy.formats.labelled.speech import speech_form
from skipner_spacy.knowledge.definitions import find_definition
from skipner_spacy.knowledge.taxonomy import Pair, read_taxonomy
from skipner_spacy.project.datasets import (
    read_labelled_source,
    read_taxonomy_source,
    read_text_source,
)
from skipner_spacy.project.plans import digest_data, downloads_folder, read_plan
from skipner_spacy.project.recipe import SILVER, Labelled, Recipe, Taxonomy, source_name


def convert(work: Path, *, n_jobs: int, track: Track) -> None:
    recipe = read_plan(work, "convert")
    shards = _write_text(recipe, work, track)
    nlp = spacy.blank(recipe.lang)
    known = _read_known_names(recipe, shards, work)
    silver = _read_silver(recipe, shards, work, nlp, n_jobs, track)
    with replacing(work / "labelled" / "names") as draft:
        draft.mkdir()
        if known:
            known.write_lists(draft)
            # A lexicon gains more from each name that the teacher finds than it loses by errors.
            known.correct(silver[f"{SILVER}:teacher"], doubts_words=True)
            known.correct(silver[f"{SILVER}:student"], doubts_words=False)

    parts = {
        "train": recipe.train,
        "test": recipe.test,
        "teacher": recipe.teacher.train,
        "tagger": recipe.tagger,
    }
    for name, entries in track(parts.items(), "Converting labelled data", len(parts)):
        docs = read_entries(entries, work, nlp, silver)
        if recipe.speech and name in ("train", "test"):
            docs = map(speech_form, docs)
        write_labelled(docs, work / "labelled" / f"{name}.spacy")


def read_entries(
    entries: list[Labelled], work: Path, nlp: Language, silver: dict[str, list[Doc]]
) -> Iterator[Doc]:
    for entry in entries:
        if entry.is_silver:
            docs = silver[entry.data]
        elif source_name(entry.data):
            docs = read_labelled_source(entry.data, downloads_folder(work), nlp.vocab)
        else:
            docs = read_labelled(Path(entry.data), nlp)
        for doc in docs:
            map_labels(doc, entry.label_map)
            if entry.marked_labels is not None:
                doc.user_data[MARKED_LABELS] = entry.marked_labels
        if entry.marked_labels:
            _warn_of_absent(entry.marked_labels, docs, f"marked_labels of {entry.data}")
        yield from docs * entry.repeat


def read_taxonomy_entry(entry: Taxonomy, work: Path) -> Iterator[Pair]:
    if source_name(entry.data):
        return read_taxonomy_source(entry.data, downloads_folder(work))
    return read_taxonomy(entry.kind, Path(entry.data))


def _read_known_names(
    recipe: Recipe, shards: dict[str, list[Path]], work: Path
) -> KnownNames | None:
    if recipe.silver is None or (known := recipe.silver.known_names) is None:
        return None
    pairs = [pair for entry in known.taxonomy for pair in read_taxonomy_entry(entry, work)]
    for shard in (shard for data in known.definitions for shard in shards[data]):
        pairs += filter(None, (find_definition(first.text) for first, *_ in read_shard(shard)))
    return KnownNames(pairs, known.concepts, person=known.person)


def _write_text(recipe: Recipe, work: Path, track: Track) -> dict[str, list[Path]]:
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
    for data, n_words in silver.words.items():
        paths = label_silver(
            shards[data],
            work.parent / SILVER / Path(data).stem,
            teacher=silver.pipeline,
            n_words=n_words,
            label_map=silver.label_map,
            n_jobs=n_jobs,
            track=track,
        )
        docs = [doc for path in paths for doc in read_docbin(path, nlp)]
        if not any(doc.ents for doc in docs):
            raise ValueError(
                f"The silver data from {data} has no entities. The text must have case, and the "
                f"keys of silver.label_map must be labels of {silver.pipeline}."
            )
        share = silver.teacher_share
        for i, doc in enumerate(docs):
            is_teachers = int((i + 1) * share) > int(i * share)
            dealt[f"{SILVER}:{'teacher' if is_teachers else 'student'}"].append(doc)
    _warn_of_absent(silver.label_map.values(), chain(*dealt.values()), "silver.label_map")
    return dealt


def _warn_of_absent(labels: Iterable[str], docs: Iterable[Doc], setting: str) -> None:
    """A misspelt label would otherwise spoil the model without a word."""
    if absent := set(labels).difference(ent.label_ for doc in docs for ent in doc.ents):
        warnings.warn(
            f"{setting}: no entity in the data gets the label {', '.join(sorted(absent))}. "
            "Check how the labels are spelt.",
            stacklevel=2,
        )


def read_docbin(path: Path, nlp: Language) -> list[Doc]:
    """Read a `.spacy` file of our own, which may be empty."""
    return list(DocBin().from_disk(path).get_docs(nlp.vocab))
