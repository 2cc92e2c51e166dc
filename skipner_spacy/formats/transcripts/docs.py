"""One `Doc` for each conversation."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from spacy.attrs import ORTH, SENT_START
from spacy.language import Language
from spacy.tokens import Doc, Span

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.formats.inputs import find_files
from skipner_spacy.formats.tokenizer import TurnTokenizer
from skipner_spacy.formats.transcripts.reading import SUFFIXES, read_conversations
from skipner_spacy.formats.transcripts.timeline import TIMELINE, Timeline, add_extensions, lay_out

# What a transcriber or a recogniser wrote and nobody said, such as `[PII]` or `[door slams]`.
_NOTE = re.compile(r"\[[^\[\]\n]{1,60}\]")
_LINE = re.compile(r"\S(?:.*\S)?")


def read_transcripts(
    path: str | os.PathLike[str],
    nlp: Language,
    *,
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> Iterator[Doc]:
    """Yield a tokenised doc for each conversation in a file, a folder tree or `-`, for `nlp.pipe`.

    `format` overrides the suffix, as in `"vtt"`. `columns` names a table's columns by role, as in
    `{"text": "said"}`. Tokens and spans have `._.speaker`, `._.start_seconds` and `._.end_seconds`.
    """
    add_extensions()
    tokenizer = TurnTokenizer(nlp)
    for file in find_files([Path(path)], SUFFIXES):
        yield from read_transcript_file(file, tokenizer, format=format, columns=columns)


def read_transcript_file(
    path: Path, tokenizer: TurnTokenizer, *, format: str | None, columns: Mapping[str, str] | None
) -> Iterator[Doc]:
    """Yield a doc for each conversation in one file that holds any speech."""
    file = os.fsencode(path).decode(errors="replace")  # A name need not be UTF-8, but output is.
    for name, cues, _ in read_conversations(path, format=format, columns=columns):
        data = lay_out(cues, file, name)
        if not data["text"]:
            continue
        doc = tokenizer(data["text"])
        doc.user_data[TIMELINE] = data
        # Other components know nothing of `BREAK`, but they do not run over a sentence start.
        # The setter of `Token.is_sent_start` would scan the whole doc for each turn.
        starts = np.ones(len(doc), np.uint64)
        starts[1:] = doc.to_array(ORTH)[:-1] == doc.vocab.strings[BREAK]
        doc.from_array([SENT_START], starts)  # type: ignore[arg-type]
        if notes := _find_notes(doc, data["text"]):
            doc.set_ents([], blocked=notes, default="unmodified")
        yield doc


def _find_notes(doc: Doc, text: str) -> list[Span]:
    notes: list[Span] = []
    for match in _NOTE.finditer(text):
        note = doc.char_span(*match.span(), alignment_mode="expand")
        if note and notes and note.start < notes[-1].end:  # One token holds the ends of both.
            note = doc[notes.pop().start : note.end]
        if note:
            notes.append(note)
    return notes


def trim_entities(doc: Doc) -> int:
    """Cut turn breaks and notes out of the entities, as not all pipelines do; count the rest."""
    text = Timeline(doc).text
    if "[" in text:  # As breaks of the same length, notes need no rule of their own.
        text = _NOTE.sub(lambda note: "\n" * len(note[0]), text)
    ents = doc.ents
    if all(text.find("\n", ent.start_char, ent.end_char) < 0 for ent in ents):
        return len(ents)
    pieces = (
        doc.char_span(*piece.span(), ent.label, ent.kb_id, None, "contract", ent.id)
        for ent in ents
        for piece in _LINE.finditer(text, ent.start_char, ent.end_char)
    )
    doc.set_ents([piece for piece in pieces if piece])
    return len(doc.ents)
