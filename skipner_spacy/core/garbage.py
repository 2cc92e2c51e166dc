"""Pausing Python's garbage collector while long-lived objects are made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def pausing_gc() -> Iterator[None]:
    """Disable the collector in the block, and then freeze all objects that exist.

    Otherwise it scans all of spaCy and numba many times over, and again at the exit.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
