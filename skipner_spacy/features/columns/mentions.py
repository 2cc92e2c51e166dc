"""What a word's other mentions in its document say of it."""

import numpy as np

from skipner_spacy.core.arrays import Hashes, Ints
from skipner_spacy.core.hashing import probe
from skipner_spacy.core.jit import kernel


@kernel
def find_larger(
    words: Hashes, bounds: Ints, documents: Ints, codes: Hashes, cells: Hashes, larger: Hashes
) -> None:
    """Set the largest code that each token's word has in its doc, where that is not its own.

    `cells` is a hash table from a word in a document to its largest code.
    """
    for s in range(len(bounds)):
        for i in range(bounds[s, 0], bounds[s, 1]):
            if codes[i]:
                key = words[i] + np.uint64(documents[s])
                cell = probe(cells, key)
                cells[cell, 0], cells[cell, 1] = key, max(cells[cell, 1], codes[i])
    for s in range(len(bounds)):
        for i in range(bounds[s, 0], bounds[s, 1]):
            largest = cells[probe(cells, words[i] + np.uint64(documents[s])), 1]
            if largest > codes[i]:
                larger[i] = largest
