"""The keys and columns that a copy keeps as they are, and the values that they may hold."""

import re
from functools import lru_cache

_NUMBER = re.compile(r"-?\d{1,3}(?:\.\d*)?(?:e-\d+)?")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z]{2,4})?|[Ee]nglish")

# By the key in lower case and without punctuation.
_ALLOWED = {
    "conf|confidence|probability|score|logprob|avglogprob|nospeechprob|temperature"
    "|compressionratio|languageprobability|acasrconf|aappend|channelindex|format": _NUMBER,
    "duration|audioduration|sentenceindex|seek": re.compile(r"\d{1,6}(?:\.\d*)?"),
    "lang|language|languagecode|detectedlanguage|locale": _LANGUAGE,
    "type": re.compile(
        "word|text|pronunciation|punct|punctuation|spacing|audio_event|entity|speaker_change|unknown"
    ),
    "attachesto": re.compile("previous|next|both|none"),
    "iseos|speakerturnnext": re.compile("True|False"),
    "sentiment": re.compile("positive|negative|neutral|mixed", re.IGNORECASE),
    "status|jobstatus|recognitionstatus": re.compile("completed|success", re.IGNORECASE),
    "task": re.compile("transcribe|translate"),
    "wiremagic": re.compile("pb3"),
}
_PATTERNS = {key: pattern for keys, pattern in _ALLOWED.items() for key in keys.split("|")}


def is_allowed_key(key: str) -> bool:
    """Whether some values may stay under this key."""
    return _find_pattern(key) is not None


def is_allowed(key: str, value: object) -> bool:
    """Whether a value may stay under this key: it is a number or a word that holds no speech."""
    pattern = _find_pattern(key)
    is_simple = isinstance(value, (str, int, float))
    return pattern is not None and is_simple and bool(pattern.fullmatch(str(value).strip()))


@lru_cache(maxsize=1024)
def _find_pattern(key: str) -> re.Pattern[str] | None:
    return _PATTERNS.get(re.sub(r"[ _-]", "", key).lower())
