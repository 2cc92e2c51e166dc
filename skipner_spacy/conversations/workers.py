"""Sharing files among worker processes, in batches whose results come back in order."""

import multiprocessing
import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, TypeVar

from skipner_spacy.core.batches import in_batches

# A worker takes files in batches of up to this size, so that small ones do not cost a trip each.
BATCH_FILES = 100
BATCH_BYTES = 1_000_000

Result = TypeVar("Result")


def map_batches(
    load: Callable[[], Callable[[list[Path]], Result]], files: Sequence[Path], n_process: int
) -> Generator[Result, None, None]:
    """Yield the result for each batch. A worker calls `load` once, for the function to apply.

    The workers end with this generator or this process, and their warnings are given here.
    """
    # Forking is unsafe beside the thread that draws the progress bar.
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(n_process, context, _start_worker, (theirs,))
    pending: deque[tuple[int, Future[tuple[Result, list[str]]]]] = deque()
    n_done = 0
    batches = in_batches(files, _size, BATCH_BYTES, min(BATCH_FILES, len(files) // (4 * n_process)))
    try:
        while n_done < len(files):
            # Only a few batches are under way, so a slow reader of the output holds the work back.
            while len(pending) < 4 * n_process and (batch := next(batches, None)):
                pending.append((len(batch), pool.submit(_run_batch, load, batch)))
            n_files, future = pending.popleft()
            result, messages = future.result()
            for message in messages:
                warnings.warn(message, stacklevel=1)
            n_done += n_files
            yield result
        pool.shutdown()
    except BrokenProcessPool as error:
        raise ChildProcessError(
            f"A worker process died, perhaps for lack of memory, at or after {files[n_done]}. "
            f"Only {n_done:,} of {len(files):,} files were done. Try fewer processes."
        ) from error
    finally:
        ours.close()
        pool.shutdown()
        theirs.close()


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _start_worker(parent: Connection) -> None:
    def exit_with_parent() -> None:
        wait([parent])  # Nothing is ever sent, so this waits until the other end is closed.
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.


_work: Callable[[list[Path]], Any] | None = None


def _run_batch(load: Callable[[], Any], batch: list[Path]) -> tuple[Any, list[str]]:
    global _work
    with warnings.catch_warnings(record=True) as caught:
        # Loaded here because an error in the pool's initializer would not reach the parent.
        _work = _work or load()
        return _work(batch), [str(warning.message) for warning in caught]
