"""Reading the entries of a recipe: its labelled data, with their variations, and its taxonomies."""

import functools
import warnings
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.tokens import Doc

from skipner_spacy.core.conventions import MARKED_LABELS
from skipner_spacy.corpus import variation
from skipner_spacy.corpus.asides import add_asides, find_clauses
from skipner_spacy.corpus.name_pool import NamePool
from skipner_spacy.corpus.templates import generate, read_templates
from skipner_spacy.corpus.turns import Chunk, doc_to_turns, turns_to_doc
from skipner_spacy.formats.corpus.shards import Passage, group_passages
from skipner_spacy.formats.labelled import map_labels, read_labelled
from skipner_spacy.formats.labelled.docs import copy_marked_labels
from skipner_spacy.knowledge.taxonomy import Pair, read_taxonomy
from skipner_spacy.project.datasets import (
    LABELLED_SOURCES,
    TEXT_SOURCES,
    read_labelled_source,
    read_taxonomy_source,
    read_text_source,
)
from skipner_spacy.project.plans import downloads_folder
from skipner_spacy.project.recipe import Labelled, NameLists, Taxonomy, source_name

_WORDS_PER_RUN = 300
# Asides come from so many words of each source.
_ASIDE_WORDS = 1_000_000


@dataclass
class EntryReader:
    """Reads labelled entries. `people` are further names for those that vary their people."""

    work: Path
    nlp: Language
    silver: Mapping[str, list[Doc]] = field(default_factory=dict)
    name_lists: NameLists = field(default_factory=NameLists)
    people: Sequence[str] = ()

    def read(self, entries: Iterable[Labelled]) -> Iterator[Doc]:
        """Yield the docs of the entries. The same entry always gives the same docs."""
        for entry in entries:
            random = Random(entry.model_dump_json())
            docs = [
                varied
                for doc in _sample(self._docs(entry, random), entry.words, len, random)
                for varied in self._vary(_relabel(doc, entry), entry, random)
            ]
            marked = entry.only if entry.marked_labels is None else entry.marked_labels
            for doc in docs:
                if entry.only is not None:
                    map_labels(
                        doc, {e.label_: None for e in doc.ents if e.label_ not in entry.only}
                    )
                if marked is not None:
                    doc.user_data[MARKED_LABELS] = marked
            if entry.marked_labels:
                warn_of_absent(entry.marked_labels, docs, f"marked_labels of {entry.data}")
            yield from docs * entry.repeat

    def _docs(self, entry: Labelled, random: Random) -> Iterable[Doc]:
        if entry.is_silver:
            # Several entries may read it, each with its own labels.
            return (doc.copy() for doc in self.silver[entry.data])
        if entry.data in TEXT_SOURCES.keys() - LABELLED_SOURCES.keys():
            return self._without_entities(entry, random)
        if source_name(entry.data):
            return read_labelled_source(entry.data, downloads_folder(self.work), self.nlp.vocab)
        if entry.generate:
            dialogues = generate(
                read_templates(Path(entry.data)), self._pool, self._tokenise, random
            )
            if entry.asides:
                clauses = self._clauses(entry.asides, random)
                dialogues = (add_asides(d, clauses, self._tokenise, random) for d in dialogues)
            return (
                turns_to_doc(turns, self.nlp.vocab) for turns in islice(dialogues, entry.generate)
            )
        return read_labelled(Path(entry.data), self.nlp)

    def _runs(self, source: str, n_words: int | None, random: Random) -> Iterable[list[Passage]]:
        runs = (
            run
            for passages in read_text_source(source, downloads_folder(self.work))
            for run in group_passages(passages, _WORDS_PER_RUN)
        )
        return _sample(runs, n_words, lambda run: sum(p.n_words for p in run), random)

    def _without_entities(self, entry: Labelled, random: Random) -> Iterator[Doc]:
        for run in self._runs(entry.data, entry.words, random):
            turns = ([Chunk([word]) for word in self._tokenise(passage.text)] for passage in run)
            yield turns_to_doc(turns, self.nlp.vocab)

    def _clauses(self, sources: list[str], random: Random) -> list[str]:
        runs = (run for source in sources for run in self._runs(source, _ASIDE_WORDS, random))
        return find_clauses(passage.text for run in runs for passage in run)

    def _vary(self, doc: Doc, entry: Labelled, random: Random) -> Iterator[Doc]:
        """Yield the doc, perhaps rewritten, and perhaps some of its turns with other names."""
        lots = [random.random() < share for _, share in entry.vary]
        swaps, names_pronouns, swaps_others, says, stumbles = lots
        if not any(lots):
            yield doc
            return
        turns = doc_to_turns(doc)
        if says:
            turns = [variation.say_numbers(turn, random) for turn in turns]
        if stumbles:
            turns = [variation.add_disfluencies(turn, random) for turn in turns]
        swapped = variation.swap_people(turns, self._pool, self._tokenise, random) if swaps else []
        if names_pronouns:
            label = "PERSON" if "PERSON" in (entry.only or ()) else "PER"
            swapped += variation.name_pronouns(turns, label, self._pool, self._tokenise, random)
        if swaps_others:
            concepts = self.name_lists.swaps
            swapped += variation.swap_others(turns, concepts, self._pool, self._tokenise, random)
        for each in filter(None, [turns, swapped]):
            yield copy_marked_labels(doc, turns_to_doc(each, self.nlp.vocab))

    @functools.cached_property
    def _pool(self) -> NamePool:
        pairs = read_pairs(self.name_lists.taxonomy, self.work)
        return NamePool(pairs, self.people, _left_out(self.name_lists, self.work))

    def _tokenise(self, text: str) -> list[str]:
        return [token.text for token in self.nlp.tokenizer(" ".join(text.split()))]


