"""Places inside a JSON value, written as `results.0.text`, with `|` between alternatives."""

from functools import cache
from typing import Any

Json = dict[str, Any]
JsonPath = tuple[Any, ...]


@cache
def parse_paths(paths: str) -> tuple[JsonPath, ...]:
    """Return the keys and indices of each alternative."""
    return tuple(
        tuple(int(step) if step.lstrip("-").isdecimal() else step for step in path.split("."))
        for path in paths.split("|")
        if path
    )


def follow(value: Any, path: JsonPath) -> Any:
    """Return what is at one path, or `None`."""
    try:
        for step in path:
            value = None if type(value) is str else value[step]
    except (LookupError, TypeError):
        return None
    return value


def look_up(data: Json, paths: str) -> Any:
    """Return the first value that is not `None` at any of the paths."""
    for path in parse_paths(paths):
        if path[0] in data and (value := follow(data, path)) is not None:
            return value
    return None


def look_up_all(items: list[Json], keys: set[str], paths: str) -> list[Any] | None:
    """Return what `look_up` gives for each item, or `None` if it is under none of their `keys`."""
    values = None
    for path in parse_paths(paths):
        if (key := path[0]) not in keys:
            continue
        if values is not None:
            return [look_up(item, paths) for item in items] if None in values else values
        if len(path) == 1:
            values = [item.get(key) for item in items]
        else:
            values = [follow(item, path) for item in items]
    return values


def holds(data: Json, condition: str) -> bool:
    """Whether a condition holds: `path` has a value, `!path` has none, or `path=a,b` is a or b."""
    paths, _, wanted = condition.removeprefix("!").partition("=")
    value = look_up(data, paths)
    is_true = str(value) in wanted.split(",") if wanted else value is not None
    return is_true != condition.startswith("!")
