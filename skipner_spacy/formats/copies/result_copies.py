"""The copy of a recogniser's result, built anew from the places that its description names."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

from skipner_spacy.formats.copies.allowed import is_allowed, is_allowed_key
from skipner_spacy.formats.copies.names import Names
from skipner_spacy.formats.copies.replacements import absorb, is_emptied
from skipner_spacy.formats.errors import InputError
from skipner_spacy.formats.transcripts.cues import Cue, to_name
from skipner_spacy.formats.transcripts.json_paths import (
    Json,
    JsonPath,
    follow,
    holds,
    look_up,
    parse_paths,
)
from skipner_spacy.formats.transcripts.recognisers import Level
from skipner_spacy.formats.transcripts.results import Branch, get_objects
from skipner_spacy.formats.transcripts.times import to_seconds


@dataclass
class _Holder:
    """The copy of an object that holds a list: that list, and the texts of all the cues below."""

    source: Json
    copy: Json
    level: Level
    items: list[Json]
    texts: list[str] = field(default_factory=list)


def copy_result(cues: list[Cue], names: Names, dropped: Counter[str]) -> Json:
    """Return the copy of the result that these are all the cues of."""
    copier = _Copier(cues[0].record, names, dropped)
    for cue in _join_emptied_words(cues):
        copier.add(cue)
    return copier.finish() | (cues[0].meta or {})


def _join_emptied_words(cues: list[Cue]) -> list[Cue]:
    joined = cues[:1]
    last_depth = len(cues[0].record.result.shape.levels) - 1
    for cue in cues[1:]:
        before = joined[-1]
        if (
            cue.record is before.record
            and cue.record.depth == last_depth
            and is_emptied(cue, before)
        ):
            absorb(cue, before)
            before.position = get_objects(before)
            before.position += get_objects(cue)
        else:
            joined.append(cue)
    return joined


class _Copier:
    def __init__(self, branch: Branch, names: Names, dropped: Counter[str]) -> None:
        self._result, self._shape = branch.result, branch.result.shape
        self._names, self._dropped = names, dropped
        self._new_names: dict[object, object] = {}
        self._top: list[Json] = []
        self._holders: dict[int, _Holder] = {}

    def add(self, cue: Cue) -> None:
        branch: Branch = cue.record
        text = (cue.prefix[0] if cue.prefix else "") + cue.text
        items = self._items(branch)
        for copy in self._copy_words(cue, text, self._shape.levels[branch.depth]):
            self._append(items, copy)
        if not text:
            self._keep_empty_list(cue, items[-1])
        while text and branch.parent:
            self._holders[id(branch)].texts.append(text)
            branch = branch.parent

    def _keep_empty_list(self, cue: Cue, copy: Json) -> None:
        """An object that has no text can be read only if it has a list of parts."""
        level, *below = self._shape.levels[cue.record.depth :]
        if below and level.text and type(item := cue.position) is dict:
            paths = [] if _existing(item, level.text) else _existing(item, below[0].items)
            for path in paths[:1]:
                _put(copy, path, [])

    def finish(self) -> Json:
        (copy,), data, shape = self._top, self._result.data, self._shape
        for holder in self._holders.values():
            for paths in (holder.level.text, shape.whole_text if holder.copy is copy else ""):
                _put_text(holder.copy, holder.source, paths, " ".join(holder.texts))
        key = self._result.name_key
        for path in [(key,)] if key else _existing(data, shape.recording)[:1]:
            if self._result.name and (old := to_name(follow(data, path))):
                new = self._names.conversation
                _put(copy, path, follow(data, path) if new == old else new)
        # An empty value is enough for a key that only tells whose result this is.
        for condition in shape.conditions:
            if not holds(copy, condition):
                for path in _existing(data, condition)[:1]:
                    if isinstance(follow(copy, path[:-1]), dict):
                        _put(copy, path, type(follow(data, path))())
        # Only now does the top have all that it keeps.
        self._count(data, copy, next(iter(self._holders.values()), None))
        for holder in list(self._holders.values())[1:]:
            self._count(holder.source, holder.copy, holder)
        return copy

    def _items(self, branch: Branch) -> list[Json]:
        """Return the copy of a branch's list, making the objects above it if they are new."""
        if branch.parent is None:
            return self._top
        if id(branch) not in self._holders:
            above, level = self._shape.levels[branch.depth - 1 : branch.depth + 1]
            siblings = self._items(branch.parent)
            holder = _Holder(branch.holder, self._copy_fields(branch.holder, above), above, [])
            _put(holder.copy, _existing(branch.holder, level.items)[0], holder.items)
            self._append(siblings, holder.copy)
            self._holders[id(branch)] = holder
        return self._holders[id(branch)].items

    def _append(self, items: list[Json], copy: Json) -> None:
        if "id" in copy:
            copy["id"] = len(items)
        items.append(copy)

    def _copy_words(self, cue: Cue, text: str, level: Level) -> Iterator[Json]:
        """Yield a cue's objects as they were if it is unchanged; else one, and its punctuation."""
        objects = get_objects(cue)
        if len(objects) == 1 and (piece := look_up(objects[0], level.text) or "").strip() == text:
            yield self._copy_leaf(objects[0], piece, level)
            return
        texts = [look_up(item, level.text) or "" for item in objects]
        if not objects or "".join(texts).strip() == text:
            yield from map(self._copy_leaf, objects, texts, [level] * len(objects))
            return
        spelt = [i for i, piece in enumerate(texts) if any(map(str.isalnum, piece))] or [0]
        marks = "".join(texts[spelt[-1] + 1 :]).strip()
        keeps_marks = text.endswith(marks) and text != marks
        word = " " * texts[0].startswith(" ") + text.removesuffix(marks if keeps_marks else "")
        copy = self._copy_leaf(objects[spelt[0]], word, level)
        if len(spelt) > 1:
            self._stretch(copy, objects[spelt[-1]], cue, level)
        yield copy
        for item, piece in list(zip(objects, texts, strict=True))[spelt[-1] + 1 :]:
            if keeps_marks or not piece.strip():
                yield self._copy_leaf(item, piece, level)

    def _copy_leaf(self, item: Json, text: str, level: Level) -> Json:
        copy = self._copy_fields(item, level)
        for path in _existing(item, level.text)[:1]:
            _put(copy, path, text)
            # Deepgram has each word twice, and programs expect both.
            if path == ("punctuated_word",) and "word" in item:
                copy["word"] = text.strip(".,;:!?").lower() if text[:1] != "[" else text
        if item is not self._result.data:
            self._count(item, copy, None)
        return copy

    def _stretch(self, copy: Json, last: Json, cue: Cue, level: Level) -> None:
        for path in _existing(last, level.end)[:1]:
            _put(copy, path, follow(last, path))
        if cue.start is not None and cue.end is not None:
            for path in _existing(copy, level.duration):
                _put(copy, path, round((cue.end - cue.start) * self._shape.units_per_second))

    def _copy_fields(self, item: Json, level: Level) -> Json:
        """Return an object's times, speaker, channel and allowed values."""
        plan = _make_plan(tuple(item), level)
        copy = {key: item[key] for key in plan.allowed if is_allowed(key, item[key])}
        if level.items and type(item.get("id")) is int:
            copy["id"] = 0
        for path in plan.times:
            if (value := follow(item, path)) is not None and _is_time(value):
                _put(copy, path, value)
        if isinstance(copy.get("timestamp"), list):  # A pair, whose end may be null.
            copy["timestamp"] = [*copy["timestamp"], None][:2]
        for path in plan.names:
            if not isinstance(value := follow(item, path), dict | list | None):
                _put(copy, path, self._rename(value))
        for path in plan.inner:
            for key, value in inner.items() if type(inner := follow(item, path)) is dict else ():
                if is_allowed_key(key) and is_allowed(key, value):
                    _put(copy, (*path, key), value)
        return copy

    def _rename(self, value: object) -> object:
        if value not in self._new_names:
            old = to_name(value) if value != self._shape.unknown_speaker else None
            new = old and self._names.speaker(old)
            self._new_names[value] = value if new == old else new
        return self._new_names[value]

    def _count(self, source: Json, copy: Json, holder: _Holder | None) -> None:
        if source != copy:
            self._dropped["values of other keys"] += _count_missing(source, copy, holder)


