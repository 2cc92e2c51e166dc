"""Taxonomies, read as pairs of a name and a concept that it belongs to."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, product
from pathlib import Path
from urllib.parse import unquote

from skipner_spacy.formats.inputs import read_lines
from skipner_spacy.knowledge.wordnet import find_hypernyms, read_synsets

Pair = tuple[str, str]

MAX_ROW_CHARS = 100_000

_ENGLISH_IS_A = re.compile(r"[^\t]*\t/r/(?:IsA|InstanceOf)" + r"\t/c/en/([^/\s]++)\S*" * 2)
_DBPEDIA_ROW = re.compile(
    r"(?:<https?://[^/]*/resource/(\S+)>|(\S+))\s+(?:type|<\S*#type>)\s+(\S+)(?:\s+\.)?\s*"
)
_DISAMBIGUATION = re.compile(r"_\([^()]*\)$")


def read_taxonomy(kind: str, path: Path) -> Iterator[Pair]:
    """Yield the pairs of a WordNet folder or of a file, which may be compressed."""
    if kind not in KINDS:
        raise ValueError(f"{kind!r} is not a kind of taxonomy. Choose from: {', '.join(KINDS)}.")
    pairs = (
        _read_wordnet(path) if kind == "wordnet" else _PARSERS[kind](_read_lines(path), str(path))
    )
    if (first := next(pairs, None)) is None:
        raise ValueError(f"{path} holds no names with concepts. Is it of the kind {kind!r}?")
    return chain([first], pairs)


def select_concepts(pairs: Iterable[Pair], *, min_instances: int = 100) -> dict[str, set[str]]:
    """Return the names of each concept that has at least `min_instances`, sorted by concept."""
    concepts = defaultdict(set)
    for name, concept in pairs:
        concepts[concept].add(name)
    return {key: names for key, names in sorted(concepts.items()) if len(names) >= min_instances}


def parse_conceptnet(lines: Iterable[str], source: str) -> Iterator[Pair]:
    """Yield the IsA and InstanceOf assertions between English terms."""
    for number, line in enumerate(lines, 1):
        if match := _ENGLISH_IS_A.match(line):
            yield match[1].replace("_", " "), match[2].replace("_", " ")
        elif line.strip() and not (line.startswith("/a/") and line.count("\t") == 4):
            raise _bad_line(source, number, line, "ConceptNet's five columns, with tabs between")


def parse_dbpedia(lines: Iterable[str], source: str) -> Iterator[Pair]:
    """Yield the rows `Entity type class`, whether bare or as N-Triples."""
    for number, line in enumerate(lines, 1):
        if match := _DBPEDIA_ROW.fullmatch(line.lstrip()):
            name = unquote(match[1] or match[2])
            # `Page__part__1` is a node for a part of a page's infobox, and names nothing.
            if "__" not in name:
                concept = re.split("[/#]", match[3].strip("<>"))[-1]
                yield _DISAMBIGUATION.sub("", name).replace("_", " "), concept.replace("_", " ")
        elif line.strip() and not line.startswith("#"):
            raise _bad_line(source, number, line, "a row such as: Fort_Worth type city")


def parse_columns(lines: Iterable[str], source: str) -> Iterator[Pair]:
    """Yield rows of a name and a concept, separated by a tab, a semicolon or a comma.

    Under a header with `name` and `concept`, those two may stand anywhere among other columns.
    """
    delimiter, header = "", []
    for number, line in enumerate(lines, 1):
        if not line.strip(' \t\n,;"') or line.startswith(("# ", "sep=")):
            continue
        delimiter = delimiter or next((d for d in "\t;" if any(_split_row(line, d)[1:])), ",")
        cells = _split_row(line, delimiter)
        if {"name", "concept"} <= {cell.lower() for cell in cells}:
            header = [cell.lower() for cell in cells]
            continue
        if header and not any(cells[len(header) :]):
            row = dict(zip(header, cells, strict=False))
            cells = [row.get("name", ""), row.get("concept", "")]
        if len(pair := list(filter(None, cells))) != 2:
            raise _bad_line(source, number, line, "two cells: a name and a concept")
        yield pair[0], pair[1]


def _split_row(line: str, delimiter: str) -> list[str]:
    try:
        [cells] = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    except csv.Error:
        return []
    return [" ".join(cell.replace("_", " ").split()) for cell in cells]


def _read_wordnet(folder: Path) -> Iterator[Pair]:
    synsets = read_synsets(folder)
    # The offset keeps apart the meanings of one word.
    concepts = {offset: f"{synset.words[0]}.{offset:08}" for offset, synset in synsets.items()}
    for offset, hypernyms in find_hypernyms(synsets):
        yield from product(synsets[offset].words, map(concepts.__getitem__, hypernyms))


def _read_lines(path: Path) -> Iterator[str]:
    for number, line in enumerate(read_lines(path, max_chars=MAX_ROW_CHARS + 1), 1):
        if len(line.removesuffix("\n")) > MAX_ROW_CHARS:
            raise _bad_line(str(path), number, line, f"{MAX_ROW_CHARS:,} characters at most")
        yield line


def _bad_line(source: str, number: int, line: str, expected: str) -> ValueError:
    return ValueError(f"{source}, line {number}: found {line.strip()[:80]!r}. Expected {expected}.")


_PARSERS = {"conceptnet": parse_conceptnet, "dbpedia": parse_dbpedia, "columns": parse_columns}
KINDS = ("wordnet", *_PARSERS)
