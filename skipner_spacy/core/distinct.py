"""Numbering the distinct values of a long array of hashes."""

import numpy as np

from skipner_spacy.core.arrays import Hashes, Ints
from skipner_spacy.core.hashing import index_of


def number_distinct(hashes: Hashes) -> tuple[Hashes, Ints]:
    """Return the distinct hashes in order, and the int32 index of each hash among them.

    This is `np.unique` with `return_inverse`, which sorts indices and is several times as slow.
    """
    ordered = np.sort(hashes)
    distinct = np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
    # A table does not hold 0, which comes first.
    return distinct, np.maximum(index_of(distinct).find(hashes), 0)
