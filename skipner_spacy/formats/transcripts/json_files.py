"""JSON and JSON Lines: the results of recognisers, or rows."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import lru_cache
from itertools import chain, groupby, islice

from skipner_spacy.core.garbage import building_tree
from skipner_spacy.formats.errors import QUOTE, InputError
from skipner_spacy.formats.json_values import JsonValue, stream_json
from skipner_spacy.formats.transcripts.columns import find_columns
from skipner_spacy.formats.transcripts.cues import Cue, to_name
from skipner_spacy.formats.transcripts.json_paths import look_up, parse_paths
from skipner_spacy.formats.transcripts.recognisers import Shape
from skipner_spacy.formats.transcripts.results import Result, find_shape, read_result
from skipner_spacy.formats.transcripts.rows import Row, read_rows
from skipner_spacy.formats.transcripts.source import Source

_Shaped = tuple[JsonValue | None, Shape | None]


def read_json(source: Source) -> Iterator[Cue | None]:
    """Yield the cues in one object, in a list of them, or in one on each line."""
    values = stream_json(source.blocks(), str(source.path))
    if (first := next(filter(None, values), None)) is None:
        return
    source.layout = bool(first.item)
    ahead = [] if first.item else list(islice(values, 1))
    is_alone = not first.item and not ahead
    n_results = 0
    shaped = _with_shapes(chain([first], ahead, values), source)
    for is_row, run in groupby(shaped, lambda pair: pair[1] is None):
        if is_row:
            if is_alone and not source.columns and "text" not in find_columns(first.data, {}):
                raise InputError(
                    f"{source.path}: JSON of an unknown shape, with the keys {QUOTE}. Give that of "
                    "a recogniser in docs/transcripts.md, or objects with a text, whose key "
                    "--text-column names.",
                    list(first.data),
                )
            yield from read_rows((value and Row(*value) for value, _ in run), source)
            continue
        for value, shape in run:
            if value and shape:
                n_results += 1
                yield from _read_result(value, shape, source, None if is_alone else n_results)
            else:
                yield None


def _with_shapes(values: Iterable[JsonValue | None], source: Source) -> Iterator[_Shaped]:
    """Pair each object with its shape, which a row lacks, and each pause with the last shape."""
    shape = None
    has_chosen = bool(source.columns.keys() - {"conversation"})
    for value in values:
        if value and type(value.data) is not dict:
            place = value.place(source.path)
            raise InputError(f"{place}: expected a JSON object, found {QUOTE}.", value.data)
        if value and "text" not in source.columns:
            shape = find_shape(value.data)
            if shape and shape.is_piece and has_chosen:
                shape = None
        yield value, shape


def _read_result(value: JsonValue, shape: Shape, source: Source, number: int | None) -> list[Cue]:
    """Return a result's cues. One of several is called by its `number` if it has no name."""
    data = value.data
    key, others = _sort_keys(tuple(data), source.columns.get("conversation"), shape)
    result = Result(data, shape, value.line, key)
    try:
        if number is not None or shape.is_piece:
            name = to_name(data[key] if key else look_up(data, shape.recording))
            result.name = name if name or shape.is_piece else str(number)
        with nullcontext() if shape.is_piece else building_tree():
            cues = read_result(result)
    except InputError as error:
        raise error.at(value.place(source.path)) from error
    if shape.is_piece and (meta := {name: data[name] for name in others}):
        for cue in cues:
            cue.meta = meta
    return cues


@lru_cache(maxsize=64)
def _sort_keys(
    keys: tuple[str, ...], chosen: str | None, shape: Shape
) -> tuple[str | None, list[str]]:
    """Return the key that names a result's conversation, and the keys that are not read."""
    roles = {"text": ""} if chosen is None else {"text": "", "conversation": chosen}
    key = find_columns(keys, roles).get("conversation")
    places = [*shape.levels[0].fields(), shape.recording, *(x.items for x in shape.levels[1:2])]
    used = {key, *(path[0] for place in places for path in parse_paths(place))}
    return key, [name for name in keys if name not in used]
