"""The JSON and JSONL that labelling tools export."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from skipner_spacy.core.conventions import IOB_UNSET, MARKED_LABELS
from skipner_spacy.formats.json_values import list_items, read_json_values
from skipner_spacy.formats.labelled.docs import join_docs
from skipner_spacy.formats.labelled.offsets import Mention, set_mentions
from skipner_spacy.formats.labelled.problems import NO_TEXT, Problems
from skipner_spacy.formats.labelled.rows import Placed, RowToken, SpanRow, TagRow, read_export
from skipner_spacy.formats.labelled.tags import has_roles, tagged_doc
from skipner_spacy.formats.long_chunks import tokenize


class Exports:
    """Reads files that may repeat a text, and pools all the answers about it.

    Prodigy saves a row each time that it shows a text. Doccano writes a file for each member of a
    project, with the texts that others labelled too.
    """

    def __init__(self, nlp: Language, problems: Problems) -> None:
        self._nlp = nlp
        self._problems = problems
        self._firsts: dict[tuple[object, ...], SpanRow] = {}

    def add(self, text: str, name: str) -> Iterator[Doc]:
        """Read a file, and return its docs. Add all the files before you take a doc."""
        rows = read_export(list_items(read_json_values([text], name)), self._problems)
        if not rows:
            self._problems.add(NO_TEXT, name)
        return self._docs([(row, place) for row, place in rows if not self._is_pooled(row)])

    def _is_pooled(self, row: SpanRow | TagRow) -> bool:
        """Add a row to an earlier one about the same text, if there is one."""
        if isinstance(row, TagRow) or row.text_id is None:
            return False
        first = self._firsts.setdefault((row.text_id, row.text, row.conversation), row)
        if first is not row:
            first.spans += row.spans
            first.is_partial &= row.is_partial
        return first is not row

    def _docs(self, rows: list[Placed]) -> Iterator[Doc]:
        """Yield a doc for each row, or for each run of rows that share a `conversation`."""
        for conversation, run in groupby(rows, lambda placed: placed[0].conversation):
            docs = [
                _tag_doc(row, place, self._nlp.vocab, self._problems)
                if isinstance(row, TagRow)
                else _span_doc(row, place, self._nlp, self._problems)
                for row, place in run
            ]
            docs = [doc for doc in docs if len(doc)]
            yield from [join_docs(docs)] if docs and conversation not in (None, "") else docs


def _tag_doc(row: TagRow, place: str, vocab: Vocab, problems: Problems) -> Doc:
    tags = [str(tag) for tag in row.tags]
    if len(tags) != len(row.tokens):
        raise ValueError(
            f"{place}: {len(row.tokens)} tokens but {len(tags)} tags. Give each token one tag."
        )
    sequence = [(word, tag, place) for word, tag in zip(row.tokens, tags, strict=True)]
    return tagged_doc(vocab, [sequence], problems, roles=has_roles(tags))


def _span_doc(row: SpanRow, place: str, nlp: Language, problems: Problems) -> Doc:
    text, tokens = row.text, row.tokens
    doc = _cut(text, tokens, nlp.vocab, place) if tokens else tokenize(nlp.tokenizer, text)
    if not all(0 <= i < len(doc) for i in row.unknown_tokens + row.sentence_starts):
        raise ValueError(f"{place}: unknown_tokens or sentence_starts names a missing token.")
    if row.sentence_starts:
        # The setter of `Token.is_sent_start` would scan the whole doc each time.
        starts: Any = doc.to_array(SENT_START)
        starts[row.sentence_starts] = 1
        doc.from_array([SENT_START], starts)
    unknown = [doc[i : i + 1] for i in set(row.unknown_tokens)]
    doc.set_ents([], missing=unknown, default="missing" if row.is_partial else "outside")
    mentions = [
        Mention(span.start, span.end, label, span.text)
        for span in row.spans
        if span.answer == "accept"
        for label in span.labels
    ]
    set_mentions(doc, mentions, place, problems, utf16=row.counts_utf16)
    if row.marked_labels is not None:
        doc.user_data[MARKED_LABELS] = row.marked_labels
    return doc


def _cut(text: str, tokens: list[RowToken], vocab: Vocab, place: str) -> Doc:
    """Return the text as the given tokens; what lies between them becomes tokens too."""
    words: list[str] = []
    spaces: list[bool] = []
    position = 0
    for start, end in [*((token.start, token.end) for token in tokens), (len(text), len(text))]:
        if not position <= start <= end <= len(text):
            raise ValueError(
                f"{place}: the token at {start}-{end} does not fit the text. Remove the row's "
                "tokens to have it tokenised again."
            )
        gap = text[position:start]
        if words and gap.startswith(" "):
            spaces[-1], gap = True, gap[1:]
        pieces = [piece for piece in (gap, text[start:end]) if piece]
        words += pieces
        spaces += [False] * len(pieces)
        position = end
    return Doc(vocab, words=words, spaces=spaces)


def format_row(doc: Doc) -> dict[str, Any]:
    """Return a doc as a Prodigy task, with further keys for what that format cannot say."""
    row: dict[str, Any] = {
        "text": doc.text,
        "spans": [
            {
                "start": ent.start_char,
                "end": ent.end_char,
                "token_start": ent.start,
                "token_end": ent.end - 1,
                "label": ent.label_,
            }
            for ent in doc.ents
        ],
        "tokens": [
            {
                "text": token.text,
                "start": token.idx,
                "end": token.idx + len(token),
                "id": token.i,
                "ws": bool(token.whitespace_),
            }
            for token in doc
        ],
    }
    if unknown := [token.i for token in doc if token.ent_iob == IOB_UNSET]:
        row["unknown_tokens"] = unknown
    if starts := [token.i for token in doc[1:] if token.is_sent_start]:
        row["sentence_starts"] = starts
    if MARKED_LABELS in doc.user_data:
        row[MARKED_LABELS] = doc.user_data[MARKED_LABELS]
    return row
