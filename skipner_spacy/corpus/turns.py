"""Labelled text as lists of words, which are easier to rewrite than a `Doc`."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, ORTH
from spacy.tokens import Doc
from spacy.vocab import Vocab

from skipner_spacy.core.conventions import BREAK, IOB_BEGIN, IOB_INSIDE, IOB_OUTSIDE, IOB_UNSET


class Chunk(NamedTuple):
    """An entity, or a word outside all entities."""

    words: list[str]
    label: str | None = ""  # empty for no entity, and `None` if that is not known


Turn = list[Chunk]


def doc_to_turns(doc: Doc) -> list[Turn]:
    """Return the parts of a doc between its `BREAK`s."""
    strings = doc.vocab.strings
    turns: list[Turn] = [[]]
    for orth, iob, label in doc.to_array([ORTH, ENT_IOB, ENT_TYPE]).tolist():
        if (word := strings[orth]) == BREAK:
            turns.append([])
        elif iob == IOB_INSIDE and turns[-1]:
            turns[-1][-1].words.append(word)
        else:
            turns[-1].append(Chunk([word], None if iob == IOB_UNSET else strings[label]))
    return [turn for turn in turns if turn]


def turns_to_doc(turns: Iterable[Turn], vocab: Vocab) -> Doc:
    """Return the turns as a doc, with a space after each word and a `BREAK` between them."""
    words: list[str] = []
    rows = []
    for turn in turns:
        for chunk, label in (Chunk([BREAK]), *turn) if words else turn:
            words += chunk
            if label:
                ent_type = vocab.strings.add(label)
                rows += [(IOB_INSIDE if i else IOB_BEGIN, ent_type) for i in range(len(chunk))]
            else:
                rows += [(IOB_UNSET if label is None else IOB_OUTSIDE, 0)] * len(chunk)
    array: Any = np.array(rows, dtype=np.uint64).reshape(-1, 2)
    return Doc(vocab, words=words).from_array([ENT_IOB, ENT_TYPE], array)
