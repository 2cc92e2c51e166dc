"""Writing a redacted copy of a transcript, in the format of its source."""

from skipner_spacy.formats.copies.copying import CopyRecord, Redact, write_copy
from skipner_spacy.formats.copies.replacements import Replacement

__all__ = ["CopyRecord", "Redact", "Replacement", "write_copy"]
