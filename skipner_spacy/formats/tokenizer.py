"""Tokenising conversation quickly.

spaCy's tokenizer stops filling its cache for the rest of a text once it meets a special case such
as `don't`, and in speech that is at once. Here each distinct chunk between spaces goes through it
once, and a doc is put together from the remembered rows.
"""

import re
import threading
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import NORM, ORTH, SPACY
from spacy.lang.en import EnglishDefaults
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

from skipner_spacy.core.arrays import Hashes
from skipner_spacy.core.batches import in_batches
from skipner_spacy.core.conventions import BREAK
from skipner_spacy.formats.chunks import ChunkCache
from skipner_spacy.formats.long_chunks import MAX_CHUNK_CHARS, cut_long, tokenize

MAX_CACHED_CHUNKS = 500_000
_BATCH_CHARS = 200_000

# Two new chunks in three are a word and perhaps a mark. spaCy's English rules cut those only
# before the mark, but take long to find that out.
_PLAIN_ENGLISH = re.compile(r"([A-Za-z]+)([,?!]|(?<=[a-z])\.|)")
_ATTRS = [ORTH, NORM, SPACY]
# Live calls in several threads share a tokenizer. A lock of its own would stop it being pickled.
_CACHE_LOCK = threading.Lock()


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
        self._rules = getattr(nlp.tokenizer, "rules", None) or {}
        self.phrases = [rule for rule in self._rules if " " in rule.strip()]
        self._is_english = self.splits_at_spaces and _has_english_rules(nlp.tokenizer)
        self.cache = ChunkCache()
        self._break = self.vocab.strings[BREAK]

    def __call__(self, text: str) -> Doc:
        """Return the doc for a text whose only whitespace is one space or `BREAK` between words."""
        if not text or not self.splits_at_spaces or any(map(text.__contains__, self.phrases)):
            return tokenize(self.tokenizer, text)
        with _CACHE_LOCK:
            if len(self.cache) > MAX_CACHED_CHUNKS:
                self.cache = ChunkCache()
            # Strings that are made in a memory zone do not outlive it, so nothing is kept of them.
            cache = ChunkCache() if self.vocab.in_memory_zone else self.cache
            columns, _ = cache.read(text.replace(BREAK, f" {BREAK} "), self._tokenise, self._break)
        doc = Doc(self.vocab, columns[0].tolist(), columns[2].astype(bool).tolist())
        return doc.from_array([NORM], columns[1])

    def any_text(self, text: str) -> Doc:
        """Return the doc of a text with any whitespace, quickly if it has only single spaces."""
        return self(text) if text == " ".join(text.split()) else tokenize(self.tokenizer, text)

    def hash_tokens(self, texts: list[str]) -> list[Hashes]:
        """Return the hashes of the tokens of each text, without the cost of a doc."""
        if not self.splits_at_spaces:
            docs = map(self.tokenizer, texts)
            return [np.array([t.orth for t in doc if t.text.strip()], np.uint64) for doc in docs]
        cache, hashes = ChunkCache(), []
        # A chunk is slow to read at each of its places in the first batch that has it.
        for batch in in_batches(texts, len, _BATCH_CHARS):
            columns, ends = cache.read(" ".join(batch), self._tokenise)
            orths = columns[0].copy()
            bounds = ends[np.cumsum([text.count(" ") + 1 for text in batch]) - 1].tolist()
            hashes += [orths[start:end] for start, end in pairwise([0, *bounds])]
        return hashes

    def _tokenise(self, chunks: list[str]) -> tuple[list[str], Hashes]:
        cut, others, words, spaces = [], [], [], []
        for chunk in chunks:
            if parts := self._cut(chunk):
                cut.append(chunk)
                words += parts
                spaces += [False] * (len(parts) - 1) + [True]
            else:
                others.append(chunk)
        rows: Any = Doc(self.vocab, words, spaces).to_array(_ATTRS)
        if others:
            # With a line end between them, no special case can match across two chunks.
            more = self.tokenizer(" \n".join(others) + " ").to_array(_ATTRS)
            rows = np.concatenate([rows, more[np.append(True, more[:-1, 2] == 0)]])
        return cut + others, rows

    def _cut(self, chunk: str) -> list[str] | None:
        """Return the words of a chunk that need not or must not go through spaCy."""
        if len(chunk) > MAX_CHUNK_CHARS or chunk == BREAK:
            return cut_long(chunk)
        match = self._is_english and _PLAIN_ENGLISH.fullmatch(chunk)
        if match and chunk not in self._rules and match[1] not in self._rules:
            return list(match.groups()) if match[2] else [chunk]
        return None


def _has_english_rules(tokenizer: Any) -> bool:
    """Whether a tokenizer cuts as spaCy's English one does, apart from its special cases."""
    defaults: Any = EnglishDefaults
    usual = {
        "prefix_search": compile_prefix_regex(defaults.prefixes),
        "suffix_search": compile_suffix_regex(defaults.suffixes),
        "infix_finditer": compile_infix_regex(defaults.infixes),
    }
    return tokenizer.token_match is None and all(
        getattr(getattr(tokenizer, name), "__self__", None) == pattern
        for name, pattern in usual.items()
    )
