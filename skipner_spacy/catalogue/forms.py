"""The forms of a name: the ways in which a recogniser that heard it rightly may write it."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice, product

from skipner_spacy.catalogue.sounds import LETTER_NAMES
from skipner_spacy.spoken.numbers import read_integer
from skipner_spacy.spoken.numerals import say_integer, say_ordinal, say_pair
from skipner_spacy.spoken.vocabulary import SCALES, SMALL, TENS

MAX_FORMS = 16
NUMBER_WORDS = frozenset([*SMALL, *TENS, *SCALES, "hundred"])

_SYMBOLS = str.maketrans(
    {"&": " and ", "+": " plus ", "#": " sharp ", "@": " at ", "%": " percent "}
    | dict.fromkeys("'’ʼ™®©℠")
    | dict(zip("øłđı", "oldi", strict=True))
    | {"æ": "ae", "œ": "oe"}
)
_ACCENT = re.compile("[\u0300-\u036f]")
_POINT = re.compile(r"(?<=\d)\.(?=\d)")
_NUMBER_SIGN = re.compile(r"#(?=\d)")
_WORD = re.compile(r"[0-9]+(?:(?:st|nd|rd|th)\b)?|[^\W_0-9]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ROMAN = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}
_SHORT = {
    "dr": "doctor", "mr": "mister", "st": "saint", "mt": "mount", "jr": "junior", "co": "company",
    "corp": "corporation", "inc": "incorporated", "ltd": "limited", "com": "dot com",
    "net": "dot net", "io": "dot io", "ai": "dot ai", "js": "dot js", "and": "n",
}  # fmt: skip
# Words that a recogniser writes for a number or a letter.
_HOMOPHONES = {"won": "one", "to": "two", "too": "two", "for": "four", "ate": "eight", "sea": "c"}
_HOMOPHONES |= {"be": "b", "tea": "t", "are": "r"} | {v: k for k, v in LETTER_NAMES.items()}


def plain_words(text: str) -> list[str]:
    """Return a text's runs of letters and of digits, with no case or accents. `&` is `and`."""
    if text.isascii() and text.isalpha():
        return [text.lower()]
    text = _POINT.sub(" point ", _NUMBER_SIGN.sub("", text)).casefold().translate(_SYMBOLS)
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text)).lower()
    return _WORD.findall(text)


def name_forms(name: str) -> list[str]:
    """Return a name's forms, as plain words with spaces between. The first is as it is listed."""
    words = plain_words(_CAMEL.sub(" ", name))
    forms = [" ".join(words)]
    if not NUMBER_WORDS.isdisjoint(words):
        forms.append(" ".join(_in_digits(words)))
    if name.isupper() and 1 < len(forms[0]) <= 5 and forms[0].isalpha():
        forms.append(" ".join(LETTER_NAMES.get(letter, letter) for letter in forms[0]))
    choices = [_word_forms(word) for word in words]
    return forms + [" ".join(form) for form in islice(product(*choices), 1, MAX_FORMS)]


@functools.lru_cache(maxsize=1 << 14)
def _word_forms(word: str) -> tuple[str, ...]:
    if word in _ROMAN:
        return word, *_word_forms(_ROMAN[word])
    if word in _SHORT:
        return word, _SHORT[word]
    if not "0" <= word[0] <= "9" or len(word) > 12:
        return (word,)
    if not word.isdigit():
        return word, say_ordinal(int(word[:-2]))
    one_by_one = " ".join(SMALL[int(digit)] for digit in word)
    said = [one_by_one, one_by_one.replace("zero", "oh")]
    said.append(re.sub(r"\b(\w+) \1\b", r"double \1", said[-1]))
    if word[0] != "0" and len(word.rstrip("0")) <= 4:
        number = int(word)
        whole = [say_integer(number), say_integer(number, with_and=True)]
        if len(word) in (3, 4) and number % 1000:
            head, rest = divmod(number, 100)
            whole.insert(0, f"{say_integer(head)} {say_pair(rest) if rest else 'hundred'}")
        said = whole + said
    return tuple(dict.fromkeys([word, *said]))


def _in_digits(words: Sequence[str]) -> list[str]:
    written: list[str] = []
    for is_said, run in groupby(words, NUMBER_WORDS.__contains__):
        part = list(run)
        number = read_integer(part) if is_said else None
        written += part if number is None else [str(number)]
    return written


def keeps_codes(said: Sequence[str], form: Sequence[str]) -> bool:
    """Whether words have the numbers and single letters of a form, and no other numbers.

    These tell one model from the next, so `pixel nine` is no misspelling of `pixel five`.
    """
    if not any(map(_is_code, form)):
        return not any(map(is_number, said))
    wanted, heard = Counter(filter(_is_code, form)), Counter(said)
    if any(map(is_number, heard - Counter(form))):
        return False
    heard.update(_HOMOPHONES[word] for word in said if word in _HOMOPHONES)
    # A letter before a word may have run into it, as in `etouch`.
    heard.update(form[:1] if len(form[0]) == 1 and form[0].isalpha() else ())
    return not wanted - heard


def continues_number(last: str, following: str) -> bool:
    """Whether a name's last word and the word after it are one number, as in `twenty one`."""
    if following in SCALES or following in ("hundred", "point"):
        return is_number(last)
    return last in TENS and following in SMALL[1:10]


def is_number(word: str) -> bool:
    """Whether a plain word is a number, in letters or in digits."""
    return word in NUMBER_WORDS or word[0].isdigit()


def _is_code(word: str) -> bool:
    return len(word) == 1 or is_number(word)
