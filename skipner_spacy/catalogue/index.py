"""Finding the listed forms that are like a run of words, without comparing it with each.

A form is filed under the hash of its letters, under that of its skeleton, and under those of its
skeleton less any one consonant. A run of words is looked up in the same ways, which finds the forms
whose skeletons differ from its own by one edit (Garbe's symmetric deletion).
"""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from skipner_spacy.catalogue.sounds import (
    LETTER_COSTS,
    SKELETON,
    SOUND_COSTS,
    SOUNDS,
    edit_distance,
    is_consonant,
    is_doubled,
    spell_out,
)
from skipner_spacy.catalogue.words import CLITIC, FILLER, KIND, MARK, WORD, Words
from skipner_spacy.core.arrays import Bools, Floats, Hashes, Ints
from skipner_spacy.core.hashing import index_of, probe
from skipner_spacy.core.jit import kernel

# A run of words is found only if its letters are right where it has more tokens than this, or
# more bytes in its letters and sounds together.
_MAX_BYTES, _MAX_TOKENS = 128, 6
# The same, for a run in which no word is suspected of being a name.
_MAX_PLAIN_TOKENS = 3
# A key with fewer consonants than this, or with more forms than that, tells too little.
_MIN_SKELETON, _MAX_SHARING = 3, 8
# With more forms than each of these, a key needs one more consonant.
_CROWDED = (10_000, 50_000)
# The most that two texts may differ by, as a share of the longer one.
_MAX_LETTER_ERROR, _MAX_SOUND_ERROR = 0.5, 0.3
_BASE, _GOLDEN = np.uint64(0x100000001B3), np.uint64(0x9E3779B97F4A7C15)
_ONE = np.uint64(1)


class Index:
    """Some forms, whose letters all differ. Only those that `may_err` are filed with deletions."""

    def __init__(self, forms: Sequence[str], may_err: Bools) -> None:
        self.spellings = data, offsets = spell_out(forms)
        self.lengths = np.diff(offsets).reshape(-1, 3)
        n_letters, _, n_consonants = self.lengths.sum(axis=0).tolist()
        wholes, self._summaries = np.empty(len(forms), np.uint64), np.empty(len(forms), np.uint64)
        keys = np.empty(n_consonants + len(forms), dtype=np.uint64)
        owners = np.empty(len(keys), dtype=np.int32)
        self._shortest = _MIN_SKELETON + bisect_left(_CROWDED, np.count_nonzero(may_err))
        self._beginnings = _empty_filter(n_letters)
        n_keys = _file_forms(
            data, offsets, may_err, self._shortest, wholes, self._beginnings, self._summaries, keys,
            owners, *_scratch()[1:3],
        )  # fmt: skip
        self._wholes = index_of(wholes)
        order = keys[:n_keys].argsort(kind="stable")
        keys, self._owners = keys[order], owners[order]
        keys, starts, counts = np.unique(keys, return_index=True, return_counts=True)
        is_kept = counts <= _MAX_SHARING
        self._buckets = np.stack([starts, starts + counts], axis=1)[is_kept].astype(np.int32)
        self._skeletons, self._has_skeleton = index_of(keys[is_kept]), _empty_filter(len(keys))
        _fill_filter(self._has_skeleton, keys[is_kept])

    def search(self, words: Words, is_suspect: Bools) -> tuple[Ints, Floats]:
        """Return rows of (start, end, form) by start, and their distances in letters and sounds.

        Runs that have a suspect token are searched for more widely. No form overlaps itself.
        """
        arguments = words.types, *words.spellings, words.traits
        capacity = len(words.types) // 4 + 16
        while True:
            rows, distances = np.empty((capacity, 3), np.int64), np.zeros((capacity, 2), np.float32)
            n_rows = _find_exact(*arguments, self._beginnings, self._wholes.cells, rows)
            n_rows = _find_near(
                *arguments, is_suspect, self._shortest, self._has_skeleton, self._skeletons.cells,
                self._buckets, self._owners, self._summaries, *self.spellings, LETTER_COSTS,
                SOUND_COSTS, *_scratch(), rows, distances, n_rows,
            )  # fmt: skip
            if n_rows <= capacity:
                break
            capacity = n_rows
        order = rows[:n_rows, 0].argsort(kind="stable")
        kept = order[: _drop_repeats(rows, distances, order)]
        return rows.take(kept, axis=0), distances.take(kept, axis=0)

    def nearest(self, text: str) -> tuple[int, float]:
        """Return the form that sounds most like some plain words, and the share that differs.

        This does compare them with each form.
        """
        said, (_, start, end, _) = spell_out([text])
        errors = np.empty(len(self.lengths))
        row = np.empty(end - start + 1, dtype=np.float32)
        _compare_all(said[start:end], *self.spellings, SOUND_COSTS, row, errors)
        return int(errors.argmin()), float(errors.min())


