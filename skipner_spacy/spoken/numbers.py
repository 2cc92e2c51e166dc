"""Reads a number from words, digits or both. A reader takes all of its words or returns None."""

import re
from fractions import Fraction

from skipner_spacy.spoken.cleaning import Words
from skipner_spacy.spoken.vocabulary import INDIAN_SCALES, ORDINALS, SCALES, SMALL, TENS

ZEROS = ("oh", "o", "zero", "nought", "naught")
DIGITS = {word: i for i, word in enumerate(SMALL[:10])} | dict.fromkeys(ZEROS, 0)

_BELOW_HUNDRED = {word: i for i, word in enumerate(SMALL) if i} | TENS
_SCALES = SCALES | INDIAN_SCALES
_MULTIPLIERS = _SCALES | {"hundred": 100, "dozen": 12, "grand": 1000, "k": 1000}
_WRITTEN = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d+)?|\.\d+", re.ASCII)
_WRITTEN_FRACTION = re.compile(r"(\d+)/([1-9]\d*)", re.ASCII)
_WRITTEN_ORDINAL = re.compile(r"([\d,]+)(?:st|nd|rd|th)", re.ASCII)
_PARTS = {"half": 2, "halve": 2, "quarter": 4}


def read_below_hundred(words: Words) -> int | None:
    """Return a number from 1 to 99 that is said in words."""
    match words:
        case [word]:
            return _BELOW_HUNDRED.get(word)
        case [tens, ones] if tens in TENS and DIGITS.get(ones):
            return TENS[tens] + DIGITS[ones]
    return None


def read_pair(words: Words) -> int | None:
    """Return two digits, as they end a year or a time: `oh five`, `forty two`, `05`."""
    match words:
        case [zero, digit] if zero in ZEROS or (zero == "double" and digit in ZEROS):
            return DIGITS.get(digit)
        case [word] if re.fullmatch("[0-9]{2}", word):
            return int(word)
    number = read_below_hundred(words)
    return number if number and number >= 10 else None


def read_digit_words(words: Words) -> str | None:
    """Return the digits of words that are said one by one: `four oh five`, `4 05`."""
    digits = "".join(str(DIGITS.get(word, word)) for word in words)
    return digits if re.fullmatch("[0-9]+", digits) else None


def read_in_pairs(words: Words) -> tuple[int, int] | None:
    """Return the hundreds and the rest of a number such as `nineteen oh five` or `one forty`."""
    for cut in (2, 1):
        hundreds, rest = read_below_hundred(words[:cut]), read_pair(words[cut:])
        if hundreds and rest is not None:
            return hundreds, rest
    return None


def read_integer(words: Words) -> int | None:
    """Return a whole number that is written or said in full: `two thousand and five`."""
    if len(words) == 1 and _WRITTEN.fullmatch(words[0]) and "." not in words[0]:
        return int(words[0].replace(",", ""))
    if words in (["zero"], ["nought"], ["naught"], ["nil"]):
        return 0
    sizes = [_SCALES.get(word, 100 if word == "hundred" else 0) for word in words]
    size = max(sizes, default=0)
    if not size:
        return read_below_hundred(words)
    if sizes.count(size) > 1:
        return None
    place = sizes.index(size)
    before, after = words[:place], words[place + 1 :]
    count = 1 if before in ([], ["a"]) else read_integer(before)
    rest = read_integer(after[1:] if after[0] == "and" else after) if after else 0
    if not count or rest is None or rest >= size:
        return None
    return count * size + rest


def read_ordinal(words: Words) -> int | None:
    """Return the number of an ordinal: `twenty first`, `21st`."""
    if not words:
        return None
    written = _WRITTEN_ORDINAL.fullmatch(words[-1])
    last = written[1] if written else ORDINALS.get(words[-1])
    return read_integer([*words[:-1], last]) if last else None


