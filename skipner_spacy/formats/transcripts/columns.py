"""Which column of a table, or key of a JSON object, holds what."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from skipner_spacy.formats.errors import QUOTE, InputError

_RECORDING = "call|meeting|session|recording|file|audio|episode|interview|contact|chat|conv"
_UNIT = "(?:time|timestamp|offset)?(?:s|secs?|seconds|ms|millis|milliseconds)?"
# For each role, the usual names in the order of preference, in lower case and without punctuation.
_USUAL_NAMES = {
    "text": "text|utterance|transcript|transcription|content|message|sentence|dialogue|dialog"
    "|speech|caption|word|body|(?:utterance|transcript|message)text",
    "speaker": "speakername|speaker|speakerlabel|speakerid|speakertag|spk|participant"
    "|participantname|participantrole|participantid|role|author|who|from|sender|name",
    "start": f"start{_UNIT}|begin{_UNIT}|timestamp|time|timecode|offset",
    "end": f"end{_UNIT}|stop{_UNIT}",
    "conversation": f"conversation(?:id|name)?|(?:{_RECORDING}|dialog|dialogue|transcript|doc"
    f"|document)(?:id|sid|name|no|number)|(?:{_RECORDING})",
    "channel": "(?:media|audio)?channel(?:id|label|tag|index)?",
}
# Columns that are read if they are there, and that no option names.
_OTHER_NAMES = {
    "date": re.compile(f"(?:{_RECORDING}|conversation|start)?date(?:time)?|(?:created|sent)at"),
    "language": re.compile("lang|language(?:code)?"),
    "id": re.compile("id"),
}
# Names that are not usual, but suggest that a column has the role.
_LIKELY_NAMES = {
    "speaker": re.compile(
        ".{0,12}(?:speaker|spkr?|talker)(?:id|name|label|no|num|number|index|role)?"
    ),
    "start": re.compile(
        f"(?:t|(?:seg|segment|utterance|utt|word|audio))(?:start|begin){_UNIT}|ts|t0"
        "|(?:start|begin|offset|timestamp)(?:in)?(?:ts|ticks|micros|us|ns|ms|millis|milliseconds)"
    ),
}
# The alternatives outside parentheses.
_PATTERNS = {
    role: [re.compile(name) for name in re.split(r"\|(?![^(]*\))", names)]
    for role, names in _USUAL_NAMES.items()
}


def find_columns(names: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """Return the name, among `names`, of each role's column, leaving out the roles that have none.

    `chosen` names columns by role; there, an empty name means that the role has no column.
    """
    if unknown := chosen.keys() - _PATTERNS.keys():
        raise InputError(f"{min(unknown)!r} is not a kind of column: use {', '.join(_PATTERNS)}.")
    free = {plain_name(name): name for name in reversed(list(names))}
    columns = {
        role: free.pop(plain_name(name))
        for role, name in chosen.items()
        if name and plain_name(name) in free
    }
    for role, patterns in _PATTERNS.items():
        matches = (name for pattern in patterns for name in free if pattern.fullmatch(name))
        if role not in chosen and (name := next(matches, None)):
            columns[role] = free.pop(name)
    # With nothing but an id and a text, a row is a whole conversation.
    if columns.keys() == {"text"} and "id" in free and "conversation" not in chosen:
        columns["conversation"] = free.pop("id")
    for role, pattern in _OTHER_NAMES.items():
        if name := next(filter(pattern.fullmatch, free), None):
            columns[role] = free[name]
    return columns


def count_roles(columns: Mapping[str, str]) -> int:
    """Count the columns of `find_columns` that an option could name."""
    return len(columns.keys() & _PATTERNS.keys())


@lru_cache(maxsize=64)
def find_speakers_and_times(keys: tuple[str, ...]) -> dict[str, str]:
    """Return, by role, the keys of a nested JSON object that seem to be its speaker and start."""
    found = _find_likely(keys, _LIKELY_NAMES) | find_columns(keys, {})
    return {role: found[role] for role in _LIKELY_NAMES if found.get(role, "name") != "name"}


def _find_likely(names: Iterable[str], roles: Iterable[str]) -> dict[str, str]:
    """Return, for each of `roles` that has one, a name that suggests it though it is not usual."""
    patterns = {role: _LIKELY_NAMES[role] for role in roles}
    return {
        role: name
        for name in names
        for role, pattern in patterns.items()
        if pattern.fullmatch(plain_name(name))
    }


def check_columns(names: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """Return what `find_columns` does, or raise if a column is missing or would be lost."""
    names = list(names)
    columns = find_columns(names, chosen)
    for role in ("text", *filter(chosen.get, chosen)):
        if role not in columns:
            wanted = f"called {chosen[role]!r}" if role in chosen else "with a usual name for text"
            raise InputError(
                f"there is no column {wanted} among {QUOTE}. "
                f"Rename it, or give its name to --{role}-column",
                names,
            )
    others = [name for name in names if name not in columns.values()]
    for role, name in _find_likely(
        others, _LIKELY_NAMES.keys() - columns.keys() - chosen.keys()
    ).items():
        raise InputError(
            f"{QUOTE} may hold the {'speakers' if role == 'speaker' else 'times'}, which would be "
            f"lost. Give its name to --{role}-column, or do without them with --{role}-column ''",
            name,
        )
    return columns


def in_milliseconds(name: str) -> bool:
    """Whether a column's name says that its times are in milliseconds."""
    return plain_name(name).endswith(("ms", "millis", "milliseconds"))


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """Return a column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold() or name.strip()
