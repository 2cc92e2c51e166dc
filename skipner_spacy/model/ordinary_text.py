"""Everyday English talk, which shows a model what a small training set leaves out.

A language model wrote `ordinary.txt` for this purpose. It has an utterance on each line.
"""

import re
from collections import ChainMap
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from skipner_spacy.core.arrays import Ints, join_ranges
from skipner_spacy.core.conventions import IOB_OUTSIDE, IOB_UNSET
from skipner_spacy.core.hashing import hash_strings
from skipner_spacy.model.table import Table

# As spaCy's English tokenizer splits this text. Calling that would put its words in the vocab.
_TOKEN = re.compile(r"[DM]r\.|\w+?(?=n't)|n't|'\w+|\w+|\S")
_LINES_PER_DOC = 8


def ordinary_table() -> Table:
    """Return the text, with no annotation."""
    text = Path(__file__).with_name("ordinary.txt").read_text(encoding="utf-8")
    lines = [_TOKEN.findall(line) for line in text.splitlines()]
    words = [word for line in lines for word in line]
    orths = hash_strings(words)
    numbers = np.arange(len(lines)).repeat(list(map(len, lines)))
    return Table(
        orths,
        np.ones(len(words), dtype=bool),
        np.diff(numbers, prepend=-1) > 0,
        numbers // _LINES_PER_DOC,
        np.zeros_like(orths),
        np.zeros_like(orths),
        {},
        dict(zip(orths.tolist(), words, strict=True)),
    )


def with_stand_ins(
    table: Table, spans: Ints, ordinary: Table, random: np.random.Generator
) -> Table:
    """Return the sequences of some entities, with ordinary words in the place of each.

    They show that the words around a name do not make one. Other entities become unknown.
    """
    sequences = np.cumsum(table.breaks)
    is_plain = (ordinary.iobs == IOB_OUTSIDE) & np.array(
        [
            (text := ordinary.strings[orth]).isalpha() and text.islower()
            for orth in ordinary.orths.tolist()
        ]
    )
    words = np.unique(ordinary.orths[is_plain])
    rows = join_ranges(spans[:, 0], spans[:, 1])
    copy = table.take(np.arange(len(table.orths)))
    copy.iobs[copy.ent_types != 0] = IOB_UNSET
    copy.ent_types[:] = 0
    copy.orths[rows], copy.iobs[rows] = random.choice(words, len(rows)), IOB_OUTSIDE
    stores: list[Any] = [ordinary.strings, table.strings]
    kept = np.flatnonzero(np.isin(sequences, sequences[spans[:, 0]]))
    copy = replace(copy.take(kept), strings=ChainMap(*stores))
    copy.breaks[:] = np.diff(sequences[kept], prepend=-1) > 0
    return copy


def joined(first: Table, second: Table, n_docs: int) -> Table:
    """Return one table, in which the second's docs are numbered from `n_docs`."""
    second = replace(second, documents=second.documents + n_docs)
    arrays: Any = {
        name: np.concatenate([array, getattr(second, name)])
        for name, array in vars(first).items()
        if isinstance(array, np.ndarray)
    }
    stores: list[Any] = [second.strings, first.strings]
    arrays["breaks"][len(first.orths)] = True
    return replace(first, **arrays, strings=ChainMap(*stores))