def _sample[Item](
    items: Iterable[Item], n_words: int | None, size: Callable[[Item], int], random: Random
) -> Iterable[Item]:
    """Return items at random until they have `n_words` words, or else all of them in order."""
    if n_words is None:
        return items
    listed = list(items)
    random.shuffle(listed)
    return listed[: bisect_left(list(accumulate(map(size, listed))), n_words) + 1]


def _relabel(doc: Doc, entry: Labelled) -> Doc:
    map_labels(doc, entry.label_map)
    if entry.unknown:
        unknown = [ent for ent in doc.ents if ent.label_ in entry.unknown]
        doc.set_ents([], missing=unknown, default="unmodified")
    return doc


def read_pairs(entries: Iterable[Taxonomy], work: Path) -> Iterator[Pair]:
    """Yield the names and concepts of some taxonomies."""
    for entry in entries:
        if source_name(entry.data):
            yield from read_taxonomy_source(entry.data, downloads_folder(work))
        else:
            yield from read_taxonomy(entry.kind, Path(entry.data))


def count_listed_names(lists: NameLists, work: Path) -> Counter[tuple[str, str]]:
    """Return how often each name is listed with each label."""
    left_out = _left_out(lists, work)
    return Counter(
        (name, lists.labels[concept])
        for name, concept in read_pairs(lists.taxonomy, work)
        if concept in lists.labels and name.lower() not in left_out
    )


def _left_out(lists: NameLists, work: Path) -> set[str]:
    return {name.lower() for name, _ in read_pairs(lists.left_out, work)}


def warn_of_absent(labels: Iterable[str], docs: Iterable[Doc], setting: str) -> None:
    """Warn of labels that no entity has. A misspelt one would otherwise spoil the model."""
    if absent := set(labels).difference(ent.label_ for doc in docs for ent in doc.ents):
        warnings.warn(
            f"{setting}: no entity in the data gets the label {', '.join(sorted(absent))}. "
            "Check how the labels are spelt.",
            stacklevel=2,
        )
