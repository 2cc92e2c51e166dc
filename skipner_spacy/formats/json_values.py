"""Reading JSON and JSON Lines, with the place of each value for messages."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

_NOT_SPACE = re.compile(r"\S")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_DECODER = json.JSONDecoder()


def read_json_values(lines: Iterable[str], name: str) -> Iterator[tuple[str, Any]]:
    """Yield the place and the content of each of the JSON values that follow each other.

    Values on one line each are streamed. If the first has several lines, all the text is held.
    """
    lines = iter(lines)
    is_first = True
    for number, line in enumerate(lines, 1):
        try:
            values = list(_parse(line, name, number))
        except ValueError:
            if not is_first:
                raise
            values = list(_parse(line + "".join(lines), name, number))
        is_first = is_first and not values
        yield from values


def list_items(values: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """Yield the values with their places, and in place of a list its items."""
    for place, value in values:
        if isinstance(value, list):
            yield from ((f"{place}, item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield place, value


def _parse(text: str, name: str, first_line: int) -> Iterator[tuple[str, Any]]:
    text = text.rstrip()
    line, start, end = first_line, 0, 0
    while match := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, match.start())
        start = match.start()
        try:
            value, end = _DECODER.raw_decode(text, start)
            if _SURROGATE_ESCAPE.search(text, start, end):
                json.dumps(value, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            raise ValueError(
                f"{name}, line {first_line + error.lineno - 1}, column {error.colno}: not valid "
                f"JSON ({error.msg})."
            ) from error
        except UnicodeEncodeError as error:
            escape = ascii(error.object[error.start])[1:-1]
            line += text.count("\n", start, text.lower().find(escape, start))
            raise ValueError(
                f"{name}, line {line}: {escape} is half of a character. Delete it or add the rest."
            ) from error
        except (RecursionError, ValueError) as error:
            is_deep = isinstance(error, RecursionError)
            cause = "is nested too deeply" if is_deep else "holds a number with too many digits"
            raise ValueError(f"{name}, line {line}: the JSON {cause}.") from error
        yield f"{name}, line {line}", value
