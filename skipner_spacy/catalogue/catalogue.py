"""A catalogue: its entries, the index of their forms, and its saved file."""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from skipner_spacy.catalogue.entries import MAX_NAME_CHARS, Entry, read_entries
from skipner_spacy.catalogue.forms import name_forms, plain_words
from skipner_spacy.catalogue.index import Index
from skipner_spacy.core.arrays import Bools, Ints
from skipner_spacy.core.file_formats import CATALOGUE
from skipner_spacy.core.storage import pack, require, unpacking

# A shorter word has too many senses to be taken wherever it is said.
MIN_TERM_CHARS = 6


class Catalogue:
    """Names to look for. It is never changed, and its index is built on first use.

    `source` is the value of the setting `catalogue` that stands for it.
    """

    def __init__(self, entries: Sequence[Entry], source: str) -> None:
        self.entries, self.source = entries, source
        self.labels = sorted({entry.label for entry in entries} - {""})

    @classmethod
    def read(cls, path: str | Path) -> "Catalogue":
        """Return the catalogue in a user's list or table."""
        return cls(read_entries(Path(path)), str(path))

    @functools.cached_property
    def forms(self) -> "Forms":
        """The forms of all the names and aliases."""
        return Forms(self.entries)

    def to_bytes(self) -> bytes:
        """Return the content of the catalogue's file in a saved pipeline."""
        return pack(CATALOGUE, {"source": self.source, "entries": self.entries}, {})

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "Catalogue":
        """Load and check what `to_bytes` returned. `name` is for messages."""
        with unpacking(CATALOGUE, data, name) as (header, _):
            entries = [Entry(a, b, c, tuple(aliases)) for a, b, c, aliases in header["entries"]]
            names = [name for entry in entries for name in (entry.name, *entry.aliases)]
            "".join([*names, *(entry.label + entry.id for entry in entries)]).encode()
            require(
                names and all(len(x) <= MAX_NAME_CHARS and plain_words(x) for x in names),
                "its names are not all names",
            )
            return cls(entries, str(header["source"]))

    def __reduce__(self) -> tuple[type, tuple[Sequence[Entry], str]]:
        """A worker process builds its own index."""
        return Catalogue, (self.entries, self.source)


class Forms:
    """Each array has a row for each form. Of two with the same letters, a listed one stays."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        listed: dict[str, tuple[str, int, bool]] = {}
        derived: dict[str, tuple[str, int, bool]] = {}
        for number, entry in enumerate(entries):
            for name in (entry.name, *entry.aliases):
                is_term = name.islower() and len(name) >= MIN_TERM_CHARS
                for rank, form in enumerate(name_forms(name)):
                    kind = derived if rank else listed
                    kind.setdefault(form.replace(" ", ""), (form, number, is_term))
        rows = [*listed.values(), *(row for key, row in derived.items() if key not in listed)]
        texts, numbers, are_terms = zip(*rows, strict=True)
        self.n_names = len(listed)
        self.texts: Sequence[str] = texts
        self.entries: Ints = np.array(numbers)
        self.is_term: Bools = np.array(are_terms)
        self.n_words: Ints = np.array([text.count(" ") + 1 for text in texts])
        self.index = Index(texts, self.n_names)
