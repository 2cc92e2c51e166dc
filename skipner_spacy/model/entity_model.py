"""Everything that finding entities takes, and the files that hold it."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from spacy.tokens import Doc

from skipner_spacy.core.arrays import Ints
from skipner_spacy.core.storage import pack, require, unpacking
from skipner_spacy.crf.scheme import PLAIN
from skipner_spacy.features.resources import Resources
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.knowledge.network import Network
from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.lexicon.phrases import Phrases
from skipner_spacy.model.pos import PosTagger, read_tags
from skipner_spacy.model.table import Table, read_docs
from skipner_spacy.model.tagger import Labeller
from skipner_spacy.pipeline.upstream import COMPONENTS, read_upstream

MODEL_FILE = "model.npz"
TAGGER_FILE = "tagger.npz"
NETWORK_FILE = "wordnet.npz"

Part = TypeVar("Part")


@dataclass(eq=False)
class Recogniser:
    labeller: Labeller
    # Without one, a model that reads POS takes it from the docs.
    tagger: PosTagger | None

    @property
    def needs_upstream_tags(self) -> bool:
        return self._reads_upstream_pos or bool(self.labeller.resources.upstream)

    @property
    def _reads_upstream_pos(self) -> bool:
        return self.labeller.resources.has_pos and self.tagger is None

    @property
    def reach(self) -> int:
        labellers = [self.labeller, *([self.tagger.labeller] if self.tagger else [])]
        return max(labeller.extractor.reach for labeller in labellers)

    def read(self, docs: Sequence[Doc]) -> Table:
        given = read_upstream(docs, self.labeller.resources.upstream)
        if not self._reads_upstream_pos:
            return read_docs(docs, given)
        table = read_docs(docs, given | {"pos": read_tags(docs)})
        if table.is_word.any() and not table.given["pos"].any():
            raise ValueError(
                'This model was trained with pos = "upstream", but the text has no POS tags. '
                "Put the tagger before it in the pipeline."
            )
        return table

    def prepare(self, table: Table) -> tuple[Tokens, Ints]:
        """Return the tokens as the labeller reads them, and each one's row in the table."""
        tokens, rows = table.tokens(self.reach)
        return (self.tagger.tag(tokens) if self.tagger and len(tokens.bounds) else tokens), rows

    def to_files(self) -> dict[str, bytes]:
        resources = self.labeller.resources
        files = {f"{name}.npz": lexicon.to_bytes() for name, lexicon in resources.lexicons.items()}
        for name, names in resources.name_lists.items():
            files[f"{name}.npz"] = pack({}, names.to_arrays())
        if resources.network is not None:
            files[NETWORK_FILE] = resources.network.to_bytes()
        if self.tagger:
            files[TAGGER_FILE] = self.tagger.to_bytes()
        files[MODEL_FILE] = self.labeller.to_bytes(
            lexicons=list(resources.lexicons),
            name_lists=list(resources.name_lists),
            has_pos=resources.has_pos,
            upstream=resources.upstream,
            checksums={name: zlib.crc32(data) for name, data in files.items()},
        )
        return files

    @classmethod
    def from_files(cls, read: Callable[[str], bytes], source: str) -> "Recogniser":
        """`read` gives the bytes of a file by its name, and `source` says where they are."""

        def load(name: str, parse: Callable[[bytes, str], Part]) -> Part:
            data = read(name)
            part = parse(data, f"its file {name}")
            if zlib.crc32(data) != header["checksums"][name]:
                raise ValueError(f"{name} is not the file that it was trained with")
            return part

        with unpacking(read(MODEL_FILE), f"{MODEL_FILE} in {source}") as (header, arrays):
            require(header["scheme"] != PLAIN, "it is a POS tagger")
            has_network = NETWORK_FILE in header["checksums"]
            resources = Resources(
                {name: load(f"{name}.npz", Lexicon.from_bytes) for name in header["lexicons"]},
                {name: load(f"{name}.npz", _parse_names) for name in header["name_lists"]},
                bool(header["has_pos"]),
                load(NETWORK_FILE, Network.from_bytes) if has_network else None,
                tuple(name for name in COMPONENTS if name in header.get("upstream", ())),
            )
            has_tagger = TAGGER_FILE in header["checksums"]
            tagger = load(TAGGER_FILE, PosTagger.from_bytes) if has_tagger else None
            return cls(Labeller.unpack(header, arrays, resources), tagger)

    @classmethod
    def load(cls, folder: Path) -> "Recogniser":
        return cls.from_files(lambda name: (folder / Path(name).name).read_bytes(), str(folder))

    def __reduce__(self) -> tuple[Any, ...]:
        """Worker processes get the saved form, without the caches."""
        return Recogniser.from_files, (self.to_files().__getitem__, "a worker's copy")


def _parse_names(data: bytes, name: str) -> Phrases:
    with unpacking(data, name) as (_, arrays):
        return Phrases.from_arrays(arrays)