def read_number(words: Words) -> Fraction | None:
    """Return any number, with its sign: `minus two point five`, `two and a half million`."""
    if words and words[0] in ("minus", "negative", "-", "plus", "+"):
        size = _read_unsigned(words[1:])
        return -size if size and words[0] not in ("plus", "+") else size
    return _read_unsigned(words)


def read_casual_number(words: Words, *, largest_head: int = 99) -> Fraction | None:
    """Return a number that may leave out `hundred`, as `one forty` does."""
    if (number := read_number(words)) is not None:
        return number
    scale = _MULTIPLIERS.get(words[-1], 1) if words else 1
    pairs = read_in_pairs(words[:-1] if scale >= 1000 else words)
    if not pairs or pairs[0] > largest_head:
        return None
    head, rest = pairs
    is_range = rest >= 10 and head <= rest <= 2 * head  # `ten fifteen people`
    return None if is_range else Fraction(100 * head + rest) * scale


def format_number(number: Fraction, *, min_decimals: int = 0) -> str:
    """Return a number's exact decimal digits, or a fraction such as `2/3` if they do not end."""
    if number.denominator == 1:
        return str(number)
    n_places = number.denominator.bit_length()
    shifted = abs(number) * 10**n_places
    if shifted.denominator != 1:
        return str(number)
    whole, decimals = divmod(shifted.numerator, 10**n_places)
    digits = str(decimals).zfill(n_places).rstrip("0").ljust(min_decimals, "0")
    return f"{'-' if number < 0 else ''}{whole}.{digits}"


def _read_unsigned(words: Words) -> Fraction | None:
    if (whole := read_integer(words)) is not None:
        return Fraction(whole)
    if not words:
        return None
    *before, last = words
    if last not in _MULTIPLIERS:
        return _read_decimal(words) if "point" in words else _read_with_fraction(words)
    # `half a million`, `a quarter of a million`, `seventy grand`
    if words == ["dozen"] or before[-1:] == ["a"]:
        count = _read_fraction(before[: -2 if before[-2:] == ["of", "a"] else -1] or ["1/1"])
    elif any(_MULTIPLIERS.get(word, 0) >= _MULTIPLIERS[last] for word in before):
        return None
    else:
        count = _read_unsigned(before)
    return None if count is None else count * _MULTIPLIERS[last]


def _read_decimal(words: Words) -> Fraction | None:
    place = words.index("point")
    before, after = words[:place], words[place + 1 :]
    whole = 0 if before in ([], ["oh"], ["o"]) else read_integer(before)
    # `two point two five`, `two point twenty five`
    digits = read_digit_words(after) or read_below_hundred(after)
    return Fraction(f"{whole}.{digits}") if digits and whole is not None else None


def _read_with_fraction(words: Words) -> Fraction | None:
    if len(words) == 1 and _WRITTEN.fullmatch(words[0]):
        return Fraction(words[0].replace(",", ""))
    if (part := _read_fraction(words)) is not None:
        return part
    if "and" in words:
        place = len(words) - 1 - words[::-1].index("and")
        before, after = words[:place], words[place + 1 :]
    elif "/" in words[-1]:
        before, after = words[:-1], words[-1:]
    else:
        return None
    whole, part = read_integer(before), _read_fraction(after)
    if whole is None or part is None:
        return None
    # The half in `a million and a half` is half a million.
    return whole + part * _SCALES.get(before[-1], 1)


def _read_fraction(words: Words) -> Fraction | None:
    if not words:
        return None
    *before, last = words
    if written := _WRITTEN_FRACTION.fullmatch(last):
        top, bottom = map(int, written.groups())
        return Fraction(top, bottom) if top <= bottom and not before else None
    name = last.removesuffix("s")
    parts = _PARTS.get(name) or read_ordinal([name])
    is_one = before in (["a"], ["an"]) or (not before and last in _PARTS)
    count = 1 if is_one else read_integer(before)
    # `twenty fifth` is an ordinal, and `two seconds` is a time.
    if not parts or not count or count >= parts or name == "second":
        return None
    return Fraction(count, parts) if count == 1 or name != last or name in _PARTS else None
