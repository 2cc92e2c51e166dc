"""WordNet as the arrays that tagging reads, which a model carries with it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.core.file_formats import WORDNET
from skipner_spacy.core.storage import pack, require, unpacking
from skipner_spacy.knowledge.categories import N_LEVELS
from skipner_spacy.knowledge.wordnet import PARTS

Lines = NDArray[np.uint8]


class Network(NamedTuple):
    """Compiled WordNet. A *form* is a lemma or its inflection; a *candidate* is a form's sense."""

    forms: Lines  # their keys, as `words.phrase_piece` gives them
    stems: Ints  # [n_forms]: the form of its likeliest lemma
    rarities: Floats  # [n_forms]: a stem's inverse document frequency over the signatures
    first_candidates: Ints  # [n_forms + 1]
    synsets: Ints  # [n_candidates]
    priors: Floats  # [n_candidates]: the log of the sense's smoothed count
    are_names: Bools  # [n_candidates]: whether WordNet writes it with a capital
    parts: Ints  # [n_synsets]: indices in `PARTS`
    categories: Ints  # [n_synsets, N_LEVELS]: lines of `names` from 1, or 0 for none
    topics: Ints  # [n_synsets]: likewise
    first_clues: Ints  # [n_synsets + 1]
    clues: Ints  # the stems in each synset's signature, sorted
    names: Lines

    def to_bytes(self) -> bytes:
        """Return the content of the network's file."""
        return pack(WORDNET, {}, self._asdict())

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "Network":
        """Load and check what `to_bytes` returned. `name` is for messages."""
        with unpacking(WORDNET, data, name) as (_, arrays):
            network = cls(*(arrays[field] for field in cls._fields))
            require(network._is_sound(), "its arrays do not fit each other")
            return network

    def _is_sound(self) -> bool:
        n_forms, n_names = (x.tobytes().decode().count("\n") for x in (self.forms, self.names))
        n_candidates, n_synsets, n_clues = self.synsets.size, self.parts.size, self.clues.size
        # Each array's type, its shape and, if it holds indices, what they stay below.
        layout: list[tuple[Any, ...]] = [
            (self.forms, np.uint8, (self.forms.size,), None),
            (self.stems, np.int32, (n_forms,), n_forms),
            (self.rarities, np.float32, (n_forms,), None),
            (self.first_candidates, np.int32, (n_forms + 1,), n_candidates + 1),
            (self.synsets, np.int32, (n_candidates,), n_synsets),
            (self.priors, np.float32, (n_candidates,), None),
            (self.are_names, np.bool_, (n_candidates,), None),
            (self.parts, np.int32, (n_synsets,), len(PARTS)),
            (self.categories, np.int32, (n_synsets, N_LEVELS), n_names + 1),
            (self.topics, np.int32, (n_synsets,), n_names + 1),
            (self.first_clues, np.int32, (n_synsets + 1,), n_clues + 1),
            (self.clues, np.int32, (n_clues,), n_forms),
            (self.names, np.uint8, (self.names.size,), None),
        ]
        return n_synsets > 0 and all(
            (array.dtype, array.shape) == (dtype, shape)
            and (limit is None or ((array >= 0) & (array < limit)).all())
            for array, dtype, shape, limit in layout
        )
