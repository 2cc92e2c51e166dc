"""Sharing files among joblib's workers, which are processes here or those of a Dask cluster."""

import gc
import multiprocessing
import os
import signal
import threading
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple

from joblib import Parallel, delayed

from skipner_spacy.core.batches import in_batches

# A worker takes files in batches of up to this size, so that small ones do not cost a trip each.
BATCH_FILES = 100
BATCH_BYTES = 1_000_000
# Batches start in rounds of a few for each worker, unless they are so large.
_ROUND_BATCHES = 2
_ROUND_BYTES = 500_000_000

# Called once in each worker. Returns the function that takes a batch.
Load = Callable[[], Callable[[list[Any]], Any]]


class Workers(NamedTuple):
    """The workers of one run, which `start_workers` gives."""

    run: str
    n_workers: int
    is_remote: bool
    # The arguments of each `Parallel`. Those that run at once cannot share a local backend.
    options: dict[str, Any]

    def map(self, files: Sequence[Path], pack: Callable[[Path], Any] = Path) -> Generator[Any]:
        """Yield the result of each batch in order. A worker gets what `pack` makes of its files."""
        n_done = 0
        try:
            for n_files, result, messages in self._run_rounds(files, pack):
                for message in messages:
                    warnings.warn(message, stacklevel=1)
                n_done += n_files
                yield result
        except (BrokenProcessPool, ChildProcessError, ConnectionError) as error:
            cause = "A worker process died, perhaps for lack of memory,"
            if isinstance(error, ConnectionError):
                cause = "The connection to the scheduler was lost"
            raise ChildProcessError(
                f"{cause} at or after {files[n_done]}. "
                f"Only {n_done:,} of {len(files):,} files were done."
            ) from error

    def _run_rounds(self, files: Sequence[Path], pack: Callable[[Path], Any]) -> Iterator[Any]:
        """joblib would run far ahead of a slow reader of the output, so it gets two rounds only."""
        max_files = min(BATCH_FILES, len(files) // (4 * self.n_workers))
        batches = in_batches(files, _size, BATCH_BYTES, max_files)
        max_bytes = _ROUND_BYTES * (1 if self.is_remote else self.n_workers)
        rounds = in_batches(batches, _total_size, max_bytes, _ROUND_BATCHES * self.n_workers)
        # With more tasks in its queue, loky prints a traceback if the run is cut short.
        make_parallel = partial(
            Parallel, return_as="generator", batch_size=1, pre_dispatch="n_jobs", **self.options
        )
        started: deque[Generator[Any]] = deque()
        try:
            for due in rounds:
                tasks = [delayed(_run_batch)(self.run, list(map(pack, batch))) for batch in due]
                started.append(make_parallel()(tasks))
                if len(started) > 1:
                    yield from _take_oldest(started)
            while started:
                yield from _take_oldest(started)
        finally:
            with warnings.catch_warnings(action="ignore"):  # That some results were not used.
                for results in started:
                    results.close()


def _take_oldest(started: deque[Generator[Any]]) -> Iterator[Any]:
    for result in started[0]:  # noqa: UP028 - `yield from` would close it, with a warning
        yield result
    started.popleft()


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _total_size(batch: list[Path]) -> int:
    return sum(map(_size, batch))


@contextmanager
def start_workers(load: Load, n_process: int, scheduler: str | None = None) -> Iterator[Workers]:
    """Yield a scheduler's workers, or else processes that end with this one."""
    run = uuid.uuid4().hex
    if scheduler:
        from skipner_spacy.core.cluster import Setup, on_cluster

        setup = Setup(partial(_begin_run, run, load), partial(_end_run, run))
        with on_cluster(scheduler, setup) as n_threads:
            yield Workers(run, n_threads, True, {})
    else:
        start = {"initializer": _start, "initargs": (run, load, _LIFELINE[0], gc.get_threshold())}
        yield Workers(run, n_process, False, {"backend": "loky", "n_jobs": n_process, **start})


# Nothing is ever sent. The pipe closes when this process ends, however it does.
_LIFELINE = multiprocessing.Pipe(duplex=False)
# In a worker: how to load the work of each run, and the work once it has been loaded.
_loads: dict[str, Load] = {}
_works: dict[str, Callable[[list[Any]], Any]] = {}
# A cluster's worker may have several threads, but a run's caches are for one.
_ONE_AT_A_TIME = threading.Lock()


def _start(run: str, load: Load, parent: Connection, thresholds: tuple[int, ...]) -> None:
    def exit_with_parent() -> None:
        wait([parent])
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.
    gc.set_threshold(*thresholds)
    _begin_run(run, load)


def _begin_run(run: str, load: Load) -> None:
    _loads[run] = load


def _end_run(run: str) -> None:
    _loads.pop(run, None)
    _works.pop(run, None)
    gc.collect()


def _run_batch(run: str, batch: list[Any]) -> tuple[int, Any, list[str]]:
    with _ONE_AT_A_TIME, warnings.catch_warnings(record=True) as caught:
        # Loaded here because an error while a worker starts would not reach the user.
        work = _works.get(run) or _loads[run]()
        if run in _loads:
            _works[run] = work
        return len(batch), work(batch), [str(warning.message) for warning in caught]
