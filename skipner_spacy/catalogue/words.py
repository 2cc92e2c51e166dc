"""What matching needs to know of each word of the talk, worked out once for each."""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from skipner_spacy.catalogue.forms import plain_words
from skipner_spacy.catalogue.sounds import Spellings, spell_out
from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.hashing import HashTable
from skipner_spacy.core.words import word_key
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.lexicon.lexicon import Lexicon

MAX_CACHED_WORDS = 200_000
# The columns of a word's traits.
RARITY, CAPITALS, KIND = range(3)
# The kinds of token. A name begins with a WORD, and may run over a MARK, a STOP or a FILLER.
WORD, FILLER, CLITIC, MARK, STOP = range(5)
# Rarity is log2 of a word's rank by frequency, and this for a word that the lexicon lacks.
UNKNOWN_RARITY = 17.0

_KINDS = {
    **dict.fromkeys(["uh", "um", "er", "erm"], FILLER),
    **dict.fromkeys(["'s", "'re", "'ve", "'ll", "'d", "'m", "n't"], CLITIC),
    **dict.fromkeys([".", ",", "?", "!", ";", ":", "...", "--", "—"], STOP),
}


class Words(NamedTuple):
    """Some tokens, and tables with a row for each of their word types."""

    types: Ints  # [n_positions]: the row, or -1 for padding
    spellings: Spellings
    traits: Floats  # [n_rows, 3]


def look_up(keys: Sequence[str], lexicon: Lexicon | None) -> tuple[Floats, Floats]:
    """Return the rarity of each word, and the share of its uses that have capitals.

    With no lexicon, nothing tells names from other words, so all get middling values.
    """
    if lexicon is None:
        return np.full(len(keys), 13.0), np.full(len(keys), 0.5)
    rows = lexicon.find(keys)
    for i, key in enumerate(keys):
        if not key.isalnum() and lexicon.words[rows[i]] != key:
            rows[i] = -1  # For `i.b.m`, the lexicon gives the row of `i`.
    shares = lexicon.case_shares[rows].astype(np.float64) ** 2
    capitals = 1 - shares[:, 0] / np.maximum(shares.sum(axis=1), 1)
    rarities = np.log2(rows + 2).clip(max=UNKNOWN_RARITY)
    return np.where(rows < 0, UNKNOWN_RARITY, rarities), np.where(rows < 0, 1.0, capitals)


class WordCache:
    """The rows of the word types met so far. Threads may share one, as no row ever changes."""

    def __init__(self, lexicon: Lexicon | None) -> None:
        self.lexicon = lexicon
        self._lock = threading.Lock()
        self._clear()

    def _clear(self) -> None:
        self._rows = HashTable()
        self._spellings = Spellings(np.zeros(0, dtype=np.uint8), np.zeros(1, dtype=np.int64))
        self._traits: Floats = np.zeros((0, 3), dtype=np.float32)

    def read(self, tokens: Tokens) -> Words:
        """Return the tokens' words."""
        with self._lock:
            if len(self._rows) > MAX_CACHED_WORDS:
                self._clear()
            types = self._rows.find(tokens.orths)
            if len(new := tokens.orths[(types < 0) & (tokens.orths != 0)]):
                n_rows, distinct = len(self._rows), np.unique(new)
                self._append(n_rows, list(map(word_key, tokens.texts(distinct))))
                self._rows.add(distinct, n_rows + np.arange(len(distinct)))
                types = self._rows.find(tokens.orths)
            return Words(types, self._spellings, self._traits)

    def _append(self, n_rows: int, keys: list[str]) -> None:
        texts = [" ".join(plain_words(key)) for key in keys]
        kinds = [_KINDS.get(k, WORD if text else MARK) for k, text in zip(keys, texts, strict=True)]
        (data, offsets), added = self._spellings, spell_out(texts)
        n_bytes = offsets.item(3 * n_rows)
        self._spellings = Spellings(
            _put(data, n_bytes, added.data), _put(offsets, 3 * n_rows, added.offsets + n_bytes)
        )
        traits = np.array([*look_up(keys, self.lexicon), kinds]).T
        self._traits = _put(self._traits, n_rows, traits)


def _put(array: Any, start: int, rows: Any) -> Any:
    """Write rows into an array or, if it is too short, into a longer copy."""
    if (end := start + len(rows)) > len(array):
        array = np.resize(array, (2 * end, *array.shape[1:]))
    array[start:end] = rows
    return array
