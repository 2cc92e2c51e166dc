"""Telling quickly where in a text a known item may be mentioned, since reading units is slow.

A word, or the start of an item, is held as one number: the bytes of its first eight characters.
"""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np

from skipner_spacy.conversations.redaction.units import CONTRACTIONS, LINKS, NUMBER_WORDS
from skipner_spacy.core.arrays import Hashes, Ints
from skipner_spacy.core.hashing import HashTable, probe
from skipner_spacy.core.jit import inner_kernel, kernel
from skipner_spacy.spoken.numbers import DIGITS
from skipner_spacy.spoken.vocabulary import RADIO_ALPHABET, SMALL_ORDINALS

PREFIX_CHARS = 8

# The kinds of word. A PLAIN word and a LETTER stand for their own characters, and a SKIPPED one for
# none. EXAMPLE may go on with a letter, as in `m for mother`, and NOT is the end of `don't`. What
# any OTHER stands for is left to `read_units`.
_PLAIN, _LETTER, _SKIPPED, _EXAMPLE, _OTHER, _NOT = range(6)
# What an item's start is, as `_look_up` gives it. It gives 0 for any other characters.
_PART, _WHOLE = 1, 2
# One byte stands for each character. All letters and digits outside ASCII have these two.
_OTHER_LETTER, _OTHER_DIGIT = ord("A"), ord("B")
_NOT_PLAIN = re.compile(r"[^\0-@\[-\x7f]")
_APOSTROPHE, _T = ord("'"), ord("t")


class Starts:
    """Knows how the items of a conversation begin."""

    def __init__(self) -> None:
        self._table = HashTable()
        self._new: dict[int, int] = {}

    def add(self, key: str) -> None:
        """Note the characters of an item, as `word_chars` gives them."""
        start = key.encode()[:PREFIX_CHARS]
        for n_bytes in range(1, len(start)):
            self._new.setdefault(_pack(start[:n_bytes]), _PART)
        self._new[_pack(start)] = _WHOLE

    def find(self, folded: str, *, has_codes: bool) -> list[int]:
        """Return the offsets of all words at which a mention starts, and of a few others.

        With `has_codes`, a run of dictated characters counts as a mention.
        """
        if self._new:
            _add_to(self._table, self._new.items())
            self._new.clear()
        plain = folded if folded.isascii() else _NOT_PLAIN.sub(_stand_in, folded)
        data = np.frombuffer(f" {plain} ".encode(), np.uint8)
        words, starts = np.empty((len(data), 3), np.uint64), np.empty(len(data), np.int64)
        n_words = _read_words(data, _special_words().cells, words, starts)
        n_kept = _keep_starts(words[:n_words], self._table.cells, has_codes, starts)
        return starts[:n_kept].tolist()


def _pack(start: bytes) -> int:
    return int.from_bytes(start, "little")


def _add_to(table: HashTable, pairs: Iterable[tuple[int, int]]) -> None:
    keys, values = np.array(list(pairs), np.uint64).T.copy()
    table.add(keys, values.astype(np.int64) - 1)


def _stand_in(match: re.Match[str]) -> str:
    char = match[0]
    return chr(_OTHER_DIGIT) if char.isdecimal() else chr(_OTHER_LETTER) if char.isalnum() else " "


@cache
def _special_words() -> HashTable:
    """Return the table of each word's kind or, for the name of a digit, of that digit's byte."""
    kinds = {
        **{word: _SKIPPED if len(word) < PREFIX_CHARS else _OTHER for word in LINKS},
        **dict.fromkeys(["for", "as"], _EXAMPLE),
        **dict.fromkeys([*NUMBER_WORDS, *RADIO_ALPHABET, "ray", "hundred", "thousand"], _OTHER),
        **{word: ord(str(digit)) for word, digit in DIGITS.items()},
        **{word: ord(str(digit)) for digit, word in enumerate(SMALL_ORDINALS[1:10], 1)},
        **{f"'{word}": _SKIPPED for word in CONTRACTIONS},
    }
    starts = (word.replace("o", "0").encode()[:PREFIX_CHARS] for word in kinds)
    _add_to(table := HashTable(), zip(map(_pack, starts), kinds.values(), strict=True))
    return table


@inner_kernel
def _look_up(cells: Hashes, packed: np.uint64) -> int:
    return int(np.int64(cells[probe(cells, packed), 1]))


@inner_kernel
def _group(byte: int) -> int:
    """Return 1 for a letter, 2 for a digit and 0 for anything else."""
    if ord("a") <= byte <= ord("z") or byte == _OTHER_LETTER:
        return 1
    return 2 if ord("0") <= byte <= ord("9") or byte == _OTHER_DIGIT else 0


@kernel
def _read_words(data: np.ndarray, special: Hashes, words: Hashes, starts: Ints) -> int:
    """Write the number, length and kind of each run of letters or of digits; return how many."""
    n_words, end = 0, 1
    while end < len(data):
        start, group = end, _group(data[end])
        if not group:
            end += 1
            continue
        packed, is_ascii = np.uint64(0), True
        while _group(data[end]) == group:
            if end - start < PREFIX_CHARS:
                byte = ord("0") if data[end] == ord("o") else data[end]
                packed |= np.uint64(byte) << np.uint64(8 * (end - start))
            is_ascii &= data[end] != _OTHER_LETTER
            end += 1
        length = end - start
        kind = _look_up(special, packed) or (_LETTER if length == 1 else _PLAIN)
        if group == 2 or not is_ascii or _group(data[start - 1]) or _group(data[end]):
            kind = _OTHER
        elif kind >= ord("0"):
            packed, length = np.uint64(kind), 1
            kind = _OTHER if data[end] == _APOSTROPHE else _LETTER
        elif data[start - 1] == _APOSTROPHE and _group(data[start - 2]) and length < 3:
            contraction = packed << np.uint64(8) | np.uint64(_APOSTROPHE)
            kind = _NOT if packed == _T else _look_up(special, contraction) or kind
        words[n_words, 0], words[n_words, 1], words[n_words, 2] = packed, length, kind
        starts[n_words] = start - 1
        n_words += 1
    return n_words


@kernel
def _keep_starts(words: Hashes, cells: Hashes, has_codes: bool, starts: Ints) -> int:
    """Move to the front the starts from which the words may spell an item; return how many."""
    n_kept = 0
    for i in range(len(words)):
        kind = words[i, 2]
        if kind != _SKIPPED and kind != _NOT and _may_start(words, i, cells, has_codes):
            starts[n_kept] = starts[i]
            n_kept += 1
    return n_kept


@inner_kernel
def _may_start(words: Hashes, first: int, cells: Hashes, has_codes: bool) -> bool:
    packed, n_chars, may_be_code, last_kind = np.uint64(0), 0, has_codes, _PLAIN
    for i in range(first, len(words)):
        kind = int(np.int64(words[i, 2]))
        if kind == _SKIPPED:
            continue
        if kind >= _OTHER or (kind == _EXAMPLE and last_kind == _LETTER):
            return True
        packed |= words[i, 0] << np.uint64(8 * n_chars)
        n_chars += int(np.int64(words[i, 1]))
        may_be_code &= kind == _LETTER
        found = _look_up(cells, packed)
        if found == _WHOLE or (may_be_code and i > first):
            return True
        if n_chars >= PREFIX_CHARS or not (found or may_be_code):
            return False
        last_kind = kind
    return False
