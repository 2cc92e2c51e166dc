"""Reading JSON and JSON Lines, with the place of each value for messages."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from skipner_spacy.core.garbage import building_tree
from skipner_spacy.formats.errors import InputError

# For one value, which takes up to ten times as much memory once it is parsed.
MAX_VALUE_CHARS = 100_000_000

_NOT_SPACE = re.compile(r"\S")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
# What may stand between the place of an error and the end of a text that is merely unfinished.
_UNFINISHED = re.compile(r"[\w.+\\-]{0,30}\s*\Z")
_DECODER = json.JSONDecoder()
_LARGE_CHARS = 1_000_000


class JsonValue(NamedTuple):
    """A value, the line on which it begins, and its number if it is an item of an outer list."""

    data: Any
    line: int
    item: int = 0

    def place(self, name: object) -> str:
        """Return where the value is in the file called `name`."""
        return f"{name}, line {self.line}" + (f", item {self.item}" if self.item else "")


def read_json_values(lines: Iterable[str], name: str) -> Iterator[tuple[str, Any]]:
    """Yield the place and the content of each of the JSON values that follow each other."""
    values = stream_json(lines, name, splits_lists=False)
    return ((value.place(name), value.data) for value in values if value)


def list_items(values: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """Yield the values with their places, and in place of a list its items."""
    for place, value in values:
        if isinstance(value, list):
            yield from ((f"{place}, item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield place, value


def stream_json(
    pieces: Iterable[str], name: str, *, splits_lists: bool = True
) -> Iterator[JsonValue | None]:
    """Yield the values that follow each other, holding one at a time, and `None` at an empty piece.

    With `splits_lists`, an outer list is never held: its items come in its place.
    """
    text = _Text(iter(pieces), name)
    item = 0  # The number of the next item. It is 0 outside a list.
    is_after_item = False
    text.read(1)
    if text.peek() == "{" and "}\n" not in text.held:  # One large value: a try would be wasted.
        text.read(_LARGE_CHARS)
    while True:
        char = text.peek()
        if not char:
            if text.has_ended and item:
                raise text.refuse("the list is not closed", len(text.held.rstrip()))
            if text.has_ended:
                return
            if text.is_paused:
                yield None
            text.read(1)
        elif item and char == "]" and (is_after_item or item == 1):
            text.position, item, is_after_item = text.position + 1, 0, False
        elif is_after_item:
            if char != ",":
                raise text.refuse("Expecting ',' delimiter", text.position)
            text.position, is_after_item = text.position + 1, False
        elif char == "[" and splits_lists and not item:
            text.position, item = text.position + 1, 1
        elif value := text.parse(item):
            yield value
            item, is_after_item = item + bool(item), bool(item)
        elif text.is_paused:
            yield None


@building_tree()
def _decode_large(text: str, start: int) -> tuple[Any, int]:
    return _DECODER.raw_decode(text, start)


class _Text:
    """The part of a JSON text that has been read and not yet parsed."""

    def __init__(self, pieces: Iterator[str], name: str) -> None:
        self.pieces, self.name = pieces, name
        self.held, self.position = "", 0
        self.has_ended = self.is_paused = False
        self._line, self._counted, self._column = 1, 0, 0
        self._is_unfinished = False
        self._decode: Callable[[str, int], tuple[Any, int]] = _DECODER.raw_decode

    def peek(self) -> str:
        """Go to the next character that is no space and return it, or `""` if none is held."""
        match = _NOT_SPACE.search(self.held, self.position)
        if not match:
            return ""
        self.position = match.start()
        return match[0]

    def read(self, n_chars: int) -> None:
        """Forget what has been parsed, and read `n_chars` more unless the text ends or pauses."""
        self._line_at(self.position)
        self._column, self._counted = self._column_at(self.position) - 1, 0
        parts = [self.held[self.position :]]
        for piece in self.pieces:
            parts.append(piece)
            n_chars -= len(piece)
            if n_chars <= 0 or not piece:
                self.is_paused = not piece
                break
        else:
            self.has_ended, self.is_paused = True, False
        self.held, self.position = "".join(parts), 0
        self._is_unfinished = self._is_unfinished and not self.has_ended and not any(parts[1:])

    def parse(self, item: int) -> JsonValue | None:
        """Return the next value. If not all of it is held, read more and return `None`."""
        start = self.position
        if not self._is_unfinished:
            try:
                data, end = self._decode(self.held, start)
            except json.JSONDecodeError as error:
                is_cut = "Unterminated" in error.msg or _UNFINISHED.match(self.held, error.pos)
                if self.has_ended or not is_cut:
                    position = min(error.pos, len(self.held.rstrip()))
                    raise self.refuse(error.msg, position) from error
            except (RecursionError, ValueError) as error:
                is_deep = isinstance(error, RecursionError)
                cause = "is nested too deeply" if is_deep else "holds a number with too many digits"
                raise InputError(f"{self._place(start)}: the JSON {cause}.") from error
            else:
                self._check_size(end - start)
                if _SURROGATE_ESCAPE.search(self.held, start, end):
                    self._check_characters(data)
                self.position = end
                return JsonValue(data, self._line_at(start), item)
        n_chars, self._is_unfinished = len(self.held) - start, True
        self._check_size(n_chars)
        if n_chars > _LARGE_CHARS // 16:
            self._decode = _decode_large
        # Growing fast, so that the failed tries cost little beside the last one.
        self.read(min(15 * n_chars, MAX_VALUE_CHARS + 1 - n_chars))
        return None

    def refuse(self, cause: str, position: int) -> InputError:
        """Return the error for text that is not JSON."""
        place = f"{self._place(position)}, column {self._column_at(position)}"
        return InputError(f"{place}: not valid JSON ({cause}).")

    def _check_size(self, n_chars: int) -> None:
        if n_chars > MAX_VALUE_CHARS:
            raise InputError(
                f"{self._place(self.position)}: over the limit of {MAX_VALUE_CHARS:,} characters "
                "in one JSON value. Split it into several, one on each line."
            )

    def _check_characters(self, data: Any) -> None:
        try:
            json.dumps(data, ensure_ascii=False).encode()
        except UnicodeEncodeError as error:
            escape = ascii(error.object[error.start])[1:-1]
            place = self._place(self.held.lower().find(escape, self.position))
            raise InputError(
                f"{place}: {escape} is half of a character. Delete it or add the rest."
            ) from error

    def _place(self, position: int) -> str:
        return f"{self.name}, line {self._line_at(position)}"

    def _line_at(self, position: int) -> int:
        self._line += self.held.count("\n", self._counted, position)
        self._counted = position
        return self._line

    def _column_at(self, position: int) -> int:
        start = self.held.rfind("\n", 0, position)
        return position - start + (self._column if start < 0 else 0)
