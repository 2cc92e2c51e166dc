"""Finding the files that a user names, and reading them as text."""

import bz2
import codecs
import gzip
import io
import lzma
import sys
import warnings
import zlib
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import webencodings

from skipner_spacy.core.files import walk_files
from skipner_spacy.formats.errors import QUOTE, InputError
from skipner_spacy.formats.pipes import read_pipe

STDIN = Path("-")
MAX_LINE_CHARS = 100_000_000
# For a file that is held in memory whole, after decompression.
MAX_FILE_BYTES = 1_000_000_000

_CHUNK_BYTES = 2**16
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
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError) as error:
        raise InputError(f"{encoding!r} is not an encoding. Try cp1252 or utf-16-le.") from error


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


def read_lines(path: Path, *, max_chars: int = -1, encoding: str | None = None) -> Iterator[str]:
    """Yield the lines of a file, compressed or not, or of `STDIN`. See `read_blocks`."""
    for block in read_blocks(path, max_chars=max_chars, encoding=encoding):
        yield from io.StringIO(block, newline="\n")


def read_text(path: Path, *, encoding: str | None = None) -> str:
    """Return all that `read_lines` would yield, as one string."""
    if not is_pipe(path):  # Measured first, so that the refusal needs no memory.
        deque(_limit(_read_chunks(path, _CHUNK_BYTES), path), maxlen=0)
    chunks = _limit(_read_chunks(path, _CHUNK_BYTES), path)
    return "".join([text for _, text in _decode(chunks, path, encoding)])


def read_blocks(path: Path, *, max_chars: int = -1, encoding: str | None = None) -> Iterator[str]:
    """Yield a file's text in blocks of whole lines, and `""` each time that a pipe pauses.

    A BOM says what the encoding is; without one it is `encoding`, or UTF-8. Every line end becomes
    `\\n`. A line longer than `max_chars` may come in pieces of up to twice that length, of which
    only the last has the line end.
    """
    chunks = _read_chunks(path, _CHUNK_BYTES if max_chars < 0 else min(max_chars, _CHUNK_BYTES))
    held: list[str] = []  # The beginning of a line.
    n_held = 0
    for number, text in _decode(chunks, path, encoding):
        if not text:
            yield ""
        elif end := text.rfind("\n") + 1:
            check_line(n_held + text.find("\n"), path, number)
            yield "".join([*held, text[:end]])
            held, n_held = [text[end:]], len(text) - end
        else:
            held.append(text)
            check_line(n_held := n_held + len(text), path, number)
            if 0 <= max_chars <= n_held:
                yield "".join(held)
                held, n_held = [], 0
    if n_held:
        yield "".join(held)


def check_line(n_chars: int, path: Path, number: int) -> None:
    """Refuse a line that is too long to hold."""
    if n_chars > MAX_LINE_CHARS:
        raise InputError(
            f"{path}, line {number}: over the limit of {MAX_LINE_CHARS:,} characters in a line. "
            "Split it into several."
        )


def check_size(n_bytes: int, path: Path) -> None:
    """Refuse a file that is too large to hold."""
    if n_bytes > MAX_FILE_BYTES:
        raise InputError(
            f"{path}: it unpacks to over the limit of {MAX_FILE_BYTES:,} bytes. "
            "Split it into several files."
        )


def _limit(chunks: Iterable[bytes], path: Path) -> Iterator[bytes]:
    n_bytes = 0
    for chunk in chunks:
        check_size(n_bytes := n_bytes + len(chunk), path)
        yield chunk


def _read_chunks(path: Path, n_bytes: int) -> Iterator[bytes]:
    decompress = _DECOMPRESSORS.get(path.suffix.lower())
    with (
        nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as raw,
        (decompress or nullcontext)(raw) as stream,
    ):
        try:
            if not decompress and is_pipe(path) and _has_descriptor(stream):
                yield from read_pipe(stream.fileno(), n_bytes)
            else:
                yield from iter(partial(stream.read, n_bytes), b"")
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            raise InputError(
                f"{path}: the file is damaged or cut short ({QUOTE}).", str(error)
            ) from error


def _has_descriptor(stream: BinaryIO) -> bool:
    return isinstance(getattr(stream, "raw", None), io.FileIO)


def _decode(chunks: Iterable[bytes], path: Path, encoding: str | None) -> Iterator[tuple[int, str]]:
    """Yield text with the number of its first line. It is empty only for an empty chunk."""
    check_encoding(encoding)
    codec = codecs.lookup(encoding or "utf-8")
    decoder = webencodings.IncrementalDecoder(webencodings.Encoding(codec.name, codec), "strict")
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    number = 1
    for chunk in chain(chunks, [None]):
        is_last = chunk is None
        try:
            text = newlines.decode(decoder.decode(chunk or b"", is_last), is_last)
            if "\0" in text:  # Binary files have these, and so has UTF-16 without a BOM.
                before = text.partition("\0")[0].encode()
                raise UnicodeDecodeError(codec.name, before, len(before), len(before), "NUL")
        except UnicodeError as error:
            before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            raise InputError(
                f"{path}, line {number + before.count(10)}: not {decoder.encoding.name.upper()} "
                "text. Save the file as UTF-8, or for a transcript name its encoding, as in "
                "--encoding cp1252."
            ) from error
        if text or chunk == b"":
            yield number, text
        number += text.count("\n")


class errors_at(AbstractContextManager[None]):
    """Puts the place before the message of a `ValueError`. A class is quicker to enter."""

    def __init__(self, place: object) -> None:
        self._place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, ValueError):
            raise ValueError(f"{self._place}: {str(error).rstrip('.')}.") from error
