"""Finding the files that a user names, and reading them as text."""

import bz2
import codecs
import gzip
import io
import lzma
import sys
import warnings
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from skipner_spacy.core.files import walk_files

STDIN = Path("-")
MAX_LINE_CHARS = 100_000_000
# For a file that is held in memory whole, after decompression.
MAX_FILE_BYTES = 1_000_000_000

_BLOCK_CHARS = 2**16
_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


def format_suffix(path: Path) -> str:
    """Return the lower-case suffix that names a file's format: `.vtt` for `Call.VTT.gz`."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in _DECOMPRESSORS else suffix


def is_pipe(path: Path) -> bool:
    """Whether `path` is standard input, a named pipe or anything else that can be read once."""
    return path == STDIN or not path.is_file()


def check_encoding(encoding: str | None) -> None:
    """Raise unless Python knows the encoding. `None` stands for UTF-8."""
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError as error:
        raise ValueError(f"{encoding!r} is not an encoding. Try cp1252 or utf-16.") from error


def find_files(paths: Iterable[Path], suffixes: Collection[str] | None = None) -> list[Path]:
    """Return the given files, and in place of each folder the files below it, sorted.

    In a folder, hidden names are passed over, and so, with a warning, are files whose
    `format_suffix` is not among `suffixes`.
    """
    files: list[Path] = []
    skipped: list[Path] = []
    for path in paths:
        if path == STDIN or not path.is_dir():
            if path != STDIN and not path.exists():
                raise ValueError(f"{path}: there is no such file or folder.")
            files.append(path)
            continue
        n_before = len(files)
        for file in walk_files(path):
            (files if suffixes is None or format_suffix(file) in suffixes else skipped).append(file)
        if len(files) == n_before:
            kinds = f" that end in {', '.join(filter(None, suffixes))}" if suffixes else ""
            raise ValueError(f"{path}: this folder holds no files{kinds}.")
    if skipped:
        warnings.warn(
            f"Skipped {len(skipped):,} file(s) of other kinds, such as {skipped[0]}.", stacklevel=2
        )
    return files


def read_lines(path: Path, *, max_chars: int = -1, is_held: bool = False) -> Iterator[str]:
    """Yield the lines of a UTF-8 file, compressed or not, or of `STDIN`.

    A BOM is dropped and every line end becomes `\\n`. A line longer than `max_chars` may come in
    pieces of up to twice that length, of which only the last has the line end. `is_held` says
    that the caller keeps all the lines, which limits the size of the file.
    """
    for block in _read_blocks(path, max_chars, is_held):
        yield from io.StringIO(block, newline="\n")


def _read_blocks(path: Path, max_chars: int, is_held: bool) -> Iterator[str]:
    number, n_chars_read = 1, 0
    with _open(path) as stream:
        while block := stream.read(_BLOCK_CHARS if max_chars < 0 else min(max_chars, _BLOCK_CHARS)):
            if block[-1] != "\n":
                block += stream.readline(MAX_LINE_CHARS + 1 if max_chars < 0 else max_chars)
                if len(block) > MAX_LINE_CHARS:
                    start = block.rfind("\n", 0, -1) + 1
                    n_chars = len(block) - start - block.endswith("\n")
                    check_line(n_chars, path, number + block.count("\n", 0, start))
            _check_text(block, path, number)
            check_size(n_chars_read := n_chars_read + is_held * len(block), path)
            number += block.count("\n")
            yield block


def read_text(path: Path) -> str:
    """Return all that `read_lines` would yield, as one string."""
    return "".join(_read_blocks(path, -1, is_held=True))


def check_line(n_chars: int, path: Path, number: int) -> None:
    """Refuse a line that is too long to hold."""
    if n_chars > MAX_LINE_CHARS:
        raise ValueError(
            f"{path}, line {number}: over the limit of {MAX_LINE_CHARS:,} characters in a line. "
            "Split it into several."
        )


def check_size(n_bytes: int, path: Path) -> None:
    """Refuse a file that is too large to hold."""
    if n_bytes > MAX_FILE_BYTES:
        raise ValueError(
            f"{path}: it unpacks to over the limit of {MAX_FILE_BYTES:,} bytes. "
            "Split it into several files."
        )


@contextmanager
def _open(path: Path) -> Iterator[TextIO]:
    opener = _DECOMPRESSORS.get(path.suffix.lower(), open)
    # Bad bytes pass as surrogates, because the decoder's own error cannot tell their line.
    stream = io.TextIOWrapper(
        sys.stdin.buffer if path == STDIN else opener(path, "rb"),
        encoding="utf-8-sig",
        errors="surrogateescape",
    )
    try:
        yield stream
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise ValueError(f"{path}: the file is damaged or cut short ({error}).") from error
    finally:
        if path == STDIN:
            stream.detach()
        else:
            stream.close()


def _check_text(text: str, path: Path, first_line: int) -> None:
    try:
        text.encode()
        position = text.find("\0")  # Binary files and UTF-16 have these.
    except UnicodeEncodeError as error:
        position = error.start
    if position >= 0:
        line = first_line + text.count("\n", 0, position)
        byte = text[position].encode(errors="surrogateescape").hex()
        raise ValueError(
            f"{path}, line {line}: not UTF-8 text (byte 0x{byte}). Save the file as UTF-8 text."
        )


@contextmanager
def errors_at(place: object) -> Iterator[None]:
    """Put the place before the message of a `ValueError`."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {str(error).rstrip('.')}.") from error
