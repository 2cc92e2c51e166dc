"""What the readers of all kinds of source share."""

from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

from skipner_spacy.project.fetch import fetch_source, read_members

File = tuple[PurePosixPath, str]


def read_files(name: str, folder: Path) -> Iterator[File]:
    """Yield the path and text of each file of a source."""
    for path, content in read_members(fetch_source(name, folder)):
        yield PurePosixPath(path), content.decode("utf-8-sig")


def check_choice(value: str, choices: Collection[str], what: str) -> None:
    if value not in choices:
        raise ValueError(f"{value!r} is not {what}. Choose from: {', '.join(choices)}.")
