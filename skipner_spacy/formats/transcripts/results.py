"""The one reader of recognisers' results, led by the descriptions in `recognisers.py`."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from typing import Any

from skipner_spacy.formats.errors import QUOTE, InputError
from skipner_spacy.formats.transcripts.alignment import align_words
from skipner_spacy.formats.transcripts.columns import find_speakers_and_times
from skipner_spacy.formats.transcripts.cues import Cue, to_name
from skipner_spacy.formats.transcripts.json_paths import (
    Json,
    holds,
    look_up_all,
    parse_paths,
)
from skipner_spacy.formats.transcripts.recognisers import SHAPES, Level, Shape
from skipner_spacy.formats.transcripts.times import to_seconds

_NOTHING = repeat(None)
_TEXT_TYPES = frozenset((str, type(None)))


@dataclass(slots=True)
class Result:
    """A recogniser's result."""

    data: Json
    shape: Shape
    line: int
    # The key of the recording's name, if that is not at `shape.recording`, and the name.
    name_key: str | None = None
    name: str | None = None


@dataclass(slots=True)
class Branch:
    """A list of objects of one level in a result: the `record` of the cues that they give.

    A cue's `position` is its object, or a list of them if it has several or none.
    """

    result: Result
    depth: int
    # The object that holds the list, and the list in which that one is.
    holder: Json
    parent: "Branch | None"


def get_objects(cue: Cue) -> list[Json]:
    """Return the objects of a result that a cue was made from."""
    return cue.position if type(cue.position) is list else [cue.position]


def find_shape(data: Json) -> Shape | None:
    """Return the description that fits an object, if any does."""
    for shape in _candidates(tuple(data)):
        if all(holds(data, condition) for condition in shape.conditions):
            return shape
    return None


@lru_cache(maxsize=64)
def _candidates(keys: tuple[str, ...]) -> list[Shape]:
    def may_hold(condition: str) -> bool:
        paths = parse_paths(condition.partition("=")[0])
        return condition[0] == "!" or any(path[0] in keys for path in paths)

    return [shape for shape in SHAPES if all(map(may_hold, shape.conditions))]


def read_result(result: Result) -> list[Cue]:
    """Return a result's cues, in the order in which it lists them."""
    shape = result.shape
    try:
        if shape.prepare:
            shape.prepare(result.data)
        cues = _read_level([result.data], Branch(result, 0, {}, None), Cue(""))
    except InputError as error:
        message = f"this looks like the JSON of {shape.name}, but {error.message}"
        raise InputError(message, *error.quoted) from error
    except (ArithmeticError, AttributeError, LookupError, TypeError) as error:
        message = f"this looks like the JSON of {shape.name}, but a part of it does not: {QUOTE}"
        raise InputError(message, error) from error
    cues[0].opens_turn = shape.is_turn
    for cue in cues if shape.is_captions else ():
        if (text := cue.text.lstrip()).startswith(">>"):
            cue.text, cue.opens_turn, cue.prefix = text.lstrip("> "), True, (">> ", "", "")
    for cue in cues if shape.numbers_by_channel and cues[0].channel else ():
        cue.speaker = cue.speaker and f"{cue.channel}/{cue.speaker}"
    return cues


def _read_level(items: Any, branch: Branch, above: Cue) -> list[Cue]:
    levels, depth = branch.result.shape.levels, branch.depth
    level = levels[depth]
    cues, texts, has_gaps = _to_cues(items, branch, above, level)
    if depth + 1 == len(levels):
        return _finish_words(cues, texts, has_gaps, above, level)
    paths = levels[depth + 1].items
    lists = look_up_all(items, set().union(*items), paths) or _NOTHING
    found = []
    for cue, children in zip(cues, lists, strict=False):
        if children:
            found += _read_level(
                children, Branch(branch.result, depth + 1, cue.position, branch), cue
            )
            continue
        if cue.text is None:
            cue.text = _lack_text(level if children is None else None)
        found.append(cue)
    return found


def _lack_text(level: Level | None) -> str:
    if level and level.text and not level.may_lack_text:
        raise InputError(f"the key {level.text.partition('|')[0]!r} is missing")
    return ""


def _to_cues(
    items: Any, branch: Branch, above: Cue, level: Level
) -> tuple[list[Cue], list[Any], bool]:
    """Return a cue and a text for each object, and whether any lacks a time or a speaker."""
    if type(items) is not list or set(map(type, items)) != {dict}:
        raise InputError(f"{level.items!r} holds {QUOTE}, which is no list of objects", items)
    result, shape = branch.result, branch.result.shape
    keys: set[str] = set().union(*items)
    texts = look_up_all(items, keys, level.text) or [None] * len(items)
    if not _TEXT_TYPES.issuperset(map(type, texts)):
        raise InputError(f"{QUOTE} is not text", next(x for x in texts if type(x) is not str))
    starts, ends = _read_times(items, keys, above, level, shape.units_per_second)
    speakers = _read_names(items, keys, level.speaker, shape.unknown_speaker)
    if branch.depth == 1 and not (speakers and starts):
        _check_nothing_is_lost(tuple(items[0]), bool(speakers), bool(starts), level)
    channels = _read_names(items, keys, level.channel) if level.channel else None
    if level.is_channel and len(items) > 1:
        channels = list(map(str, range(len(items))))
    languages = _read_names(items, keys, level.language) if level.language else None
    # In the order of the fields of `Cue`. This is twice as fast as a loop.
    columns: tuple[Iterable[Any], ...] = (
        texts, starts or _NOTHING, ends or _NOTHING, speakers or repeat(above.speaker),
        channels or repeat(above.channel), repeat(False), repeat(result.line), repeat(branch),
        repeat(result.name), languages or repeat(above.language), items,
    )  # fmt: skip
    cues = list(map(Cue, *columns))
    if level.ends_turn:
        for item, cue in zip(items, cues[1:], strict=False):
            cue.opens_turn = holds(item, level.ends_turn)
    has_gaps = not starts or not ends or None in starts or None in ends or None in (speakers or ())
    return cues, texts, has_gaps


