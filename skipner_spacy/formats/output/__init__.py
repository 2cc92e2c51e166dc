"""Writing tagged conversations.

A format has two halves, so that the work on a doc can be done by the process that tagged it.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from spacy.tokens import Doc, DocBin

from skipner_spacy.formats.labelled.conll import format_conll
from skipner_spacy.formats.output import page, review, tables, terminal


class Writer(NamedTuple):
    # What a doc adds to the output, as a value that can be sent between processes.
    render: Callable[[Doc], Any]
    # The output, piece by piece, from those values in order.
    join: Callable[[Iterable[Any]], Iterable[str | bytes]] = iter
    # Whether `render` reads `doc.spans[review.CANDIDATES]`.
    uses_candidates: bool = False


def _to_docbin(doc: Doc) -> DocBin:
    return DocBin(store_user_data=True, docs=[doc])


def _join_docbins(parts: Iterable[DocBin]) -> Iterator[bytes]:
    merged = DocBin(store_user_data=True)
    for part in parts:
        merged.merge(part)
    yield merged.to_bytes()


def get_writer(format: str, *, colour: bool = False) -> Writer:
    """Return the writer of a format; `colour` adds terminal colours to `text`."""
    return {
        "jsonl": Writer(tables.render_jsonl),
        "csv": Writer(tables.render_csv, tables.join_csv),
        "html": Writer(page.render_conversation, page.join_page),
        "text": Writer(partial(terminal.render_text, colour=colour)),
        "conll": Writer(format_conll),
        "spacy": Writer(_to_docbin, _join_docbins),
        "prodigy": Writer(review.render_prodigy, review.join_tasks, uses_candidates=True),
        "doccano": Writer(review.render_doccano, review.join_tasks, uses_candidates=True),
    }[format]
