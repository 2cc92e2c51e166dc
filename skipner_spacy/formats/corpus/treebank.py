"""CoNLL-U: words with their POS tags and dependencies."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

_N_COLUMNS = 10


class Word(NamedTuple):
    """A row of CoNLL-U. `head` is a position in the sentence, or -1 for none."""

    text: str
    upos: str
    xpos: str
    head: int
    relation: str
    misc: str


class Sentence(NamedTuple):
    words: list[Word]
    starts_document: bool


def parse_treebank(lines: Iterable[str], name: str) -> Iterator[Sentence]:
    """Yield the sentences, without multi-word ranges and empty nodes."""
    words: list[Word] = []
    starts_document = False
    for number, line in enumerate(chain(lines, [""]), 1):
        line = line.strip()
        if line.startswith("#"):
            starts_document |= line.lstrip("# ").startswith("newdoc")
        elif line:
            cells = line.split("\t")
            if len(cells) != _N_COLUMNS or not all(map(str.strip, cells)):
                raise ValueError(
                    f"{name}, line {number}: CoNLL-U needs {_N_COLUMNS} columns with tabs between "
                    f"them and _ in the empty ones, but found {line[:80]!r}."
                )
            index, text, _, upos, xpos, _, head, relation, _, misc = cells
            if index.isdecimal():
                position = int(head) - 1 if head.isdecimal() and len(head) < 10 else -1
                words.append(Word(text, upos, xpos, position, relation, misc))
        elif words:
            yield Sentence(words, starts_document)
            words, starts_document = [], False
