"""Copies of WebVTT, SRT and SBV."""

import html
import re

from skipner_spacy.formats.copies.allowed import is_allowed
from skipner_spacy.formats.copies.names import Names
from skipner_spacy.formats.copies.replacements import join_emptied
from skipner_spacy.formats.copies.writer import CopyWriter, write_prefix
from skipner_spacy.formats.transcripts.caption_blocks import Caption
from skipner_spacy.formats.transcripts.cues import Cue
from skipner_spacy.formats.transcripts.times import write_clock

_PLACING = re.compile(
    r"(?:align|line|position|size|vertical):(?:-?\d{1,3}(?:\.\d{1,3})?%?,?)?"
    r"(?:start|center|middle|end|left|right|line-left|line-right|rl|lr)?"
)
_STYLE_TAG = re.compile(r"<(?![v/\d]|u>)\w|<v\.|\{\\")


class CaptionWriter(CopyWriter):
    """Keeps each caption's times, placing, speakers and word times, and gives it a new number."""

    _number = 0

    def write(self, cues: list[Cue], names: Names) -> None:
        caption: Caption = cues[0].record
        if not self._number:
            self._write_header(caption.language)
        self._count_dropped(caption)
        cues = join_emptied(cues)
        if caption.is_highlighted:
            for cue in filter(lambda cue: cue.text, cues):
                self._write_block(cues, names, cue.start or 0, cue.end or 0, cue)
        else:
            self._write_block(cues, names, caption.start, caption.end, None)

    def close(self) -> None:
        if not self._number:
            self._write_header(None)

    def _write_header(self, language: str | None) -> None:
        if self.source.format == "vtt":
            declared = f"Language: {language}\n" if is_allowed("language", language) else ""
            self.out.write(f"WEBVTT\n{declared}\n")

    def _count_dropped(self, caption: Caption) -> None:
        if caption.identifier and not caption.identifier.isdecimal():
            self.dropped["identifiers of captions"] += 1
        n_settings = sum(not _PLACING.fullmatch(setting) for setting in caption.settings.split())
        self.dropped["styles"] += n_settings + sum(map(_count_tags, caption.lines))

    def _write_block(
        self, cues: list[Cue], names: Names, start: float, end: float, underlined: Cue | None
    ) -> None:
        caption: Caption = cues[0].record
        self._number += 1
        speaker = self._escape(names.speaker(cues[0].speaker)) if cues[0].speaker else None
        lines = []
        if caption.naming == "identifier" and speaker:
            lines.append(f'{self._number} "{speaker}" (0)')
        elif caption.identifier:
            lines.append(str(self._number))
        placing = filter(_PLACING.fullmatch, caption.settings.split())
        lines.append(" ".join([self._write_times(start, end), *placing]))
        if caption.naming in ("line", "parentheses") and speaker:
            lines.append(speaker if caption.naming == "line" else f"({speaker})")
        lines.append(self._write_text(cues, names, underlined))
        self.out.write("\n".join(lines) + "\n\n")

    def _write_times(self, start: float, end: float) -> str:
        first, last = write_clock(start), write_clock(end)
        if self.source.format == "sbv":
            return f"{first.removeprefix('0')},{last.removeprefix('0')}"
        times = f"{first} --> {last}"
        return times if self.source.format == "vtt" else times.replace(".", ",")

    def _write_text(self, cues: list[Cue], names: Names, underlined: Cue | None) -> str:
        caption: Caption = cues[0].record
        has_voices = any("<v" in line for line in caption.lines)
        parts: list[str] = []
        line, time, voice = 0, caption.start, None
        for cue in cues:
            text = self._escape(cue.text)
            text = f"<u>{text}</u>" if cue is underlined else text
            if not (text := (self._escape(write_prefix(cue, names)) + text).rstrip()):
                continue
            if cue.start != time and not underlined:
                time = cue.start or 0
                text = f"<{write_clock(time)}>{text}"
            has_label = cue.prefix and cue.prefix[1]
            if has_voices and cue.speaker and cue.speaker != voice and not has_label:
                voice = cue.speaker
                text = f"<v {html.escape(names.speaker(voice), quote=False)}>{text}"
            parts += "\n" if cue.line != line else " ", text
            line = cue.line
        if cues[-1].end != caption.end and not underlined:
            parts.append(f" <{write_clock(cues[-1].end or 0)}>")
        return "".join(parts[1:]) + ("</v>" if voice and caption.lines[-1].endswith("</v>") else "")

    def _escape(self, text: str) -> str:
        """SRT has no escapes, so there they are used only for what would be taken as markup."""
        if self.source.format == "vtt" or "<" in text or html.unescape(text) != text:
            text = text.replace("&", "&amp;").replace("<", "&lt;")
        return text.replace("-->", "--&gt;")


def _count_tags(line: str) -> int:
    return len(_STYLE_TAG.findall(line)) if "<" in line or "{" in line else 0
