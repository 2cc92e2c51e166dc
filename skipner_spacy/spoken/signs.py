"""What a word adds to something that is dictated, for a model's features.

Saved models hold these roles and counts. A word that changes them changes what they predict.
"""

import re
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from skipner_spacy.spoken.kinds import word_kind
from skipner_spacy.spoken.vocabulary import RADIO_ALPHABET, words_of

# The roles up to `LINK` are not dictated themselves. The last two of those may lie inside a run.
(
    EDGE, WORD, COMMON, PAUSE, LINK,
    DIGIT, TEEN, TENS, NUMERAL, REPEAT, SCALE, DATE, LETTER, RADIO, LETTERS, MIXED,
) = range(16)  # fmt: skip
ROLE_NAMES = (
    *("the edge of the utterance", "a word", "a common word", "a pause", "a linking word"),
    *("a digit", "a teen", "a ten", "a numeral", "a repeat", "an amount", "part of a date"),
    *("a letter", "a radio letter", "some letters", "letters and digits"),
)

_PAUSES = words_of(
    """uh um er erm ah eh hmm mm uhm umm uhh dash hyphen slash stroke space capital uppercase
    lowercase"""
)
# Words for a correction, and those that a recogniser writes for a digit or a letter.
_LINKS = words_of("to too for fore ate won are you see be bee why then sorry no of the like")
_TALK = words_of(
    """yes yeah yep yup okay ok right sure thanks thank hi hello hey bye alright great got mhm huh
    fine good lovely perfect correct oh's mr mrs ms dr tv"""
)
_ROLES = {
    **dict.fromkeys([*STOP_WORDS, *_TALK], COMMON),
    **dict.fromkeys(_LINKS, LINK),
    **dict.fromkeys(_PAUSES, PAUSE),
    **dict.fromkeys(RADIO_ALPHABET, RADIO),
    "": EDGE,
}
_OF_KINDS = {
    **dict.fromkeys(["digit", "one", "oh"], DIGIT),
    **dict.fromkeys(["letter", "letter_or_word"], LETTER),
    **dict.fromkeys(["hundred", "scale", "decimal", "point", "clock_time"], SCALE),
    **dict.fromkeys(["month", "month_or_word", "ordinal", "second", "numeric_date"], DATE),
    **{"teen": TEEN, "tens": TENS, "repeat": REPEAT},
}
_DIGITS_OF_ROLES = {DIGIT: 1, TEEN: 2, TENS: 2, REPEAT: 1}
_NO_WORD = re.compile(r"[a-z]{2}|[b-df-hj-np-tv-xz]{3,6}|[a-z](?:[-.][a-z])+")


class Sign(NamedTuple):
    """A word's role in dictation, and how many characters it stands for."""

    role: int
    n_digits: int = 0
    n_letters: int = 0


_PLAIN_WORD = Sign(WORD)


def read_sign(key: str) -> Sign:
    """Return the sign of a lower-case token. `seven` and `7` have the same."""
    role = _OF_KINDS.get(kind := word_kind(key))
    n_letters = len(key) if key.isalpha() else sum(map(str.isalpha, key))
    n_digits = 0 if n_letters == len(key) else sum(map(str.isdigit, key))
    if key.isdigit() and n_digits > 1:
        return Sign(NUMERAL, n_digits)
    if role is not None:
        is_triple = role == REPEAT and key != "double"
        return Sign(role, n_digits or _DIGITS_OF_ROLES.get(role, 0) + is_triple, role == LETTER)
    if (role := _ROLES.get(key)) is not None:
        return Sign(role, 0, role == RADIO)
    if n_digits and kind not in ("email", "decade"):
        return Sign(MIXED if n_letters else NUMERAL, n_digits, n_letters)
    if not n_letters:
        return Sign(WORD if kind in ("currency", "percent", "separator") else PAUSE)
    return Sign(LETTERS, 0, n_letters) if _NO_WORD.fullmatch(key) else _PLAIN_WORD
