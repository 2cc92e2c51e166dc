"""The entities that a pipeline found in some texts, saved without the texts."""

import hashlib
from itertools import islice
from pathlib import Path

import numpy as np

from skipner_spacy.core.file_formats import SILVER_LABELS
from skipner_spacy.core.files import replacing
from skipner_spacy.core.storage import Arrays, pack, unpacking

# (start_char, end_char, label)
Entity = tuple[int, int, str]


def digest_text(text: str) -> int:
    """Return the 64-bit number by which a text is known."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


class SilverLabels:
    """One file's entities, by the digest of their text."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.entities: dict[int, list[Entity]] = {}
        if not path.exists():
            return
        with unpacking(SILVER_LABELS, path.read_bytes(), str(path)) as (header, arrays):
            starts, lengths, labels = arrays["entities"].tolist()
            names = [header["labels"][label] for label in labels]
            found = zip(starts, map(sum, zip(starts, lengths, strict=True)), names, strict=True)
            for digest, count in zip(arrays["digests"].tolist(), arrays["counts"], strict=True):
                self.entities[digest] = list(islice(found, count))

    def save(self) -> None:
        """Write the file. The same entities always give the same bytes."""
        digests = sorted(self.entities)
        found = [entity for digest in digests for entity in self.entities[digest]]
        labels = sorted({label for _, _, label in found})
        rows = [(start, end - start, labels.index(label)) for start, end, label in found]
        arrays: Arrays = {
            "digests": np.array(digests, dtype=np.uint64),
            "counts": np.array([len(self.entities[digest]) for digest in digests], dtype=np.uint32),
            "entities": np.array(rows, dtype=np.uint32).reshape(-1, 3).T.copy(),
        }
        with replacing(self.path) as draft:
            draft.write_bytes(pack(SILVER_LABELS, {"labels": labels}, arrays))
