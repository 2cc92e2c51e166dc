"""What a word's other mentions in its document say of it."""

import numpy as np

from skipner_spacy.core.arrays import Hashes, Ints
from skipner_spacy.core.hashing import probe
from skipner_spacy.core.jit import kernel
from skipner_spacy.features.columns.base import View


def larger_elsewhere(view: View, name: str, codes: Hashes) -> Hashes:
    """Return the largest code that each token's word has in its doc, or 0 if that is its own.

    `name` is that of the column, under which a memory keeps the codes.
    """
    tokens, larger = view.tokens, np.zeros(len(codes), dtype=np.uint64)
    if (n_codes := int(np.count_nonzero(codes))) or tokens.memory:
        cells = tokens.word_table(name, n_codes)
        _find_larger(view["word"].codes, tokens.bounds, tokens.documents, codes, cells, larger)
    return larger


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
                cells[cell, 0], cells[cell, 1] = key, max(cells[cell, 1], codes[i])
    for s in range(len(bounds)):
        for i in range(bounds[s, 0], bounds[s, 1]):
            largest = cells[probe(cells, words[i] + np.uint64(documents[s])), 1]
            if largest > codes[i]:
                larger[i] = largest
