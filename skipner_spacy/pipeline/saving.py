"""A saved component: the recogniser's files and one of its own, in a folder or in bytes."""

import json
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import srsly

from skipner_spacy.core.files import replacing
from skipner_spacy.core.storage import FORMAT_VERSION
from skipner_spacy.model.entity_model import Recogniser
from skipner_spacy.model.settings import Checked, check

STATE_FILE = "component.json"

Files = dict[str, bytes]


class State(Checked):
    """What a component knows besides its model and the pipeline's config."""

    format: int = FORMAT_VERSION
    has_model: bool
    added_labels: list[str]
    # The lexicons and lists of which the model has a copy, as the settings named them.
    sources: tuple[str, ...] = ()
    # The settings that were changed in `cfg`, each with its value in the config and its own.
    changes: dict[str, tuple[Any, Any]]


def to_files(state: State, recogniser: Recogniser | None) -> Files:
    files = recogniser.to_files() if recogniser else {}
    return files | {STATE_FILE: state.model_dump_json().encode()}


def files_to_bytes(files: Files) -> bytes:
    return bytes(srsly.msgpack_dumps(files))


def write_folder(folder: Path, files: Files) -> None:
    """Replace an earlier model there once all is written, and leave whatever else it holds."""
    earlier = list(folder.glob("*.npz")) if (folder / STATE_FILE).is_file() else []
    with ExitStack() as stack:
        for name, data in files.items():
            stack.enter_context(replacing(folder / name)).write_bytes(data)
    for path in earlier:
        if path.name not in files:
            path.unlink()


def read_bytes(data: bytes, source: str) -> tuple[State, Recogniser | None]:
    try:
        files = dict(srsly.msgpack_loads(data))
    except (ValueError, TypeError) as error:
        raise ValueError(f"Cannot load {source}: they are damaged or incomplete.") from error
    return _from_files(lambda name: files.get(name, b""), source)


def read_folder(folder: Path) -> tuple[State, Recogniser | None]:
    def read(name: str) -> bytes:
        path = folder / Path(name).name
        if not path.is_file():
            raise ValueError(f"{path} is missing")
        return path.read_bytes()

    return _from_files(read, str(folder))


def _from_files(read: Callable[[str], bytes], source: str) -> tuple[State, Recogniser | None]:
    problem = f"Cannot load {STATE_FILE} in {source}"
    data = read(STATE_FILE)
    try:
        values = dict(json.loads(data))
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"{problem}: it is damaged or incomplete.") from error
    if (version := values.get("format", FORMAT_VERSION)) != FORMAT_VERSION:
        raise ValueError(
            f"{problem}: it has format {version}, and this release reads format {FORMAT_VERSION}. "
            "Upgrade skipner-spacy."
        )
    state = check(State, values, f"{problem}, which is damaged")
    return state, Recogniser.from_files(read, source) if state.has_model else None
