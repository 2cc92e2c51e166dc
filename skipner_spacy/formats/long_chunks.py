"""Keeping long runs without a space from spaCy's tokenizer, which takes quadratic time there."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.attrs import NORM, ORTH, SPACY
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

MAX_CHUNK_CHARS = 200

_LONG_CHUNK = re.compile(rf"(?<!\S)(\S{{{MAX_CHUNK_CHARS + 1},}})( ?)")


def cut_long(chunk: str) -> list[str]:
    """Return the tokens of a long chunk, which is only cut where letters and digits end."""
    return re.findall(r"\w+|\W+", chunk)


def tokenize(tokenizer: Callable[[str], Doc], text: str) -> Doc:
    """Return `tokenizer(text)`, but with `cut_long` for each long chunk."""
    if type(tokenizer) is not Tokenizer or len(parts := _LONG_CHUNK.split(text)) == 1:
        return tokenizer(text)
    docs = [tokenizer(parts[0])]
    for chunk, space, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        words = cut_long(chunk)
        docs.append(Doc(docs[0].vocab, words, [False] * (len(words) - 1) + [bool(space)]))
        docs.append(tokenizer(rest))
    # `Doc.from_docs` would start a sentence with each part.
    rows: Any = np.concatenate([doc.to_array([ORTH, SPACY, NORM]) for doc in docs])
    whole = Doc(docs[0].vocab, rows[:, 0].tolist(), rows[:, 1].astype(bool).tolist())
    return whole.from_array([NORM], rows[:, 2].copy())
