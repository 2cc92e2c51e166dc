"""What earlier components of a pipeline have written on docs, as values for `Tokens.given`."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from spacy.attrs import DEP, HEAD, LEMMA, POS, TAG
from spacy.strings import get_string_id
from spacy.tokens import Doc

from skipner_spacy.core.arrays import Bools, Hashes
from skipner_spacy.features.semantic.relations import OBJECT, SUBJECT
from skipner_spacy.features.semantic.senses import VERB_CATEGORIES

# The labels of spaCy's English pipelines, and those of Universal Dependencies.
_SUBJECTS = ("nsubj", "nsubjpass", "nsubj:pass")
_OBJECTS = ("dobj", "obj")
_NAME_PARTS = ("compound", "flat", "flat:name")
_MAX_NAME_DEPTH = 4


class Component(NamedTuple):
    """How to read what a kind of component writes."""

    column: str  # one that it fills
    has_run: Callable[[Doc], bool]
    read: Callable[[Sequence[Doc]], dict[str, Hashes]]


def read_upstream(docs: Sequence[Doc], components: Iterable[str]) -> dict[str, Hashes]:
    """Return arrays with a value for each token of each doc."""
    given: dict[str, Hashes] = {}
    for component in components:
        _, has_run, read = COMPONENTS[component]
        if not all(has_run(doc) for doc in docs if len(doc)):
            raise ValueError(
                f'The setting upstream has "{component}", but no {component} has run on the text. '
                "Put one earlier in the pipeline and, for training, run it on the docs or list it "
                "in `annotating_components`."
            )
        given |= read(docs)
    return given


def read_pos(docs: Sequence[Doc]) -> dict[str, Hashes]:
    """Return the column `pos`: each token's fine tag or, where it has none, its coarse one."""
    fine, coarse = np.concatenate([doc.to_array([TAG, POS]) for doc in docs]).T
    return {"pos": np.where(fine != 0, fine, coarse)}


def _read_lemmas(docs: Sequence[Doc]) -> dict[str, Hashes]:
    return {"lemma": np.concatenate([doc.to_array(LEMMA) for doc in docs])}


def _read_topics(docs: Sequence[Doc]) -> dict[str, Hashes]:
    topics = [
        doc.vocab.strings.add(max(doc.cats, key=doc.cats.__getitem__, default="")) for doc in docs
    ]
    return {"topic": np.array(topics, dtype=np.uint64).repeat([len(doc) for doc in docs])}


def _read_parses(docs: Sequence[Doc]) -> dict[str, Hashes]:
    """Rows count from 1, as 0 is padding's."""
    labels, distances = np.concatenate([doc.to_array([DEP, HEAD]) for doc in docs]).T
    rows = np.arange(len(labels))
    heads = rows + distances.astype(np.int64)

    def has_label(names: Sequence[str]) -> Bools:
        return np.isin(labels, np.array(list(map(get_string_id, names)), dtype=np.uint64))

    parents = np.where(has_label(_NAME_PARTS), heads, rows)
    tops = rows
    for _ in range(_MAX_NAME_DEPTH):
        tops = parents[tops]
    roles = SUBJECT * has_label(_SUBJECTS) + OBJECT * has_label(_OBJECTS)
    given = {"row": rows + 1, "verb_row": heads[tops] + 1, "role": roles[tops]}
    return {name: values.astype(np.uint64) for name, values in given.items()}


COMPONENTS = {
    "lemmatizer": Component("lemma", lambda doc: doc.has_annotation("LEMMA"), _read_lemmas),
    "parser": Component(VERB_CATEGORIES[0], lambda doc: doc.has_annotation("DEP"), _read_parses),
    "textcat": Component("topic", lambda doc: bool(doc.cats), _read_topics),
}
