"""Keeping long numbers and email addresses out of lexicons and models, except for their shape.

A model's hashes have no secret, so anyone who has the model could test them for a phone number.
"""

import functools
import re
from collections import ChainMap
from collections.abc import Callable
from dataclasses import replace
from random import Random
from string import ascii_lowercase, digits
from typing import Any

import numpy as np

from skipner_spacy.core.arrays import Bools, Ints
from skipner_spacy.core.distinct import number_distinct
from skipner_spacy.core.hashing import hash_strings
from skipner_spacy.core.jit import inner_kernel, kernel
from skipner_spacy.core.words import word_key
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.spoken.vocabulary import SMALL, TENS, words_of

# A number is long with so many digits in one token, or in a run of tokens. `May 12, 1985` is not.
MIN_TOKEN_DIGITS, MIN_RUN_DIGITS = 5, 7
# Made-up texts repeat after so many, so that training in many steps adds no weights without end.
_N_VARIANTS = 1009
# Real numbers repeat digits more than random ones do, and `one one one` is also a stutter. So in
# each block of private tokens in turn, so many neighbours share a variant.
_BLOCK, _REPEATS = 48, (1, 1, 1, 4, 1, 1, 12)
_MAX_DOMAIN_TOKENS = 4

_DIGIT = re.compile(r"\d")
_ROUND = re.compile(r"\d{1,3}(?:,?000)+")
# A year keeps its century, which tells a date of birth from most other dates.
_HIDDEN = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)|[^\W_]")
_YEARS = {"19": range(1930, 2000), "20": range(2000, 2030)}
_EMAIL = re.compile(r"[^@]+@[^@]+")
_DOMAIN = re.compile(r"@?[\w-]{2,}(?:\.[\w-]+)*\.[a-z]{2,}")
# The number words that can stand in for each other. `nineteen` may begin a year.
_NUMBER_WORDS = {
    word: words
    for words in ((*SMALL[:10], "oh"), SMALL[10:19], SMALL[19:], tuple(TENS))
    for word in words
}

_WORD, _PADDING, _SHORT, _PAUSE, _JOINT, _DOT, _AT, _DOMAIN_NAME, _PRIVATE = range(9)
_ROLES = {
    "": _PADDING,
    **dict.fromkeys(words_of(", ( ) / uh um er erm double triple treble hundred"), _PAUSE),
    **dict.fromkeys(words_of("- _ . dash hyphen underscore"), _JOINT),
    "dot": _DOT,
    **dict.fromkeys(words_of("at @"), _AT),
}


def with_shapes(tokens: Tokens) -> Tokens:
    """Return the tokens with each private one as its shape, such as `000-0000`."""
    return _rewritten(tokens, lambda shape, _: shape)


def disguised(tokens: Tokens) -> Tokens:
    """Return the tokens with a made-up text of the same shape in place of each private one.

    A model that trains on these learns to read such tokens as well as it would from the true ones.
    """
    return _rewritten(tokens, _make_up)


