"""The passages that hold a name, as text for people to read."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple
from zlib import crc32

from spacy.tokens import Doc

from skipner_spacy.formats.control_characters import replace_controls
from skipner_spacy.formats.output.passages import find_passages, format_clock, format_title
from skipner_spacy.formats.transcripts.timeline import Timeline

# Parameters of the terminal's "select graphic rendition" sequence.
_BOLD, _DIM = "1", "2"
_COLOURS = ("36", "32", "35", "33", "34", "31")
_USUAL_COLOURS = {"PERSON": "36", "PER": "36", "GPE": "32", "LOC": "32", "ORG": "35"}


class Lines(NamedTuple):
    """What is shown of a doc, and the title of its conversation."""

    title: str
    is_first: bool
    text: str


def _show(text: str, style: str = "", *, colour: bool) -> str:
    text = replace_controls(text.replace("\n", " "))
    return f"\x1b[{style}m{text}\x1b[0m" if colour and style and text else text


def render_text(doc: Doc, *, colour: bool) -> Lines:
    """Return a line for each passage that holds an entity."""
    show = partial(_show, colour=colour)
    passages = [passage for passage in find_passages(doc) if passage.mentions]
    clocks = [format_clock(passage.said.start_seconds) for passage in passages]
    speakers = [passage.said.speaker or "" for passage in passages]
    clock_width, speaker_width = (max(map(len, texts), default=0) for texts in (clocks, speakers))
    lines = []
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
        lines.append("  ".join(["", *filter(None, cells), words]) + "\n")
    timeline = Timeline(doc)
    return Lines(show(format_title(timeline), _BOLD), not timeline.start_char, "".join(lines))


def join_text(parts: Iterable[Lines], *, colour: bool) -> Iterator[str]:
    """Yield the lines, under a title wherever the conversation changes."""
    nothing = _show("  no names found", _DIM, colour=colour) + "\n\n"
    title, ending = None, ""
    for part in parts:
        if part.is_first or (part.text and part.title != title):
            yield f"{ending}{part.title}\n"
            title, ending = part.title, nothing
        if part.text:
            yield part.text
            ending = "\n"
    yield ending
