"""Keeping each result on disk, so that an interrupted report resumes."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from skipner_spacy.core.files import replacing


class Cache(NamedTuple):
    """An entry is named for its kind and for a digest of `inputs`, the JSON that it depends on."""

    root: Path

    def folder(self, kind: str, inputs: Any, fill: Callable[[Path], object]) -> Path:
        if not (path := self._path(kind, inputs)).exists():
            with replacing(path) as draft:
                draft.mkdir()
                fill(draft)
        return path

    def value(self, kind: str, inputs: Any, compute: Callable[[], Any]) -> Any:
        if not (path := self._path(kind, inputs).with_suffix(".json")).exists():
            text = json.dumps(compute())
            with replacing(path) as draft:
                draft.write_text(text, encoding="utf-8")
        try:
            return json.loads(path.read_bytes())
        except ValueError as error:
            raise ValueError(f"{path} is damaged. Delete it, and run again.") from error

    def _path(self, kind: str, inputs: Any) -> Path:
        digest = hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()
        return self.root / f"{kind}-{digest[:16]}"
