"""The sources of names with their concepts."""

from collections.abc import Iterator
from pathlib import Path

from skipner_spacy.knowledge.taxonomy import Pair, parse_dbpedia
from skipner_spacy.project.datasets import name_lists
from skipner_spacy.project.datasets.members import check_choice, read_files

TAXONOMY_SOURCES = {
    "dbpedia_types": parse_dbpedia,
    "given_names": name_lists.parse_given_names,
    "surnames": name_lists.parse_surnames,
    "world_names": name_lists.parse_world_names,
    "cities": name_lists.parse_cities,
    "brands": name_lists.parse_brands,
    "addresses": name_lists.parse_streets,
}


def read_taxonomy_source(name: str, folder: Path) -> Iterator[Pair]:
    """Yield the (name, concept) pairs of a source."""
    check_choice(name, TAXONOMY_SOURCES, "a taxonomy source")
    for path, text in read_files(name, folder):
        yield from TAXONOMY_SOURCES[name](text.split("\n"), str(path))
