"""Unlabelled text in files of a size that one worker can hold.

A shard has a passage on each line and a blank line after each document. The line of a tokenised
passage ends in a tab and its POS tags, if it has any.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from skipner_spacy.core.files import replacing

MAX_PASSAGE_WORDS = 1_000
# Text with few spaces, as in Chinese, reaches a limit in words at this many characters for each.
_MAX_CHARS_PER_WORD = 20


class Passage(NamedTuple):
    """A paragraph or turn, with single spaces and no other whitespace.

    `tags` is `None` for raw text. Otherwise the spaces in `text` separate its tokens, and `tags`
    holds the POS tag of each, or is empty.
    """

    text: str
    tags: tuple[str, ...] | None = None

    @property
    def n_words(self) -> int:
        return self.text.count(" ") + 1


def raw_passages(texts: Iterable[str]) -> Iterator[Passage]:
    """Yield a passage for each text that is not blank."""
    return (Passage(" ".join(words)) for text in texts if (words := text.split()))


def group_passages(passages: Iterable[Passage], max_words: int) -> Iterator[list[Passage]]:
    """Yield runs of consecutive passages, each of at most `max_words` words or of one passage."""
    run: list[Passage] = []
    n_words = n_chars = 0
    for passage in passages:
        n_words, n_chars = n_words + passage.n_words, n_chars + len(passage.text)
        if run and (n_words > max_words or n_chars > _MAX_CHARS_PER_WORD * max_words):
            yield run
            run, n_words, n_chars = [], passage.n_words, len(passage.text)
        run.append(passage)
    if run:
        yield run


def write_shards(
    documents: Iterable[Iterable[Passage]], folder: Path, *, prefix: str, n_words: int = 1_500_000
) -> list[Path]:
    """Write shards of about `n_words` words, in place of any earlier ones with this prefix.

    A document that does not fit goes on in the next shard.
    """
    paths = []
    with ExitStack() as drafts:  # No shard is replaced until all are written.
        for number, lines in groupby(_numbered_lines(documents, n_words), key=itemgetter(0)):
            paths.append(folder / f"{prefix}-{number:05}.txt")
            draft = drafts.enter_context(replacing(paths[-1]))
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.writelines(line for _, line in lines)
    for path in set(folder.glob("*.txt")).difference(paths):
        if re.fullmatch(rf"{re.escape(prefix)}-\d{{5}}", path.stem):
            path.unlink()
    return paths


def read_shard(path: Path) -> list[list[Passage]]:
    """Return the documents of a shard."""
    blocks = path.read_text(encoding="utf-8").split("\n\n")
    return [[_parse(line) for line in block.splitlines()] for block in blocks if block]


def _numbered_lines(
    documents: Iterable[Iterable[Passage]], n_words: int
) -> Iterator[tuple[int, str]]:
    """Yield each line with the number of its shard."""
    number = n_written = n_chars = 0
    for document in documents:
        is_empty = True
        for passage in (part for whole in document for part in _split(whole)):
            if n_written >= n_words or n_chars >= _MAX_CHARS_PER_WORD * n_words:
                number, n_written, n_chars = number + 1, 0, 0
            n_written, n_chars = n_written + passage.n_words, n_chars + len(passage.text)
            is_empty = False
            tags = "" if passage.tags is None else "\t" + " ".join(passage.tags)
            yield number, f"{passage.text}{tags}\n"
        if not is_empty:
            yield number, "\n"


def _split(passage: Passage) -> Iterator[Passage]:
    if passage.n_words <= MAX_PASSAGE_WORDS:
        yield passage
        return
    words = passage.text.split(" ")
    for start in range(0, len(words), MAX_PASSAGE_WORDS):
        part = slice(start, start + MAX_PASSAGE_WORDS)
        yield Passage(" ".join(words[part]), passage.tags and passage.tags[part])


def _parse(line: str) -> Passage:
    text, is_tokenised, tags = line.partition("\t")
    return Passage(text, tuple(tags.split()) if is_tokenised else None)
