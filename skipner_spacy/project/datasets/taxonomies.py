"""The sources of names with their concepts."""

from collections.abc import Iterator
from pathlib import Path

from skipner_spacy.knowledge.taxonomy import Pair, parse_dbpedia
from skipner_spacy.project.datasets.members import check_choice, read_files

TAXONOMY_SOURCES = {"dbpedia_types": parse_dbpedia}


def read_taxonomy_source(name: str, folder: Path) -> Iterator[Pair]:
    """Yield the (name, concept) pairs of a source."""
    check_choice(name, TAXONOMY_SOURCES, "a taxonomy source")
    for path, text in read_files(name, folder):
        yield from TAXONOMY_SOURCES[name](text.split("\n"), str(path))
