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


@contextmanager
def building_tree() -> Iterator[None]:
    """Stop the garbage collector in the block, where it would walk a growing tree many times."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