def _rewritten(tokens: Tokens, write: Callable[[str, int], str]) -> Tokens:
    """`write` gets a private token's shape, and the number of a variant."""
    orths, types = number_distinct(tokens.orths)
    texts = tokens.texts(orths)
    roles, n_digits = np.array([_classify(word_key(text)) for text in texts], dtype=np.int32).T
    is_private = np.zeros(len(tokens), dtype=bool)
    _mark_private(roles[types], n_digits[types], is_private)
    if not len(places := np.flatnonzero(is_private)):
        return tokens
    shape_of, write = functools.cache(_shape), functools.cache(write)
    numbers = np.arange(len(places))
    variants = numbers - numbers % np.take(_REPEATS, numbers // _BLOCK, mode="wrap")
    written = [
        write(shape_of(texts[word]), variant % _N_VARIANTS)
        for word, variant in zip(types[places].tolist(), variants.tolist(), strict=True)
    ]
    new_orths, hashes = tokens.orths.copy(), hash_strings(written)
    new_orths[places] = hashes
    # A text is slow to find in the second store, so the first has those of all the tokens.
    known = zip([*orths.tolist(), *hashes.tolist()], [*texts, *written], strict=True)
    stores: list[Any] = [dict(known), tokens.strings]
    return replace(tokens, orths=new_orths, strings=ChainMap(*stores))


def _classify(key: str) -> tuple[int, int]:
    """Return a word's role and its count of digits. `sixty` has one, since `one` may follow."""
    if key in _ROLES:
        return _ROLES[key], 0
    if key in _NUMBER_WORDS:
        return _SHORT, 1 + (key in SMALL[10:])
    if key.isalpha():
        return _SHORT if len(key) == 1 else _WORD, 0
    n_digits = len(_DIGIT.findall(key))
    if (n_digits >= MIN_TOKEN_DIGITS and not _ROUND.fullmatch(key)) or _EMAIL.fullmatch(key):
        return _PRIVATE, n_digits
    if _DOMAIN.fullmatch(key):
        return _DOMAIN_NAME, 0
    return (_SHORT, n_digits) if 0 < n_digits < MIN_TOKEN_DIGITS else (_WORD, 0)


def _shape(text: str) -> str:
    """Keep the length, the case, the marks, and that a number is a word or may be a year."""

    def hide(match: re.Match[str]) -> str:
        return (
            f"{match[1]}00"
            if match[1]
            else "0"
            if match[0].isdigit()
            else _in_case_of(match[0], "x")
        )

    words = _NUMBER_WORDS.get(word_key(text))
    return _in_case_of(text, words[0]) if words else _HIDDEN.sub(hide, text)


def _make_up(shape: str, variant: int) -> str:
    random = Random(f"{variant} {shape}")

    def fill(match: re.Match[str]) -> str:
        if match[1]:
            return str(random.choice(_YEARS[match[1]]))
        return _in_case_of(match[0], random.choice(digits if match[0] == "0" else ascii_lowercase))

    words = _NUMBER_WORDS.get(shape.lower())
    return _in_case_of(shape, random.choice(words)) if words else _HIDDEN.sub(fill, shape)


def _in_case_of(text: str, word: str) -> str:
    return word.upper() if text.isupper() else word.title() if text.istitle() else word


@kernel
def _mark_private(roles: Ints, n_digits: Ints, is_private: Bools) -> None:
    """The first and the last position are padding."""
    start = total = 0
    for i in range(len(roles)):
        is_private[i] = roles[i] == _PRIVATE
        total += n_digits[i]
        if not (n_digits[i] or _PAUSE <= roles[i] <= _JOINT):
            if total >= MIN_RUN_DIGITS:
                for j in range(start, i):
                    is_private[j] |= n_digits[j] > 0
            start, total = i, 0
        if roles[i] == _AT and _starts_domain(roles, i + 1):
            _mark_mailbox(roles, i - 1, is_private)


@inner_kernel
def _starts_domain(roles: Ints, start: int) -> bool:
    for i in range(start, start + _MAX_DOMAIN_TOKENS):
        if roles[i] == _PADDING:
            break
        if roles[i] == (_DOT if i > start else _DOMAIN_NAME):
            return True
    return False


@inner_kernel
def _mark_mailbox(roles: Ints, last: int, is_private: Bools) -> None:
    """Mark what comes before `at`: letters, digits, a word, and any words that are joined to it."""
    takes_word = True
    for i in range(last, 0, -1):
        role = roles[i]
        if role in (_JOINT, _DOT):
            takes_word = True
        elif role in (_SHORT, _PRIVATE):
            is_private[i] = True
        elif role in (_WORD, _DOMAIN_NAME) and takes_word:
            is_private[i], takes_word = True, False
        elif role != _PAUSE:
            break
