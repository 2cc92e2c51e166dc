"""Says one number in words, in one of the ways that people do.

`num2words` and `inflect` give one formal wording of a number, and training data needs the others.
"""

from itertools import groupby
from random import Random

from skipner_spacy.spoken.vocabulary import ORDINALS, SCALES, SMALL, TENS

_TENS_WORDS = {value: word for word, value in TENS.items()}
_ORDINAL_WORDS = {cardinal: ordinal for ordinal, cardinal in ORDINALS.items()}
_REPEATS = {2: "double", 3: "triple"}
# A longer number is said digit by digit.
_MAX_DIGITS = 15


def say_integer(number: int, *, with_and: bool = False) -> str:
    """Return a number that is not negative in full: `one hundred (and) five`."""
    if number < 20:
        return SMALL[number]
    if number < 100:
        ones = number % 10
        return _TENS_WORDS[number - ones] + (f" {SMALL[ones]}" if ones else "")
    name, size = next(
        scale for scale in [*reversed(SCALES.items()), ("hundred", 100)] if scale[1] <= number
    )
    count, rest = divmod(number, size)
    head = f"{say_integer(count, with_and=with_and)} {name}"
    if not rest:
        return head
    joint = " and " if with_and and rest < 100 else " "
    return head + joint + say_integer(rest, with_and=with_and)


def say_number(written: str, random: Random) -> str:
    """Return a number such as `1,500` or `4.25` in words."""
    whole, _, decimals = written.replace(",", "").partition(".")
    if decimals:
        silent = not whole or (whole == "0" and random.random() < 0.4)
        head = "" if silent else f"{say_number(whole, random)} "
        if decimals == "5" and whole.strip("0") and random.random() < 0.2:
            return f"{head}and a half"
        zero = random.choice(("oh", "zero"))
        return f"{head}point " + " ".join(SMALL[int(d)] if d != "0" else zero for d in decimals)
    if len(whole) > _MAX_DIGITS or (whole[0] == "0" and len(whole) > 1):
        return say_digits(whole, random)
    number = int(whole)
    if 1000 < number < 10_000 and number % 1000 and not number % 100 and random.random() < 0.6:
        return f"{say_integer(number // 100)} hundred"
    said = say_integer(number, with_and=random.random() < 0.5)
    return f"a{said[3:]}" if said.startswith("one ") and random.random() < 0.4 else said


def say_ordinal(number: int) -> str:
    """Return an ordinal in words: `twenty first`."""
    *head, last = say_integer(number, with_and=True).split()
    return " ".join([*head, _ORDINAL_WORDS[last]])


def say_pair(number: int) -> str:
    """Return the last two digits of a year or a time: `oh five`, `forty two`."""
    return f"oh {SMALL[number]}" if number < 10 else say_integer(number)


def say_year(year: int, random: Random) -> str:
    """Return a year in words: `nineteen oh five`, `two thousand and nine`."""
    century, rest = divmod(year, 100)
    in_full = 1.0 if rest == 0 else 0.9 if rest < 10 else 0.25 if century == 20 else 0.0
    if not century % 10 and random.random() < in_full:
        return say_integer(year, with_and=random.random() < 0.5)
    return f"{say_integer(century)} {say_pair(rest) if rest else 'hundred'}"


def say_digits(digits: str, random: Random) -> str:
    """Return a string of digits as it is dictated: `double oh seven`, `sixty one nineteen`."""
    if len(digits) in (2, 4) and "0" not in digits and random.random() < 0.25:
        return " ".join(say_integer(int(digits[i : i + 2])) for i in range(0, len(digits), 2))
    zero = random.choice(("oh", "zero"))
    words = []
    for digit, run in groupby(digits):
        word, length = zero if digit == "0" else SMALL[int(digit)], len(list(run))
        repeated = length in _REPEATS and random.random() < 0.3
        words += [_REPEATS[length], word] if repeated else [word] * length
    return " ".join(words)


def say_fraction(numerator: int, denominator: int, random: Random) -> str:
    """Return a proper fraction in words: `a half`, `three quarters`."""
    part = {2: "half", 4: "quarter"}.get(denominator) or say_ordinal(denominator)
    if numerator > 1:
        return f"{say_integer(numerator)} {part}s"
    return f"{random.choice(('one', 'an' if part[0] == 'e' else 'a'))} {part}"
