"""A tagged doc as plain values: its mentions, and the passages in which people read them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.formats.extensions import attribute_reader, extension_key
from skipner_spacy.formats.transcripts.timeline import Said, Timeline

# A longer turn, such as all of a file with no speakers, is cut for reading and labelling.
MAX_PASSAGE_CHARS = 400


class Mention(NamedTuple):
    start_char: int
    end_char: int
    label: str
    confidence: float | None
    value: str | None = None
    # The name that all the mentions of its entity share.
    entity: str | None = None
    # Its id in a catalogue, or that of the rule that found it.
    id: str | None = None


class Passage(NamedTuple):
    """A turn or a part of a long one. Its mentions' offsets count from its own start."""

    text: str
    start_char: int
    said: Said
    mentions: list[Mention]

    def pieces(self) -> Iterator[tuple[str, Mention | None]]:
        """Yield all of the text in order, each mention as a piece of its own."""
        position = 0
        for mention in self.mentions:
            yield self.text[position : mention.start_char], None
            yield self.text[mention.start_char : mention.end_char], mention
            position = mention.end_char
        yield self.text[position:], None


def find_mentions(doc: Doc) -> list[Mention]:
    """Return the doc's entities, with what the pipeline says of each."""
    confidence_of, value_of = attribute_reader("confidence"), attribute_reader("value")
    mentions = []
    for ent in doc.ents:
        confidence, value = confidence_of(ent), value_of(ent)
        mention = Mention(
            ent.start_char,
            ent.end_char,
            ent.label_,
            None if confidence is None else round(float(confidence), 4),
            None if value is None else str(value),
            doc.user_data.get(extension_key("entity", ent)),
            ent.kb_id_ or ent.id_ or None,
        )
        mentions.append(mention)
    return mentions


def find_passages(doc: Doc) -> Iterator[Passage]:
    """Yield the whole conversation in passages, none of which ends inside an entity."""
    timeline = Timeline(doc)
    mentions = find_mentions(doc)
    starts = [mention.start_char for mention in mentions]
    for turn in re.finditer(f"[^{BREAK}]+", timeline.text):
        start, turn_end = turn.span()
        while start < turn_end:
            end = _find_cut(timeline, start, turn_end)
            first = bisect_left(starts, start)
            last = bisect_left(starts, end)
            while last > first and mentions[last - 1].end_char > end:
                end = _next_space(timeline.text, mentions[last - 1].end_char, turn_end)
                last = bisect_left(starts, end)
            inside = [Mention(m[0] - start, m[1] - start, *m[2:]) for m in mentions[first:last]]
            yield Passage(timeline.text[start:end], start, timeline.said(start, end), inside)
            start = end + 1


def _find_cut(timeline: Timeline, start: int, turn_end: int) -> int:
    """Return the space at which to end a passage: after a sentence, or else a cue, or a word."""
    earliest, latest = start + MAX_PASSAGE_CHARS // 2, start + MAX_PASSAGE_CHARS
    if turn_end <= latest:
        return turn_end
    sentence_end = max(timeline.text.rfind(f"{mark} ", earliest, latest) for mark in ".?!")
    if sentence_end >= 0:
        return sentence_end + 1
    cue_start = timeline.offsets[bisect_right(timeline.offsets, latest) - 1]
    if cue_start > earliest:
        return cue_start - 1
    return _next_space(timeline.text, latest - 20, turn_end)


def _next_space(text: str, start: int, end: int) -> int:
    position = text.find(" ", start, end)
    return end if position < 0 else position


def format_title(timeline: Timeline) -> str:
    """Return the file's name, with the conversation's if it has one."""
    return " · ".join(filter(None, [timeline.file, timeline.conversation]))


def format_clock(seconds: float | None) -> str:
    """Return a time as `1:05` or `1:02:05`; nothing for `None`."""
    if seconds is None:
        return ""
    minutes, seconds = divmod(max(int(seconds), 0), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
