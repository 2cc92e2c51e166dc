"""Finding the forms that are near to a run of words, without comparing it with each.

A form is filed under the hash of its skeleton, and under those of its skeleton less any one
consonant. A run of words is looked up in the same ways, which finds the forms whose skeletons
differ from its own by one edit (symmetric deletion). Only those are compared with it.
"""

from bisect import bisect_left

import numpy as np

from skipner_spacy.catalogue.exact import BASE, ONE
from skipner_spacy.catalogue.filters import filter_of, may_hold
from skipner_spacy.catalogue.sounds import (
    LETTER_COSTS,
    SKELETON,
    SOUND_COSTS,
    SOUNDS,
    Spellings,
    edit_distance,
    is_consonant,
    is_doubled,
)
from skipner_spacy.catalogue.words import KIND, MARK, WORD, Words
from skipner_spacy.core.arrays import Bools, Floats, Hashes, Ints
from skipner_spacy.core.hashing import index_of
from skipner_spacy.core.jit import inner_kernel, kernel

# The most tokens in a run, and in one that has no token that is suspected of being in a name.
_MAX_TOKENS, _MAX_PLAIN_TOKENS = 6, 3
# The most bytes in a run's letters and sounds together.
_MAX_BYTES = 128
# A key with fewer consonants than this, or with more forms than that, tells too little.
_MIN_SKELETON, _MAX_SHARING = 3, 8
# With more names than each of these, a key needs one more consonant, and a match must be nearer.
_CROWDED = (10_000, 50_000)
# The most that two texts may differ by, as a share of the longer one.
_MAX_LETTER_ERROR, _MAX_SOUND_ERROR = 0.45, 0.25
_POWERS = np.r_[ONE, np.full(_MAX_BYTES, BASE).cumprod()]
# A text's summary has a bit for each letter that it holds, and its length above those.
_LENGTH_SHIFT = np.uint64(56)


class NearIndex:
    """Some forms. Only the first `n_names` are filed with deletions."""

    def __init__(self, forms: Spellings, n_names: int) -> None:
        crowding = bisect_left(_CROWDED, n_names)
        self._forms, self._shortest, self._leeway = forms, _MIN_SKELETON + crowding, 0.8**crowding
        lengths = np.diff(forms.offsets)[SKELETON::3]
        keys = np.empty(lengths[:n_names].sum() + len(lengths), dtype=np.uint64)
        owners, summaries = np.empty(len(keys), np.int32), np.empty(len(lengths), np.uint64)
        prefixes = np.zeros(_MAX_BYTES + 1, dtype=np.uint64)
        n_keys = _file_forms(*forms, n_names, self._shortest, prefixes, keys, owners, summaries)
        order = keys[:n_keys].argsort(kind="stable")
        keys, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
        is_kept = counts <= _MAX_SHARING
        self._filter, self._keys = filter_of(keys[is_kept]), index_of(keys[is_kept])
        # Each key has a range of these two arrays.
        self._ranges = np.stack([starts, starts + counts], axis=1)[is_kept].astype(np.int32)
        self._owners, self._summaries = owners[order], summaries[owners[order]]

    def search(self, words: Words, is_suspect: Bools) -> tuple[Ints, Floats]:
        """Return rows of (start, end, form), and their distances in letters and in sounds.

        A run with a suspect token is searched for more widely. One may come several times.
        """
        types, (data, offsets), traits = words
        places = np.empty((len(types), 3), dtype=np.int64)
        prefixes = np.empty(_lay_out(types, data, offsets, places) + 1, dtype=np.uint64)
        _hash_consonants(types, data, offsets, places, prefixes)
        n_runs, capacity = len(types), -1
        while n_runs > capacity:
            capacity = n_runs
            runs, keys = np.empty((capacity, 3), np.int64), np.empty(capacity, np.uint64)
            n_runs = _find_keys(
                types, traits, places, prefixes, is_suspect, self._shortest, self._filter, runs,
                keys,
            )  # fmt: skip
        if not n_runs:
            return runs[:0], np.empty((0, 2), np.float32)
        numbers = self._keys.find(keys[:n_runs])
        capacity = _MAX_SHARING * int(np.count_nonzero(numbers >= 0))
        rows, distances = np.empty((capacity, 3), np.int64), np.empty((capacity, 2), np.float32)
        n_rows = _compare(
            types, data, offsets, runs, numbers, self._ranges, self._owners, self._summaries,
            *self._forms, LETTER_COSTS, SOUND_COSTS, self._leeway,
            np.empty((2, _MAX_BYTES), np.uint8), np.empty(_MAX_BYTES + 1, np.float32),
            rows, distances,
        )  # fmt: skip
        return rows[:n_rows], distances[:n_rows]


