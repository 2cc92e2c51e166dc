"""Columns about runs of dictated digits and letters, which a window of a few tokens cannot see.

`four one five, uh, double five` and `41555` are each one run of five digits.
"""

import re

import numpy as np

from skipner_spacy.core.arrays import Hashes, Ints
from skipner_spacy.core.jit import inner_kernel, kernel
from skipner_spacy.core.words import word_key
from skipner_spacy.features.columns.base import (
    Columns,
    Reader,
    TokenColumn,
    View,
    WordColumn,
    Words,
)
from skipner_spacy.spoken.signs import (
    DATE,
    DIGIT,
    LETTER,
    LINK,
    PAUSE,
    ROLE_NAMES,
    SCALE,
    TEEN,
    TENS,
    WORD,
    read_sign,
)

# The slots of the column `signs`.
ROLE, _N_DIGITS, _N_LETTERS, _INITIAL, _TRAITS = range(5)
# A word's traits: whether it leads to an example, as in `m for mother`, or is a year in the 1900s.
_LEADS_ON, _IS_OLD = 1, 2
_OLD_YEAR = re.compile(r"(?<!\d)19\d\d(?!\d)")
_BEFORE_EXAMPLES = frozenset(["for", "as", "in", "like", ","])
# What a run holds besides characters.
_HAS_AMOUNT, _HAS_DATE, _HAS_OLD_YEAR = 1, 2, 4
_CONTENTS = {_HAS_AMOUNT: "an amount", _HAS_DATE: "a date", _HAS_OLD_YEAR: "a year in the 1900s"}
# Each count is rounded down to one of these.
_DIGIT_STEPS = np.array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 12, 12, 15, 15, 17])
_LETTER_STEPS = np.array([0, 1, 2, 3, 3, 5])
_SIZE_STEPS = np.array([0, 1, 2, 3, 4, 5, 5, 7, 7, 7, 10])
_NO_DIGITS = 16
# The `run_size` of one letter, such as `a` or `I`, which is more likely a word.
ONE_LETTER = 2 + _NO_DIGITS
_MAX_LINKS, _MAX_TO_RUN = 2, 3
# The rows of `_find_runs`: a run with its exact counts and contents, with its rough size and
# contents, and with its counts alone; the words around it; and for a word, the run that follows.
_RUN, _SIZE, _LENGTH, _BEFORE, _AFTER, _AHEAD = range(6)


def _read_signs(words: Words) -> Hashes:
    signs: list[int] = []
    for key in words.keys:
        is_old = key == "nineteen" or ("19" in key and _OLD_YEAR.search(key) is not None)
        traits = _LEADS_ON * (key in _BEFORE_EXAMPLES) + _IS_OLD * is_old
        signs += *read_sign(key), ord(key[:1] or " "), traits
    return np.array(signs, dtype=np.uint64).reshape(-1, _TRAITS + 1)


def _read_roles(words: Words) -> list[int]:
    """A word of up to three letters may be some letters that a recogniser has joined."""
    signs = words.once(_read_signs)[:, :_N_LETTERS].T.tolist()
    return [
        1 + role + 16 * (min(n_digits, 7) + (role == WORD and len(key) <= 3))
        for key, role, n_digits in zip(words.keys, *signs, strict=True)
    ]


def _find_runs(view: View, codes: Hashes) -> None:
    _mark_runs(view["signs"].view(np.int64), view["word"], view.tokens.bounds, codes)


def _describe_run(code: int) -> str:
    rest, n_digits = divmod(code - 1, 32)
    contents, n_letters = divmod(rest, 8)
    held = "".join(f", with {name}" for bit, name in _CONTENTS.items() if contents & bit)
    return f"a run of about {n_digits} digits and {n_letters} letters{held}"