class _Plan(NamedTuple):
    """Where an object with certain keys may have something that stays."""

    allowed: list[str]
    times: list[JsonPath]
    names: list[JsonPath]
    # Objects inside it that hold its text or language, and perhaps allowed values.
    inner: list[JsonPath]


@lru_cache(maxsize=256)
def _make_plan(keys: tuple[str, ...], level: Level) -> _Plan:
    def find(*places: str) -> list[JsonPath]:
        return [path for path in parse_paths("|".join(places)) if path[0] in keys]

    return _Plan(
        list(filter(is_allowed_key, keys)),
        find(level.start, level.end, level.duration),
        find(level.speaker, level.channel),
        [path[:-1] for path in find(level.text, level.language) if path[1:]],
    )


def _is_time(value: object) -> bool:
    try:
        return type(value) is float or to_seconds(value) is not None
    except InputError:
        return False


def _count_missing(source: Any, copy: Any, holder: _Holder | None) -> int:
    """Count what a copy lacks, but not in the list of `holder`, whose objects count their own."""
    n_missing = 0
    if type(source) is dict and type(copy) is dict:
        for key, value in source.items():
            if key not in copy:
                n_missing += value is not None
            elif type(value) in (dict, list) and value != copy[key]:
                n_missing += _count_missing(value, copy[key], holder)
    elif type(source) is list and type(copy) is list and not (holder and copy is holder.items):
        n_missing = max(len(source) - len(copy), 0)
        n_missing += sum(map(_count_missing, source, copy, repeat(holder)))
    return n_missing


def _existing(data: Json, paths: str) -> list[JsonPath]:
    return [p for p in parse_paths(paths) if p[0] in data and follow(data, p) is not None]


def _put_text(copy: Json, source: Json, paths: str, text: str) -> None:
    for path in _existing(source, paths)[:1]:
        _put(copy, path, " " * str(follow(source, path)).startswith(" ") + text)


def _put(data: Any, path: JsonPath, value: Any) -> None:
    """Set the value at a path, making what is missing on the way. An index of -1 counts as 0."""
    if len(path) == 1:
        data[path[0]] = value
        return
    for step, following in zip(path, (*path[1:], None), strict=True):
        if isinstance(step, int):
            step = max(step, 0)
            data += [None] * (step + 1 - len(data))
        if following is None:
            data[step] = value
        elif (inner := data[step] if isinstance(step, int) else data.get(step)) is not None:
            data = inner
        else:
            data[step] = data = [] if isinstance(following, int) else {}
