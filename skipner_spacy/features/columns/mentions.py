"""What a word's other mentions in its document say of it."""

import numpy as np

from skipner_spacy.core.arrays import Hashes, Ints
from skipner_spacy.core.hashing import probe
from skipner_spacy.core.jit import kernel
from skipner_spacy.features.columns.base import View


def find_larger(view: View, name: str, codes: Hashes, larger: Hashes) -> None:
    """Set the largest code that each token's word has in its doc, where that is not its own.

    A conversation that comes in parts remembers the codes under `name`.
    """
    tokens, n_codes = view.tokens, int(np.count_nonzero(codes))
    if n_codes or tokens.memory:
        cells = tokens.word_table(name, n_codes)
        _find_larger(view["word"], tokens.bounds, tokens.documents, codes, cells, larger)


@kernel
def _find_larger(
    words: Hashes, bounds: Ints, documents: Ints, codes: Hashes, cells: Hashes, larger: Hashes
) -> None:
    """`cells` is a hash table from a word in a document to its largest code."""
    for s in range(len(bounds)):
        for i in range(bounds[s, 0], bounds[s, 1]):
            if codes[i]:
                key = words[i] + np.uint64(documents[s])
                cell = probe(cells, key)
                if codes[i] > cells[cell, 1]:
                    cells[cell, 0], cells[cell, 1] = key, codes[i]
    for s in range(len(bounds)):
        for i in range(bounds[s, 0], bounds[s, 1]):
            largest = cells[probe(cells, words[i] + np.uint64(documents[s])), 1]
            if largest > codes[i]:
                larger[i] = largest
