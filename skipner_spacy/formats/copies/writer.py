"""What the writers of all formats share."""

import re
from collections.abc import Iterable
from typing import TextIO

from skipner_spacy.formats.copies.names import Names
from skipner_spacy.formats.transcripts.cues import Cue
from skipner_spacy.formats.transcripts.source import Source

_LOOKS_LIKE_LABEL = re.compile(r"\[[^\[\]]*\] ?:")


class CopyWriter:
    """Writes a copy, record by record, from cues whose `text` and `meta` are already redacted.

    A writer takes from a record only what it knows to be safe, and counts the rest in `dropped`.
    """

    def __init__(self, out: TextIO, source: Source, keep_columns: Iterable[str]) -> None:
        self.out, self.source, self.dropped = out, source, source.skipped
        self.keep_columns = keep_columns

    def write(self, cues: list[Cue], names: Names) -> None:
        """Write the cues of one line, caption, row or recogniser's result."""
        raise NotImplementedError

    def pause(self) -> None:
        """Write out whatever waits for the next record."""

    def close(self) -> None:
        """Write the end of the file."""
        self.pause()


def write_prefix(cue: Cue, names: Names) -> str:
    """Return what stands before a cue's text: its times, marks and label, with the new name."""
    before, name, after = cue.prefix or ("", "", "")
    if not name:
        # A placeholder before a colon would be read as the speaker.
        if cue.speaker and _LOOKS_LIKE_LABEL.match(cue.text):
            return f"{before}{names.speaker(cue.speaker)}: "
        return before
    old = name.strip("[]")
    new = names.speaker(old)
    return before + (name.replace(old, new) if new[0] != "[" else new) + after
