"""The files that hold an `EntityModel`."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from skipner_spacy.core.file_formats import ENTITY_MODEL, NAME_LIST, SPAN_CLASSIFIER
from skipner_spacy.core.storage import pack, require, unpacking
from skipner_spacy.core.validation import check
from skipner_spacy.crf.scheme import PLAIN
from skipner_spacy.features.resources import Resources
from skipner_spacy.knowledge.network import Network
from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.lexicon.phrases import Phrases
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.pos import PosTagger
from skipner_spacy.model.settings import TrainingSettings, Upstream
from skipner_spacy.model.span_classifier import SpanClassifier, fine_labels
from skipner_spacy.model.tagger import Tagger

MODEL_FILE = "model.npz"
TAGGER_FILE = "tagger.npz"
_NETWORK_FILE = "wordnet.npz"
_CLASSIFIER_FILE = "classifier.npz"


def model_to_files(model: EntityModel) -> dict[str, bytes]:
    """Return the content of each of the model's files, by its name.

    A part's files have its name before theirs. It shares the model's lexicons.
    """
    resources = model.resources
    files = {f"{name}.npz": lexicon.to_bytes() for name, lexicon in resources.lexicons.items()}
    lexicons = files.copy()
    for name, names in resources.name_lists.items():
        files[f"{name}.npz"] = pack(NAME_LIST, {}, names.to_arrays())
    if resources.network is not None:
        files[_NETWORK_FILE] = resources.network.to_bytes()
    if model.pos_tagger:
        files[TAGGER_FILE] = model.pos_tagger.to_bytes()
    if model.classifier:
        tagger = model.classifier.tagger
        files[_CLASSIFIER_FILE] = tagger.to_bytes(SPAN_CLASSIFIER, hierarchy=model.hierarchy)
    for prefix, part in model.parts.items():
        own = model_to_files(part).items()
        files |= {f"{prefix}.{name}": data for name, data in own if data != lexicons.get(name)}
    files[MODEL_FILE] = model.tagger.to_bytes(
        ENTITY_MODEL,
        lexicons=list(resources.lexicons),
        name_lists=list(resources.name_lists),
        has_pos=resources.has_pos,
        upstream=resources.upstream,
        lowers_title_case=resources.lowers_title_case,
        mention_bonus=model.mention_bonus,
        parts=list(model.parts),
        renamed=model.renamed,
        checksums={name: zlib.crc32(data) for name, data in files.items()},
    )
    return files


def model_from_files(read: Callable[[str], bytes], source: str) -> EntityModel:
    """Load a model. `read` gives the bytes of a file by its name. `source` is for messages."""
    return _load_model(read(MODEL_FILE), f"{MODEL_FILE} in {source}", read, "", {})


def load_model(folder: Path) -> EntityModel:
    """Load the model whose files are in a folder."""
    return model_from_files(lambda name: (folder / Path(name).name).read_bytes(), str(folder))


def _load_model(
    data: bytes,
    title: str,
    read: Callable[[str], bytes],
    prefix: str,
    shared: Mapping[str, Lexicon],
) -> EntityModel:
    def load[Content](name: str, parse: Callable[[bytes, str], Content]) -> Content:
        data = read(prefix + name)
        content = parse(data, f"its file {prefix}{name}")
        if zlib.crc32(data) != header["checksums"][name]:
            raise ValueError(f"{prefix}{name} is not the file that it was trained with")
        return content

    def load_if_saved[Content](name: str, parse: Callable[[bytes, str], Content]) -> Content | None:
        return load(name, parse) if name in header["checksums"] else None

    def load_lexicon(name: str) -> Lexicon:
        checksum = header["checksums"][f"{name}.npz"]
        if name in shared and zlib.crc32(shared[name].to_bytes()) == checksum:
            return shared[name]
        return load(f"{name}.npz", Lexicon.from_bytes)

    def load_part(name: str) -> EntityModel:
        def parse(data: bytes, title: str) -> EntityModel:
            return _load_model(data, title, read, f"{prefix}{name}.", resources.lexicons)

        return load(f"{name}.{MODEL_FILE}", parse)

    with unpacking(ENTITY_MODEL, data, title) as (header, arrays):
        require(header["scheme"] != PLAIN, "it is a POS tagger")
        resources = Resources(
            {name: load_lexicon(name) for name in header["lexicons"]},
            {name: load(f"{name}.npz", _parse_names) for name in header["name_lists"]},
            bool(header["has_pos"]),
            load_if_saved(_NETWORK_FILE, Network.from_bytes),
            tuple(name for name in get_args(Upstream) if name in header["upstream"]),
            bool(header["lowers_title_case"]),
        )
        return EntityModel(
            Tagger.unpack(header, arrays, resources),
            load_if_saved(TAGGER_FILE, PosTagger.from_bytes),
            load_if_saved(_CLASSIFIER_FILE, partial(_parse_classifier, resources)),
            _checked(header, "mention_bonus"),
            {name: load_part(name) for name in header["parts"]},
            # A model that renames nothing need not say so.
            _checked_names(header.get("renamed", {})),
        )


def _parse_names(data: bytes, name: str) -> Phrases:
    with unpacking(NAME_LIST, data, name) as (_, arrays):
        return Phrases.from_arrays(arrays)


def _parse_classifier(resources: Resources, data: bytes, name: str) -> SpanClassifier:
    # It sees a few words of a span, without their tags or senses.
    resources = replace(resources, has_pos=False, network=None, upstream=())
    with unpacking(SPAN_CLASSIFIER, data, name) as (header, arrays):
        hierarchy, tagger = _checked(header, "hierarchy"), Tagger.unpack(header, arrays, resources)
        require(
            header["scheme"] == PLAIN
            and hierarchy
            and tagger.labels == fine_labels(hierarchy, hierarchy),
            "its labels do not fit its hierarchy",
        )
        return SpanClassifier(hierarchy, tagger)


def _checked_names(renamed: dict[str, str]) -> dict[str, str]:
    "".join(renamed.values()).encode()  # This refuses all but whole text.
    return renamed


def _checked(header: Mapping[str, Any], setting: str) -> Any:
    return getattr(check(TrainingSettings, {setting: header[setting]}, "its header"), setting)
