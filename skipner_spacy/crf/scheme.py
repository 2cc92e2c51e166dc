"""Tag schemes, and the masks that say which tags a token may take.

A mask is a row of 0 for each allowed tag and `-inf` for the others, which is added to a token's
scores. The scheme's own rules, preset entities and partial labels are all masks.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.core.tags import BEGIN, INSIDE, LAST, UNIT, find_roles

# Which of a label's tags each role takes.
_ROLE_TAGS = {"BIO": (0, 1, 1, 0), "BILOU": (0, 1, 2, 3)}
# The scheme in which each label is one tag and any tag may follow any other, as for POS.
PLAIN = "plain"


class Masks(NamedTuple):
    """Token `i` has the mask `table[ids[i]]`."""

    table: Floats  # [n_masks, n_tags]
    ids: Ints  # [n_tokens]


def as_mask(allowed: Bools) -> Floats:
    """Return 0 where a tag is allowed, and `-inf` elsewhere."""
    return np.where(allowed, 0, -np.inf).astype(np.float32)


class Scheme:
    """The tags for some labels. A further label adds tags at the end and moves none."""

    def __init__(self, name: str, n_labels: int) -> None:
        self.name = name
        self.n_labels = n_labels
        labels = np.arange(n_labels)[:, None]
        # The tag of each label in each role, [n_labels, 4].
        if name == PLAIN:
            self.tags = np.repeat(labels, 4, axis=1)
            self.n_tags = n_labels
        else:
            n_per_label = max(_ROLE_TAGS[name]) + 1
            self.tags = 1 + labels * n_per_label + np.array(_ROLE_TAGS[name])
            self.n_tags = 1 + n_labels * n_per_label
        # The label of each tag, or -1 for O.
        self.labels = np.full(self.n_tags, -1)
        self.labels[self.tags] = labels
        self.opens = self._having_roles(BEGIN, UNIT)
        self.closes = self._having_roles(LAST, UNIT)
        legal = np.outer(self.closes, self.opens)
        legal[self.tags[:, [BEGIN, INSIDE], None], self.tags[:, None, [INSIDE, LAST]]] = True
        self.start_mask, self.end_mask = as_mask(self.opens), as_mask(self.closes)
        self.transition_mask = as_mask(legal)

    def _having_roles(self, *roles: int) -> Bools:
        having = self.labels < 0
        having[self.tags[:, roles]] = True
        return having

    def mask(
        self, entities: Ints, labels: Ints, kinds: Ints, free_labels: Sequence[Collection[int]]
    ) -> Masks:
        """Return the masks that fix some entities and restrict the tokens between them.

        `entities` numbers each token's entity and `labels` gives its label, which is -1 outside
        all entities. Such a token `i` may be O or take the labels `free_labels[kinds[i]]`.
        """
        changes = entities[1:] != entities[:-1]
        first, last = np.r_[True, changes], np.r_[changes, True]
        between = np.array([np.isin(self.labels, [-1, *free]) for free in free_labels])
        # In BIO, nothing else keeps the next token from continuing a fixed entity.
        follows_entity = np.r_[False, labels[:-1] >= 0]
        allowed = np.vstack([np.eye(self.n_tags, dtype=bool), between, between & self.opens])
        ids = (self.n_tags + kinds + len(between) * follows_entity).astype(np.int32)
        fixed = labels >= 0
        ids[fixed] = self.tags[labels[fixed], find_roles(first[fixed], last[fixed])]
        return Masks(as_mask(allowed), ids)

    def spans(self, tags: Ints) -> Ints:
        """Return the rows (start, end, label) of the entities in a legal tag sequence."""
        inside = tags.nonzero()[0]
        if not len(inside):
            return np.empty((0, 3), dtype=np.int64)
        first = self.opens[tags[inside]]
        spans = np.empty((np.count_nonzero(first), 3), dtype=np.int64)
        spans[:, 0] = inside[first]
        spans[:-1, 1] = inside[:-1][first[1:]] + 1
        spans[-1, 1] = inside[-1] + 1
        spans[:, 2] = self.labels[tags[spans[:, 0]]]
        return spans
