"""The tags that each token may take, given gold labels or preset entities."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from spacy.strings import get_string_id

from skipner_spacy.core.arrays import Bools, Hashes, Ints
from skipner_spacy.core.conventions import (
    IOB_BEGIN,
    IOB_INSIDE,
    IOB_UNSET,
)
from skipner_spacy.crf.scheme import Masks, Scheme
from skipner_spacy.features.tokens import gather
from skipner_spacy.model.settings import Settings
from skipner_spacy.model.table import Table


def gold_masks(
    table: Table,
    rows: Ints,
    scheme: Scheme,
    labels: Sequence[str],
    marked_labels: Sequence[Collection[str]],
) -> Masks:
    """Allow what the annotation leaves open: anything on an unknown token, and on a token outside
    all entities, the labels that its doc does not mark."""
    kinds = {frozenset[str](): 0}
    of_docs = np.array(
        [kinds.setdefault(frozenset(marked), len(kinds)) for marked in marked_labels]
    )
    # A doc's spoken copy is numbered after all the docs, in the same order.
    of_rows = np.where(table.iobs == IOB_UNSET, 0, of_docs[table.documents % len(of_docs)])
    free = [[i for i, label in enumerate(labels) if label not in marked] for marked in kinds]
    numbers = {label: i for i, label in enumerate(labels)}
    return _masks(table, rows, scheme, numbers, of_rows, free)


def preset_masks(table: Table, rows: Ints, scheme: Scheme, numbers: Mapping[str, int]) -> Masks:
    """Fix the entities whose labels have `numbers`. Other entities and blocked tokens are O."""
    kinds = is_preset(table.iobs).astype(np.int64)
    return _masks(table, rows, scheme, numbers, kinds, [range(scheme.n_labels), ()])


def keeps_presets(table: Table, settings: Settings) -> bool:
    """Whether the table has entities or blocked tokens that decoding must leave as they are."""
    if settings.overwrite or not np.count_nonzero(table.iobs):
        return False
    return bool(is_preset(table.iobs).any())


def is_preset(iobs: Hashes) -> Bools:
    """Return the tokens that are fixed. An O is not: an `entity_ruler` sets it on all the rest."""
    return (iobs == IOB_BEGIN) | (iobs == IOB_INSIDE)


def _masks(
    table: Table,
    rows: Ints,
    scheme: Scheme,
    numbers: Mapping[str, int],
    kinds: Ints,
    free_labels: Sequence[Collection[int]],
) -> Masks:
    labels = np.full(len(table.orths), -1)
    for label, number in numbers.items():
        labels[table.ent_types == get_string_id(label)] = number
    entities = np.where(labels >= 0, np.cumsum(table.iobs == IOB_BEGIN), -1)
    return scheme.mask(
        gather(entities, rows, -1), gather(labels, rows, -1), gather(kinds, rows), free_labels
    )
