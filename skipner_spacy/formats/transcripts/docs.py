"""Making the `Doc` of a conversation, or of a piece of one."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from spacy.attrs import ORTH, SENT_START
from spacy.tokens import Doc, Span

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.formats.transcripts.timeline import TIMELINE

# What a transcriber or a recogniser wrote and nobody said, such as `[PII]` or `[door slams]`.
NOTE = re.compile(r"\[[^\[\]\n]{1,60}\]")
_LINE = re.compile(r"\S(?:.*\S)?")


def make_transcript_doc(data: dict[str, Any], tokenize: Callable[[str], Doc]) -> Doc:
    """Return the doc for what `lay_out` gave, with its turns marked and its notes blocked."""
    text = data["text"]
    doc = tokenize(text)
    doc.user_data[TIMELINE] = data
    if BREAK in text:
        # Other components know nothing of `BREAK`, but they do not run over a sentence start.
        # The setter of `Token.is_sent_start` would scan the whole doc for each turn.
        starts = np.ones(len(doc), np.uint64)
        starts[1:] = doc.to_array(ORTH)[:-1] == doc.vocab.strings[BREAK]
        doc.from_array([SENT_START], starts)  # type: ignore[arg-type]
    if "[" in text and (notes := _find_notes(doc, text)):
        doc.set_ents([], blocked=notes, default="unmodified")
    return doc


def _find_notes(doc: Doc, text: str) -> list[Span]:
    notes: list[Span] = []
    for match in NOTE.finditer(text):
        note = doc.char_span(*match.span(), alignment_mode="expand")
        if note and notes and note.start < notes[-1].end:  # One token holds the ends of both.
            note = doc[notes.pop().start : note.end]
        if note:
            notes.append(note)
    return notes


def trim_entities(doc: Doc, text: str) -> Sequence[Span]:
    """Cut turn breaks and notes out of the entities, as not all pipelines do; return them."""
    if "[" in text:  # As breaks of the same length, notes need no rule of their own.
        text = NOTE.sub(lambda note: "\n" * len(note[0]), text)
    ents = doc.ents
    if "\n" not in text or all(text.find("\n", ent.start_char, ent.end_char) < 0 for ent in ents):
        return ents
    pieces = (
        doc.char_span(*piece.span(), ent.label, ent.kb_id, None, "contract", ent.id)
        for ent in ents
        for piece in _LINE.finditer(text, ent.start_char, ent.end_char)
    )
    doc.set_ents([piece for piece in pieces if piece])
    return doc.ents
