"""Sending joblib's tasks to a Dask cluster."""

import asyncio
import logging
import pickle
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext, suppress
from importlib.metadata import version
from typing import Any

import cloudpickle
import dask.config
from distributed import Client, Future, KilledWorker, WorkerPlugin
from joblib import parallel_config
from joblib.parallel import ParallelBackendBase

_DISTRIBUTION = "skipner-spacy"
_PATIENCE_SECONDS = 30
_LOST = "The connection to the scheduler was lost. A rerun keeps what was finished."


def _is_news(record: logging.LogRecord) -> bool:
    """If a client is closed while it looks for a lost scheduler, Dask logs what `_LOST` says."""
    is_cancelled = isinstance(record.msg, asyncio.CancelledError)
    return not (is_cancelled or str(record.msg).startswith("Failed to reconnect to scheduler"))


logging.getLogger("distributed.client").addFilter(_is_news)


class Setup(WorkerPlugin):
    """What each worker calls before the tasks and after them, also one that joins later."""

    def __init__(self, before: Callable[[], None], after: Callable[[], None]) -> None:
        self.name = f"{_DISTRIBUTION}-{uuid.uuid4().hex}"
        self._before, self._after = before, after

    def setup(self, worker: object) -> None:
        """Dask calls this."""
        self._before()

    def teardown(self, worker: object) -> None:
        """Dask calls this."""
        self._after()


@contextmanager
def on_cluster(address: str, setup: Setup | None = None) -> Iterator[int]:
    """Run each `joblib.Parallel` in the block on the cluster, and yield its number of threads."""
    # A task carries the vocabulary, so that it needs nothing from a worker that may die.
    large_tasks = dask.config.set({"distributed.admin.large-graph-warning-threshold": "100 GB"})
    with large_tasks, _connect(address) as client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError as error:
            raise TimeoutError(
                f"The scheduler at {address} has no workers. Start some with `dask worker`."
            ) from error
        _check_releases(client)
        backend = _Backend(client)
        with parallel_config(backend), _registered(client, setup) if setup else nullcontext():
            yield backend.n_threads


class _Client(Client):
    def start(self, **options: Any) -> None:
        """Dask's own timeout does not cover a port that accepts a connection and says nothing."""
        super().start(callback_timeout=_PATIENCE_SECONDS, **options)


def _connect(address: str) -> Client:
    try:
        return _Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = str(error) or f"no answer in {_PATIENCE_SECONDS} seconds."
        raise ConnectionError(f"Found no Dask scheduler at {address}: {cause}") from error


@contextmanager
def _registered(client: Client, setup: Setup) -> Iterator[None]:
    try:
        client.register_plugin(setup)
        yield
    finally:
        if client.status == "running":
            with suppress(OSError, CancelledError):  # The scheduler may be the cause of this exit.
                unregister = client.unregister_worker_plugin
                client.sync(unregister, setup.name, callback_timeout=_PATIENCE_SECONDS)


def _check_releases(client: Client) -> None:
    for worker, release in client.run(version, _DISTRIBUTION, on_error="return").items():
        if release != version(_DISTRIBUTION):
            raise ValueError(
                f"The worker {worker} needs {_DISTRIBUTION} {version(_DISTRIBUTION)}, as here. "
                f"It answered: {release}"
            )


class _Backend(ParallelBackendBase):
    """Replaces joblib's Dask backend, which hangs on a task that Dask has given up."""

    supports_retrieve_callback = True

    def __init__(self, client: Client) -> None:
        super().__init__(nesting_level=0)
        self.client = client
        self.n_threads = sum(client.nthreads().values())

    def effective_n_jobs(self, n_jobs: int) -> int:
        # With one job, joblib would run the tasks in this process.
        return max(2, self.n_threads)

    def submit(self, func: Callable[[], Any], callback: Callable[[Future], None]) -> Future:
        if self.client.status in ("closing", "closed"):
            raise ConnectionError(_LOST)
        # As bytes, a task passes through the scheduler without being unpickled.
        future = self.client.submit(_run, cloudpickle.dumps(func), pure=False)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Future) -> Any:
        try:
            return pickle.loads(future.result())
        except KilledWorker as error:
            raise ChildProcessError(
                "A task ended each worker that it was sent to, perhaps for lack of memory. "
                "A rerun keeps what was finished."
            ) from error
        except CancelledError as error:
            raise ConnectionError(_LOST) from error
        except FileNotFoundError as error:
            raise FileNotFoundError(
                f"A worker cannot find {error.filename}. Workers must see that folder as this "
                "machine does, under the same path."
            ) from error


def _run(task: bytes) -> bytes:
    """The result goes as bytes too, since Dask would turn a named tuple in it into a plain one."""
    result: bytes = cloudpickle.dumps(pickle.loads(task)())
    return result
