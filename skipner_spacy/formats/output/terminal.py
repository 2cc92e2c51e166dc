"""The passages that hold a name, as text for people to read."""

import re
from zlib import crc32

from spacy.tokens import Doc

from skipner_spacy.formats.output.passages import find_passages, format_clock, format_title
from skipner_spacy.formats.transcripts.timeline import Timeline

# Parameters of the terminal's "select graphic rendition" sequence.
_BOLD, _DIM = "1", "2"
_COLOURS = ("36", "32", "35", "33", "34", "31")
_USUAL_COLOURS = {"PERSON": "36", "PER": "36", "GPE": "32", "LOC": "32", "ORG": "35"}
# A terminal would act on these.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def render_text(doc: Doc, *, colour: bool) -> str:
    def show(text: str, style: str = "") -> str:
        text = _CONTROL.sub("\ufffd", text)
        return f"\x1b[{style}m{text}\x1b[0m" if colour and style and text else text

    passages = [passage for passage in find_passages(doc) if passage.mentions]
    clocks = [format_clock(passage.said.start_seconds) for passage in passages]
    speakers = [passage.said.speaker or "" for passage in passages]
    clock_width, speaker_width = (max(map(len, texts), default=0) for texts in (clocks, speakers))
    lines = [show(format_title(Timeline(doc)), _BOLD)]
    for passage, clock, speaker in zip(passages, clocks, speakers, strict=True):
        words = ""
        for text, mention in passage.pieces():
            if mention is None:
                words += show(text)
                continue
            label = mention.label
            hue = _USUAL_COLOURS.get(label) or _COLOURS[crc32(label.encode()) % len(_COLOURS)]
            words += show(f"[{text}", f"{_BOLD};{hue}") + show(f" {label}]", hue)
        cells = show(clock.rjust(clock_width), _DIM), show(speaker.ljust(speaker_width), _BOLD)
        lines.append("  ".join(["", *filter(None, cells), words]))
    if not passages:
        lines.append(show("  no names found", _DIM))
    return "\n".join(lines) + "\n\n"