@kernel
def _key(prefixes: Hashes, start: int, end: int, deleted: int) -> np.uint64:
    """Return the hash of some consonants, less the one at `deleted` unless that is `end`.

    `prefixes[j]` is the polynomial hash of all those before place `j`.
    """
    if deleted == end:
        return prefixes[end] + (ONE - prefixes[start]) * _POWERS[end - start]
    before = prefixes[deleted] + (ONE - prefixes[start]) * _POWERS[deleted - start]
    return prefixes[end] + (before - prefixes[deleted + 1]) * _POWERS[end - deleted - 1]


@inner_kernel
def _summarise(data: Ints, start: int, end: int) -> np.uint64:
    summary = np.uint64(min(end - start, 255)) << _LENGTH_SHIFT
    for j in range(start, end):
        summary |= ONE << np.uint64(data[j] % 53)
    return summary


@inner_kernel
def _count_differences(one: np.uint64, other: np.uint64) -> int:
    """Return how many letters only one of two texts holds, plus the difference of their lengths."""
    count = abs(int(np.int64(one >> _LENGTH_SHIFT) - np.int64(other >> _LENGTH_SHIFT)))
    bits = (one ^ other) << np.uint64(8)
    while bits:
        bits, count = bits & (bits - ONE), count + 1
    return count


@kernel
def _file_forms(
    data: Ints, offsets: Ints, n_names: int, shortest: int, prefixes: Hashes, keys: Hashes,
    owners: Ints, summaries: Hashes,
) -> int:  # fmt: skip
    n_keys = 0
    for form in range(len(summaries)):
        summaries[form] = _summarise(data, offsets[3 * form], offsets[3 * form + SOUNDS])
        first = offsets[3 * form + SKELETON]
        length = offsets[3 * form + 3] - first
        if shortest - 1 <= length <= _MAX_BYTES:
            for j in range(length):
                prefixes[j + 1] = prefixes[j] * BASE + np.uint64(data[first + j])
            for deleted in range(0 if form < n_names and length > shortest else length, length + 1):
                keys[n_keys], owners[n_keys] = _key(prefixes, 0, length, deleted), form
                n_keys += 1
    return n_keys


@kernel
def _lay_out(types: Ints, data: Ints, offsets: Ints, places: Ints) -> int:
    """Put all the tokens' consonants in a row, and return how many there are.

    `places` gets each token's start and end there, and its bytes. Where a word begins with the
    sound that ends the one before, the two share that consonant.
    """
    n_consonants = last = 0
    for i in range(len(types)):
        places[i, 0], places[i, 2] = n_consonants, 0
        if types[i] < 0:
            last = 0
        else:
            at = 3 * types[i]
            sounds, skeleton = offsets[at + SOUNDS], offsets[at + SKELETON]
            if skeleton > sounds:
                places[i, 0] -= is_doubled(data[sounds], last) and is_consonant(last)
                last = data[skeleton - 1]
            n_consonants = places[i, 0] + offsets[at + 3] - skeleton
            places[i, 2] = skeleton - offsets[at]
        places[i, 1] = n_consonants
    return n_consonants


@kernel
def _hash_consonants(
    types: Ints, data: Ints, offsets: Ints, places: Ints, prefixes: Hashes
) -> None:
    prefixes[0] = 0
    for i in range(len(types)):
        if types[i] >= 0:
            j = np.uint64(offsets[3 * types[i] + SKELETON])
            for place in range(np.uint64(places[i, 0]), np.uint64(places[i, 1])):
                prefixes[place + ONE], j = prefixes[place] * BASE + np.uint64(data[j]), j + ONE


