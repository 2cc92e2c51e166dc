"""Copying docs into the arrays that a model reads."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, IS_SPACE, ORTH, SENT_START
from spacy.tokens import Doc

from skipner_spacy.core.arrays import Bools, Hashes, Ints
from skipner_spacy.core.conventions import MEMORY, SPEAKERS
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.sequences import find_blank_lines
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.table import Table
from skipner_spacy.pipeline.upstream import read_pos, read_upstream

_ATTRS = [ORTH, IS_SPACE, SENT_START, ENT_IOB]


def docs_to_table(docs: Sequence[Doc], given: Mapping[str, Hashes] | None = None) -> Table:
    """Return the docs' tokens, with further columns by name. Each doc starts a sequence."""
    arrays, lengths, speakers = [], [], {}
    stores: dict[int, Any] = {}
    for number, doc in enumerate(docs):
        arrays.append(array := doc.to_array(_ATTRS))
        lengths.append(len(array))
        if names := doc.user_data.get(SPEAKERS):
            speakers[number] = names
        stores[id(doc.vocab)] = doc.vocab.strings
    strings: Any = ChainMap(*stores.values()) if len(stores) > 1 else docs[0].vocab.strings
    values = np.concatenate(arrays) if len(docs) > 1 else arrays[0]
    columns, flags = np.zeros((3, len(values)), np.uint64), np.empty((2, len(values)), bool)
    documents = np.empty(len(values), np.int64)
    has_spaces, has_iobs = _split(values, np.array(lengths), columns, flags, documents)
    orths, iobs, ent_types, is_word, breaks = columns[0], columns[1], columns[2], flags[0], flags[1]
    if has_spaces:
        breaks[find_blank_lines(orths, ~is_word, strings)] = True
    if has_iobs:
        ent_types[:] = np.concatenate([doc.to_array(ENT_TYPE) for doc in docs])
    memory = docs[0].user_data.get(MEMORY) if len(docs) == 1 else None
    return Table(
        orths, is_word, breaks, documents, iobs, ent_types, given or {}, strings, memory, speakers
    )


@kernel
def _split(
    values: Hashes, lengths: Ints, columns: Hashes, flags: Bools, documents: Ints
) -> tuple[bool, bool]:
    """Sort the rows of `_ATTRS` into columns. Returns whether any is whitespace, or has an IOB."""
    start, has_spaces, has_iobs = 0, False, False
    for document in range(len(lengths)):
        for i in range(start, start + lengths[document]):
            columns[0, i], columns[1, i] = values[i, 0], values[i, 3]
            flags[0, i], flags[1, i] = not values[i, 1], values[i, 2] == 1 or i == start > 0
            documents[i] = document
            has_spaces |= values[i, 1] != 0
            has_iobs |= values[i, 3] != 0
        start += lengths[document]
    return has_spaces, has_iobs


def table_for(model: EntityModel, docs: Sequence[Doc]) -> Table:
    """Return the docs' tokens, with the annotations of earlier components that a model reads."""
    resources = model.resources
    if not (resources.upstream or resources.has_pos):
        return docs_to_table(docs)
    given = read_upstream(docs, resources.upstream)
    table = docs_to_table(docs, given | read_pos(docs) if model.reads_upstream_pos else given)
    if model.reads_upstream_pos and table.is_word.any() and not table.given["pos"].any():
        raise ValueError(
            'This model was trained with pos = "upstream", but the text has no POS tags. '
            "Put the tagger before it in the pipeline."
        )
    return table
