"""Labelled dialogues that are generated from templates. `docs/workflow.md` gives their format."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

import srsly

from skipner_spacy.core.validation import Checked, check
from skipner_spacy.corpus.made_up_values import MAKERS
from skipner_spacy.corpus.name_pool import NamePool
from skipner_spacy.corpus.turns import Chunk, Turn
from skipner_spacy.formats.inputs import errors_at, read_text
from skipner_spacy.spoken.dictation import spell_name

_CHOICE = re.compile(r"\(([^()]*)\)")
_RULE = re.compile(r"<(\w+)>")
_SLOT = re.compile(r"\{([\w ]+)(?::(\w+))?\}")
_ENTITY = re.compile(r"\[([^][]*)\](\w+|\?)")
_THIRDS = ("1", "2", "3")
_MAX_DEPTH = 30
_NEXT_TURN = "//"


class Templates(Checked):
    """The patterns of a file, and the rules that they name."""

    patterns: list[str]
    rules: dict[str, list[str]] = {}  # noqa: RUF012 - pydantic copies it


def read_templates(path: Path) -> Templates:
    """Return the templates in a YAML file."""
    with errors_at(path):
        values: Any = srsly.yaml_loads(read_text(path))
    return check(Templates, values, str(path))


def generate(
    templates: Templates, pool: NamePool, tokenise: Callable[[str], list[str]], random: Random
) -> Iterator[list[Turn]]:
    """Yield without end the turns that a random pattern gives."""
    while True:
        text = _fill(_expand(random.choice(templates.patterns), templates, random), pool, random)
        yield [turn for part in text.split(_NEXT_TURN) if (turn := _parse(part, tokenise))]


def _expand(pattern: str, templates: Templates, random: Random) -> str:
    def apply_rule(match: re.Match[str]) -> str:
        if not templates.rules.get(match[1]):
            raise ValueError(f"The template {pattern!r} uses {match[0]}, which is not a rule.")
        return f"({random.choice(templates.rules[match[1]])})"

    text = pattern
    for _ in range(_MAX_DEPTH):
        # Choices come first, so that a rule may name itself in one of its choices.
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda match: random.choice(match[1].split("|")), text)
        if not _RULE.search(text):
            return text
        text = _RULE.sub(apply_rule, text)
    raise ValueError(f"The rules of the template {pattern!r} go on for ever.")


def _fill(text: str, pool: NamePool, random: Random) -> str:
    """Within one pattern, a slot has one value. A digit after its name asks for another."""
    values: dict[str, str] = {}

    def fill(match: re.Match[str]) -> str:
        slot, form = match.groups()
        if slot not in values:
            values[slot] = _draw(slot.rstrip("0123456789"), pool, random)
        return _in_form(values[slot], form, random) if form else values[slot]

    return _SLOT.sub(fill, text)


def _draw(concept: str, pool: NamePool, random: Random) -> str:
    if concept in MAKERS and concept not in pool:
        return MAKERS[concept](pool, random)
    return pool.full_name(random) if concept == "full name" else pool.draw(concept, random)


def _in_form(value: str, form: str, random: Random) -> str:
    if form == "spelt":
        return random.choice("--  ").join(filter(str.isalpha, value.upper()))
    if form == "dictated":
        return spell_name(value, random)
    if form not in _THIRDS:
        raise ValueError(f"A slot has the form {form!r}. Use spelt, dictated, 1, 2 or 3.")
    words, joint = value.replace("-", " ").split(), " "
    if len(words) < len(_THIRDS):
        words, joint = list(value), ""
    start, end = (len(words) * n // len(_THIRDS) for n in (int(form) - 1, int(form)))
    return joint.join(words[start:end]).strip(" ,.")


def _parse(text: str, tokenise: Callable[[str], list[str]]) -> Turn:
    """The first letter becomes a capital. `[words]LABEL` is an entity, and `[words]?` unknown."""
    text = re.sub(r"[^\W\d]", lambda match: match[0].upper(), text, count=1)
    parts = _ENTITY.split(text)
    turn: Turn = []
    for i in range(0, len(parts), 3):
        turn += [Chunk([word]) for word in tokenise(parts[i])]
        if i + 1 < len(parts) and (words := tokenise(parts[i + 1])):
            turn.append(Chunk(words, None if parts[i + 2] == "?" else parts[i + 2]))
    return turn
