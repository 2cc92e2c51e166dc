"""Reading a transcript of any format as conversations."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path

from skipner_spacy.formats.errors import InputError, without_quotes
from skipner_spacy.formats.transcripts.captions import read_captions
from skipner_spacy.formats.transcripts.ctm import read_ctm
from skipner_spacy.formats.transcripts.cues import Conversation, Cue
from skipner_spacy.formats.transcripts.delimited import read_delimited
from skipner_spacy.formats.transcripts.detection import FORMATS, detect_format
from skipner_spacy.formats.transcripts.json_files import read_json
from skipner_spacy.formats.transcripts.ordering import order_file, order_pipe
from skipner_spacy.formats.transcripts.plain import read_plain
from skipner_spacy.formats.transcripts.rows import read_rows
from skipner_spacy.formats.transcripts.source import PIECE_CHARS, Source

SUFFIXES = tuple(f".{name}" for name in FORMATS)
# The `position` of a cue that is a later piece of a very long one.
GOES_ON = "goes on"

_READERS: dict[str, Callable[[Source], Iterable[Cue | None]]] = {
    "txt": read_plain,
    "ctm": read_ctm,
    **dict.fromkeys(("vtt", "srt", "sbv"), read_captions),
    **dict.fromkeys(("json", "jsonl", "ndjson", "json3"), read_json),
    **dict.fromkeys(("csv", "tsv"), lambda source: read_rows(read_delimited(source), source)),
}
_get_conversation = attrgetter("conversation")


def check_format(format: str | None) -> None:
    """Raise unless `format` is one of `FORMATS`, or `None` to let each file tell its own."""
    if format is not None and format not in FORMATS:
        raise InputError(f"{format!r} is not a transcript format: use {', '.join(FORMATS)}.")


def read_conversations(
    path: Path,
    *,
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    may_quote: bool = True,
) -> Iterator[Conversation]:
    """Yield each conversation in a file. Use up its cues before you take the next.

    The rows of one conversation are brought together wherever in a file they stand. From a pipe,
    cues come as soon as they are read, so a name may come again, and an empty cue says that the
    conversation's turn has ended. Without `may_quote`, no error holds any text of the file.
    """
    source = Source(path, format=format, columns=columns, encoding=encoding)
    return read_source(source, may_quote=may_quote)


def read_source(source: Source, *, may_quote: bool = True) -> Iterator[Conversation]:
    """Yield the conversations of a source, as `read_conversations` does."""
    return form_conversations(read_cues(source, may_quote=may_quote), source)


def form_conversations(cues: Iterable[Cue | None], source: Source) -> Iterator[Conversation]:
    """Yield the conversations that the cues of `read_cues` make. This changes those cues."""
    ordered = order_pipe(cues, source) if source.is_pipe else order_file(filter(None, cues), source)
    for name, group in groupby(ordered, _get_conversation):
        first = next(group)
        yield Conversation(name, chain([first], group), first.language)  # noqa: B031


def read_cues(source: Source, *, may_quote: bool = True) -> Iterator[Cue | None]:
    """Yield a source's cues as they are written and in its own order, and `None` at each pause."""
    with nullcontext() if may_quote else without_quotes(source.path):
        check_format(source.format)
        source.format = source.format or detect_format(source)
        index = 0
        for cue in _READERS[source.format](source):
            if cue is None:
                yield None
            elif len(cue.text) <= 2 * PIECE_CHARS:
                cue.index, index = index, index + 1
                yield cue
            else:
                for piece in _cut(cue):
                    piece.index, index = index, index + 1
                    yield piece


def _cut(cue: Cue) -> Iterator[Cue]:
    text, start = cue.text, 0
    later = replace(cue, opens_turn=False, prefix=None, position=GOES_ON)
    while start < len(text):
        end = text.find(" ", start + PIECE_CHARS, start + 2 * PIECE_CHARS)
        end = start + 2 * PIECE_CHARS if end < 0 else end
        yield replace(later if start else cue, text=text[start:end])
        start = end


def read_turn_texts(path: Path) -> Iterator[Iterator[str]]:
    """Yield, for each conversation in a file, an iterator over the texts of its turns.

    This streams, so use each iterator up before taking the next. A very long turn comes in pieces.
    Lines without times keep their line ends.
    """
    return (_join_turns(conversation.cues) for conversation in read_conversations(path))


def _join_turns(cues: Iterable[Cue]) -> Iterator[str]:
    parts: list[str] = []
    n_chars = 0
    for cue in cues:
        if parts and (cue.opens_turn or n_chars >= PIECE_CHARS):
            yield "".join(parts[1:])
            parts, n_chars = [], 0
        parts += "\n" if cue.start is None else " ", cue.text
        n_chars += len(cue.text)
    if parts:
        yield "".join(parts[1:])
