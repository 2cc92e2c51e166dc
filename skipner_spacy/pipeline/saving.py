"""A saved component: the model's files, its catalogue and its state, in a folder or in bytes."""

import json
import math
import re
import traceback
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language

from skipner_spacy.catalogue.catalogue import Catalogue
from skipner_spacy.core.file_formats import COMPONENT
from skipner_spacy.core.files import replacing
from skipner_spacy.core.storage import blaming_file
from skipner_spacy.core.validation import Checked, check
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.model_files import model_from_files, model_to_files
from skipner_spacy.model.settings import Settings

STATE_FILE = "component.json"
CATALOGUE_FILE = "catalogue.npz"
_PATH_KEYS = ("lexicons", "names", "pos", "wordnet", "catalogue", "sources")
_OWN_FILE = re.compile(
    r"component\.json|(\w+\.)*(model|classifier|tagger|wordnet|catalogue|lexicon\d*|names\d*)\.npz"
)

Files = dict[str, bytes]
# For each setting, its value in the pipeline's config and its value in the component.
Changes = dict[str, tuple[Any, Any]]


class State(Checked):
    """What a component knows besides its model and the pipeline's config."""

    format: int = COMPONENT.version
    has_model: bool
    has_catalogue: bool = False
    added_labels: list[str]
    # The lexicons and lists of which the model has a copy, as the settings named them.
    sources: tuple[str, ...] = ()
    changes: Changes


Saved = tuple[State, EntityModel | None, Catalogue | None]


def is_saved_file(path: Path) -> bool:
    """Whether a file is part of a saved component, and not one that a user has put beside it."""
    return bool(_OWN_FILE.fullmatch(path.name)) and path.with_name(STATE_FILE).is_file()


def hide_folder(path: str) -> str:
    """Return a path as it is saved: if it is absolute, only its last part.

    A model holds a copy of each file, and a folder's name may tell whose calls it was trained on.
    """
    return Path(path).name if Path(path).is_absolute() else path


def hide_folders(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return those of the settings that name files, as they are saved."""

    def hide(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return list(map(hide, value))
        return value and hide_folder(value)

    return {key: hide(settings[key]) for key in _PATH_KEYS if key in settings}


def is_building_from_config() -> bool:
    """Whether spaCy is making a whole pipeline from a config, as in `spacy.load` and `spacy train`.

    It calls a factory in the same way as for `add_pipe`, so only the stack can tell.
    """
    code = Language.from_config.__code__
    return any(frame.f_code is code for frame, _ in traceback.walk_stack(None))


def list_changes(configured: dict[str, Any], settings: Settings) -> Changes:
    """Return the settings that differ from their defaults, or from the `configured` values."""
    old, new = (
        each | hide_folders(each) for each in (configured, settings.model_dump(mode="json"))
    )
    return {
        key: (old.get(key), value)
        for key, value in new.items()
        if value != old.get(key) or value != _default(key)
    }


def changes_to_restore(
    changes: Changes, cfg: dict[str, Any], is_from_config: bool
) -> dict[str, Any]:
    """Return the saved value of each setting that `cfg` does not override.

    A pipeline's config can override a setting with its default. After `add_pipe`, a default means
    only that nothing was given.
    """
    as_saved = cfg | hide_folders(cfg)
    return {
        key: new
        for key, (old, new) in changes.items()
        if _is_same(old, cfg.get(key))
        or old == as_saved.get(key)
        or (not is_from_config and cfg.get(key) == _default(key))
    }


def _is_same(saved: Any, loaded: Any) -> bool:
    """With confection 0.1, spaCy reads 0.3 in a config as 0.30000000000000004."""
    are_floats = isinstance(saved, float) and isinstance(loaded, float)
    return math.isclose(saved, loaded) if are_floats else bool(saved == loaded)


def _default(key: str) -> Any:
    return getattr(Settings.model_fields.get(key), "default", None)


def to_files(state: State, model: EntityModel | None, catalogue: Catalogue | None) -> Files:
    """Return the content of each file, by its name."""
    files = model_to_files(model) if model else {}
    if catalogue:
        source = hide_folder(catalogue.source)
        files[CATALOGUE_FILE] = Catalogue(catalogue.entries, source).to_bytes()
    return files | {STATE_FILE: state.model_dump_json().encode()}


def files_to_bytes(files: Files) -> bytes:
    """Return the files as one string of bytes."""
    return bytes(srsly.msgpack_dumps(files))


def write_folder(folder: Path, files: Files) -> None:
    """Replace an earlier model there once all is written, and leave whatever else it holds."""
    earlier = [path for path in folder.glob("*.npz") if is_saved_file(path)]
    with ExitStack() as stack:
        for name, data in files.items():
            stack.enter_context(replacing(folder / name)).write_bytes(data)
    for path in earlier:
        if path.name not in files:
            path.unlink()


def read_bytes(data: bytes, source: str) -> Saved:
    """Return what `files_to_bytes` saved. `source` names it in messages."""
    try:
        files = dict(srsly.msgpack_loads(data))
    except (ValueError, TypeError) as error:
        raise ValueError(f"Cannot load {source}: they are damaged or incomplete.") from error
    return _from_files(lambda name: files.get(name, b""), source)


def read_folder(folder: Path) -> Saved:
    """Return what `write_folder` saved."""

    def read(name: str) -> bytes:
        path = folder / Path(name).name
        if not path.is_file():
            raise ValueError(f"{path} is missing")
        return path.read_bytes()

    return _from_files(read, str(folder))


def _from_files(read: Callable[[str], bytes], source: str) -> Saved:
    problem = f"Cannot load {STATE_FILE} in {source}"
    data = read(STATE_FILE)
    try:
        values = dict(json.loads(data))
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"{problem}: it is damaged or incomplete.") from error
    with blaming_file(f"{STATE_FILE} in {source}"):
        COMPONENT.migrate(values, {})
    state = check(State, values, f"{problem}, which is damaged")
    model = model_from_files(read, source) if state.has_model else None
    if not state.has_catalogue:
        return state, model, None
    return state, model, Catalogue.from_bytes(read(CATALOGUE_FILE), f"{CATALOGUE_FILE} in {source}")
