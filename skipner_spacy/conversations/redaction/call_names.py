"""Telling a conversation's id, which users need, from a name that shows who is in it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from skipner_spacy.conversations.redaction.redactor import CAMEL_CASE, list_found
from skipner_spacy.conversations.redaction.repeats import PERSON
from skipner_spacy.conversations.tagging import FileTagger

# An email address, a number that is laid out as a phone's, or words.
NO_ID = re.compile(
    r"@|^\+\d|^\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}$|^\(?0[\d)]+ [\d ]{6,}$"
    r"|[g-zG-Z].*[^\W\d_] [^\W\d_]{3}"
)

_PART = re.compile(r"[^\W_]+")
_RUN = re.compile(r"[^\W\d_]+|\d+")
# A part that changes between letters and digits more often is random.
_MAX_RUNS = 4
_HEX = re.compile(r"[\da-f]{4,}", re.IGNORECASE)
# Usual in ids, and alone they look like names.
_ID_WORDS = frozenset(["conv", "convo", "rec", "mtg", "dev", "zoom", "west"])
_MAX_WORDS = 10_000


class NameFinder:
    """Asks the pipeline about each word of a conversation's name, on its own."""

    def __init__(self, tagger: FileTagger) -> None:
        self._tagger = tagger
        self._is_name = lru_cache(_MAX_WORDS)(self._ask)

    def has_name(self, text: str) -> bool:
        """Whether a word is a person's name, as in `Okafor` and `call_okafor2`."""
        return any(map(self._is_name, _words(text)))

    def _ask(self, word: str) -> bool:
        doc = self._tagger.nlp(self._tagger.tokenizer(word))
        return bool(list_found(doc, word, frozenset([PERSON])))


def _words(text: str) -> Iterator[str]:
    """Yield the words in lower case, but none from a random id such as `3fa9deb1` or `xKqFtz`."""
    for part in _PART.findall(text):
        runs = _RUN.findall(part)
        if _HEX.fullmatch(part) or len(runs) > _MAX_RUNS:
            continue
        letters = [run for run in runs if not run.isdigit()]
        min_chars = 3 if len(letters) == 1 else 4
        for run in letters:
            words = [word.lower() for word in CAMEL_CASE.split(run)]
            for word in words if min(map(len, words)) > 1 else ():
                if (len(word) >= min_chars or not word.isascii()) and word not in _ID_WORDS:
                    yield word
