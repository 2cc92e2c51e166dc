"""How hot loops are compiled."""

import functools
import gc
import logging
import os
import re
import stat
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import config, event
from numba.extending import register_jitable
from numba.misc.appdirs import user_cache_dir

logger = logging.getLogger("skipner_spacy")

# No `fastmath`, which assumes that there are no infinities: a forbidden tag scores `-inf`.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function on first use, and keep the machine code on disk where possible.

    Kernels release the GIL and do not check bounds. The caller gives them all their arrays: without
    numba's runtime, which counts references, they compile and start sooner.
    """
    return _cached(numba.njit(function, nogil=True, **_OPTIONS))


def allocating_kernel(function: Callable[..., Any]) -> Any:
    """Return a kernel that may make arrays of its own."""
    options: dict[str, Any] = _OPTIONS | {"_nrt": True}
    return _cached(numba.njit(function, nogil=True, **options))


def inner_kernel(function: Callable[..., Any]) -> Any:
    """Mark a function that kernels call. It is compiled as a part of them."""
    return register_jitable(**_OPTIONS)(function)


def _cached(compiled: Any) -> Any:
    function = compiled.py_func
    if _has_safe_cache(Path(function.__code__.co_filename).parent):
        # numba notices a change to the kernel's own file, but not to what it takes from others.
        # Its files have the function's name, so after an upgrade it finds no outdated code.
        function.__qualname__ += f"_{_checksum(function.__module__):08x}"
        with suppress(RuntimeError):  # None of numba's folders is writable.
            compiled.enable_caching()
            return compiled
    _say("No private folder for compiled code is writable; set NUMBA_CACHE_DIR to start faster.")
    return compiled


@functools.cache
def _checksum(module: str) -> int:
    """Return a checksum of the source of a module, and of all that it imports from its package."""
    path = getattr(sys.modules.get(module), "__file__", None)
    source = Path(path).read_bytes() if path and Path(path).is_file() else b""
    package = module.partition(".")[0].encode()
    imported = re.findall(rb"^from (%b[\w.]*) import" % package, source, re.MULTILINE)
    return zlib.crc32(repr([_checksum(name.decode()) for name in imported]).encode() + source)


@functools.cache
def _has_safe_cache(package: Path) -> bool:
    """numba unpickles its cache, so no one else may be able to write the one that it would use.

    Its last choice lies in the home folder. That is `/tmp` in some containers, and where there is
    none it is a folder called `~` in the working directory.
    """
    chosen = [*map(Path, filter(None, [vars(config)["CACHE_DIR"]])), package / "__pycache__"]
    if os.name != "posix" or any(_is_writable(_existing_part(folder)) for folder in chosen):
        return True
    cache = Path(user_cache_dir("numba"))
    if not cache.is_absolute():
        return False
    nearest = _existing_part(cache).resolve()
    for folder in (nearest, *nearest.parents):
        status = folder.stat()
        # In a sticky folder, others can add an entry but cannot replace one.
        is_guarded = status.st_mode & stat.S_ISVTX and folder != nearest
        is_open = status.st_mode & stat.S_IWOTH and not is_guarded
        if is_open or status.st_uid not in (0, os.geteuid()):
            return False
    return True


def _existing_part(path: Path) -> Path:
    # Unlike `Path.exists`, this raises nothing below a folder that may not be read.
    return next(part for part in (path, *path.absolute().parents) if os.access(part, os.F_OK))


def _is_writable(folder: Path) -> bool:
    return folder.is_dir() and os.access(folder, os.W_OK)


@functools.cache
def _say(message: str) -> None:
    logger.info(message)


class _Compiling(event.Listener):
    """Says that our kernels are being compiled, and pauses the garbage collector meanwhile.

    The compiler makes millions of objects, and the collector would scan all of spaCy's for them.
    numba compiles one function at a time, with those that it calls.
    """

    def __init__(self) -> None:
        self._paused_for: object = None

    def on_start(self, started: event.Event) -> None:
        # Other programs' functions come here too, and one that `exec` made may have no module.
        if (started.data["dispatcher"].py_func.__module__ or "").startswith(logger.name):
            _say("Compiling for this CPU. It takes some seconds, on the first run only.")
            if gc.isenabled():
                self._paused_for = started.data["dispatcher"]
                gc.disable()

    def on_end(self, ended: event.Event) -> None:
        if self._paused_for is ended.data["dispatcher"]:
            self._paused_for = None
            gc.enable()


event.register("numba:compile", _Compiling())
