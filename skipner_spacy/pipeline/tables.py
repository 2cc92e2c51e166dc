"""Copying docs into the arrays that a model reads."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, IS_SPACE, ORTH, SENT_START
from spacy.tokens import Doc

from skipner_spacy.core.arrays import Hashes
from skipner_spacy.core.conventions import MEMORY, SPEAKERS
from skipner_spacy.core.sequences import find_breaks
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.table import Table
from skipner_spacy.pipeline.upstream import read_pos, read_upstream

_ATTRS = [ORTH, IS_SPACE, SENT_START, ENT_IOB, ENT_TYPE]


def docs_to_table(docs: Sequence[Doc], given: Mapping[str, Hashes] | None = None) -> Table:
    """Return the docs' tokens, with further columns by name. Each doc starts a sequence."""
    values = np.concatenate([doc.to_array(_ATTRS) for doc in docs]).T.copy()
    orths, spaces, sentence_starts, iobs, ent_types = values
    stores: list[Any] = list({id(doc.vocab): doc.vocab.strings for doc in docs}.values())
    strings = stores[0] if len(stores) == 1 else ChainMap(*stores)
    documents = np.arange(len(docs)).repeat([len(doc) for doc in docs])
    is_space = spaces.astype(bool)
    breaks = find_breaks(orths, is_space, sentence_starts, strings)
    if len(docs) > 1:
        breaks[1:] |= documents[1:] != documents[:-1]
    memory = docs[0].user_data.get(MEMORY) if len(docs) == 1 else None
    speakers = {i: names for i, doc in enumerate(docs) if (names := doc.user_data.get(SPEAKERS))}
    return Table(
        orths, ~is_space, breaks, documents, iobs, ent_types, given or {}, strings, memory, speakers
    )


def table_for(model: EntityModel, docs: Sequence[Doc]) -> Table:
    """Return the docs' tokens, with the annotations of earlier components that a model reads."""
    given = read_upstream(docs, model.resources.upstream)
    table = docs_to_table(docs, given | read_pos(docs) if model.reads_upstream_pos else given)
    if model.reads_upstream_pos and table.is_word.any() and not table.given["pos"].any():
        raise ValueError(
            'This model was trained with pos = "upstream", but the text has no POS tags. '
            "Put the tagger before it in the pipeline."
        )
    return table
