"""Lists of people's names, cities, brands and streets. A common name is listed several times."""

import csv
import json
import math
from collections.abc import Iterable, Iterator

from skipner_spacy.corpus.made_up_values import STREET
from skipner_spacy.corpus.name_pool import GIVEN_NAME, SURNAME
from skipner_spacy.knowledge.taxonomy import Pair

_MIN_BIRTHS = 8
_N_SURNAMES = 30_000
# Brands of other countries are mostly named in other languages.
_BRAND_PLACES = frozenset(["001", "us", "ca", "gb", "ie", "au", "nz", "in", "za", "ng", "sg"])


def parse_given_names(lines: Iterable[str], source: str) -> Iterator[Pair]:
    """Yield the names of a year's births, once more for each tenfold of their number."""
    for name, _, count in filter(None, csv.reader(lines)):
        if int(count) >= _MIN_BIRTHS:
            yield from [(name, GIVEN_NAME)] * max(1, 2 * int(math.log10(int(count))) - 2)


def parse_surnames(lines: Iterable[str], source: str) -> Iterator[Pair]:
    """Yield the commonest surnames of the census."""
    for name, _, _, rank in filter(None, map(str.split, lines)):
        if int(rank) <= _N_SURNAMES:
            yield from [(name.title(), SURNAME)] * max(1, 14 - int(math.log2(int(rank))))


def parse_world_names(lines: Iterable[str], source: str) -> Iterator[Pair]:
    """Yield each country's common given names or surnames, in Latin letters."""
    concept = SURNAME if "surnames" in source else GIVEN_NAME
    for row in csv.DictReader(lines):
        if name := row["Romanized Name"].strip():
            yield from [(name, concept)] * 4


def parse_cities(lines: Iterable[str], source: str) -> Iterator[Pair]:
    """Yield the cities. Those of English-speaking countries come up more often in English talk."""
    for row in csv.DictReader(lines):
        is_near = row["country"] in ("United States", "United Kingdom", "Canada", "Australia")
        if row["name"].isascii() and "(" not in row["name"]:
            yield from [(row["name"], "city")] * (3 if is_near else 1)


def parse_brands(lines: Iterable[str], source: str) -> Iterator[Pair]:
    """Yield the brands that are found where English is spoken."""
    for item in json.loads("\n".join(lines))["items"]:
        places = {
            str(place)[:3].rstrip("-") for place in item.get("locationSet", {}).get("include", ())
        }
        name = item.get("tags", {}).get("brand", "")
        if name and name.isascii() and "(" not in name and not _BRAND_PLACES.isdisjoint(places):
            yield name, "brand"


def parse_streets(lines: Iterable[str], source: str) -> Iterator[Pair]:
    """Yield the streets of the addresses, without their house numbers."""
    for address in json.loads("\n".join(lines))["addresses"]:
        number, _, street = address["address1"].partition(" ")
        if number.isdigit() and street.replace(" ", "").isalnum():
            yield street, STREET
