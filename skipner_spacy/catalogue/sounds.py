"""How words sound, by rough rules of English spelling, and how far apart two spellings are.

A text is compared in three ways: by its *letters*, by its *sounds*, and by its *skeleton*, which
has only the consonants, with one symbol for those that are easily confused.
"""

import re
import string
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.jit import inner_kernel, kernel
from skipner_spacy.spoken.vocabulary import words_of

LETTERS, SOUNDS, SKELETON = range(3)

_NAMES = words_of(
    """ay bee see dee ee ef gee aitch eye jay kay el em en oh pee cue ar es tee you vee doubleyou ex
    why zee"""
)
LETTER_NAMES = dict(zip(string.ascii_lowercase, _NAMES, strict=True))
# In order, on words with a space at each side. Capitals stand for the first sounds of `shoe`,
# `chin`, `jam` and `thin`. A pattern is searched for much faster if it begins with a plain letter.
_REWRITES: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        (" [b-z](?= )", lambda match: f" {LETTER_NAMES[match[0][1]]}"),
        (" (?:[kgp](?=n)|p(?=s)|w(?=r))", " "), (" x", " s"), ("mb ", "m "), ("ph", "f"),
        ("sch", "sk"), ("ch(?=[rln])", "k"), ("tch", "C"), ("ch", "C"), ("s(?:h|s?i(?=on))", "S"),
        ("[tc]i(?=[ao][lnu])", "S"), ("th", "T"), ("c(?=[eiy])", "s"), ("c", "k"),
        ("qu(?=[aeiou])(?!es? )", "kw"), ("q", "k"), ("x", "ks"), ("dge", "Je"), ("g(?=[ey])", "J"),
        ("j", "J"), (" gh", " g"), ("gh", ""), ("h(?:(?![aeiouy])|(?<=[wrk]h))", ""),
        (" eye ", " i "), ("ye ", "i "),
        ("e(?:(?<=[aeiouy][^aeiouy ]e)(?=s? )|(?<=[aeiouy][^aeiouy ]{2}e)(?= ))", ""),
        ("a[iy]", "a"), ("ei", "a"), ("e(?:[ea]|y(?= ))", "i"), ("ie", "i"), ("y(?![aeiou])", "i"),
        ("o(?:a|[ew](?![aeiou]))", "o"), ("o[ou]", "u"), ("ew", "u"), ("ue", "u"),
        ("a[uw](?![aeiou])", "o"),
    ]
]  # fmt: skip
_VOWELS, _GLIDES = "aeiou", "hwy"
_ALIKE = ("pb", "fv", "tdT", "kg", "szSCJ", "nm")
# The skeleton's symbol for each sound, or 0.
_CONSONANTS = np.arange(256, dtype=np.uint8)
for _group, _symbol in [(_VOWELS + _GLIDES, 0), *((group, ord(group[0])) for group in _ALIKE)]:
    _CONSONANTS[list(_group.encode())] = _symbol


class Spellings(NamedTuple):
    """Texts as UTF-8. Way `k` of text `i` runs from `offsets[3 * i + k]` to the next offset."""

    data: Ints  # uint8
    offsets: Ints


def spell_out(texts: Sequence[str]) -> Spellings:
    """Return the letters, sounds and skeleton of texts, which are words with spaces between."""
    lines = " " + " \n ".join(texts) + " "
    letters = _without_spaces(lines)
    for pattern, sound in _REWRITES:
        lines = pattern.sub(sound, lines)
    sounds = _without_spaces(lines)
    data = np.empty(len(letters) + 2 * len(sounds), dtype=np.uint8)
    offsets = np.zeros(3 * len(texts) + 1, dtype=np.int64)
    _interleave(letters, sounds, data, offsets)
    return Spellings(data[: offsets[-1]], offsets)


def _without_spaces(lines: str) -> Ints:
    return np.frombuffer(f"{lines}\n".encode().replace(b" ", b""), dtype=np.uint8)


@inner_kernel
def is_consonant(sound: int) -> bool:
    """Whether a sound has a symbol in the skeleton."""
    return _CONSONANTS[sound] != 0


@inner_kernel
def is_doubled(sound: int, last: int) -> bool:
    """Whether a sound only repeats the one before it, and so is not heard. A digit is."""
    return sound == last and sound > ord("9")


@kernel
def _interleave(letters: Ints, sounds: Ints, data: Ints, offsets: Ints) -> None:
    n_bytes = i = j = 0
    for at in range(0, len(offsets) - 1, 3):
        while letters[i] != ord("\n"):
            data[n_bytes], n_bytes, i = letters[i], n_bytes + 1, i + 1
        offsets[at + SOUNDS], last = n_bytes, 0
        while sounds[j] != ord("\n"):
            if not is_doubled(sounds[j], last):
                data[n_bytes], n_bytes = sounds[j], n_bytes + 1
            last, j = sounds[j], j + 1
        offsets[at + SKELETON] = n_bytes
        for k in range(offsets[at + SOUNDS], offsets[at + SKELETON]):
            if is_consonant(data[k]):
                data[n_bytes], n_bytes = _CONSONANTS[data[k]], n_bytes + 1
        offsets[at + 3], i, j = n_bytes, i + 1, j + 1


def _edit_costs(groups: dict[str, float], gaps: dict[str, float]) -> Floats:
    """Return the cost of each byte in place of each other. Byte 0 stands for a gap."""
    costs = np.ones((256, 256), dtype=np.float32)
    for group, cost in groups.items():
        costs[np.ix_(list(group.encode()), list(group.encode()))] = cost
    for group, cost in gaps.items():
        costs[0, list(group.encode())] = costs[list(group.encode()), 0] = cost
    np.fill_diagonal(costs, 0)
    return costs


LETTER_COSTS = _edit_costs({}, {})
SOUND_COSTS = _edit_costs(
    {"pbfv": 0.7, "lr": 0.7, "ptk": 0.7, "bdg": 0.7, "fTs": 0.7, _VOWELS + _GLIDES: 0.6}
    | dict.fromkeys(_ALIKE, 0.5)
    | {_VOWELS: 0.4, "sz": 0.2},
    {_VOWELS + _GLIDES: 0.6},
)


@kernel
def edit_distance(
    said: Ints, n_said: int, data: Ints, start: int, end: int, costs: Floats, limit: float,
    row: Floats,
) -> float:  # fmt: skip
    """Return the least cost of turning `said[:n_said]` into `data[start:end]`.

    It may return any cost above `limit` once that is sure. `row` is scratch, longer than `n_said`.
    """
    first = 0
    while first < n_said and start < end and said[first] == data[start]:
        first, start = first + 1, start + 1
    while first < n_said and start < end and said[n_said - 1] == data[end - 1]:
        n_said, end = n_said - 1, end - 1
    row[first] = 0
    for i in range(first, n_said):
        row[i + 1] = row[i] + costs[0, said[i]]
    for j in range(start, end):
        listed, diagonal = data[j], row[first]
        gap = costs[0, listed]
        row[first] = least = left = diagonal + gap
        for k in range(np.uint64(first), np.uint64(n_said)):
            above = row[k + np.uint64(1)]
            best = min(diagonal + costs[listed, said[k]], above + gap)
            row[k + np.uint64(1)] = left = min(best, left + costs[0, said[k]])
            diagonal, least = above, min(least, left)
        if least > limit:
            return least
    return row[n_said]
