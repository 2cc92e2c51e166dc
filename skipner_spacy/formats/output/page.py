"""One self-contained HTML page: the conversations, an index of their entities, and filters."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple

import jinja2
from spacy.tokens import Doc

from skipner_spacy.core.words import word_key
from skipner_spacy.formats.output.passages import (
    Mention,
    find_passages,
    format_clock,
    format_title,
)
from skipner_spacy.formats.transcripts.timeline import Timeline

# The hues of the labels, from the most frequent down. Further labels repeat them, with a border.
HUES = (250, 155, 55, 320, 200, 20, 105, 285, 350, 178, 80, 225)


class Wording(NamedTuple):
    """One way in which an entity was mentioned."""

    label: str
    entity: str
    text: str
    id: str | None


class Section(NamedTuple):
    """A conversation's part of the page."""

    title: str
    html: str
    counts: Counter[Wording]
    has_times: bool
    has_speakers: bool


class IndexRow(NamedTuple):
    """An entity in the index. Its names in different conversations may differ in case."""

    label: str
    key: str
    name: str
    # Its other spellings and its id, which a search also finds.
    others: list[str]
    n_mentions: int


def render_conversation(doc: Doc) -> Section:
    """Return the doc's turns as HTML, with the counts of its mentions."""
    counts: Counter[Wording] = Counter()
    rows, has_times, has_speakers = [], False, False
    for passage in find_passages(doc):
        words = []
        for text, mention in passage.pieces():
            if mention is None:
                words.append(escape(text, quote=False))
            else:
                entity = mention.entity or mention.value or text
                counts[Wording(mention.label, entity, text, mention.id)] += 1
                words.append(_mark(text, entity, mention))
        clock, speaker = format_clock(passage.said.start_seconds), passage.said.speaker or ""
        has_times, has_speakers = has_times or bool(clock), has_speakers or bool(speaker)
        rows.append(
            f'<div class="turn"><time>{clock}</time><b>{escape(speaker)}</b>'
            f'<p dir="auto">{"".join(words)}</p></div>'
        )
    return Section(format_title(Timeline(doc)), "\n".join(rows), counts, has_times, has_speakers)


def _mark(text: str, entity: str, mention: Mention) -> str:
    label, key = escape(mention.label), word_key(entity)
    attributes, note = f'data-label="{label}" data-name="{escape(key)}"', label
    if (confidence := mention.confidence) is not None:
        attributes += f' data-confidence="{confidence}"'
        # Rounded down, so that a mention that shows 99% passes the filter at 99%.
        note += f" <span>{round(confidence * 10_000) // 100}%</span>"
    if key != word_key(text):
        attributes += f' title="{escape(entity)}"'
    meaning = mention.value or (entity if mention.id else text)
    shown = f"<i>{escape(meaning)}</i>" if word_key(meaning) != word_key(text) else ""
    return f"<mark {attributes}>{escape(text)}{shown}<small>{note}</small></mark>"


def _index_rows(sections: Iterable[Section]) -> list[IndexRow]:
    counts: Counter[Wording] = Counter()
    for section in sections:
        counts.update(section.counts)
    groups: defaultdict[tuple[str, str], list[Wording]] = defaultdict(list)
    for wording, _ in counts.most_common():
        groups[wording.label, word_key(wording.entity)].append(wording)
    rows = []
    for (label, key), wordings in groups.items():
        texts = [text for wording in wordings for text in (wording.text, wording.id) if text]
        others = list(dict.fromkeys(text for text in texts if word_key(text) != key))
        n_mentions = sum(counts[wording] for wording in wordings)
        rows.append(IndexRow(label, key, wordings[0].entity, others, n_mentions))
    return sorted(rows, key=lambda row: -row.n_mentions)


def join_page(parts: Iterable[Section]) -> Iterator[str]:
    """Yield the page, piece by piece."""
    sections = list(parts)
    rows = _index_rows(sections)
    labels: Counter[str] = Counter()
    for row in rows:
        labels[row.label] += row.n_mentions
    loader = jinja2.PackageLoader(__package__, ".")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    yield from environment.get_template("page.html").generate(
        sections=sections, rows=rows, labels=labels.most_common(), hues=HUES
    )
