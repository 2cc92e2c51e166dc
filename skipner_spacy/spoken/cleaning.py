"""Splits a span's text into lower-case words, without fillers and stutters."""

import re
import unicodedata

from skipner_spacy.spoken.vocabulary import SMALL, VULGAR_FRACTIONS

Words = list[str]

_PLAIN_FORMS = str.maketrans(
    {"’": "'", "‘": "'", "–": "-", "—": "-", "−": "-"}
    | {sign: f" {text}" for sign, text in VULGAR_FRACTIONS.items()}
)
_FILLER = re.compile(r"(?<![\w@.])(?<!\w-)(?:u+[hm]+|erm?|a+h|hm+|you know)(?![\w@]|[-.]\w)")
# A word that was broken off, as in `tw- twenty`.
_FALSE_START = re.compile(r"(?<!\S)([a-z]+) ?-+ (?=\1[a-z])")
_WORD = re.compile(
    r"""[0-9]+(?:[,.:/][0-9]+)*(?:(?:st|nd|rd|th|'?s)\b)?  # 1,500  3:30  3rd  1980s
    | (?<!\w)(?:\.[0-9]+ | '[0-9]{2}s?\b)                  # .5  '95
    | [^\W\d_]+(?:['/][^\W\d_]+)*                          # o'clock  km/h
    | (?<=[0-9]\s)-(?=\s?[0-9]) | (?<![a-z])(?<![a-z]\s)-(?=[0-9$€£.])
    | [^\w\s.,;:!?"'()\[\]…-]""",
    re.VERBOSE,
)
_INITIALS = re.compile(r"\b(?:[ap] m|b c(?: e)?|a d|u s|g m t|u t c|[ecmpb] [sd] t)\b(?!')")
_CLOCK = re.compile(r"\boh? clock\b|\boclock\b")
_HEDGES = re.compile(
    r"""^(?:(?:oh\ )?(?:about|around|approximately|approx|roughly|nearly|almost|some|maybe|perhaps
    |probably|just|only|exactly|precisely|another
    |close\ to|an\ estimated|a\ mere|a\ total\ of|~)\ )+
    |\ or\ so\b|\ (?:or\ thereabouts|ish|exactly|sharp)$""",
    re.VERBOSE,
)
_LONGEST_REPEAT = 4


def normalise_speech(text: str) -> str:
    """Return the text in lower case with single spaces, without fillers and broken-off words."""
    plain = unicodedata.normalize("NFKC", text.translate(_PLAIN_FORMS)).lower()
    return _FALSE_START.sub("", " ".join(_FILLER.sub(" ", plain).split()))


def split_words(text: str) -> Words:
    """Return the words, numbers and symbols that bear on a value. `p m` is one word."""
    joined = " ".join(word for word in _WORD.findall(normalise_speech(text)) if word != "like")
    joined = _INITIALS.sub(lambda match: match[0].replace(" ", ""), joined)
    return _HEDGES.sub("", _CLOCK.sub("o'clock", joined)).split()


def drop_repeats(words: Words) -> Words:
    """Return the words without those that were said twice over: `the the ninth`.

    A number stays if it comes last or before a digit. `fifty fifty` is no stutter, and
    `twenty twenty five dollars` may be a range.
    """
    kept = []
    i = 0
    while i < len(words):
        length = next((n for n in range(1, _LONGEST_REPEAT + 1) if _is_stutter(words, i, n)), 0)
        if not length:
            kept.append(words[i])
        i += length or 1
    return kept


def _is_stutter(words: Words, start: int, length: int) -> bool:
    middle, end = start + length, start + 2 * length
    if words[start:middle] != words[middle:end]:
        return False
    last = words[middle - 1]
    if not (last in SMALL or last.isdigit() or re.fullmatch(r"\w+ty", last)):
        return True
    return end < len(words) and words[end] not in SMALL[:10]


def strip_words(words: Words, *unwanted: str) -> Words:
    """Return the words without the unwanted ones at either end."""
    kept = [i for i, word in enumerate(words) if word not in unwanted]
    return words[kept[0] : kept[-1] + 1] if kept else []
