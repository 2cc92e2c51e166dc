"""Tokenising conversation quickly.

spaCy's tokenizer stops filling its cache for the rest of a text once it meets a special case such
as `don't`, and in speech that is at once. Here each distinct chunk between spaces goes through it
once, and a doc is put together from the remembered rows.
"""

import re
from collections.abc import Iterable
from itertools import filterfalse
from typing import Any

import numpy as np
from spacy.attrs import NORM, ORTH, SPACY
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from skipner_spacy.core.arrays import Hashes
from skipner_spacy.core.conventions import BREAK

MAX_CACHED_CHUNKS = 200_000
# spaCy takes time quadratic in a chunk's length, so a longer one is only cut where letters end.
MAX_CHUNK_CHARS = 200


class TurnTokenizer:
    """Makes the doc that `nlp.make_doc` would, for a text of any length.

    It differs in very long chunks, and where spaCy lets half an emoticon before a space, as in
    `( :(where`, stop it from seeing the one after.
    """

    def __init__(self, nlp: Language) -> None:
        self.vocab: Any = nlp.vocab  # Its stub lacks `in_memory_zone`.
        self.tokenizer = nlp.tokenizer
        self.splits_at_spaces = type(nlp.tokenizer) is Tokenizer
        # Special cases that hold a space, such as Spanish `EE. UU.`, span two chunks.
        rules = getattr(nlp.tokenizer, "rules", None) or ()
        self.phrases = [rule for rule in rules if " " in rule.strip()]
        # For each chunk, the bytes of one uint64 row of ORTH, NORM and SPACY per token.
        self.rows: dict[str, bytes] = {}

    def __call__(self, text: str) -> Doc:
        """Return the doc for a text whose only whitespace is one space or `BREAK` between words."""
        if not text or not self.splits_at_spaces or any(rule in text for rule in self.phrases):
            return self.tokenizer(text)
        # Strings that are made in a memory zone do not outlive it, so nothing is kept of them.
        known = {} if self.vocab.in_memory_zone else self.rows
        if len(known) > MAX_CACHED_CHUNKS:
            known.clear()
        chunks = text.replace(BREAK, f" {BREAK} ").split(" ")
        if new := set(filterfalse(known.__contains__, chunks)):
            known.update(self._tokenise(new))
        rows: Any = np.frombuffer(b"".join(map(known.__getitem__, chunks)), np.uint64).reshape(
            -1, 3
        )
        spaces = rows[:, 2].astype(bool)
        breaks = np.flatnonzero(rows[:, 0] == self.vocab.strings[BREAK])
        spaces[breaks] = spaces[breaks - 1] = spaces[-1] = False
        doc = Doc(self.vocab, words=rows[:, 0].tolist(), spaces=spaces.tolist())
        return doc.from_array([NORM], rows[:, 1].copy())

    def hash_tokens(self, texts: list[str]) -> list[Hashes]:
        """Return the hashes of the tokens of each text, without the cost of a doc."""
        if not self.splits_at_spaces:
            docs = map(self.tokenizer, texts)
            return [np.array([t.orth for t in doc if t.text.strip()], np.uint64) for doc in docs]
        chunks = [text.split(" ") for text in texts]
        known = dict(self._tokenise(set().union(*chunks)))
        return [np.frombuffer(b"".join(map(known.__getitem__, c)), np.uint64)[::3] for c in chunks]

    def _tokenise(self, chunks: set[str]) -> Iterable[tuple[str, bytes]]:
        usual = [chunk for chunk in chunks if len(chunk) <= MAX_CHUNK_CHARS and chunk != BREAK]
        for chunk in chunks.difference(usual):
            words = re.findall(r"\w+|\W+", chunk)
            doc = Doc(self.vocab, words=words, spaces=[False] * (len(words) - 1) + [True])
            yield chunk, doc.to_array([ORTH, NORM, SPACY]).tobytes()
        if usual:
            # With a line end between them, no special case can match across two chunks.
            rows = self.tokenizer(" \n".join(usual) + " \n").to_array([ORTH, NORM, SPACY])
            ends = np.flatnonzero(rows[:, 2]).tolist()
            starts = [0, *(end + 2 for end in ends[:-1])]
            for chunk, start, end in zip(usual, starts, ends, strict=True):
                yield chunk, rows[start : end + 1].tobytes()
