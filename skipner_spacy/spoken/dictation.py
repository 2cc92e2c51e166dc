"""Dictates codes and spellings as people do and as recognisers write them, for training data."""

import re
from collections.abc import Sequence
from random import Random

from skipner_spacy.spoken.numerals import say_digits, say_integer, say_pair
from skipner_spacy.spoken.vocabulary import RADIO_ALPHABET, SMALL, words_of

_EXAMPLES = words_of(
    """apple adam alice boy bob ball cat charles dog david edward elephant egg frank freddie father
    george girl henry house harry igloo ice india john jack king kite larry lion london mary mother
    monkey nancy nelly orange ocean peter paul queen robert rabbit red sam sugar tom tommy tiger
    umbrella uncle victory van william water xylophone x-ray yellow york zebra zoo"""
)
# What a recogniser may write for a digit or a letter.
_MISHEARD = {
    **{"1": "won", "2": "to too", "3": "free", "4": "for", "8": "ate", "0": "oh o"},
    **{"a": "hey", "b": "be bee", "c": "see sea", "d": "the dee", "e": "he", "f": "if", "i": "eye"},
    **{
        "j": "jay",
        "k": "okay",
        "l": "well all",
        "m": "am",
        "n": "and in",
        "o": "oh owe",
        "p": "pee",
    },
    **{"q": "queue", "r": "are our", "s": "yes as", "t": "tea", "u": "you", "x": "ex", "y": "why"},
}
_MISHEARD |= {SMALL[int(key)]: words for key, words in _MISHEARD.items() if key.isdigit()}
_HESITATIONS = (
    "uh",
    "um",
    "er",
    "uh,",
    "um,",
    "...",
    "erm",
    "and then",
    "then",
    "like",
    "hang on,",
)
_CORRECTIONS = ("sorry,", "no,", "no sorry,", "I mean", "no wait,", "oh sorry,", "sorry that's")


def dictate(groups: Sequence[str], random: Random) -> str:
    """Return groups of digits and letters in one manner: `four one five, double five`, `A B 12`."""
    manner = random.choices(["words", "pairs", "single", "grouped", "mixed"], [8, 3, 3, 3, 2])[0]
    letters = random.choices(["single", "joined", "radio", "examples"], [6, 3, 2, 1])[0]
    said = [
        " ".join(
            _say_group(part, manner, random) if part.isdigit() else _spell(part, letters, random)
            for part in re.findall(r"\d+|[^\W\d_]+", group)
        )
        for group in groups
    ]
    if manner in ("words", "single") and letters == "single" and random.random() < 0.12:
        return random.choice([", ", ", ", "-"]).join(" ".join(said).split())
    return stumble(random.choices([" ", ", ", " dash ", ". "], [14, 6, 1, 1])[0].join(said), random)


def spell_name(name: str, random: Random) -> str:
    """Return a name in letters: `M-E-Y-E-R`, `m for mother, e, y`, `Mike Echo Yankee`."""
    letters = "".join(filter(str.isalpha, name))
    manner = random.choices(["single", "marked", "radio", "examples", "some"], [6, 2, 2, 2, 2])[0]
    if manner == "marked":
        return random.choice(["-", "-", ", ", ". "]).join(letters.upper())
    return stumble(_spell(letters, manner, random), random)


def stumble(said: str, random: Random) -> str:
    """Return some dictation, at times with a hesitation, a correction or a recogniser's errors."""
    words, lot = said.split(), random.random()
    if len(words) < 3 or lot > 0.36:
        return said
    place = random.randrange(1, len(words))
    if lot < 0.12:
        words.insert(place, random.choice(_HESITATIONS))
    elif lot < 0.18:
        words[place:place] = [random.choice(_CORRECTIONS), *words[max(place - 2, 0) : place]]
    else:
        words = [_mishear(word, random) for word in words]
        words = [word + " " * (len(word) > 2 or random.random() < 0.75) for word in words]
        return "".join(re.sub(r"^(?=\w{3})", " ", word) for word in words).strip()
    return " ".join(words)


def _mishear(word: str, random: Random) -> str:
    if word.lower() in _MISHEARD and random.random() < 0.25:
        return random.choice(_MISHEARD[word.lower()].split())
    return random.choice(_EXAMPLES) if random.random() < 0.04 else word


def _say_group(digits: str, manner: str, random: Random) -> str:
    if manner == "mixed":
        manner = random.choice(["words", "pairs", "single", "grouped"])
    if manner in ("single", "grouped"):
        return " ".join(digits) if manner == "single" else digits
    if re.fullmatch("[1-9]{1,2}00", digits):
        return f"{say_integer(int(digits) // 100)} hundred"
    if re.fullmatch("[1-9]{1,2}000", digits) or (
        re.fullmatch("[1-9]..", digits) and random.random() < 0.05
    ):
        return say_integer(int(digits), with_and=random.random() < 0.5)
    if manner == "words":
        return say_digits(digits, random)
    odd = len(digits) % 2
    pairs = [digits[i : i + 2] for i in range(odd, len(digits), 2)]
    return " ".join([*(SMALL[int(d)] for d in digits[:odd]), *(say_pair(int(p)) for p in pairs)])


def _spell(letters: str, manner: str, random: Random) -> str:
    if manner == "joined":
        return letters
    link = random.choice(["for", "for", "as in", "as in", "like", "as"])

    def say(letter: str) -> str:
        radio, examples = ([w for w in ws if w[0] == letter] for ws in (RADIO_ALPHABET, _EXAMPLES))
        if manner == "radio" and radio:
            return random.choice(radio).title()
        if radio and (manner == "examples" or (manner == "some" and random.random() < 0.3)):
            return f"{letter.upper()} {link} {random.choice(radio + examples)},"
        return letter.upper()

    said = " ".join(map(say, letters.lower())).rstrip(",")
    return re.sub(r"\b(\w) \1\b", r"double \1", said) if random.random() < 0.5 else said
