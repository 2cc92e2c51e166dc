"""The text format of word2vec: a line with the table's size, then a word and its values on each.

GloVe's is the same without the first line.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from skipner_spacy.core.arrays import Floats
from skipner_spacy.core.files import replacing
from skipner_spacy.formats.inputs import read_lines

_HEADER = re.compile(r"([0-9]+) ([0-9]+)")
_NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]+(e[-+]?[0-9]+)?", re.IGNORECASE)
_MAX_LINE_CHARS = 100_000


def read_vectors(path: Path) -> Iterator[tuple[str, Floats]]:
    """Yield each word with its vector. A word may hold spaces, as a few of GloVe's do."""
    lines = _numbered_lines(path)
    first = next(lines, None)
    if first is None:
        raise ValueError(f"{path} holds no vectors.")
    if header := _HEADER.fullmatch(first[1]):
        n_promised, n_dimensions = map(int, header.groups())
    else:
        n_promised, n_dimensions = None, first[1].count(" ")
        lines = itertools.chain([first], lines)
    n_read = 0
    for number, line in lines:
        word, *values = line.rsplit(" ", n_dimensions)
        problem = f"{path}, line {number}: expected a word and {n_dimensions or 'its'} numbers"
        has_more = " " in word and _NUMBER.fullmatch(word.rpartition(" ")[2])
        if not values or len(values) < n_dimensions or has_more:
            raise ValueError(f"{problem}, with spaces between them, not {line[:60]!r}.")
        try:
            vector = np.array(values, dtype=np.float32)
        except ValueError as error:
            raise ValueError(f"{problem}; {error}.") from error
        n_read += 1
        yield word, vector
    if n_promised not in (None, n_read):
        raise ValueError(
            f"{path}: its first line says {n_promised:,} words, and it has {n_read:,}."
        )


def _numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Only spaces and tabs part the fields: other whitespace occurs as words."""
    for number, line in enumerate(read_lines(path, max_chars=_MAX_LINE_CHARS + 1), 1):
        if len(line.removesuffix("\n")) > _MAX_LINE_CHARS:
            raise ValueError(f"{path}, line {number}: over {_MAX_LINE_CHARS:,} characters long.")
        if fields := list(filter(None, line.rstrip("\n").replace("\t", " ").split(" "))):
            yield number, " ".join(fields)


def write_vectors(words: Sequence[str], vectors: Floats, path: Path) -> None:
    line = "%s" + " %.5g" * vectors.shape[1] + "\n"
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{len(words)} {vectors.shape[1]}\n")
        for word, vector in zip(words, vectors, strict=True):
            # Unicode normalisation can put a space in a key, and the format has no way to hold it.
            file.write(line % ("_".join(word.split()), *vector.tolist()))
