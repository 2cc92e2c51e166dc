"""CoNLL columns: one token on each line, and a blank line after each sequence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from skipner_spacy.core.conventions import IOB_UNSET, MARKED_LABELS
from skipner_spacy.formats.labelled.docs import split_sequences
from skipner_spacy.formats.labelled.problems import Problems
from skipner_spacy.formats.labelled.tags import (
    CHUNK_TAGS,
    UNKNOWN_TAG,
    Tagged,
    has_roles,
    split_tag,
    tagged_doc,
)

# A file with no document marks is cut into docs the size of a conversation. Neighbouring
# sequences usually share a source, and there are then documents to hold out and to resample.
UNMARKED_DOC_SEQUENCES = 100

_DOC_MARK = re.compile(r"\s*-DOCSTART-|#\s*newdoc\b(?!\s+(O|[BSU]-\S+)\s*$)", re.IGNORECASE)
_COMMENT = re.compile(r"#(\s|$)|#.*=")
_MARKED_LABELS = re.compile(rf"# {MARKED_LABELS} = (.*)")
_TOKEN_NUMBER = re.compile(r"\d+([-.]\d+)?")
# The last column of CoNLL-U is a list of key=value pairs.
_TAG_IN_LIST = re.compile(r"(?:^|\|)(?:ner?|name)=([^|]+)", re.IGNORECASE)
# What Label Studio writes between a token and its tag, whose label may hold spaces.
_EMPTY_COLUMNS = " -X- _ "


@dataclass(frozen=True)
class _Layout:
    n_columns: int
    word_column: int
    tag_column: int
    tag_in_list: bool
    roles: bool

    def fits(self, cells: list[str]) -> bool:
        # Files with numbered tokens may have notes after some tags, as Universal NER does.
        return len(cells) > self.tag_column if self.word_column else len(cells) == self.n_columns

    def tag(self, cells: list[str]) -> str:
        cell = cells[self.tag_column]
        if not self.tag_in_list:
            return cell
        match = _TAG_IN_LIST.search(cell)
        return match[1] if match else "O"


def parse_conll(
    lines: Iterable[str], name: str, vocab: Vocab, problems: Problems | None = None
) -> Iterator[Doc]:
    """Yield a doc for each `-DOCSTART-` or `# newdoc`, or else for each 100 sequences.

    `name` stands for the file in messages. What is left out is counted in `problems`, or
    without them is reported at the end.
    """
    found = problems or Problems()
    lines = [line.rstrip("\r\n") for line in lines]
    rows = [
        _split(line)
        for line in lines
        if line.strip() and not _DOC_MARK.match(line) and not _COMMENT.match(line)
    ]
    if not rows:
        return
    layout = _find_layout(rows, name, found)
    for sequences, marked_labels in _documents(lines, layout, name):
        doc = tagged_doc(vocab, sequences, found, roles=layout.roles)
        if marked_labels is not None:
            doc.user_data[MARKED_LABELS] = marked_labels
        if len(doc):
            yield doc
    if problems is None:
        found.warn()


def _split(line: str) -> list[str]:
    line = line.rstrip()
    if "\t" in line:
        return [cell.strip(" ") for cell in line.split("\t")]
    if _EMPTY_COLUMNS in line:
        word, _, tag = line.partition(_EMPTY_COLUMNS)
        return [word.strip(" "), *_EMPTY_COLUMNS.split(), tag.strip(" ")]
    # A no-break space is part of its token.
    return [cell for cell in line.split(" ") if cell]


def _find_layout(rows: list[list[str]], name: str, problems: Problems) -> _Layout:
    """Find the columns by what most rows hold, so that a broken row can then be named."""
    n_columns = Counter(map(len, rows)).most_common(1)[0][0]
    if n_columns < 2:
        raise ValueError(
            f"{name}: most lines have one column. CoNLL needs a token and its tag on each line, "
            "with a tab or a space between them."
        )
    columns = [Counter(row[i] for row in rows if len(row) == n_columns) for i in range(n_columns)]
    word_column = 0
    while word_column < n_columns - 2 and _holds_places(
        [row[word_column] for row in rows if len(row) == n_columns]
    ):
        word_column += 1
    if n_columns > 2 and any(map(_TAG_IN_LIST.search, columns[-1])):
        return _Layout(n_columns, word_column, n_columns - 1, tag_in_list=True, roles=True)
    tag_columns = [i for i in range(word_column + 1, n_columns) if _holds_tags(columns[i])]
    tag_columns = [i for i in tag_columns if has_roles(columns[i])] or tag_columns
    if len(tag_columns) > 1:
        problems.add("Only the first of several columns of entity tags was read", name)
    if not tag_columns and "O" not in columns[-1] and not has_roles(columns[-1]):
        raise ValueError(
            f"{name}: no column after the token holds tags such as O and B-PER; the last holds "
            f"{', '.join(list(columns[-1])[:3]):.80}. Numbered tags must be replaced by their "
            "names."
        )
    tag_column = tag_columns[0] if tag_columns else n_columns - 1
    return _Layout(n_columns, word_column, tag_column, False, has_roles(columns[tag_column]))


def _holds_places(cells: list[str]) -> bool:
    """Whether a column has the numbers of tokens, or the ids of their sentences or documents."""
    n_repeats = sum(left == right for left, right in pairwise(cells))
    return 2 * n_repeats > len(cells) or all(map(_TOKEN_NUMBER.fullmatch, cells))


def _holds_tags(cells: Counter[str]) -> bool:
    """Whether a column is mostly tags, and not those of CoNLL-2003's phrase chunks."""
    n_tags = sum(n for cell, n in cells.items() if split_tag(cell))
    n_chunks = sum(cells[tag] for tag in CHUNK_TAGS)
    return 2 * n_tags > cells.total() and 4 * n_chunks < n_tags


