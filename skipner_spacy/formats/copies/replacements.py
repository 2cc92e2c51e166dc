"""The text of a cue, as it stands in a copy."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skipner_spacy.formats.transcripts.cues import Cue
from skipner_spacy.formats.transcripts.turns import SOUND, SOUND_NOTE, clean_text

# Stands in a cue that held nothing but the later part of an item, so that it keeps its times.
EMPTIED = "…"

_PUNCTUATION = ".,;:!?"
_SOUND = re.compile(rf"\b(?:{SOUND})\b", re.IGNORECASE)
_BARE_SOUND = re.compile(rf"\W*(?:{SOUND}|s|hesitation)?\W*", re.IGNORECASE)


class Replacement(NamedTuple):
    """New text for a range of a cue's characters."""

    start_char: int
    end_char: int
    text: str


def check_replacements(replacements: Sequence[Replacement], n_chars: int) -> None:
    """Raise unless the ranges are in order, apart, and within a text of this length."""
    bounds = [0, *(char for start, end, _ in replacements for char in (start, end)), n_chars]
    if bounds != sorted(bounds):
        raise ValueError("Replacements must be sorted, within their cue, and must not overlap.")


def rewrite(written: str, replacements: Sequence[Replacement], dropped: Counter[str]) -> str:
    """Return a cue's text with the replacements, whose ranges are those of its `clean_text`.

    A sound keeps its place, but only the word for the sound: `[Ann laughs]` is `[laughs]`.
    """
    if not replacements and written.isalpha():
        return written
    text = clean_text(written)
    edits = list(replacements)
    if text != written.strip():
        edits = sorted([*edits, *_find_sounds(written, replacements, dropped)])
    if not edits:
        return text
    parts: list[str] = []
    position = 0
    for start, end, new in edits:
        parts += text[position:start], new
        position = end
    text = " ".join("".join([*parts, text[position:]]).split())
    return EMPTIED + text if replacements and not text.strip(_PUNCTUATION) else text


def _find_sounds(
    written: str, replacements: Sequence[Replacement], dropped: Counter[str]
) -> Iterator[Replacement]:
    removed = iter(replacements)
    item = next(removed, None)
    position = end = 0
    for note in SOUND_NOTE.finditer(written):
        if before := " ".join(written[end : note.start()].split()):
            position += len(before) + bool(position)
        end, text = note.end(), note[0]
        while item and item.end_char <= position:
            item = next(removed, None)
        is_in_item = item is not None and item.start_char < position
        if is_in_item or not _BARE_SOUND.fullmatch(text):
            dropped["notes of sounds, or words in them"] += 1
            sound = _SOUND.search(text)
            text = f"[{sound[0]}]" if sound and not is_in_item else ""
        if text:
            yield Replacement(position, position, f" {text} ")


def is_emptied(cue: Cue, before: Cue) -> bool:
    """Whether a word held only more of the item in `before`, which can then take over its time."""
    if cue.text[:1] != EMPTIED:
        return False
    is_same_voice = (cue.speaker, cue.channel) == (before.speaker, before.channel)
    has_mark = cue.opens_turn or cue.prefix is not None
    return cue.text.rstrip(_PUNCTUATION) == EMPTIED and is_same_voice and not has_mark


def absorb(cue: Cue, before: Cue) -> None:
    """Give the end and the punctuation of an emptied word to the word before it."""
    before.text, before.end = before.text + cue.text.removeprefix(EMPTIED), cue.end


def join_emptied(cues: Iterable[Cue]) -> list[Cue]:
    """Return the cues, with each item that ran over several of them as one."""
    joined: list[Cue] = []
    for cue in cues:
        if joined and is_emptied(cue, joined[-1]):
            absorb(cue, joined[-1])
        else:
            joined.append(cue)
    return joined
