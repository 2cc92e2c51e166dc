"""Keeping results on disk under a digest of their inputs, so that a rerun repeats no work."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from skipner_spacy.core.files import replacing, walk_files


def digest_path(path: Path) -> str:
    """Return a SHA-256 of a file's content, or of the names and contents of a folder's files."""
    digest = hashlib.sha256()
    for file in walk_files(path) if path.is_dir() else [path]:
        with file.open("rb") as stream:
            digest.update(file.relative_to(path).as_posix().encode(errors="backslashreplace"))
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


class Cache(NamedTuple):
    """A folder of results, each named by its kind and a digest of the JSON `inputs`."""

    root: Path

    def path(self, kind: str, inputs: Any, suffix: str = "") -> Path:
        """Return the path of an entry, which may not exist yet."""
        digest = hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()
        return self.root / f"{kind}-{digest[:16]}{suffix}"

    def folder(self, kind: str, inputs: Any, fill: Callable[[Path], object]) -> Path:
        """Return a folder, which `fill` writes unless it exists."""
        if not (path := self.path(kind, inputs)).exists():
            with replacing(path) as draft:
                draft.mkdir()
                fill(draft)
        return path

    def value(self, kind: str, inputs: Any, compute: Callable[[], Any]) -> Any:
        """Return a JSON value, which is computed unless it is saved."""
        if not (path := self.path(kind, inputs, ".json")).exists():
            text = json.dumps(compute())
            with replacing(path) as draft:
                draft.write_text(text, encoding="utf-8")
        try:
            return json.loads(path.read_bytes())
        except ValueError as error:
            raise ValueError(f"{path} is damaged. Delete it, and run again.") from error

    def keep_only(self, paths: Iterable[Path], pattern: str = "[!.]*") -> None:
        """Delete the other entries whose names match the pattern."""
        for stale in set(self.root.glob(pattern)).difference(paths):
            shutil.rmtree(stale) if stale.is_dir() else stale.unlink()
