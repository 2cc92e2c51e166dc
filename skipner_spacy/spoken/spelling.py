"""Reads characters that are dictated: phone numbers, codes and email addresses."""

import re
from collections.abc import Callable

from skipner_spacy.spoken.cleaning import Words, normalise_speech, split_words
from skipner_spacy.spoken.numbers import DIGITS, read_below_hundred, read_integer, read_pair
from skipner_spacy.spoken.vocabulary import MONTHS, RADIO_ALPHABET, words_of
from skipner_spacy.spoken.years import Years

_TOKEN = re.compile(r"[^\W_]+(?:'[a-z]+)?|[-.,_@+]")
_EXAMPLE_WORD = re.compile(r"\b([a-z]),? (?:for|as in|as|like|like in) \1[a-z]+\b")
_ASIDES = re.compile(
    r"\b(?:(?:and )?then|(?:hang|hold) on|area code|(?:all )?(?:one word|(?:lower|upper) ?case)"
    r"|capital(?= [a-z]\b)|the (?:number|letter)|like)(?=[ ,]|$)"
)
# A recogniser puts these in `j-o-h-n` and `twenty-one`.
_SPELLING_HYPHEN = re.compile(
    rf"(?<=\b[a-z])-(?=[a-z]\b)|(?<=ty)-(?=(?:{'|'.join(DIGITS)})\b)", re.IGNORECASE
)
_CORRECTION = re.compile(
    r"(?i)(?:\b(?:no|sorry|wait|i mean|actually|that['’]s|oh(?=,? sorry))\b[\s,.]*)+"
)
_REPEATS = {"double": 2, "triple": 3, "treble": 3, "quadruple": 4}
_ALPHABET = {word: word[0].upper() for word in RADIO_ALPHABET}
_SYMBOLS = {"at": "@", "dot": ".", "period": ".", "point": ".", "underscore": "_"}
_SYMBOLS |= {"dash": "-", "hyphen": "-", "plus": "+"}
_SEPARATORS = frozenset({"-", ".", ",", "dash", "hyphen", "dot", "slash", "space"})
# These show a correction or other talk inside the span.
_TALK = frozenset(
    words_of("is no not sorry wait mean actually rather that's it's spelt spelled or")
)
# A recogniser may write letters together, as `ab`. These short words are more likely not letters.
_SHORT_WORDS = frozenset(words_of("and are at be but for in it my of on see so the to too you"))
_MAX_JOINED_LETTERS = 3
_EMAIL = re.compile(r"[\w+'-]+(?:\.[\w+'-]+)*@(?:[^\W_][\w-]*\.)+[a-z]{2,}")
# The longest number in words that is taken as one group of digits.
_MAX_GROUP_WORDS = 8


def read_digits(text: str) -> str | None:
    """Return the digits of a phone or card number, with any `+` and `x` for an extension."""
    return _corrected(text, _read_digits)


def read_code(text: str) -> str | None:
    """Return the digits and the letters of a code, in upper case and without separators."""
    return _read_expiry(split_words(text)) or _corrected(text, _read_code)


def _corrected(text: str, read: Callable[[str], str | None]) -> str | None:
    """After `sorry`, a speaker goes back to a place that the next two characters show."""
    before, *after = _CORRECTION.split(text, maxsplit=1)
    if not after:
        return read(text)
    wrong, right = read(before), read(after[0])
    if not wrong or not right or len(right) < 2:
        return None
    places = [i for i in range(len(wrong)) if wrong.startswith(right[:2], i)]
    # What is said again is at least as long as what it replaces.
    places = [i for i in places if len(wrong) - i <= len(right)]
    return wrong[: places[0]] + right if len(places) == 1 else None


def _read_expiry(words: Words) -> str | None:
    """Return a month's name and a year as a card has them: `1126`."""
    month, year = words[:1], [word for word in words[1:] if word != "of"]
    if not (month and month[0] in MONTHS and year):
        return None
    number = Years(None).read(year) or read_pair(year)
    return f"{MONTHS[month[0]]:02}{number % 100:02}" if number else None


def _read_digits(text: str) -> str | None:
    # The trunk prefix in `+44 (0)20` is not dialled.
    text = re.sub(r"(?<=\d) ?\( ?0 ?\)", " ", text)
    pieces = _read_pieces(re.sub(r"(?i)\b(x|ext)(?=\d)", r"\1 ", text)) or []
    signs = {"o": "0", "oh": "0", "plus": "+", "ext": "x", "extension": "x"}
    digits = "".join(signs.get(piece, piece) for piece in pieces if piece not in _SEPARATORS)
    return digits if re.fullmatch(r"\+?[0-9]+(?:x[0-9]+)?", digits) else None


