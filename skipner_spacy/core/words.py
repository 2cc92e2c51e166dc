"""One key for a word, however it was typed, and what its letter case says."""

import re
import unicodedata

_PLAIN_MARKS = str.maketrans("’‘ʼ`´“”‐‑–", "'''''\"\"---")
_PART = re.compile(r"[^\W_]+|[&+#]")

# A token's case. After a STOP, such as a full stop or a quote, any word may be capitalised.
STOP, MARK, CASELESS, LOWER, TITLE, UPPER, MIXED = range(1, 8)
CASE_NAMES = {LOWER: "lower case", TITLE: "capitalised", UPPER: "in capitals", MIXED: "mixed case"}
_STOPS = frozenset('.!?…:"“”')


def word_key(text: str) -> str:
    """Return the form that is the same across case, curly quotes and Unicode forms.

    A final full stop goes too, since spaCy keeps it in `U.S.` and splits it off `u.s.`.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN_MARKS))
    return (text.rstrip(".") or text).casefold()


def phrase_piece(key: str) -> str:
    """Return what a word adds to the key of a phrase: its parts, each after a space.

    So `wal-mart` adds the same as `wal`, `-`, `mart` together, and `don't` as `do`, `n't`.
    """
    if key.isalnum():
        return f" {key}"
    return "".join([f" {part}" for part in _PART.findall(key.replace("n't", " n't"))])


def word_case(text: str) -> int:
    """Return a token's case. The empty text, which stands for padding, is a STOP."""
    if text.islower():
        return LOWER
    if text == "I":
        return CASELESS
    if text.isupper():
        return UPPER
    if text.istitle():
        return TITLE
    if text.lower() != text:
        return MIXED
    if any(map(str.isalnum, text)):
        return CASELESS
    return STOP if _STOPS.issuperset(text) else MARK