def _documents(
    lines: list[str], layout: _Layout, name: str
) -> Iterator[tuple[list[list[Tagged]], list[str] | None]]:
    """Yield each document's sequences and the labels that it marks."""
    has_marks = any(map(_DOC_MARK.match, lines))
    sequences: list[list[Tagged]] = [[]]
    marked_labels = None
    for number, line in enumerate(lines, 1):
        is_blank = not line.strip()
        is_full = not has_marks and len(sequences) == UNMARKED_DOC_SEQUENCES and sequences[-1]
        if _DOC_MARK.match(line) or (is_blank and is_full):
            yield sequences, marked_labels
            sequences, marked_labels = [[]], None
        elif is_blank:
            if sequences[-1]:
                sequences.append([])
        elif match := _MARKED_LABELS.match(line):
            marked_labels = [label for label in match[1].split("\t") if label]
        elif token := _read_token(line, layout, f"{name}, line {number}"):
            sequences[-1].append(token)
    yield sequences, marked_labels


def _read_token(line: str, layout: _Layout, place: str) -> Tagged | None:
    """Return the token on a line; `None` for a comment or CoNLL-U's ranges and empty nodes."""
    cells = _split(line)
    fits = layout.fits(cells)
    if _COMMENT.match(line):
        is_token = fits and not layout.word_column and cells[1] != "="
        if not (is_token and (split_tag(layout.tag(cells)) or not layout.roles)):
            return None
    if not fits:
        raise ValueError(
            f"{place}: expected {layout.n_columns} columns like the other lines, but found "
            f"{len(cells)} in {line[:80]!r}. Give each token a line of its own, with its tag."
        )
    number = cells[layout.word_column - 1] if layout.word_column else ""
    if _TOKEN_NUMBER.fullmatch(number) and not number.isdecimal():
        return None
    return cells[layout.word_column], layout.tag(cells), place


def format_conll(doc: Doc) -> str:
    """Return a doc as `-DOCSTART-` and two columns with IOB2 tags; an unknown tag is `-`."""
    lines = ["-DOCSTART- -X- O O"]
    if MARKED_LABELS in doc.user_data:
        lines.append(f"# {MARKED_LABELS} = " + "\t".join(doc.user_data[MARKED_LABELS]))
    lines.append("")
    for sequence in split_sequences(doc):
        previous = ""
        for token in sequence:
            if word := " ".join(token.text.split()):
                previous = _format_tag(token, previous)
                lines.append(f"{word}\t{previous}")
            elif token.ent_iob_ == "B":
                previous = ""
        lines.append("")
    return "\n".join(lines) + "\n"


def _format_tag(token: Token, previous: str) -> str:
    label = token.ent_type_
    if not label:
        return UNKNOWN_TAG if token.ent_iob == IOB_UNSET else "O"
    return f"I-{label}" if token.ent_iob_ == "I" and previous[2:] == label else f"B-{label}"
