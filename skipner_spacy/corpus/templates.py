"""Labelled dialogues that are generated from templates. `docs/workflow.md` gives their format."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

import srsly

from skipner_spacy.core.validation import Checked, check
from skipner_spacy.corpus.name_pool import NamePool
from skipner_spacy.corpus.turns import Chunk, Turn
from skipner_spacy.formats.inputs import errors_at, read_text

_CHOICE = re.compile(r"\(([^()]*)\)")
_RULE = re.compile(r"<(\w+)>")
_SLOT = re.compile(r"\{([\w ]+)(?::(\w+))?\}")
_ENTITY = re.compile(r"\[([^][]*)\](\w+|\?)")
_MAX_DEPTH = 20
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
        if not _RULE.search(text):
            break
        text = _RULE.sub(apply_rule, text)
    else:
        raise ValueError(f"The rules of the template {pattern!r} go on for ever.")
    while _CHOICE.search(text):
        text = _CHOICE.sub(lambda match: random.choice(match[1].split("|")), text)
    return text


def _fill(text: str, pool: NamePool, random: Random) -> str:
    """Within one pattern, a slot has one value. A digit after its name asks for another."""
    values: dict[str, str] = {}

    def fill(match: re.Match[str]) -> str:
        slot, form = match.groups()
        if slot not in values:
            concept = slot.rstrip("0123456789")
            is_full = concept == "full name"
            values[slot] = pool.full_name(random) if is_full else pool.draw(concept, random)
        if form != "spelt":
            return values[slot]
        return random.choice("--  ").join(filter(str.isalpha, values[slot].upper()))

    return _SLOT.sub(fill, text)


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