def _scratch() -> tuple[Ints, Hashes, Hashes, Floats]:
    prefixes, keys = np.empty((2, _MAX_BYTES + 2), dtype=np.uint64)
    return np.empty((3, _MAX_BYTES), np.uint8), prefixes, keys, np.empty(_MAX_BYTES + 1, np.float32)


def _empty_filter(n_keys: int) -> Hashes:
    """Return a Bloom filter with one hash function. It fits in a cache that the table does not."""
    return np.zeros(1 << (n_keys // 4).bit_length(), dtype=np.uint64)


@kernel
def _bit(n_words: int, key: np.uint64) -> tuple[np.uint64, np.uint64]:
    mixed = key * _GOLDEN
    return (mixed >> np.uint64(32)) & np.uint64(n_words - 1), _ONE << (mixed >> np.uint64(58))


@kernel
def _fill_filter(bits: Hashes, keys: Hashes) -> None:
    for key in keys:
        word, bit = _bit(len(bits), key)
        bits[word] |= bit


@kernel
def _letter_bit(letter: int) -> np.uint64:
    """A text's summary has a bit for each of its letters, and its length above bit 56."""
    return _ONE << np.uint64(letter % 53)


@kernel
def _count_bits(bits: np.uint64) -> int:
    count = 0
    while bits:
        bits, count = bits & (bits - _ONE), count + 1
    return count


@kernel
def _skeleton_keys(prefixes: Hashes, length: int, may_err: bool, keys: Hashes) -> int:
    """Write a skeleton's hash and, if it may err, its hashes less each consonant. Count them.

    `prefixes[j]` is the polynomial hash of its first `j` consonants.
    """
    keys[0], n_keys, power = prefixes[length], 1, _ONE
    for j in range(length - 1 if may_err else -1, -1, -1):
        keys[n_keys] = prefixes[length] + (prefixes[j] - prefixes[j + 1]) * power
        n_keys, power = n_keys + 1, power * _BASE
    return n_keys


@kernel
def _file_forms(
    data: Ints, offsets: Ints, may_err: Bools, shortest: int, wholes: Hashes, beginnings: Hashes,
    summaries: Hashes, keys: Hashes, owners: Ints, prefixes: Hashes, own_keys: Hashes,
) -> int:  # fmt: skip
    n_keys, prefixes[0] = 0, _ONE
    for form in range(len(wholes)):
        letters, sounds, skeleton, end = offsets[3 * form : 3 * form + 4]
        key, summary = _ONE, np.uint64(min(sounds - letters, 255)) << np.uint64(56)
        for letter in data[letters:sounds]:
            key, summary = key * _BASE + np.uint64(letter), summary | _letter_bit(letter)
            word, bit = _bit(len(beginnings), key)
            beginnings[word] |= bit
        wholes[form], summaries[form] = key, summary
        length = end - skeleton
        if shortest - 1 <= length <= _MAX_BYTES:
            for j in range(length):
                prefixes[j + 1] = prefixes[j] * _BASE + np.uint64(data[skeleton + j])
            is_long = length > shortest
            for k in range(_skeleton_keys(prefixes, length, may_err[form] and is_long, own_keys)):
                keys[n_keys], owners[n_keys] = own_keys[k], form
                n_keys += 1
    return n_keys


@kernel
def _find_exact(
    types: Ints, data: Ints, offsets: Ints, traits: Floats, beginnings: Hashes, wholes: Hashes,
    rows: Ints,
) -> int:  # fmt: skip
    """Write as many runs that have a form's letters as fit, and return how many there are."""
    n_rows = 0
    for start in range(len(types)):
        if types[start] < 0 or traits[types[start], KIND] >= CLITIC:
            continue
        key, n_skipped = _ONE, 0
        for i in range(start, len(types)):
            if types[i] < 0 or n_skipped > 3:
                break
            longer, kind = key, traits[types[i], KIND]
            for j in range(offsets[3 * types[i]], offsets[3 * types[i] + 1]):
                longer = longer * _BASE + np.uint64(data[j])
            word, bit = _bit(len(beginnings), longer)
            if kind < MARK and beginnings[word] & bit:
                key, n_skipped = longer, 0
                form = np.int64(wholes[probe(wholes, key), 1])
                if form > 0:
                    if n_rows < len(rows):
                        rows[n_rows, 0], rows[n_rows, 1], rows[n_rows, 2] = start, i + 1, form - 1
                    n_rows += 1
            elif i > start and (kind >= MARK or kind == FILLER):
                n_skipped += 1
            else:
                break
    return n_rows


@kernel
def _find_near(
    types: Ints, data: Ints, offsets: Ints, traits: Floats, is_suspect: Bools, shortest: int,
    has_key: Hashes, cells: Hashes, buckets: Ints, owners: Ints, summaries: Hashes, listed: Ints,
    places: Ints, letter_costs: Floats, sound_costs: Floats, said: Ints, prefixes: Hashes,
    keys: Hashes, row: Floats, rows: Ints, distances: Floats, n_rows: int,
) -> int:  # fmt: skip
    """The same for runs that are near to a form, after the first `n_rows`."""
    letters, sounds, prefixes[0], suspect = said[0], said[1], _ONE, -1
    for start in range(len(types)):
        if types[start] < 0 or traits[types[start], KIND] != WORD:
            continue
        while suspect < start or (suspect < len(types) and not is_suspect[suspect]):
            suspect += 1
        reach = _MAX_TOKENS if suspect - start < _MAX_PLAIN_TOKENS else _MAX_PLAIN_TOKENS
        length = last = n_letters = n_sounds = n_bytes = 0
        copied, summary, latest = start, np.uint64(0), start
        for i in range(start, min(start + reach, len(types))):
            if types[i] < 0:
                break
            at = 3 * types[i]
            latest = i if is_suspect[i] else latest
            n_bytes += offsets[at + SKELETON] - offsets[at]
            if n_bytes > _MAX_BYTES or i - latest >= _MAX_PLAIN_TOKENS:
                break
            first, end = offsets[at + SKELETON], offsets[at + SKELETON + 1]
            if first > offsets[at + SOUNDS]:
                is_repeat = is_doubled(data[offsets[at + SOUNDS]], last) and is_consonant(last)
                first, last = first + is_repeat, data[first - 1]
            for j in range(first, end):
                prefixes[length + 1] = prefixes[length] * _BASE + np.uint64(data[j])
                length += 1
            may_err = suspect <= i
            if offsets[at] == offsets[at + 1] or length < shortest + (-1 if may_err else 1):
                continue
            for k in range(_skeleton_keys(prefixes, length, may_err and length > shortest, keys)):
                word, bit = _bit(len(has_key), keys[k])
                if not has_key[word] & bit:
                    continue
                bucket = np.int64(cells[probe(cells, keys[k]), 1]) - 1
                if bucket < 0:
                    continue
                # The letters and the sounds are joined only now that they are needed.
                for t in range(copied, i + 1):
                    at = 3 * types[t]
                    for j in range(offsets[at], offsets[at + SOUNDS]):
                        letters[n_letters], summary = data[j], summary | _letter_bit(data[j])
                        n_letters += 1
                    for j in range(offsets[at + SOUNDS], offsets[at + SKELETON]):
                        if not n_sounds or not is_doubled(data[j], sounds[n_sounds - 1]):
                            sounds[n_sounds], n_sounds = data[j], n_sounds + 1
                copied = i + 1
                for b in range(buckets[bucket, 0], buckets[bucket, 1]):
                    form = owners[b]
                    n_listed = np.int64(summaries[form] >> np.uint64(56))
                    longer = max(n_letters, int(n_listed))
                    n_odd = _count_bits((summary ^ summaries[form]) << np.uint64(8))
                    if 2 * (n_odd + abs(n_letters - n_listed)) > longer + 4 * may_err:
                        continue
                    first, middle, end = (
                        places[3 * form],
                        places[3 * form + 1],
                        places[3 * form + 2],
                    )
                    by_sound = edit_distance(
                        sounds, n_sounds, listed, middle, end, sound_costs, row
                    )
                    if by_sound > _MAX_SOUND_ERROR * max(n_sounds, int(end - middle)):
                        continue
                    by_letter = edit_distance(
                        letters, n_letters, listed, first, middle, letter_costs, row
                    )
                    if 0 < by_letter <= _MAX_LETTER_ERROR * longer:
                        if n_rows < len(rows):
                            rows[n_rows, 0], rows[n_rows, 1], rows[n_rows, 2] = start, i + 1, form
                            distances[n_rows, 0], distances[n_rows, 1] = by_letter, by_sound
                        n_rows += 1
    return n_rows


@kernel
def _drop_repeats(rows: Ints, distances: Floats, order: Ints) -> int:
    """Where runs for one form overlap, keep the nearest in `order`. Return how many are left."""
    n_kept = 0
    for a in range(len(order)):
        this = order[a]
        if this < 0:
            continue
        for b in range(a + 1, len(order)):
            other = order[b]
            if other < 0:
                continue
            if rows[other, 0] >= rows[this, 1]:
                break
            if rows[other, 2] == rows[this, 2]:
                gap = distances[this, 0] - distances[other, 0]
                if gap + distances[this, 1] - distances[other, 1] > 0:
                    this = -1
                    break
                order[b] = -1
        if this >= 0:
            order[n_kept], n_kept = this, n_kept + 1
    return n_kept


@kernel
def _compare_all(
    said: Ints, data: Ints, offsets: Ints, costs: Floats, row: Floats, errors: Floats
) -> None:
    for form in range(len(errors)):
        start, end = offsets[3 * form + SOUNDS], offsets[3 * form + SKELETON]
        distance = edit_distance(said, len(said), data, start, end, costs, row)
        errors[form] = distance / max(len(said), end - start, 1)