def _read_code(text: str) -> str | None:
    written = {
        part
        for chunk in text.split()
        if any(map(str.isdigit, chunk))
        for part in _TOKEN.findall(chunk.lower())
    }
    if written:  # The letters of `ER 4521` are no filler.
        text = re.sub(r"\b([AEHU])([HMR])\b", r"\1 \2", text)
    pieces = _read_pieces(re.sub(r"(?i)\bx[- ]ray\b", "xray", text)) or []
    pieces = [_ALPHABET.get(piece, piece) for piece in pieces if piece not in _SEPARATORS]
    settled = _settle_ohs(pieces)
    if not settled or not all(piece in written or _is_spelling(piece) for piece in settled):
        return None
    return "".join(settled).upper()


def read_email(text: str) -> str | None:
    """Return an email address in lower case."""
    written = text.lower().strip(" \n\t<>()\"'.,;:?!")
    if _EMAIL.fullmatch(written):
        return written
    # A full stop that ends a word is punctuation, as in `j. o. at gmail dot com.`
    pieces = _read_pieces(re.sub(r"(?<=\S)\.(?!\S)", " ", text)) or []
    if _TALK.intersection(pieces[:-1]):  # The last may be Norway's `no`.
        return None
    settled = _settle_ohs([_SYMBOLS.get(piece, piece) for piece in pieces if piece != ","])
    address = "".join(settled or []).lower()
    return address if _EMAIL.fullmatch(address) else None


def _is_spelling(piece: str) -> bool:
    is_short = len(piece) <= _MAX_JOINED_LETTERS and piece not in _SHORT_WORDS | _TALK
    return piece.isdigit() or (piece.isalpha() and is_short)


def _read_pieces(text: str) -> Words | None:
    """Return the tokens, with numbers as digits and `double` and `m for mother` worked out."""
    said = normalise_speech(_SPELLING_HYPHEN.sub(" ", text))
    # The capital keeps `o for orange` from being read as a zero.
    said = _EXAMPLE_WORD.sub(lambda match: match[1].replace("o", "O"), said)
    if re.search(r"\b[a-z] (?:for|as in) ", said):  # The letter and its word do not agree.
        return None
    words = _TOKEN.findall(_ASIDES.sub(" ", said))
    pieces = []
    i = 0
    while i < len(words):
        times = _REPEATS.get(words[i], 1) if i + 1 < len(words) else 1
        i += times > 1
        piece, n_words = _read_group(words[i : i + _MAX_GROUP_WORDS], is_single=times > 1)
        # `double u` may be one letter or two.
        if piece is None or (times > 1 and (piece == "u" or (len(piece) > 1 and piece != "oh"))):
            return None
        pieces += [piece] * times
        i += n_words
    return pieces


def _read_group(words: Words, *, is_single: bool) -> tuple[str | None, int]:
    """Return the digits of the first number, or else the first word, and the count of words."""
    first = words[0]
    if first in DIGITS and first not in ("o", "oh") and (is_single or not DIGITS[first]):
        return str(DIGITS[first]), 1
    if not (read_below_hundred([first]) or words[:2] == ["a", "hundred"]):
        return first, 1
    n_words = next(n for n in range(len(words), 0, -1) if read_integer(words[:n]))
    if (
        n_words > 2
        and words[n_words - 2] in ("hundred", "thousand")
        and words[n_words - 1] in DIGITS
    ):
        # `eight hundred five five five` is 800 555, but `eight hundred five` may be 805.
        if not any(word in DIGITS for word in words[n_words : n_words + 1]):
            return None, n_words
        n_words -= 1
    return str(read_integer(words[:n_words])), n_words


def _settle_ohs(pieces: Words) -> Words | None:
    """Make each `o` or `oh` a letter or a zero, by the nearest other characters."""
    settled = []
    for i, piece in enumerate(pieces):
        if piece in ("o", "oh"):
            sides = (reversed(pieces[:i]), pieces[i + 1 :])
            nearest = [next((p for p in side if p not in ("o", "oh")), "") for side in sides]
            by_digit = any(other.isdigit() for other in nearest)
            if piece == "o" and by_digit and any(other.isalpha() for other in nearest):
                return None
            piece = "0" if by_digit else "o"
        settled.append(piece)
    return settled
