"""The kinds of file that we save, each with its own format version.

To change a format, append a migration to its kind. A migration takes the header and the arrays of
one version, and changes them in place to those of the next. Then add a fixture to `tests/saved`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

Migration = Callable[[dict[str, Any], dict[str, Any]], None]


class FileFormat(NamedTuple):
    """Version 1, and one more for each migration."""

    migrations: tuple[Migration, ...] = ()

    @property
    def version(self) -> int:
        """The version that this release writes."""
        return len(self.migrations) + 1

    def migrate(self, header: dict[str, Any], arrays: dict[str, Any]) -> None:
        """Bring a file's content up to date, in place."""
        version, header["format"] = header["format"], self.version
        if version not in range(1, self.version + 1):
            raise ValueError(
                f"it has format {version}, and this release reads formats up to {self.version}. "
                "Upgrade skipner-spacy"
            )
        for migration in self.migrations[version - 1 :]:
            migration(header, arrays)


def _add_parts(header: dict[str, Any], arrays: dict[str, Any]) -> None:
    header.update(parts=[], mention_bonus=0.0, lowers_title_case=False)


def _allow_int8_vectors(header: dict[str, Any], arrays: dict[str, Any]) -> None:
    """Every earlier lexicon is valid as it is."""


def _keep_tokens(header: dict[str, Any], arrays: dict[str, Any]) -> None:
    header["changes"]["split_tokens"] = (True, False)


COMPONENT = FileFormat((_keep_tokens,))
ENTITY_MODEL = FileFormat((_add_parts,))
SPAN_CLASSIFIER = FileFormat()
POS_TAGGER = FileFormat()
LEXICON = FileFormat((_allow_int8_vectors,))
CATALOGUE = FileFormat()
NAME_LIST = FileFormat()
WORDNET = FileFormat()
TAGGED_SHARD = FileFormat()
SILVER_LABELS = FileFormat()
