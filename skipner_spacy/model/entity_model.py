"""The NER model: it predicts, trains, explains and saves."""

import zlib
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar, get_args

from spacy.strings import StringStore

from skipner_spacy.core.arrays import Floats, Ints
from skipner_spacy.core.file_formats import ENTITY_MODEL, NAME_LIST
from skipner_spacy.core.storage import pack, require, unpacking
from skipner_spacy.crf.scheme import PLAIN
from skipner_spacy.crf.spans import likely_spans
from skipner_spacy.features.presets import Preset
from skipner_spacy.features.resources import Resources
from skipner_spacy.features.tokens import Tokens
from skipner_spacy.knowledge.network import Network
from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.lexicon.phrases import Phrases
from skipner_spacy.model.decoding import NO_SPANS, Spans, decode, label_numbers
from skipner_spacy.model.explanation import Explanation, Question, explain_rows
from skipner_spacy.model.masks import is_preset, keeps_presets, preset_masks
from skipner_spacy.model.pos import PosTagger
from skipner_spacy.model.settings import Settings, TrainingSettings, Upstream
from skipner_spacy.model.table import Table
from skipner_spacy.model.tagger import Tagger
from skipner_spacy.model.trainer import Trainer

MODEL_FILE = "model.npz"
TAGGER_FILE = "tagger.npz"
NETWORK_FILE = "wordnet.npz"

Part = TypeVar("Part")


