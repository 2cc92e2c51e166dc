"""Users' own unlabelled text, streamed as documents of passages."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

from skipner_spacy.formats.corpus import wikiextractor
from skipner_spacy.formats.corpus.shards import Passage, group_passages, raw_passages
from skipner_spacy.formats.corpus.treebank import Word, parse_treebank
from skipner_spacy.formats.inputs import STDIN, find_files, format_suffix, read_lines
from skipner_spacy.formats.transcripts import reading as transcripts
from skipner_spacy.formats.transcripts.plain import split_lines
from skipner_spacy.formats.transcripts.source import PIECE_CHARS

# A longer document is cut between passages, so that memory does not grow with the file.
MAX_DOCUMENT_WORDS = 50_000
SUFFIXES = ("", ".text", ".md", ".tok", ".pos", ".conllu", *transcripts.SUFFIXES)

_LABELLED_SUFFIXES = (".conll", ".iob", ".iob2", ".bio", ".spacy")

Documents = Iterable[Iterable[Passage]]


def read_documents(path: Path) -> Iterator[list[Passage]]:
    """Yield the documents of a file, of the files below a folder, or of standard input (`-`)."""
    for file in find_files([path], SUFFIXES):
        with _rereadable(file) as copy:
            for document in _read_file(copy):
                yield from group_passages(document, MAX_DOCUMENT_WORDS)


@contextmanager
def _rereadable(path: Path) -> Iterator[Path]:
    """Copy a pipe to a file, since its first lines are read once more to tell its format."""
    if path != STDIN and path.is_file():
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "standard-input" if path == STDIN else path.name)
        pipe = nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb")
        with pipe as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target)
        yield copy


def _read_file(path: Path) -> Documents:
    suffix = format_suffix(path)
    if suffix in _LABELLED_SUFFIXES:
        raise ValueError(f"{path}: this is labelled data. Give plain text, .tok, .pos or .conllu.")
    if suffix == ".conllu":
        return _read_treebank(path)
    if suffix in (".tok", ".pos"):
        pieces = read_lines(path, max_chars=PIECE_CHARS)
        lines = (cue.text.split() for cue in split_lines(pieces) if cue)
        if suffix == ".pos":
            return [(_split_tags(tokens, path) for tokens in lines)]
        return [(Passage(" ".join(tokens), ()) for tokens in lines)]
    start = "".join(islice(read_lines(path, max_chars=1_000), 10)).lstrip()
    if start.startswith(wikiextractor.DOC_START):
        return wikiextractor.parse_articles(read_lines(path))
    if wikiextractor.JSON_START.match(start):
        return wikiextractor.parse_json_articles(read_lines(path), str(path))
    return (
        raw_passages(line for turn in turns for line in turn.split("\n"))
        for turns in transcripts.read_turn_texts(path)
    )


def _split_tags(tokens: list[str], path: Path) -> Passage:
    words, _, tags = zip(*(token.rpartition("/") for token in tokens), strict=True)
    if not (all(words) and all(tags)):
        bad = next(tokens[i] for i in range(len(tokens)) if not (words[i] and tags[i]))
        lines = enumerate(read_lines(path), 1)
        place = next((f", line {n}" for n, line in lines if bad in line.split()), "")
        raise ValueError(
            f"{path}{place}: {bad[:80]!r} is not word/TAG. Tag every token, or use the "
            "suffix .tok for tokens without tags."
        )
    return Passage(" ".join(words), tags)


def _read_treebank(path: Path) -> Documents:
    def numbered() -> Iterator[tuple[int, Passage]]:
        number = 0
        for words, starts_document in parse_treebank(read_lines(path), str(path)):
            number += starts_document
            yield number, _tagged_passage(words)

    return (map(itemgetter(1), group) for _, group in groupby(numbered(), key=itemgetter(0)))


def _tagged_passage(words: list[Word]) -> Passage:
    # CoNLL-U allows spaces in a cell, and a passage has them only between tokens.
    cells = (["".join(cell.split()) for cell in (w.text, w.xpos, w.upos)] for w in words)
    texts, *columns = zip(*cells, strict=True)
    return Passage(" ".join(texts), next((tags for tags in columns if "_" not in tags), ()))
