"""Copies of plain text and of CTM."""

from skipner_spacy.formats.copies.allowed import is_allowed
from skipner_spacy.formats.copies.names import Names
from skipner_spacy.formats.copies.replacements import absorb, is_emptied
from skipner_spacy.formats.copies.writer import CopyWriter, write_prefix
from skipner_spacy.formats.transcripts.cues import Cue


class PlainWriter(CopyWriter):
    """Keeps the lines, blank lines, times and labels."""

    _line = 0
    _is_open = False

    def write(self, cues: list[Cue], names: Names) -> None:
        for cue in cues:
            if cue.line != self._line:
                self.pause()
                self.out.write("\n" if cue.position and self._line else "")
                self._line = cue.line
            if text := (write_prefix(cue, names) + cue.text).rstrip():
                self.out.write(f" {text}" if self._is_open else text)
                self._is_open = True

    def pause(self) -> None:
        if self._is_open:
            self.out.write("\n")
            self._is_open = False


class CtmWriter(CopyWriter):
    """Keeps each word's times and confidence. An item of several words becomes one line."""

    _held: tuple[Cue, list[str]] | None = None

    def write(self, cues: list[Cue], names: Names) -> None:
        (cue,) = cues
        before, fields = self._held or (None, [])
        if before and before.conversation == cue.conversation and is_emptied(cue, before):
            absorb(cue, before)
            fields[3] = str(round((before.end or 0) - (before.start or 0), 6))
            return
        self.pause()
        _, channel, start, duration, _, *others = cue.record.split()
        kept = [value for value in others[:1] if is_allowed("confidence", value)]
        self.dropped["other columns"] += len(others) - len(kept)
        channel = names.speaker(channel).replace(" ", "_")
        self._held = cue, [names.conversation, channel, start, duration, *kept]

    def pause(self) -> None:
        if self._held:
            cue, fields = self._held
            for word in cue.text.split():
                self.out.write(" ".join([*fields[:4], word, *fields[4:]]) + "\n")
            self._held = None
