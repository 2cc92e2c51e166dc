"""Replacing a file or folder, so that a failure leaves the earlier one as it was."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to make a file or folder at; on success it becomes `path`."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        # A pipe or a device has no content to keep, and must not give way to a file.
        yield path
        return
    path = path.resolve()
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
