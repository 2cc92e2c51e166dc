"""Labelled text as a speech recogniser would write it."""

from functools import lru_cache

import numpy as np
from spacy.tokens import Doc

from skipner_spacy.core.conventions import BREAK, IOB_BEGIN, IOB_INSIDE, IOB_OUTSIDE
from skipner_spacy.formats.labelled.docs import copy_marked_labels, number_sequences

_KEPT: list[int | str] = ["ENT_IOB", "ENT_TYPE", "TAG"]


def speech_form(doc: Doc) -> Doc:
    """Return a copy in lower case, without the tokens that have no letter or digit.

    It keeps the entities, the unknown tokens, `Token.tag_` and the marked labels, and has one
    `BREAK` between sequences.
    """
    positions, numbers = number_sequences(doc)
    table = doc.to_array(["ORTH", "SPACY", *_KEPT]).reshape(-1, 2 + len(_KEPT))
    types, inverse = np.unique(table[positions, 0], return_inverse=True)
    words = np.array([_spoken(doc.vocab.strings[orth]) for orth in types.tolist()], object)[inverse]
    is_spoken = words != ""
    words, positions, numbers = words[is_spoken], positions[is_spoken], numbers[is_spoken]
    if not len(words):
        return copy_marked_labels(doc, Doc(doc.vocab))

    rows = table[positions, 2:]
    iobs = rows[:, 0]
    # An entity that lost its first token begins at the next one.
    entities = np.cumsum(table[:, 2] == IOB_BEGIN)[positions]
    iobs[(iobs == IOB_INSIDE) & (np.diff(entities, prepend=0) > 0)] = IOB_BEGIN

    is_last = np.diff(numbers) > 0
    is_apart = (table[positions[:-1], 1] == 1) | (np.diff(positions) > 1)
    spaces = np.append(is_apart & ~is_last, False)
    cuts = np.flatnonzero(is_last) + 1
    breaks = np.zeros((len(cuts), len(_KEPT)), rows.dtype)
    breaks[:, 0] = IOB_OUTSIDE * iobs.any()
    spoken = Doc(
        doc.vocab,
        words=np.insert(words, cuts, BREAK).tolist(),
        spaces=np.insert(spaces, cuts, False).tolist(),
    )
    spoken.from_array(_KEPT, np.insert(rows, cuts, breaks, axis=0))  # type: ignore[arg-type]
    return copy_marked_labels(doc, spoken)


@lru_cache(maxsize=1 << 16)
def _spoken(text: str) -> str:
    return text.lower() if any(map(str.isalnum, text)) else ""
