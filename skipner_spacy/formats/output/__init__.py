"""Writing tagged conversations.

A format has two halves, so that the work on a doc can be done by the process that tagged it.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from spacy.tokens import Doc, DocBin

from skipner_spacy.formats.control_characters import replace_controls
from skipner_spacy.formats.labelled.conll import format_conll
from skipner_spacy.formats.output import page, review, tables, terminal
from skipner_spacy.formats.transcripts.timeline import Timeline


class Writer(NamedTuple):
    # What a doc adds to the output, as a value that can be sent between processes.
    render: Callable[[Doc], Any]
    # The output, piece by piece, from those values in order.
    join: Callable[[Iterable[Any]], Iterable[str | bytes]] = iter
    # Whether `render` reads `doc.spans[review.CANDIDATES]`.
    uses_candidates: bool = False
    # Whether the output is the same however small the pieces of a conversation are.
    streams: bool = False


def _to_docbin(doc: Doc) -> dict[str, Any]:
    """Return the state of a `DocBin`. Pickling the object itself would compress it, slowly."""
    return vars(DocBin(store_user_data=True, docs=[doc]))


def _join_docbins(parts: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    merged, part = DocBin(store_user_data=True), DocBin()
    for state in parts:
        vars(part).update(state)
        merged.merge(part)
    yield merged.to_bytes()


def _render_conll(doc: Doc) -> tuple[tuple[str, str | None], bool, str]:
    timeline = Timeline(doc)
    source = timeline.file, timeline.conversation
    return source, not timeline.start_char, replace_controls(format_conll(doc))


def _join_conll(parts: Iterable[tuple[object, bool, str]]) -> Iterator[str]:
    """Keep `-DOCSTART-` only where the conversation changes."""
    previous = None
    for source, is_first, text in parts:
        yield text if is_first or source != previous else text.partition("\n\n")[2]
        previous = source


def _join_page(parts: Iterable[Any]) -> Iterator[str]:
    return map(replace_controls, page.join_page(parts))


def get_writer(format: str, *, colour: bool = False, is_live: bool = False) -> Writer:
    """Return the writer of a format.

    `colour` adds terminal colours to `text`. `is_live` says that rows must not wait for later ones.
    """
    join_csv = tables.join_live_csv if is_live else tables.join_csv
    render_text = partial(terminal.render_text, colour=colour)
    return {
        "jsonl": Writer(tables.render_jsonl, streams=True),
        "csv": Writer(tables.render_csv, join_csv, streams=True),
        "html": Writer(page.render_conversation, _join_page),
        "text": Writer(render_text, partial(terminal.join_text, colour=colour), streams=True),
        "conll": Writer(_render_conll, _join_conll, streams=True),
        "spacy": Writer(_to_docbin, _join_docbins),
        "prodigy": Writer(review.render_prodigy, review.join_tasks, uses_candidates=True),
        "doccano": Writer(review.render_doccano, review.join_tasks, uses_candidates=True),
    }[format]
