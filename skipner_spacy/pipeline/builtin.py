"""The shipped English resources, each loaded on first use."""

import functools
from pathlib import Path

from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.model_files import TAGGER_FILE, load_model
from skipner_spacy.model.pos import PosTagger

BUILTIN = "builtin"
FOLDER = Path(__file__).parent.parent / BUILTIN
LANGUAGE = "en"
# The labels of each set, which are known without loading the model.
_ONTONOTES = (
    *("GPE", "LOC", "FAC", "NORP", "WORK_OF_ART", "PRODUCT", "EVENT", "LANGUAGE", "LAW", "ORG"),
    *("PERSON", "CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY", "DATE", "TIME"),
)
_PERSONAL = ("ADDRESS", "BIRTH_DATE", "CARD_NUMBER", "EMAIL", "ID_NUMBER", "PHONE")
LABELS = {
    "names": ("LOC", "MISC", "ORG", "PER"),
    "ontonotes": _ONTONOTES,
    "personal": (*_PERSONAL, "PER"),
    "all": (*_PERSONAL, *_ONTONOTES),
}


@functools.cache
def shipped_model() -> EntityModel:
    """Return the shipped model. All pipelines share it, so training works on a copy."""
    return load_model(FOLDER)


def open_lexicon(name: str) -> Lexicon:
    """Return the lexicon in a folder, or the shipped one for "builtin"."""
    return _shipped_lexicon() if name == BUILTIN else Lexicon.load(Path(name))


def open_tagger(name: str) -> PosTagger:
    """Return the POS tagger in a file, or the shipped one for "builtin"."""
    path = tagger_path(name)
    return PosTagger.from_bytes(path.read_bytes(), str(path))


def tagger_path(name: str) -> Path:
    """Return the file that the setting `pos` names."""
    path = FOLDER / TAGGER_FILE if name == BUILTIN else Path(name)
    if not path.is_file():
        raise ValueError(
            f'pos = "{name}": give "builtin", "upstream", "none" or the file of a POS tagger.'
        )
    return path


@functools.cache
def _shipped_lexicon() -> Lexicon:
    return Lexicon.load(FOLDER)
