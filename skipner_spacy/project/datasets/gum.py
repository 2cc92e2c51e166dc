"""Names from GUM's mentions, which are nested and take in articles, titles and clauses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skipner_spacy.formats.corpus.treebank import Word
from skipner_spacy.formats.labelled.tags import UNKNOWN_TAG

_LABELS = {"person": "PER", "place": "LOC", "organization": "ORG"}
_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*)")
_BRACKET = re.compile(r"\((?P<opens>\d+)-(?P<kind>\w+)[^()]*(?P<single>\))?|(?P<closes>\d+)\)")

# Between proper nouns, the first kind of word continues a name ("Bank of the West"). The second
# may continue it ("Centers for Disease Control") or lead to another ("the Louvre in Paris").
_SURE_LINKS = frozenset(["of", "the", "-", "&"])
_DOUBTFUL_LINKS = frozenset(["for", "and", "in", "on", "at", "to", "a", "'s", "’s", "'", "’"])


class _Mention(NamedTuple):
    span: range
    kind: str


def tag_names(words: list[Word]) -> list[str]:
    """Return an IOB2 tag for each word of a sentence. A doubtful name's words are unknown.

    Only a mention whose head is a proper noun holds a name, and an outer name hides inner ones.
    """
    mentions: dict[int, _Mention] = {}
    for mention in sorted(_read_mentions(words), key=lambda mention: len(mention.span)):
        head = next(i for i in mention.span if words[i].head not in mention.span)
        if _is_proper(words[head]):
            # "Ann and Bob" has the head of "Ann"; the shortest mention has the name's own kind.
            mentions.setdefault(head, mention)

    tags: dict[int, str] = {}
    for head, (span, kind) in sorted(mentions.items(), key=lambda item: -len(item[1].span)):
        name, is_sure = (_trim_person if kind == "person" else _trim_other)(words, span, head)
        if not tags.keys().isdisjoint(name):
            continue
        if kind == "time":
            tags[head] = "O"
        elif is_sure:
            label = _LABELS.get(kind, "MISC")
            tags |= {i: f"{'B' if i == name.start else 'I'}-{label}" for i in name}
        else:
            tags |= dict.fromkeys(name, UNKNOWN_TAG)
    return [tags.get(i, UNKNOWN_TAG if _is_proper(word) else "O") for i, word in enumerate(words)]


def _read_mentions(words: list[Word]) -> Iterator[_Mention]:
    opened: dict[str, list[tuple[int, str]]] = {}
    for i, word in enumerate(words):
        for bracket in _BRACKET.finditer("".join(_ENTITY.findall(word.misc))):
            if bracket["single"]:
                yield _Mention(range(i, i + 1), bracket["kind"])
            elif bracket["opens"]:
                opened.setdefault(bracket["opens"], []).append((i, bracket["kind"]))
            elif opened.get(bracket["closes"]):
                start, kind = opened[bracket["closes"]].pop()
                yield _Mention(range(start, i + 1), kind)


def _is_proper(word: Word) -> bool:
    return word.xpos.startswith("NNP")


def _trim_person(words: list[Word], span: range, head: int) -> tuple[range, bool]:
    """Return the name without its titles, and whether it is sure to be a person's name."""
    children = {i: words[i].relation for i in span if words[i].head == head}
    end = max((i for i, relation in children.items() if relation == "flat"), default=head)
    # Roles and peoples are proper nouns too: "the President", "Prime Minister", "Americans".
    is_role = end == head and not {"det", "compound", "amod", "nmod"}.isdisjoint(children.values())
    is_cut = head - 1 in children and children[head - 1] in ("compound", "amod")
    return range(head, end + 1), not (is_role or is_cut or words[head].xpos == "NNPS")


def _trim_other(words: list[Word], span: range, head: int) -> tuple[range, bool]:
    """Return the linked proper nouns around the head, and whether they are sure to be one name."""
    ends = []
    for side in (range(head, span.start - 1, -1), range(head, span.stop)):
        end = head
        for i in side:
            if _is_name_word(words, i):
                end = i
            elif words[i].text.lower() not in _SURE_LINKS | _DOUBTFUL_LINKS:
                break
        ends.append(end)
    name = range(ends[0], ends[1] + 1)
    return name, _DOUBTFUL_LINKS.isdisjoint(words[i].text for i in name)


def _is_name_word(words: list[Word], i: int) -> bool:
    word = words[i]
    if word.xpos == "CD":  # "Apollo 11"
        return i > 0 and word.head == i - 1 and _is_proper(words[i - 1])
    return _is_proper(word) or (word.xpos == "JJ" and word.text.istitle() and i > 0)
