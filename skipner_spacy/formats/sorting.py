"""Sorting more items than the memory holds."""

import heapq
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import starmap
from typing import IO, Any

# A run is written, and read back, in this many parts.
_N_PAGES = 256


class Sorter[Item]:
    """Takes items in runs, and gives them all back in order. Equal ones keep their order.

    The runs go to a temporary file that has no name, so no one else can open it and it is gone when
    the process ends. `to_row` gives an item's plain values, and `from_row` takes them as arguments.
    """

    def __init__(
        self,
        key: Callable[[Item], Any],
        to_row: Callable[[Item], tuple[Any, ...]],
        from_row: Callable[..., Item],
    ) -> None:
        self._key, self._to_row, self._from_row = key, to_row, from_row
        self._file: IO[bytes] | None = None
        self._runs: list[tuple[int, int]] = []

    def spill(self, run: list[Item]) -> None:
        """Move the items of a list to the disk, leaving it empty."""
        file = self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
        run.sort(key=self._key)
        start, size = file.tell(), len(run) // _N_PAGES + 1
        for i in range(0, len(run), size):
            pickle.dump(list(map(self._to_row, run[i : i + size])), file, pickle.HIGHEST_PROTOCOL)
        self._runs.append((start, file.tell()))
        run.clear()

    def merge(self, last_run: list[Item]) -> Iterator[Item]:
        """Yield the items that were spilled and those of `last_run`, in order."""
        last_run.sort(key=self._key)
        if self._file is None:
            yield from last_run
            return
        with self._file as file:
            runs = (self._read(file, *run) for run in self._runs)
            yield from heapq.merge(*runs, last_run, key=self._key)

    def _read(self, file: IO[bytes], position: int, end: int) -> Iterable[Item]:
        while position < end:
            file.seek(position)
            page, position = pickle.load(file), file.tell()
            yield from starmap(self._from_row, page)
