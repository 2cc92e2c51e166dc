"""Lists of names, and finding them in text however it is tokenised or punctuated.

A phrase's key is its words' pieces (`words.phrase_piece`), joined. Its hash is a polynomial in its
bytes, so the hash of a run of tokens follows from the hashes of their pieces.
"""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.hashing import HashTable, expect, probe
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.lanes import get
from skipner_spacy.core.storage import Arrays, pack_lines, require, unpack_lines
from skipner_spacy.core.tags import encode_tag, role_at
from skipner_spacy.core.words import phrase_piece, word_key

_BASE = np.uint64(0x100000001B3)
_SPACE, _LINE_FEED = ord(" "), ord("\n")
# Matches of this many tokens or more count as equally long.
_MAX_LENGTH = 128
# The table is too large for the CPU's cache, so the first three steps of a search are prefetched.
_AHEAD, _N_EXPECTED = 8, 3


def phrase_key(name: str) -> str:
    """Return the form of a name that is the same across case, punctuation and tokenisation."""
    return "".join([phrase_piece(word_key(word)) for word in name.split()])


def hash_pieces(keys: Sequence[str]) -> Hashes:
    """Return (hash, factor) for each word key: a phrase's hash `h` goes on as `h * factor + hash`.

    Punctuation has (0, 1) and changes nothing. The empty key, for padding, has (0, 0).
    """
    pieces = np.empty((len(keys), 2), dtype=np.uint64)
    _hash_lines(pack_lines([phrase_piece(key) for key in keys]), pieces, np.empty(0, np.uint64))
    if "" in keys:
        pieces[[not key for key in keys]] = 0
    return pieces


def hash_phrases(keys: Sequence[str]) -> Hashes:
    """Return the hash of each phrase key."""
    hashes = np.empty((len(keys), 2), dtype=np.uint64)
    _hash_lines(pack_lines(keys), hashes, np.empty(0, dtype=np.uint64))
    return hashes[:, 0].copy()


