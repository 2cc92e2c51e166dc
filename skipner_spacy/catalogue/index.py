"""The index of a catalogue's forms, which finds both exact and near matches."""

from collections.abc import Sequence

import numpy as np

from skipner_spacy.catalogue.exact import ExactIndex
from skipner_spacy.catalogue.near import NearIndex
from skipner_spacy.catalogue.sounds import SKELETON, SOUND_COSTS, SOUNDS, edit_distance, spell_out
from skipner_spacy.catalogue.words import Words
from skipner_spacy.core.arrays import Bools, Floats, Ints
from skipner_spacy.core.jit import kernel


class Index:
    """Some forms, whose letters all differ. The first `n_names` are names as they are listed."""

    def __init__(self, forms: Sequence[str], n_names: int) -> None:
        self.spellings = spell_out(forms)
        self.n_letters = np.diff(self.spellings.offsets)[::3].copy()
        self._exact, self._near = ExactIndex(self.spellings), NearIndex(self.spellings, n_names)

    def search(self, words: Words, is_suspect: Bools) -> tuple[Ints, Floats]:
        """Return rows of (start, end, form) by start, and their distances in letters and sounds.

        Runs that have a suspect token are searched for more widely. No form overlaps itself.
        """
        exact = self._exact.search(words)
        rows, distances = self._near.search(words, is_suspect)
        if not len(exact) + len(rows):
            return rows, distances
        rows = np.concatenate([exact, rows])
        distances = np.concatenate([np.zeros((len(exact), 2), dtype=np.float32), distances])
        order = rows[:, 0].argsort(kind="stable")
        kept = order[: _drop_repeats(rows, distances, order)]
        return rows.take(kept, axis=0), distances.take(kept, axis=0)

    def nearest(self, text: str) -> tuple[int, float]:
        """Return the form that sounds most like some plain words, and the share that differs.

        This does compare them with each form.
        """
        said, (_, start, end, _) = spell_out([text])
        errors = np.empty(len(self.n_letters))
        row = np.empty(end - start + 1, dtype=np.float32)
        _compare_all(said[start:end], *self.spellings, SOUND_COSTS, row, errors)
        return int(errors.argmin()), float(errors.min())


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
        distance = edit_distance(said, len(said), data, start, end, costs, np.inf, row)
        errors[form] = distance / max(len(said), end - start, 1)
