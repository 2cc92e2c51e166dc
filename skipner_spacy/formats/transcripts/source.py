"""A transcript that is being read.

A pipe can pause. Its text then has an empty piece, and each later stage has a `None`. A stage gives
up all that it holds before it passes the pause on, so nothing waits for more input.
"""

import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from skipner_spacy.formats.inputs import check_line, is_pipe, read_blocks
from skipner_spacy.formats.transcripts.times import Dates

# A long line is read, and a long cue is given, in pieces of about this many characters.
PIECE_CHARS = 100_000
# How far a reader looks ahead to learn how the file is written, in items and in characters.
WINDOW_ITEMS = 1_000
WINDOW_CHARS = 200_000


class Source:
    """One reading of a file: its options, its text, and what the readers learn about it."""

    def __init__(
        self,
        path: Path,
        *,
        format: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
    ) -> None:
        self.path, self.format, self.columns, self.encoding = path, format, columns or {}, encoding
        self.is_pipe = is_pipe(path)
        self.dates = Dates(tuple if self.is_pipe else self._read_blocks)
        # A table's `Header`, or whether JSON is a list.
        self.layout: Any = None
        # How many things of each kind were in the file, and are in no cue.
        self.skipped: Counter[str] = Counter()
        self.n_chars_read = 0
        self._blocks = self._count(self._read_blocks())

    def peek(self, n_lines: int) -> list[str]:
        """Return the first lines, and leave them to be read. A pause in a pipe makes them fewer."""
        blocks: list[str] = []
        text = ""
        for block in self._blocks:
            if block or text.strip():
                blocks.append(block)
                text += block
                if not block or text.count("\n") >= n_lines or len(text) > WINDOW_CHARS:
                    break
        self._blocks = chain(iter(blocks), self._blocks)
        return [line + "\n" for line in text.split("\n", n_lines)[:n_lines]]

    def blocks(self) -> Iterator[str]:
        """Return the text, in blocks that may end inside a long line."""
        return self._blocks

    def pieces(self) -> Iterator[str]:
        """Return the lines, a long one in pieces."""
        return chain.from_iterable(map(_split_block, self._blocks))

    def lines(self) -> Iterator[str]:
        """Return the lines, each whole."""
        return chain.from_iterable(map(_split_block, self._whole_blocks()))

    def windows[Item](self, items: Iterable[Item | None]) -> Iterator[list[Item]]:
        """Yield the items in lists of a bounded size, and an empty list for each pause."""
        items = iter(items)
        while True:
            window: list[Item] = []
            limit = self.n_chars_read + WINDOW_CHARS
            for item in islice(items, WINDOW_ITEMS):
                if item is None:
                    yield from [window, []] if window else [[]]
                    break
                window.append(item)
                if self.n_chars_read > limit:
                    yield window
                    break
            else:
                if not window:
                    return
                yield window

    def sample[Item](
        self, items: Iterable[Item | None]
    ) -> tuple[list[Item], Iterator[Item | None]]:
        """Return the first window of the items, and then all of them."""
        items = iter(items)
        seen: list[Item | None] = []
        window = next(filter(None, self.windows(_note(items, seen.append))), [])
        return window, chain(iter(seen), items)

    def _read_blocks(self) -> Iterator[str]:
        return read_blocks(self.path, max_chars=PIECE_CHARS, encoding=self.encoding)

    def _count(self, blocks: Iterator[str]) -> Iterator[str]:
        for block in blocks:
            self.n_chars_read += len(block)
            # Word processors put no-break spaces in and around the names of speakers.
            yield block.replace("\xa0", " ")

    def _whole_blocks(self) -> Iterator[str]:
        held: list[str] = []
        number, n_held = 1, 0
        for block in self._blocks:
            end = block.find("\n")
            check_line(n_held := n_held + (len(block) if end < 0 else end), self.path, number)
            if block:
                held.append(block)
            if end >= 0:
                yield "".join(held)
                held, number, n_held = [], number + block.count("\n"), 0
            elif not block:
                yield ""
        if held:
            yield "".join(held)


def _split_block(block: str) -> Iterable[str]:
    return io.StringIO(block, newline="\n") if 0 < len(block) < 10 * PIECE_CHARS else _split(block)


def _split(block: str) -> list[str]:
    """Split without `StringIO`, which takes four bytes for each character."""
    *lines, last = block.split("\n")
    return [f"{line}\n" for line in lines] + [last] * (bool(last) or not lines)


def _note[Item](items: Iterator[Item], note: Callable[[Item], object]) -> Iterator[Item]:
    for item in items:
        note(item)
        yield item
