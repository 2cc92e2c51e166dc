"""Wikipedia articles as WikiExtractor writes them."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from skipner_spacy.formats.corpus.shards import Passage, raw_passages
from skipner_spacy.formats.json_values import read_json_values

DOC_START = "<doc id="
JSON_START = re.compile(r'\{(?=.*"url": ?"[^"]*curid=)')

# WikiExtractor leaves these behind, most of them where the page's own markup was broken.
_NOT_PROSE = re.compile(r"\s*(?:[|!{}=]|Section::::|Category:|\[\[(?:Category|File|Image):)|.*\|\|")
_LINK = re.compile(r"\[\[(?:[^][|]*\|)*([^][|]*)\]\]")
_LINE_BREAK = re.compile(r"<br\b[^<>]*>", re.IGNORECASE)
_MARKUP = re.compile(
    r"</?[A-Za-z][^<>]*>|\{\{[^{}]*\}\}|\[\[|\]\]|\[\d{1,3}\]|__[A-Z]+__|'{2,}"
    r"|formula_\d+|codice_\d+|BULLET::::-?"
)
# What is left of a parenthesis that held a template, such as a pronunciation.
_EMPTY_PARENTHESIS = re.compile(r' \([ ,;:"]*\)|(?<=\()[ ,;]+')


def parse_articles(lines: Iterable[str]) -> Iterator[list[Passage]]:
    """Yield the paragraphs of each `<doc>` element, which may be none."""
    for is_tag, article in groupby(lines, key=lambda line: line.startswith((DOC_START, "</doc>"))):
        if not is_tag:
            yield _clean_article(islice(article, 1, None))  # The first line repeats the title.


def parse_json_articles(lines: Iterable[str], name: str) -> Iterator[list[Passage]]:
    """Yield the paragraphs of each line that the option `--json` wrote."""
    for place, article in read_json_values(lines, name):
        match article:
            case {"title": str(title), "text": str(text)}:
                yield _clean_article(text.removeprefix(f"{title}\n").splitlines())
            case _:
                raise ValueError(
                    f"{place}: expected a JSON object with a title and a text. "
                    "Extract the articles again."
                )


def _clean_article(lines: Iterable[str]) -> list[Passage]:
    """Return the lines that are prose, without leftover markup."""
    return list(raw_passages(_clean(line) for line in lines if not _NOT_PROSE.match(line)))


def _clean(line: str) -> str:
    line = html.unescape(line)
    line = _MARKUP.sub("", _LINE_BREAK.sub(" ", _LINK.sub(r"\1", line)))
    return _EMPTY_PARENTHESIS.sub("", line) if "(" in line else line
