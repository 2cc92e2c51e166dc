"""The one file format for weights and lexicons: a zip of NumPy arrays with a JSON header."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skipner_spacy.core.file_formats import FileFormat

MAX_UNPACKED_BYTES = 8 * 2**30

Arrays = Mapping[str, NDArray[Any]]

# What code raises when a header or an array is not what it expects.
_DAMAGE = (
    zipfile.BadZipFile, ArithmeticError, AttributeError, LookupError, RecursionError, TypeError,
)  # fmt: skip


def pack(
    kind: FileFormat, header: Mapping[str, Any], arrays: Arrays, *, compress: bool = True
) -> bytes:
    """Return the bytes of a file. The same content always gives the same bytes."""
    header_array = pack_lines([json.dumps({"format": kind.version, **header})])
    buffer = io.BytesIO()
    save = np.savez_compressed if compress else np.savez
    save(buffer, allow_pickle=False, header=header_array, **arrays)
    return buffer.getvalue()


@contextmanager
def unpacking(kind: FileFormat, data: bytes, name: str) -> Iterator[tuple[dict[str, Any], Arrays]]:
    """Yield a file's header and arrays, migrated. An error in the block names the file."""
    with blaming_file(name):
        arrays = _read_arrays(data)
        header = json.loads(arrays["header"].tobytes())
        kind.migrate(header, arrays)
        yield header, arrays


@contextmanager
def blaming_file(name: str) -> Iterator[None]:
    """Turn an error in the block into a `ValueError` that names the file."""
    try:
        yield
    except MemoryError as error:
        raise ValueError(f"Cannot load {name}: there is not enough memory.") from error
    except _DAMAGE as error:
        raise ValueError(f"Cannot load {name}: it is damaged or incomplete ({error}).") from error
    except ValueError as error:
        raise ValueError(f"Cannot load {name}: {str(error).rstrip('.')}.") from error


def _read_arrays(data: bytes) -> dict[str, NDArray[Any]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            require_size(sum(member.file_size for member in members))
            return {m.filename.removesuffix(".npy"): _read_array(archive, m) for m in members}
    except MemoryError:
        raise
    except Exception as error:
        # Which error a damaged zip file raises depends on the byte that changed.
        raise zipfile.BadZipFile(error) from error


def _read_array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> NDArray[Any]:
    # Python inflates the other kinds without regard to their declared size.
    require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "odd compression")
    with archive.open(member) as stream:
        array = np.lib.format.read_array(stream, allow_pickle=False)
        # The CRC is checked at the member's end, which `np.load` may never get to.
        require(not stream.read(1), f"{member.filename} goes on after its array")
    require(array.dtype.kind in "biuf", f"{member.filename} does not hold numbers")
    return array


def require_size(n_bytes: int) -> None:
    """Refuse a file that would fill the memory."""
    require(n_bytes <= MAX_UNPACKED_BYTES, f"it unpacks to over {MAX_UNPACKED_BYTES:,} bytes")


def require(condition: Any, problem: str) -> None:
    """Raise unless a loaded file meets a condition that the kernels rely on."""
    if not condition:
        raise ValueError(problem)


def pack_lines(lines: Sequence[str]) -> NDArray[np.uint8]:
    """Return strings that hold no line feed as one array of UTF-8."""
    return np.frombuffer("".join([f"{line}\n" for line in lines]).encode(), dtype=np.uint8)


def unpack_lines(array: NDArray[np.uint8]) -> list[str]:
    """Return the strings that `pack_lines` packed."""
    return array.tobytes().decode().split("\n")[:-1]