def _read_times(
    items: list[Json], keys: set[str], above: Cue, level: Level, unit: float
) -> tuple[list[Any] | None, list[Any] | None]:
    starts = _to_seconds(look_up_all(items, keys, level.start), unit)
    lasts = _to_seconds(look_up_all(items, keys, level.end or level.duration), unit)
    if level.is_relative:
        base = above.start or 0
        starts = [round(base + (start or 0), 6) for start in starts or [0] * len(items)]
    if lasts and above.start is None and lasts[0] is not None and not (starts and starts[0]):
        # Google and NeMo leave out a start of zero.
        starts = [0.0, *(starts or [None] * len(items))[1:]]
    if level.duration and lasts:
        pairs = zip(starts or _NOTHING, lasts, strict=False)
        lasts = [None if a is None or b is None else round(a + b, 6) for a, b in pairs]
    return starts, lasts


def _to_seconds(values: list[Any] | None, unit: float) -> list[Any] | None:
    if values is None:
        return None
    is_clean = set(map(type, values)) == {float} and math.isfinite(sum(values))
    times = values if is_clean else list(map(to_seconds, values))
    return times if unit == 1 else [time and round(time / unit, 6) for time in times]


def _read_names(
    items: list[Json], keys: set[str], paths: str, unknown: object = None
) -> list[str | None] | None:
    if (values := look_up_all(items, keys, paths)) is None:
        return None
    if not {dict, list}.isdisjoint(map(type, values)):
        return list(map(to_name, values))
    names = {value: None if value == unknown else to_name(value) for value in set(values)}
    return list(map(names.get, values))


def _check_nothing_is_lost(
    keys: tuple[str, ...], has_speakers: bool, has_times: bool, level: Level
) -> None:
    found = find_speakers_and_times(keys)
    is_read = {"speaker": has_speakers or not level.speaker, "start": has_times or not level.start}
    if lost := [key for role, key in found.items() if not is_read[role]]:
        raise InputError(
            f"its keys {QUOTE} are unknown, so speakers or times would be lost. Rename them to "
            "`speaker`, and `start` and `end` in seconds",
            lost,
        )


def _finish_words(
    cues: list[Cue], texts: list[Any], has_gaps: bool, above: Cue, level: Level
) -> list[Cue]:
    if None in texts:
        for cue in cues:
            cue.text = cue.text or _lack_text(level if cue.text is None else None)
        texts = [cue.text for cue in cues]
    tokens = above.text.split() if level.only_times and above.text else None
    words = list(map(str.strip, texts))
    if tokens != words:
        if level.marks_words or level.joins_before or "" in words:
            cues = list(_join_pieces(cues, level))
        if tokens and tokens != [cue.text.strip() for cue in cues]:
            _fill_in(cues, above)
            cues, has_gaps = _time_tokens(tokens, cues, above), True
    if has_gaps:
        _fill_in(cues, above)
    return cues


def _join_pieces(pieces: list[Cue], level: Level) -> Iterator[Cue]:
    """Join punctuation, spaces and the pieces of a word to the word."""
    marks_words = level.marks_words and any(
        piece.text[:1] == " " and piece.text.strip() for piece in pieces[1:]
    )
    word, is_open = pieces[0], False
    for piece in pieces[1:]:
        text, item = piece.text, piece.position
        is_mark = not text.strip() or (not text[0].isalnum() and _holds(item, level.joins_before))
        is_open = is_open or (marks_words and not (text[:1].isspace() or word.text[-1:].isspace()))
        is_same_voice = piece.channel == word.channel and piece.speaker in (None, word.speaker)
        if (is_mark or is_open) and is_same_voice and not piece.opens_turn:
            word.text += text
            word.position = get_objects(word)
            word.position.append(item)
            if not is_mark and piece.end is not None:
                word.end = piece.end
        else:
            yield word
            word = piece
        is_open = not text[:1].isalnum() and _holds(item, level.joins_after)
    yield word


def _holds(item: Json, condition: str) -> bool:
    return bool(condition) and holds(item, condition)


def _time_tokens(tokens: list[str], words: list[Cue], above: Cue) -> list[Cue]:
    """Return a cue for each token of a text, which counts where it differs from its words."""
    cues, first = [], words[0]
    shared = above.channel, False, first.line, first.record, first.conversation, above.language
    for token, found in zip(tokens, align_words(tokens, [w.text for w in words]), strict=True):
        cue = Cue(token, None, None, None, *shared, [])
        if found:
            first, last = words[found[0]], words[found[-1]]
            cue.start, cue.end, cue.speaker = first.start, last.end, first.speaker
            cue.position = [item for i in found for item in get_objects(words[i])]
        cues.append(cue)
    if above.start is None and cues[0].start is None:
        cues[0].start = words[0].start
    if above.end is None and cues[-1].end is None:
        cues[-1].end = words[-1].end
    return cues


def _fill_in(words: list[Cue], above: Cue) -> None:
    """Give words the times and speakers that they lack, from their neighbours or from `above`."""
    time = above.end
    for word in reversed(words):
        if word.end is None:
            word.end = time
        if word.start is not None:
            time = word.start
    time = above.start
    speaker = above.speaker or next(filter(None, (word.speaker for word in words)), None)
    for word in words:
        if word.start is None:
            word.start = time
        else:
            time = word.start if word.end is None else word.end
        word.speaker = speaker = word.speaker or speaker
