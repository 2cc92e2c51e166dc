"""A token's role in an entity, and the BILOU tag that a label and a role make. Tag 0 is O."""

from typing import Any

import numpy as np

from skipner_spacy.core.arrays import Bools, Ints
from skipner_spacy.core.jit import inner_kernel

BEGIN, INSIDE, LAST, UNIT = range(N_ROLES := 4)
# As in `word starts a name`.
ROLE_VERBS = ("starts", "is inside", "ends", "is")


@inner_kernel
def encode_tag(label: Any, role: Any) -> Any:
    """Return the tag of a label and a role, or of arrays of them. Saved files depend on it."""
    return 1 + N_ROLES * label + role


@inner_kernel
def decode_tag(tag: Any) -> tuple[Any, Any]:
    """Return the label and the role of a tag other than O."""
    return (tag - 1) // N_ROLES, (tag - 1) % N_ROLES


@inner_kernel
def role_at(i: int, start: int, end: int) -> int:
    """Return the role of token `i` in the span from `start` to `end`."""
    if i == start:
        return UNIT if i == end - 1 else BEGIN
    return LAST if i == end - 1 else INSIDE


def count_tags(n_labels: int) -> int:
    """Return how many tags some labels have, with O."""
    return int(encode_tag(n_labels, BEGIN))


def find_roles(first: Bools, last: Bools) -> Ints:
    """Return each token's role, given whether it is the first and the last of its entity."""
    return np.where(first, np.where(last, UNIT, BEGIN), np.where(last, LAST, INSIDE))
