"""From the codes of columns to the attributes of templates, and their rows of weights."""

from collections.abc import Mapping, Sequence

import numpy as np

from skipner_spacy.core.arrays import Floats, Hashes, Ints
from skipner_spacy.core.hashing import expect, hash_strings, mix_known, probe
from skipner_spacy.core.jit import inner_kernel, kernel
from skipner_spacy.core.lanes import get, put
from skipner_spacy.crf.emissions import Blocks
from skipner_spacy.crf.weights import Weights
from skipner_spacy.features.sheets import Sheet, Source
from skipner_spacy.features.templates import Template

# So many items are done at a time, so that their rows stay in the CPU's first cache.
_TILE = 256
_N_RECENT = 512
# The room of `_look_up` holds a tile's hashes, then the places of those that need a search, and
# then pairs of a recent attribute and its row plus one.
_UNKNOWN, _RECENT, _ROOM = _TILE, 2 * _TILE, 2 * _TILE + 2 * _N_RECENT
_PAIR_BITS = 2 * _N_RECENT - 2


class Slots:
    """The places for the attributes of some templates: each has as many as its column."""

    def __init__(self, sources: Mapping[Template, Sequence[Sequence[Source]]]) -> None:
        """`sources` has the parts of each slot of each template."""
        self.sources = sources
        # For each slot, its template and its place among that template's slots.
        self.owners = [(t, i) for t, slots in sources.items() for i in range(len(slots))]
        self.windows = np.array(
            [(-t.last, t.last - t.first + 1) for t, _ in self.owners], dtype=np.int64
        ).reshape(-1, 2)
        self._salts = hash_strings(f"{template.name} {i}" for template, i in self.owners)
        by_slot = [parts for slots in sources.values() for parts in slots]
        # Each slot's sources, filled up with -1.
        self._parts = np.full((len(by_slot), max(map(len, by_slot), default=0), 3), -1)
        for slot, parts in enumerate(by_slot):
            self._parts[slot, : len(parts)] = parts

    def hashes(self, sheet: Sheet, slot: int) -> Hashes:
        """Return each item's attribute in one slot, or 0."""
        hashes = np.empty(sheet.codes.shape[1], np.uint64)
        _hash_all(sheet.codes, self._parts, self._salts, slot, hashes)
        return hashes

    def look_up(self, sheet: Sheet, weights: Weights) -> Blocks:
        """Return the attributes as rows of the weights."""
        codes, factors = sheet
        shape = codes.shape[1], len(self.owners)
        rows, values = np.empty(shape, np.int32), np.empty(shape, np.float32)
        _look_up(
            codes, factors, self._parts, self._salts, weights.first_rows.cells,
            np.zeros(_ROOM, np.uint64), rows, values,
        )  # fmt: skip
        return Blocks(rows, values, self.windows)

    def add_weights(self, sheet: Sheet, weights: Weights, min_count: int = 1) -> None:
        """Give weights to the attributes that at least `min_count` items have."""
        distinct = [np.zeros(0, dtype=np.uint64)]
        for slot in range(len(self.owners)):
            hashes, counts = np.unique(self.hashes(sheet, slot), return_counts=True)
            distinct.append(hashes[counts >= min_count])
        widths = self.windows[:, 1].repeat([len(hashes) for hashes in distinct[1:]])
        weights.add_attributes(np.concatenate(distinct), widths)


@inner_kernel
def _hash(
    codes: Hashes, parts: Ints, slot: int, salt: int, first: int, stop: int, hashes: Hashes
) -> None:
    """Set the attribute in one slot of the items from `first` to `stop`, or 0 if a part is missing.

    The second loop over the items has no test of bounds, so LLVM vectorises it.
    """
    n_items = codes.shape[1]
    low, high = first, stop
    for part in range(parts.shape[1]):
        if parts[slot, part, 0] >= 0:
            shift = parts[slot, part, 2]
            low = -shift if low + shift < 0 else low
            high = n_items - shift if high + shift > n_items else high
    for i in range(first, stop):
        put(hashes, i - first, salt if low <= i < high else np.uint64(0))
    for part in range(parts.shape[1]):
        row, shift = parts[slot, part, 0], parts[slot, part, 2]
        for i in range(low, high if row >= 0 else low):
            code = get(codes, row * n_items + i + shift)
            put(hashes, i - first, mix_known(get(hashes, i - first), code))


@kernel
def _hash_all(codes: Hashes, parts: Ints, salts: Hashes, slot: int, hashes: Hashes) -> None:
    _hash(codes, parts, slot, salts[slot], 0, len(hashes), hashes)


@kernel
def _look_up(
    codes: Hashes,
    factors: Floats,
    parts: Ints,
    salts: Hashes,
    cells: Hashes,
    room: Hashes,
    rows: Ints,
    values: Floats,
) -> None:
    """Most slots have few attributes, which are found among the recent ones without a search.

    The CPU cannot guess which are not, so those are first listed without a branch.
    """
    n_items, n_slots = rows.shape
    for at in range(values.size):
        put(values, at, 1)
    for first in range(0, n_items, _TILE):
        stop = first + _TILE if first + _TILE < n_items else n_items
        for slot in range(n_slots):
            _hash(codes, parts, slot, get(salts, slot), first, stop, room)
            n_unknown = 0
            for i in range(stop - first):
                key = get(room, i)
                pair = _RECENT + (np.int64(key) & _PAIR_BITS)
                put(rows, (first + i) * n_slots + slot, np.int64(get(room, pair + 1)) - 1)
                put(room, _UNKNOWN + n_unknown, i)
                n_unknown += get(room, pair) != key
            for k in range(_UNKNOWN, _UNKNOWN + n_unknown):
                expect(cells, get(room, np.int64(get(room, k))))
            for k in range(_UNKNOWN, _UNKNOWN + n_unknown):
                place = np.int64(get(room, k))
                key = get(room, place)
                pair = _RECENT + (np.int64(key) & _PAIR_BITS)
                put(room, pair, key)
                put(room, pair + 1, get(cells, 2 * probe(cells, key) + 1))
                put(rows, (first + place) * n_slots + slot, np.int64(get(room, pair + 1)) - 1)
            for part in range(parts.shape[1]):
                column, shift = parts[slot, part, 1], parts[slot, part, 2]
                for i in range(first, stop if column >= 0 else first):
                    if get(room, i - first):
                        factor = get(factors, (i + shift) * factors.shape[1] + column)
                        put(values, i * n_slots + slot, get(values, i * n_slots + slot) * factor)
