"""Keeping Python's garbage collector away from what lives as long as the process."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def pausing_gc() -> Iterator[None]:
    """Stop the collector in the block, and hide from it all that exists at the end.

    Otherwise it walks through all of spaCy and numba many times over, and again at the exit.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
