"""JSON and JSON Lines: the output of recognisers, or rows."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from skipner_spacy.formats.inputs import errors_at
from skipner_spacy.formats.json_values import list_items, read_json_values
from skipner_spacy.formats.transcripts.columns import find_columns
from skipner_spacy.formats.transcripts.cues import Conversation, Cue
from skipner_spacy.formats.transcripts.recognisers import is_segment, read_recogniser
from skipner_spacy.formats.transcripts.rows import Row, read_rows


def read_json(
    lines: Iterable[str], path: Path, chosen: Mapping[str, str]
) -> Iterator[Conversation]:
    """Yield the conversations in one JSON value, or in one value on each line."""
    values = read_json_values(lines, str(path))
    if (first := next(values, None)) is None:
        return
    second = next(values, None)
    objects = _objects(chain([first], [second] if second else [], values))
    if (head := next(objects, None)) is None:
        return
    objects = chain([head], objects)
    is_alone = second is None and head[1] is first[1]
    if not chosen and is_segment(head[1]) and "conversation" not in find_columns(head[1], {}):
        segments = [data for _, data in objects]
        yield Conversation(None, _read_recogniser(str(path), {"segments": segments}) or [])
    elif "text" not in chosen and (cues := _read_recogniser(*head)) is not None:
        for number, (place, data) in enumerate(objects, 1):
            if number > 1 and (cues := _read_recogniser(place, data)) is None:
                raise ValueError(f"{place}: unlike the first object, this is no recogniser's JSON.")
            key = find_columns(data, {**chosen, "text": ""}).get("conversation", "id")
            yield Conversation(None if is_alone else str(data.get(key, number)), cues)
    elif is_alone and "text" not in chosen and not _is_row(head[1]):
        raise ValueError(
            f"{path}: JSON of an unknown shape, with the keys {list(head[1])!r:.200}. Give that of "
            "Whisper, whisperX, Amazon Transcribe or Deepgram, or objects with a text, whose key "
            "--text-column names."
        )
    else:
        yield from read_rows(objects, chosen)


def _is_row(data: dict[str, Any]) -> bool:
    """Whether an object has a text, and no list of parts that may hold its speakers and times."""
    has_parts = any(isinstance(x, list) and x and isinstance(x[0], dict) for x in data.values())
    return "text" in find_columns(data, {}) and not has_parts


def _read_recogniser(place: str, data: dict[str, Any]) -> list[Cue] | None:
    with errors_at(place):
        return read_recogniser(data)


def _objects(values: Iterable[tuple[str, Any]]) -> Iterator[Row]:
    for place, item in list_items(values):
        if not isinstance(item, dict):
            raise ValueError(f"{place}: expected a JSON object, found {item!r:.60}.")
        yield place, item
