"""Telling whether an input has changed."""

import hashlib
from pathlib import Path

from skipner_spacy.formats.inputs import find_files


def digest_path(path: Path) -> str:
    """Return a SHA-256 of a file's content, or of the names and contents of a folder's files.

    It sees the files that the readers see: those behind links too, and no hidden ones.
    """
    digest = hashlib.sha256()
    for file in find_files([path]):
        with file.open("rb") as stream:
            digest.update(file.relative_to(path).as_posix().encode(errors="backslashreplace"))
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
