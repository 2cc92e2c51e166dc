"""Listing files, and replacing one so that a failure leaves the earlier one as it was."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to make a file or folder at; on success it becomes `path`."""
    try:
        yield from _drafting(path)
    except OSError as error:
        # The system names no file when a write fails.
        if error.errno in _NO_ROOM:
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def _drafting(path: Path) -> Iterator[Path]:
    if path.exists() and not (path.is_file() or path.is_dir()):
        # A pipe or a device has no content to keep, and must not be replaced by a file.
        yield path
        return
    path = path.resolve()
    if not path.parent.is_dir():
        path.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{path.name[:40]}.", dir=path.parent))
    draft, earlier = scratch / path.name, scratch / scratch.name
    try:
        yield draft
        if path.exists() and draft.is_dir() == path.is_dir():
            shutil.copymode(path, draft)
            if path.is_dir():
                # A rename cannot replace a folder that holds files.
                path.rename(earlier)
        draft.replace(path)
    finally:
        if earlier.exists() and not path.exists():
            earlier.rename(path)
        shutil.rmtree(scratch)


def walk_files(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Yield the files below a folder, sorted: those behind links too, and no hidden ones."""
    real = folder.resolve()
    if real in above:  # A link back up the tree.
        return
    with os.scandir(folder) as entries:
        listed = sorted((entry.name, entry.is_dir()) for entry in entries)
    for name, is_folder in listed:
        if not name.startswith(".") and name != "__MACOSX":
            yield from walk_files(folder / name, (*above, real)) if is_folder else [folder / name]
