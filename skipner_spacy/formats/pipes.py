"""Reading a pipe as its bytes come, and noticing when they stop."""

import os
import threading
import time
from collections.abc import Iterator
from queue import Empty, Queue

# Waiting this many seconds in all is a pause. A program that only copies a file is faster.
PAUSE_SECONDS = 0.1


def read_pipe(descriptor: int, n_bytes: int) -> Iterator[bytes]:
    """Yield up to `n_bytes` at a time, and `b""` for each pause."""
    chunks: Queue[bytes | OSError] = Queue(4)
    # A thread, because `select` takes no pipes on Windows. It reads the descriptor itself, since
    # Python cannot exit while a thread holds the lock of `sys.stdin`.
    arguments = os.dup(descriptor), n_bytes, chunks
    threading.Thread(target=_fill, args=arguments, daemon=True).start()
    waited, is_flowing = 0.0, False
    while True:
        since = time.monotonic()
        try:
            chunk = chunks.get(timeout=max(PAUSE_SECONDS - waited, 0))
        except Empty:
            waited, is_flowing = 0.0, False
            yield b""
            continue
        if isinstance(chunk, OSError):
            raise chunk
        if not chunk:
            return
        waited += is_flowing * (time.monotonic() - since)
        is_flowing = True
        yield chunk


def _fill(descriptor: int, n_bytes: int, chunks: "Queue[bytes | OSError]") -> None:
    try:
        while chunk := os.read(descriptor, n_bytes):
            chunks.put(chunk)
        chunks.put(b"")
    except OSError as error:
        chunks.put(error)
    finally:
        os.close(descriptor)
