"""Reads a length of time."""

from fractions import Fraction

from skipner_spacy.spoken.cleaning import Words, strip_words
from skipner_spacy.spoken.numbers import format_number, read_integer, read_number

# Each unit as a count of one of ISO 8601's units. Minutes are `m` here, to differ from months.
_UNITS = {
    **{"century": ("Y", 100), "centurie": ("Y", 100), "decade": ("Y", 10)},
    **{"year": ("Y", 1), "yr": ("Y", 1), "month": ("M", 1)},
    **{"fortnight": ("W", 2), "week": ("W", 1), "day": ("D", 1), "night": ("D", 1)},
    **{"hour": ("H", 1), "hr": ("H", 1), "minute": ("m", 1), "min": ("m", 1)},
    **{"second": ("S", 1), "sec": ("S", 1)},
}
_ORDER = "YMWDHmS"
_SMALLER = {"Y": ("M", 12), "D": ("H", 24), "H": ("m", 60), "m": ("S", 60)}
_BEFORE = ("the", "for", "last", "past", "next", "first", "coming", "previous")
_AFTER = ("old", "long", "of", "age", "aged")
_BETWEEN = ("business", "working", "calendar", "more", "full", "whole", "straight", "consecutive")


def read_lengths(words: Words) -> dict[str, Fraction] | None:
    """Return the count of each unit in `two years and three months`, by its letter in ISO 8601."""
    lengths: dict[str, Fraction] = {}
    said: Words = []
    letter, size = "", 0
    for word in words:
        if word.removesuffix("s") not in _UNITS:
            said.append(word)
            continue
        previous, (letter, size) = letter, _UNITS[word.removesuffix("s")]
        count = _read_count(said)
        if (
            count is None
            or count < 0
            or (previous and _ORDER.find(letter) <= _ORDER.find(previous))
        ):
            return None
        lengths[letter], said = count * size, []
    if said:  # `an hour and a half`
        part = read_number(said[1:]) if lengths and said[0] == "and" else None
        if part is None or not 0 < part < 1:
            return None
        lengths[letter] += part * size
    return lengths or None


def read_duration(words: Words) -> str | None:
    """Return a length of time in ISO 8601: `P5D`, `PT1H30M`."""
    bare = [word for word in strip_words(words, *_BEFORE, *_AFTER) if word not in _BETWEEN]
    lengths = read_lengths(bare)
    if not lengths and {"age", "aged"} & set(words):
        lengths = read_lengths([*bare, "years"])
    if not lengths:
        return None
    if "W" in lengths and len(lengths) > 1:  # ISO 8601 lets weeks stand only alone.
        lengths["D"] = lengths.get("D", 0) + 7 * lengths.pop("W")
    for letter, (smaller, ratio) in _SMALLER.items():
        if part := lengths.get(letter, 0) % 1:
            lengths[letter] -= part
            lengths[smaller] = lengths.get(smaller, Fraction()) + part * ratio
    lengths = {letter: count for letter, count in lengths.items() if count} or lengths
    days, time = (
        "".join(format_number(lengths[unit]) + unit.upper() for unit in units if unit in lengths)
        for units in ("YMWD", "HmS")
    )
    return None if "/" in days + time else f"P{days}{'T' if time else ''}{time}"


def _read_count(words: Words) -> Fraction | None:
    words = strip_words(words, "and")
    if words[:1] == ["a"] and (count := read_integer(words[1:])):  # `a thirty second delay`
        return Fraction(count)
    if words in (["a"], ["an"]):
        return Fraction(1)
    if words[-1:] in (["a"], ["an"]):  # `a quarter of an hour`
        words = strip_words(words[:-1], "of")
    return read_number(words)