def _describe(view: View, position: int, row: int) -> str:
    runs = view["run"]
    if row == _AHEAD:
        return f"word is shortly before {_describe_run(int(view['run_ahead'][position]))}"
    if row in (_RUN, _SIZE, _LENGTH):
        return f"word is in {_describe_run(int(runs[position]))}"
    step = 1 if row == _AFTER else -1
    while runs[position]:
        position += step
    return f"the run is {'before' if row == _AFTER else 'after'} {view.describe('word', position)}"


def _column(row: int) -> TokenColumn:
    return TokenColumn(_READER, lambda view, position: _describe(view, position, row), row)


@kernel
def _mark_runs(signs: Ints, words: Hashes, bounds: Ints, codes: Hashes) -> None:
    for s in range(len(bounds)):
        start = floor = bounds[s, 0]
        while start < bounds[s, 1]:
            if signs[start, ROLE] <= LINK:
                start += 1
                continue
            end, n_digits, n_letters, contents = _read_run(signs, start, bounds[s, 1])
            run = _step(_DIGIT_STEPS, n_digits) + 32 * _step(_LETTER_STEPS, n_letters)
            length, run = 1 + run, 1 + run + 256 * contents
            size = _step(_SIZE_STEPS, n_digits + n_letters) + _NO_DIGITS * (n_digits == 0)
            for i in range(start, end):
                codes[_RUN, i], codes[_SIZE, i] = run, 1 + size + 32 * contents
                codes[_LENGTH, i] = length
                codes[_BEFORE, i], codes[_AFTER, i] = words[start - 1], words[end]
            if n_digits + n_letters > 2:
                for i in range(max(floor, start - _MAX_TO_RUN), start):
                    codes[_AHEAD, i] = run
            start = floor = end


@inner_kernel
def _step(steps: Ints, count: int) -> int:
    return steps[min(count, len(steps) - 1)]  # type: ignore[no-any-return]


@inner_kernel
def _read_run(signs: Ints, start: int, limit: int) -> tuple[int, int, int, int]:
    """Return the end of the run that starts here, its digits and letters, and what it holds."""
    n_digits = n_letters = contents = n_links = 0
    i = end = start
    while i < limit:
        role = signs[i, ROLE]
        n_links += role == LINK
        if role < PAUSE or n_links > _MAX_LINKS:
            break
        if role > LINK:
            # `sixty one` has two digits.
            n_digits += signs[i, _N_DIGITS] - (role == DIGIT and signs[i - 1, ROLE] == TENS)
            n_letters += signs[i, _N_LETTERS]
            contents |= _HAS_AMOUNT * (role == SCALE) | _HAS_DATE * (role == DATE)
            is_year = role != TEEN or signs[i + 1, ROLE] == TENS
            contents |= _HAS_OLD_YEAR * (signs[i, _TRAITS] == _IS_OLD and is_year)
            if role == LETTER:
                i = _skip_example(signs, i, limit)
            end, n_links = i + 1, 0
        i += 1
    return end, n_digits, n_letters, contents


@inner_kernel
def _skip_example(signs: Ints, letter: int, limit: int) -> int:
    """Return the place of `mother` in `m for mother`, or else that of the letter."""
    i = letter + 1
    while i < limit and signs[i, _TRAITS] == _LEADS_ON:
        i += 1
    is_led = letter + 1 < i < limit and signs[i - 1, ROLE] != PAUSE
    return i if is_led and signs[i, _INITIAL] == signs[letter, _INITIAL] else letter


_READER = Reader(_find_runs, _AHEAD + 1, ("signs", "word"))

RUNS: Columns = {
    "signs": WordColumn(_read_signs, lambda text, _: text, _TRAITS + 1, width=_TRAITS + 1),
    "role": WordColumn(
        _read_roles, lambda text, _: f"word is {ROLE_NAMES[read_sign(word_key(text)).role]}"
    ),
    "run": _column(_RUN),
    "run_size": _column(_SIZE),
    "run_length": _column(_LENGTH),
    "before_run": _column(_BEFORE),
    "after_run": _column(_AFTER),
    "run_ahead": _column(_AHEAD),
}
