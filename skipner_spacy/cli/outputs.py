"""Opening the place that results go to, which may never be an input."""

import bz2
import gzip
import lzma
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

import typer

from skipner_spacy.core.files import replacing
from skipner_spacy.formats.inputs import STDIN


def check_apart(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Refuse an output that is an input under any name. `None` is standard output."""
    targets = {_identify(output or sys.stdout) for output in outputs} - {None}
    for file in inputs if targets else ():
        if _identify(sys.stdin if file == STDIN else file) in targets:
            raise ValueError(f"{file} is both an input and the output. Write somewhere else.")


def _identify(file: Any) -> tuple[int, int] | None:
    """Return what a regular file has in common with its links and open streams."""
    with suppress(OSError):
        status = os.stat(file if isinstance(file, Path) else file.fileno())  # noqa: PTH116
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


@contextmanager
def open_output(output: Path | None) -> Iterator[BinaryIO]:
    """Yield standard output for `None`, or else a draft that becomes the file on success."""
    if output is None:
        try:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            # The reader, such as `head`, has enough. Python would fail again flushing at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit from None
    else:
        with replacing(output) as draft, draft.open("wb") as stream:
            yield stream


def compressing(stream: BinaryIO, path: Path | None) -> AbstractContextManager[Any]:
    """Return a stream that is compressed as a path's suffix says, with no name in its header."""
    match path and path.suffix.lower():
        case ".gz":
            return gzip.GzipFile("", "wb", fileobj=stream, mtime=0)
        case ".bz2":
            return bz2.BZ2File(stream, "wb")
        case ".xz":
            return lzma.LZMAFile(stream, "wb")
    return nullcontext(stream)
