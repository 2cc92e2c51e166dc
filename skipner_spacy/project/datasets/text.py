"""The sources of unlabelled text."""

import csv
import html
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from skipner_spacy.formats.corpus.shards import Passage, raw_passages
from skipner_spacy.formats.corpus.wikiextractor import parse_articles
from skipner_spacy.project.datasets.earnings import read_references
from skipner_spacy.project.datasets.members import check_choice, read_files

Documents = Iterator[Iterable[Passage]]

_TURN_COLUMN = "Answer.sentence"
_NOT_TYPED = re.compile(r"^\{\}$|^User ?\d:")  # An empty turn, or a speaker.
_MARKDOWN_LINK = re.compile(r"\[([^][]*)\]\([^()\s]*\)")
_NOT_SPEECH = re.compile(
    r"```.*?```"  # A block of code.
    r"|^\**Break\**:[^\n]*"  # A pause for advertisements.
    r"|^ ?\*\*[^*\n]{1,60}(?::\s?\*\*|\*\*:)"  # A speaker.
    r"|\\?\[[^][\n]{0,100}\]"  # A time, a noise or an editor's remark.
    r"|https?://\S+",
    re.MULTILINE | re.DOTALL,
)
# A noise or a break in speech, what could not be heard, and the mark of a spelt letter: `T_V_`.
_MEETING_MARK = re.compile(r"\{\w+\}|@+|_")
_MARKDOWN_MARK = re.compile(r"\\([^\w\s]|_)|[*`]")


def read_text_source(name: str, folder: Path) -> Iterator[list[Passage]]:
    """Yield the calls, dialogues, episodes or articles of a source, each only once."""
    check_choice(name, TEXT_SOURCES, "a source of text")
    return _distinct(TEXT_SOURCES[name](name, folder))


def _distinct(documents: Documents) -> Iterator[list[Passage]]:
    seen = set()
    for passages in map(list, documents):
        if passages and (key := hash(tuple(passages))) not in seen:
            seen.add(key)
            yield passages


def _read_calls(name: str, folder: Path) -> Documents:
    # SwNE's calls are the benchmark, so the lexicon must not have seen them.
    labelled = {re.findall(r"\d+", path.name)[1] for path, _ in read_files("swne", folder)}
    for path, text in read_files(name, folder):
        if path.stem not in labelled:
            rows = (line.split("|") for line in text.splitlines() if line)
            turns = groupby(rows, key=itemgetter(0))
            yield raw_passages(" ".join(row[1] for row in turn) for _, turn in turns)


def _read_dialogues(name: str, folder: Path) -> Documents:
    for _, text in read_files(name, folder):
        rows = csv.DictReader(io.StringIO(text, newline=""), restval="")
        columns = [column for column in rows.fieldnames or () if column.startswith(_TURN_COLUMN)]
        columns.sort(key=lambda column: int(column.removeprefix(_TURN_COLUMN)))
        for row in rows:
            yield raw_passages(_NOT_TYPED.sub("", row[column]) for column in columns)


def _read_episodes(name: str, folder: Path) -> Documents:
    for _, text in read_files(name, folder):
        text = _NOT_SPEECH.sub(" ", _MARKDOWN_LINK.sub(r"\1", text))
        yield raw_passages(html.unescape(_MARKDOWN_MARK.sub(r"\1", text)).splitlines())


def _read_leads(name: str, folder: Path) -> Documents:
    for _, text in read_files(name, folder):
        for lead in json.loads(text).values():
            yield raw_passages([lead])


def _read_articles(name: str, folder: Path) -> Documents:
    for _, text in read_files(name, folder):
        yield from parse_articles(text.splitlines())


def _read_earnings_calls(name: str, folder: Path) -> Documents:
    return map(raw_passages, read_references(name, folder, is_test=False).values())


def _read_meetings(name: str, folder: Path) -> Documents:
    for _, text in read_files(name, folder):
        turns = (turn["content"] for turn in json.loads(text)["meeting_transcripts"])
        yield raw_passages(_MEETING_MARK.sub(" ", turn) for turn in turns)


def _read_service_dialogues(name: str, folder: Path) -> Documents:
    for path, text in read_files(name, folder):
        if path.name != "schema.json":
            for dialogue in json.loads(text):
                yield raw_passages(turn["utterance"] for turn in dialogue["turns"])


TEXT_SOURCES = {
    "swda": _read_calls,
    "self_dialogue": _read_dialogues,
    "changelog": _read_episodes,
    "wiki_leads": _read_leads,
    "wiki_simple": _read_articles,
    "wiki_articles": _read_articles,
    "earnings21": _read_earnings_calls,
    "earnings22": _read_earnings_calls,
    "qmsum": _read_meetings,
    "sgd": _read_service_dialogues,
}
