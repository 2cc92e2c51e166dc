"""Holding results back without holding them in memory."""

import pickle
import tempfile
from collections.abc import Iterator
from typing import IO, Any, Self

# Up to this size, a spool needs no writable folder.
_MEMORY_BYTES = 2**24


class Spool:
    """Values that wait in a file, for the run that wrote them alone.

    By default that is a temporary file with no name, which goes however the process ends.
    """

    def __init__(self, file: IO[bytes] | None = None) -> None:
        self.file = file or tempfile.SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115

    def add(self, value: Any) -> None:
        """Write a value at the file's position."""
        self.file.write(pickle.dumps(value))

    def read(self, n_values: int) -> Iterator[Any]:
        """Yield the values from the file's position on."""
        return (pickle.load(self.file) for _ in range(n_values))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.file.close()
