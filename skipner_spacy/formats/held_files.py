"""Files that are sent to another machine, and read there from memory under their own names."""

import io
import os
from pathlib import Path
from typing import Any, NamedTuple, Self


class Parcel(NamedTuple):
    """A file as it travels. If it could not be read, the error stands for what it holds."""

    name: str
    content: bytes | OSError
    status: os.stat_result | None = None


def pack_file(path: Path) -> Parcel:
    """Read a file whole, as it is on the disk."""
    try:
        before, content, after = path.stat(), path.read_bytes(), path.stat()
    except OSError as error:
        return Parcel(str(path), error)
    if file_version(before) != file_version(after):
        return Parcel(str(path), OSError("it changed while it was read. Try again."))
    return Parcel(str(path), content, after)


def file_version(status: os.stat_result | None) -> tuple[int, int] | None:
    """Return what changes when a file is written to."""
    return status and (status.st_size, status.st_mtime_ns)


class HeldFile(type(Path())):  # type: ignore[misc]
    """A path that the readers can open, whatever the disk has under that name."""

    @classmethod
    def unpack(cls, parcel: Parcel) -> Self:
        """Return the file that a parcel holds."""
        path = cls(parcel.name)
        path.parcel = parcel
        return path

    def is_file(self) -> bool:
        """It is never a pipe."""
        return True

    def stat(self) -> os.stat_result | None:
        """Return the status that the file had when it was packed."""
        return self.parcel.status

    def open(self, *_: Any) -> io.BytesIO:
        """Return the bytes as a stream."""
        if isinstance(self.parcel.content, OSError):
            raise self.parcel.content
        return io.BytesIO(self.parcel.content)
