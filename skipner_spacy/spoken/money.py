"""Reads an amount of money."""

import re
from fractions import Fraction

from skipner_spacy.spoken.cleaning import Words, strip_words
from skipner_spacy.spoken.numbers import (
    format_number,
    read_casual_number,
    read_integer,
    read_number,
    read_pair,
)
from skipner_spacy.spoken.vocabulary import SCALE_ABBREVIATIONS

# ISO 4217 codes, with the names that people use. The last names do not settle the currency.
_NAMES = {
    "USD": r"(?:us |american |united states )?(?:dollars?|\$)|bucks?",
    "GBP": r"(?:british )?pounds?(?: sterling)?|sterling|quid|£",
    "EUR": r"euros?|€",
    "CAD": r"canadian dollars?|dollars? canadian|ca? \$",
    "AUD": r"australian dollars?|dollars? australian|au \$",
    "NZD": r"new zealand dollars?|nz \$",
    "HKD": r"hong kong dollars?|hk \$",
    "SGD": r"singapore dollars?",
    "JPY": r"(?:japanese )?yen|¥",
    "CNY": r"(?:chinese )?yuan|renminbi|rmb",
    "INR": r"(?:indian )?rupees?|₹",
    "KRW": r"(?:korean )?won|₩",
    "CHF": r"swiss francs?",
    "MXN": r"mexican pesos?",
    "BRL": r"(?:brazilian )?reais|r \$",
    "RUB": r"(?:russian )?ro?ubles?|₽",
    "SEK": r"swedish (?:kronor|krona)",
    "NOK": r"norwegian kroner?",
    "DKK": r"danish kroner?",
    "PLN": r"zlotys?",
    "ZAR": r"rand",
    "NGN": r"naira",
    "ILS": r"shekels?",
    "THB": r"baht",
}
_UNSETTLED = r"pesos?|francs?|kron(?:a|or|er?)|lir[ae]|dinars?|dirhams?|shillings?"
_CURRENCY = re.compile(
    r"(?<!\S)(?:"
    + "|".join(f"(?P<{code}>{names}|{code.lower()})" for code, names in _NAMES.items())
    + rf"|{_UNSETTLED})(?!\S)"
)
_HUNDREDTHS = {
    **dict.fromkeys(("cent", "cents", "¢"), "USD"),
    **dict.fromkeys(("pence", "penny", "p"), "GBP"),
}
_RATE = re.compile(r" (?:(?:a|an|per) (?:share|hour|day|night|week|month|year)|each|apiece)$")
_SIGNS = (["-"], ["minus"], ["negative"])


def read_money(words: Words) -> str | None:
    """Return the amount and the currency's code, or the amount alone if no currency is said."""
    words = strip_words(words, "the", "that", "this")
    is_negative = words[:1] in _SIGNS
    said = " ".join(SCALE_ABBREVIATIONS.get(word, word) for word in words[is_negative:])
    said = _RATE.sub("", said)
    named = list(_CURRENCY.finditer(said))
    # In `$5 CAD` and `$5 dollars`, the name says more than the symbol.
    if len(named) == 2 and named[0][0] in "$€£" and named[1].end() == len(said):
        said = said[named[0].end() :].strip()
        named = list(_CURRENCY.finditer(said))
    if len(named) > 1:
        return None
    if named:
        code = named[0].lastgroup
        amount = _read_around(said[: named[0].start()].split(), said[named[0].end() :].split())
    else:
        amount, code = _read_without_currency(said.split())
    if amount is None:
        return None
    digits = format_number(-amount if is_negative else amount, min_decimals=2)
    return f"{digits} {code}" if code else digits


def _read_without_currency(words: Words) -> tuple[Fraction | None, str | None]:
    if words and words[-1] in _HUNDREDTHS:
        return _read_hundredths(words), _HUNDREDTHS[words[-1]]
    return read_number(words), None


def _read_hundredths(words: Words) -> Fraction | None:
    count = read_number(["one"] if words[:-1] == ["a"] else words[:-1])
    return None if count is None else count / 100


def _read_around(before: Words, after: Words) -> Fraction | None:
    """Return the amount from the words on the two sides of its currency."""
    if not before:
        return read_number(after)
    if len(after) == 1 and after[0] in _HUNDREDTHS:  # `fifty euro cents`
        return _read_hundredths(before + after)
    # `half a dollar`
    count = ["one"] if before == ["a"] else before[: -1 if before[-1] == "a" else None]
    whole = read_casual_number(count, largest_head=9)
    if whole is None or not after:
        return whole
    after = after[after[0] == "and" :]
    if after == ["a", "half"]:
        return whole + Fraction(1, 2)
    if after and after[-1] in _HUNDREDTHS:
        part = _read_hundredths(after)
    else:
        hundredths = read_pair(after) or read_integer(after)
        part = Fraction(hundredths, 100) if hundredths else None
    return whole + part if part is not None and 0 <= part < 1 and whole.denominator == 1 else None