@dataclass(eq=False)
class EntityModel:
    """Finds entities in a `Table`. Only the package `model` looks inside its taggers."""

    tagger: Tagger
    # Without one, a model that reads POS takes it from the table.
    pos_tagger: PosTagger | None

    @classmethod
    def untrained(
        cls, preset: Preset, resources: Resources, scheme: str, pos_tagger: PosTagger | None
    ) -> "EntityModel":
        """Return a model with no labels and zero weights."""
        return cls(Tagger(preset.templates(resources), resources, scheme), pos_tagger)

    def extended(
        self, preset: Preset, resources: Resources, pos_tagger: PosTagger | None
    ) -> "EntityModel":
        """Return a copy that also has the preset's templates for the columns that are new."""
        old = self.tagger
        added = resources.columns().keys() - old.resources.columns().keys()
        templates = old.extractor.templates + [
            template
            for template in preset.templates(resources)
            if added.intersection(part.column for part in template.parts)
        ]
        tagger = Tagger(templates, resources, old.scheme.name, old.labels)
        tagger.weights = old.weights.pruned()
        return EntityModel(tagger, pos_tagger)

    @property
    def labels(self) -> list[str]:
        """The labels as they are trained."""
        return self.tagger.labels

    @property
    def resources(self) -> Resources:
        """What the model reads besides the text."""
        return self.tagger.resources

    @property
    def scheme(self) -> str:
        """BIO or BILOU."""
        return self.tagger.scheme.name

    @property
    def columns(self) -> set[str]:
        """The names of the columns that the templates read."""
        return {part.column for each in self.tagger.extractor.templates for part in each.parts}

    @property
    def reads_upstream_pos(self) -> bool:
        """Whether an earlier component must give the POS tags."""
        return self.resources.has_pos and self.pos_tagger is None

    def prepare(self, table: Table) -> tuple[Tokens, Ints]:
        """Return the tokens as the tagger reads them, and each one's row in the table."""
        pos_tagger = self.pos_tagger
        reach = max(self.tagger.extractor.reach, pos_tagger.reach if pos_tagger else 0)
        tokens, rows = table.tokens(reach)
        return (pos_tagger.tag(tokens) if pos_tagger and len(tokens.bounds) else tokens), rows

    def predict(self, table: Table, settings: Settings) -> tuple[Spans, Spans]:
        """Return the entities that are not preset and, if the settings ask, the candidates.

        Their starts and ends are rows of the table.
        """
        tokens, rows = self.prepare(table)
        if not len(tokens.bounds):
            return NO_SPANS, NO_SPANS
        masks = None
        if keeps_presets(table, settings):
            numbers = label_numbers(self.labels, settings)
            masks = preset_masks(table, rows, self.tagger.scheme, numbers)
        lattice = self.tagger.lattice(tokens, masks)

        def in_rows(spans: Ints, probabilities: Floats) -> Spans:
            if len(spans):
                spans[:, 0], spans[:, 1] = rows.take(spans[:, 0]), rows.take(spans[:, 1] - 1) + 1
            if masks is None:
                return Spans(spans, probabilities)
            is_new = ~is_preset(table.iobs[spans[:, 0]])
            return Spans(spans[is_new], probabilities[is_new])

        ents = in_rows(*decode(lattice, settings))
        if settings.spans_key is None:
            return ents, NO_SPANS
        return ents, in_rows(*likely_spans(lattice, settings.spans_threshold))

    def explain(self, table: Table, span: Question, settings: Settings) -> Explanation:
        """Return the features for and against a span, given the table's preset entities."""
        tokens, rows = self.prepare(table)
        tag_names = StringStore(self.pos_tagger.labels if self.pos_tagger else [])
        stores: list[Any] = [tag_names, tokens.strings]
        tokens = replace(tokens, strings=ChainMap(*stores))
        return explain_rows(self.tagger, table, tokens, rows, span, settings)

    def trainer(self, settings: TrainingSettings) -> Trainer:
        """Start a run of training, which changes this model in place."""
        return Trainer(self.tagger, self.prepare, settings)

    def compact(self) -> None:
        """Round the weights and drop the smallest, for a smaller file."""
        self.tagger.compact()

    def to_files(self) -> dict[str, bytes]:
        """Return the content of each of the model's files, by its name."""
        resources = self.resources
        files = {f"{name}.npz": lexicon.to_bytes() for name, lexicon in resources.lexicons.items()}
        for name, names in resources.name_lists.items():
            files[f"{name}.npz"] = pack(NAME_LIST, {}, names.to_arrays())
        if resources.network is not None:
            files[NETWORK_FILE] = resources.network.to_bytes()
        if self.pos_tagger:
            files[TAGGER_FILE] = self.pos_tagger.to_bytes()
        files[MODEL_FILE] = self.tagger.to_bytes(
            ENTITY_MODEL,
            lexicons=list(resources.lexicons),
            name_lists=list(resources.name_lists),
            has_pos=resources.has_pos,
            upstream=resources.upstream,
            checksums={name: zlib.crc32(data) for name, data in files.items()},
        )
        return files

    @classmethod
    def from_files(cls, read: Callable[[str], bytes], source: str) -> "EntityModel":
        """Load a model. `read` gives the bytes of a file by its name. `source` is for messages."""

        def load(name: str, parse: Callable[[bytes, str], Part]) -> Part:
            data = read(name)
            part = parse(data, f"its file {name}")
            if zlib.crc32(data) != header["checksums"][name]:
                raise ValueError(f"{name} is not the file that it was trained with")
            return part

        with unpacking(ENTITY_MODEL, read(MODEL_FILE), f"{MODEL_FILE} in {source}") as (
            header,
            arrays,
        ):
            require(header["scheme"] != PLAIN, "it is a POS tagger")
            has_network = NETWORK_FILE in header["checksums"]
            resources = Resources(
                {name: load(f"{name}.npz", Lexicon.from_bytes) for name in header["lexicons"]},
                {name: load(f"{name}.npz", _parse_names) for name in header["name_lists"]},
                bool(header["has_pos"]),
                load(NETWORK_FILE, Network.from_bytes) if has_network else None,
                tuple(name for name in get_args(Upstream) if name in header["upstream"]),
            )
            has_tagger = TAGGER_FILE in header["checksums"]
            tagger = load(TAGGER_FILE, PosTagger.from_bytes) if has_tagger else None
            return cls(Tagger.unpack(header, arrays, resources), tagger)

    @classmethod
    def load(cls, folder: Path) -> "EntityModel":
        """Load the model whose files are in a folder."""
        return cls.from_files(lambda name: (folder / Path(name).name).read_bytes(), str(folder))

    def __reduce__(self) -> tuple[Any, ...]:
        """Worker processes get the saved form, without the caches."""
        return EntityModel.from_files, (self.to_files().__getitem__, "a worker's copy")


def _parse_names(data: bytes, name: str) -> Phrases:
    with unpacking(NAME_LIST, data, name) as (_, arrays):
        return Phrases.from_arrays(arrays)