class Matcher:
    """Finds the phrases whose keys are the lines of `text`."""

    def __init__(self, text: NDArray[np.uint8]) -> None:
        wholes = np.empty((np.count_nonzero(text == _LINE_FEED), 2), dtype=np.uint64)
        beginnings = np.empty(np.count_nonzero(text == _SPACE), dtype=np.uint64)
        # Read-only like the result of `pack_lines`, so that one compiled form serves both.
        _hash_lines(np.frombuffer(text.data.toreadonly(), np.uint8), wholes, beginnings)
        keys, beginnings = wholes[:, 0].copy(), beginnings[beginnings != 0]
        # A value is twice the phrase's number from 1, or 0, plus 1 if a longer phrase begins so.
        self._table = HashTable(len(keys) + len(beginnings) // 2)
        self._table.add(beginnings, np.ones(len(beginnings), dtype=np.int64))
        self._table.add(keys, 2 * np.arange(1, len(keys) + 1) + (self._table.find(keys) > 0))

    def find(self, pieces: Hashes) -> Ints:
        """Return a row (start, end, phrase) for every match, by start and then by end."""
        matches = np.empty((len(pieces), 3), dtype=np.int64)
        while (n_matches := _match(self._table.cells, pieces, matches)) > len(matches):
            matches = np.empty((n_matches, 3), dtype=np.int64)
        return matches[:n_matches]


class Readings(NamedTuple):
    """For each token, its two likeliest tags according to the phrases that cover it."""

    tags: Ints  # [n_tokens, 2]: from `encode_tag`, or 0
    probabilities: Floats  # [n_tokens, 2]
    phrases: Ints  # [n_tokens, 2]


@dataclass(frozen=True)
class Phrases:
    """Phrases, each with its two most frequent labels."""

    label_names: list[str]
    text: NDArray[np.uint8]  # the keys, as lines
    labels: NDArray[np.uint8]  # [n_phrases, 2]
    shares: NDArray[np.uint8]  # [n_phrases, 2]: how often it is a name with that label, of 255
    magnitudes: NDArray[np.uint8]  # [n_phrases]: log2 of how often it was a name

    @classmethod
    def from_names(cls, label: str, names: Iterable[str]) -> "Phrases":
        """Return a plain list: names that always have one label."""
        keys = sorted(set(map(phrase_key, names)) - {""})
        zeros = np.zeros((len(keys), 2), dtype=np.uint8)
        shares = zeros + np.array([255, 0], dtype=np.uint8)
        return cls([label], pack_lines(keys), zeros, shares, zeros[:, 0].copy())

    def __len__(self) -> int:
        return len(self.labels)

    @functools.cached_property
    def keys(self) -> list[str]:
        """The key of each phrase."""
        return unpack_lines(self.text)

    @functools.cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.text)

    def read(self, pieces: Hashes) -> Readings | None:
        """Divide each token's probability among the phrases that cover it, longest first.

        Returns `None` if no phrase matches, as in most short utterances.
        """
        if not len(matches := self._matcher.find(pieces)):
            return None
        shape = (len(pieces), 2)
        readings = Readings(
            np.zeros(shape, np.int32), np.zeros(shape, np.float32), np.zeros(shape, np.int32)
        )
        free = np.empty(len(pieces), dtype=np.float32)
        _share_out(matches, self.labels, self.shares, free, *readings)
        return readings

    def to_arrays(self) -> Arrays:
        """Return the arrays to save."""
        return {
            "phrase_label_names": pack_lines(self.label_names),
            "phrase_text": self.text,
            "phrase_labels": self.labels,
            "phrase_shares": self.shares,
            "phrase_magnitudes": self.magnitudes,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Phrases":
        """Return the phrases that `to_arrays` saved, after checking the arrays."""
        parts = [arrays[f"phrase_{name}"] for name in ("text", "labels", "shares", "magnitudes")]
        phrases = cls(unpack_lines(arrays["phrase_label_names"]), *parts)
        phrases.text.tobytes().decode()  # This refuses all but UTF-8.
        n_phrases = np.count_nonzero(phrases.text == _LINE_FEED)
        require(
            all(part.dtype == np.uint8 for part in parts)
            and phrases.text.ndim == 1
            and phrases.labels.shape == phrases.shares.shape == (n_phrases, 2)
            and phrases.magnitudes.shape == (n_phrases,)
            and (phrases.labels < len(phrases.label_names)).all(),
            "the arrays of its phrases do not fit each other",
        )
        return phrases


@kernel
def _hash_lines(text: NDArray[np.uint8], lines: Hashes, beginnings: Hashes) -> None:
    """Set (hash, factor) for each line and, if there is room, the hash so far at each space."""
    value, factor = np.uint64(0), np.uint64(1)
    n_lines = n_spaces = 0
    for byte in text:
        if byte == _LINE_FEED:
            lines[n_lines, 0], lines[n_lines, 1] = value, factor
            value, factor = np.uint64(0), np.uint64(1)
            n_lines += 1
            continue
        if byte == _SPACE and n_spaces < len(beginnings):
            beginnings[n_spaces] = value
            n_spaces += 1
        value, factor = value * _BASE + np.uint64(byte), factor * _BASE


@kernel
def _match(cells: Hashes, pieces: Hashes, matches: Ints) -> int:
    """Write as many matches as fit, and return how many there are."""
    n_matches = 0
    for start in range(-_AHEAD, len(pieces)):
        key = np.uint64(0)
        for i in range(start + _AHEAD, start + _AHEAD + _N_EXPECTED):
            if i < len(pieces):
                key = key * get(pieces, 2 * i + 1) + get(pieces, 2 * i)
                expect(cells, key)
        if start < 0 or pieces[start, 0] == 0:
            continue
        key = np.uint64(0)
        for i in range(start, len(pieces)):
            if pieces[i, 1] == 0:
                break
            if pieces[i, 0] == 0:
                continue
            key = key * pieces[i, 1] + pieces[i, 0]
            value = np.int64(cells[probe(cells, key), 1]) - 1
            if value >= 2:
                if n_matches < len(matches):
                    matches[n_matches, 0], matches[n_matches, 1] = start, i + 1
                    matches[n_matches, 2] = value // 2 - 1
                n_matches += 1
            if value < 0 or value % 2 == 0:
                break
    return n_matches


@kernel
def _share_out(
    matches: Ints,
    labels: Ints,
    shares: Ints,
    free: Floats,
    tags: Ints,
    probabilities: Floats,
    phrases: Ints,
) -> None:
    """A match takes its share of what longer matches have left of its tokens."""
    for i in range(len(free)):
        free[i] = 1
    longest = 0
    for m in range(len(matches)):
        longest = max(longest, matches[m, 1] - matches[m, 0])
    for length in range(min(longest, _MAX_LENGTH), 0, -1):
        for m in range(len(matches)):
            start, end, phrase = matches[m, 0], matches[m, 1], matches[m, 2]
            if min(end - start, _MAX_LENGTH) != length:
                continue
            left = 1.0
            for i in range(start, end):
                left = min(left, free[i])
            for rank in range(2):
                probability = left * shares[phrase, rank] / 255
                for i in range(start, end):
                    free[i] -= probability
                    if probability <= max(probabilities[i, 1], 0.005):
                        continue
                    place = 0 if probability > probabilities[i, 0] else 1
                    tags[i, 1], probabilities[i, 1] = tags[i, 0], probabilities[i, 0]
                    phrases[i, 1] = phrases[i, 0]
                    role = role_at(i, start, end)
                    tags[i, place] = encode_tag(np.int64(labels[phrase, rank]), role)
                    probabilities[i, place], phrases[i, place] = probability, phrase
