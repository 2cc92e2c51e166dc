"""One self-contained HTML page: the conversations, an index of their names, and a filter."""

from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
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

# The hues of the labels, from the most frequent down.
HUES = (250, 155, 55, 320, 200, 20, 105, 285, 350, 178, 80, 225)


class Section(NamedTuple):
    title: str
    html: str
    # The mentions of each (name, label, spelling).
    counts: Counter[tuple[str, str, str]]


def render_conversation(doc: Doc) -> Section:
    counts: Counter[tuple[str, str, str]] = Counter()
    rows = []
    for passage in find_passages(doc):
        words = []
        for text, mention in passage.pieces():
            if mention is None:
                words.append(escape(text, quote=False))
            else:
                name = word_key(text)
                counts[name, mention.label, text] += 1
                words.append(_mark(text, name, mention))
        rows.append(
            f'<div class="turn"><time>{format_clock(passage.said.start_seconds)}</time>'
            f'<b>{escape(passage.said.speaker or "")}</b><p dir="auto">{"".join(words)}</p></div>'
        )
    return Section(format_title(Timeline(doc)), "\n".join(rows), counts)


def _mark(text: str, name: str, mention: Mention) -> str:
    confidence = mention.confidence
    attribute = "" if confidence is None else f' data-confidence="{confidence}"'
    percent = "" if confidence is None else f" <span>{confidence:.0%}</span>"
    label = escape(mention.label)
    return (
        f'<mark data-label="{label}" data-name="{escape(name)}"{attribute}>'
        f"{escape(text)}<small>{label}{percent}</small></mark>"
    )


def join_page(parts: Iterable[Section]) -> Iterator[str]:
    sections = list(parts)
    counts: Counter[tuple[str, str, str]] = Counter()
    for section in sections:
        counts.update(section.counts)
    names: Counter[tuple[str, str]] = Counter()
    labels: Counter[str] = Counter()
    spellings: dict[tuple[str, str], str] = {}
    for (name, label, spelling), count in counts.most_common():
        names[name, label] += count
        labels[label] += count
        spellings.setdefault((name, label), spelling)
    source = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    yield from jinja2.Template(source, autoescape=True, trim_blocks=True).generate(
        sections=sections,
        names=[(*key, spellings[key], count) for key, count in names.most_common()],
        labels=labels.most_common(),
        hues=HUES,
    )
