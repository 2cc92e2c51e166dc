"""Made-up names and numbers that stand in for the real ones throughout a conversation."""

import re
import string
from collections.abc import Callable
from functools import cache
from typing import Any

from skipner_spacy.conversations.redaction.findings import CODE_LABELS, Findings
from skipner_spacy.conversations.redaction.repeats import PERSON, Item
from skipner_spacy.conversations.redaction.units import join_units, text_units
from skipner_spacy.pipeline.grouping import read_form
from skipner_spacy.spoken.vocabulary import SMALL

_MAKERS: dict[str, Callable[[Any], str]] = {
    "ADDRESS": lambda fake: f"{fake.building_number()} {fake.street_name()}",
    "BIRTH_DATE": lambda fake: "{0:%B} {0.day} {0.year}".format(fake.date_of_birth(None, 18, 90)),
    "EMAIL": lambda fake: fake.safe_email(),
    "ORG": lambda fake: f"{fake.last_name()} {fake.company_suffix()}",
    "GPE": lambda fake: fake.city(),
    "LOC": lambda fake: fake.city(),
}
_N_TRIES = 50
_CHARACTER = re.compile(r"[^\W_]")


@cache
def _faker() -> Any:
    from faker import Faker

    # It gets no seed: values that repeat from run to run would show which ones are made up.
    return Faker("en_US", use_weighting=False)


class Surrogates:
    """Each is drawn at random, and so tells nothing of what it stands for."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._made: dict[str, str] = {}
        self._used: set[str] = set()
        # For each placeholder, its real characters so far and those that stand for them.
        self._codes: dict[str, tuple[str, str]] = {}

    def make(self, text: str, item: Item, placeholder: str) -> str:
        """Return the surrogate for a mention, or the placeholder if its label has none."""
        if item.label == PERSON:
            made = self._make_name(text, item)
        elif item.label in CODE_LABELS:
            made = self._make_code(text, item, placeholder)
        else:
            made = self._draw(placeholder, _MAKERS[item.label]) if item.label in _MAKERS else ""
        return (made.lower() if text.islower() else made) or placeholder

    def _draw(self, key: str, maker: Callable[[Any], str]) -> str:
        """Return a value that is neither in use nor like anything real; `""` if none is left."""
        if key not in self._made:
            drawn = (maker(_faker()) for _ in range(_N_TRIES))
            free = (made for made in drawn if made not in self._used and not self._is_real(made))
            self._used.add(self._made.setdefault(key, next(free, "")))
        return self._made[key]

    def _is_real(self, text: str) -> bool:
        return bool(self._findings.repeats.find(text, is_talk=False))

    def _make_name(self, text: str, item: Item) -> str:
        """Replace word for word, so that a first name still fits its full name."""
        said = read_form(text, True)
        full = read_form(self._findings.groups.name(item.form), True).words
        words = []
        for word in said.words if said.words[1:] else item.form.words:
            is_given = full[:1] == (word,) and (len(full) > 1 or not item.form.title)
            words.append(self._draw(word, _given_name if is_given else _surname))
        if not all(words):
            return ""
        name = " ".join("".join(words).upper() if said.is_spelt else words)
        return name + "'s" * said.is_possessive

    def _make_code(self, text: str, item: Item, placeholder: str) -> str:
        real, made = self._codes.get(placeholder, ("", ""))
        whole = self._findings.identify(item)[1]
        if whole != real:  # On a live call, a number grows.
            drawn = self._draw(f"#{whole}", lambda fake: _scramble(whole, fake))
            if not drawn:
                return ""
            at = whole.find(real)
            made = drawn if at < 0 else drawn[:at] + made + drawn[at + len(real) :]
            self._codes[placeholder] = whole, made
        code = join_units(text_units(text))
        made = made[whole.find(code) :][: len(code)] if code in whole else made
        if not any(map(str.isdigit, text)):
            return " ".join(SMALL[int(char)] if char.isdigit() else char for char in made)
        if len(_CHARACTER.findall(text)) != len(made):
            return made
        chars = iter(made)
        return _CHARACTER.sub(lambda _: next(chars), text)


def _given_name(fake: Any) -> str:
    return fake.first_name()


def _surname(fake: Any) -> str:
    return fake.last_name()


def _scramble(code: str, fake: Any) -> str:
    pools = (string.digits if char.isdigit() else string.ascii_uppercase for char in code)
    return "".join(map(fake.random.choice, pools))