@kernel
def _find_keys(
    types: Ints, traits: Floats, places: Ints, prefixes: Hashes, is_suspect: Bools, shortest: int,
    known: Hashes, runs: Ints, keys: Hashes,
) -> int:  # fmt: skip
    """Write as many keys that may be filed as fit, and return how many there are.

    Each has a row (start, end, whether it has a suspect token) in `runs`.
    """
    n_runs = 0
    for start in range(len(types)):
        if types[start] < 0 or traits[types[start], KIND] != WORD:
            continue
        first, n_bytes, has_suspect = places[start, 0], 0, False
        stop = start + _MAX_PLAIN_TOKENS
        for i in range(start, min(start + _MAX_TOKENS, len(types))):
            n_bytes += places[i, 2]
            if i >= stop or types[i] < 0 or n_bytes > _MAX_BYTES:
                break
            if is_suspect[i]:
                has_suspect, stop = True, i + _MAX_PLAIN_TOKENS
            end, fewest = places[i, 1], shortest - 1 if has_suspect else shortest + (i > start)
            if traits[types[i], KIND] >= MARK or end - first < fewest:
                continue
            for deleted in range(first if has_suspect and end - first > shortest else end, end + 1):
                key = _key(prefixes, first, end, deleted)
                if may_hold(known, key):
                    if n_runs < len(keys):
                        runs[n_runs, 0], runs[n_runs, 1] = start, i + 1
                        runs[n_runs, 2], keys[n_runs] = has_suspect, key
                    n_runs += 1
    return n_runs


@kernel
def _join(types: Ints, start: int, end: int, data: Ints, offsets: Ints, way: int, out: Ints) -> int:
    """Write the letters or the sounds of a run, and return how many there are."""
    length = 0
    for i in range(start, end):
        for j in range(offsets[3 * types[i] + way], offsets[3 * types[i] + way + 1]):
            if way != SOUNDS or not length or not is_doubled(data[j], out[length - 1]):
                out[length], length = data[j], length + 1
    return length


@kernel
def _compare(
    types: Ints, data: Ints, offsets: Ints, runs: Ints, numbers: Ints, ranges: Ints, owners: Ints,
    summaries: Hashes, listed: Ints, places: Ints, letter_costs: Floats, sound_costs: Floats,
    leeway: float, said: Ints, row: Floats, rows: Ints, distances: Floats,
) -> int:  # fmt: skip
    """Compare each run with the forms that are filed under its key, and write the near ones."""
    letters, sounds = said[0], said[1]
    n_rows = start = end = n_letters = n_sounds = 0
    summary = ONE
    for k in range(len(numbers)):
        if numbers[k] < 0:
            continue
        if runs[k, 0] != start or runs[k, 1] != end:
            start, end, n_sounds = runs[k, 0], runs[k, 1], 0
            n_letters = _join(types, start, end, data, offsets, 0, letters)
            summary = _summarise(letters, 0, n_letters)
        for entry in range(ranges[numbers[k], 0], ranges[numbers[k], 1]):
            longer = int(max(summary, summaries[entry]) >> _LENGTH_SHIFT)
            if 2 * _count_differences(summary, summaries[entry]) > leeway * (
                longer + 4 * runs[k, 2]
            ):
                continue
            n_sounds = n_sounds or _join(types, start, end, data, offsets, SOUNDS, sounds)
            at = 3 * owners[entry]
            first, middle, last = places[at], places[at + SOUNDS], places[at + SKELETON]
            limit = leeway * _MAX_SOUND_ERROR * max(n_sounds, int(last - middle))
            by_sound = edit_distance(
                sounds, n_sounds, listed, middle, last, sound_costs, limit, row
            )
            if by_sound > limit:
                continue
            limit = leeway * _MAX_LETTER_ERROR * longer
            error = edit_distance(
                letters, n_letters, listed, first, middle, letter_costs, limit, row
            )
            if 0 < error <= limit:
                rows[n_rows, 0], rows[n_rows, 1], rows[n_rows, 2] = start, end, owners[entry]
                distances[n_rows, 0], distances[n_rows, 1] = error, by_sound
                n_rows += 1
    return n_rows
