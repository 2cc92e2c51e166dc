"""Finding transcripts, and reading each conversation in them as a doc."""

import datetime
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from skipner_spacy.conversations.context import Context, register_extensions
from skipner_spacy.formats.earlier_results import is_result
from skipner_spacy.formats.inputs import check_encoding, errors_at, find_files
from skipner_spacy.formats.tokenizer import TurnTokenizer
from skipner_spacy.formats.transcripts.cues import Conversation
from skipner_spacy.formats.transcripts.reading import SUFFIXES, check_format, read_source
from skipner_spacy.formats.transcripts.source import Source
from skipner_spacy.formats.transcripts.times import Dates


@dataclass(frozen=True)
class Reading:
    """How to read transcripts. `read_transcripts` describes the fields."""

    format: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    date: str | None = None
    any_language: bool = False

    def __post_init__(self) -> None:
        check_format(self.format)
        check_encoding(self.encoding)

    @property
    def options(self) -> dict[str, Any]:
        """The arguments that the readers take."""
        return {"format": self.format, "columns": self.columns, "encoding": self.encoding}

    def open(self, path: Path) -> Source:
        """Return a file, ready for `read_source`."""
        return Source(path, **self.options)

    def context(
        self,
        nlp: Language,
        path: Path,
        name: str | None,
        language: str | None,
        dates: Dates | None = None,
    ) -> Context:
        """Return the context of one of a file's conversations. `dates` are the file's own."""
        date = self.date
        if date and dates and not dates.may_all_be(date):
            date = None
            warnings.warn(
                f"{path}: it has dates of its own, so {self.date} is not used. But they do not "
                "show which is the day and which the month, so a word such as `tomorrow` has no "
                "value. Write them as 2024-12-31.",
                stacklevel=1,
            )
        return Context(
            nlp,
            os.fsencode(path).decode(errors="replace"),  # A name need not be UTF-8, but output is.
            name,
            date=date,
            language=language,
            any_language=self.any_language,
        )


def read_transcripts(
    path: str | os.PathLike[str],
    nlp: Language,
    *,
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    date: datetime.date | str | None = None,
    any_language: bool = False,
) -> Iterator[Doc]:
    """Yield a tokenised doc for each conversation in a file, a folder tree or `-`, for `nlp.pipe`.

    `format` overrides the suffix, as in `"vtt"`. `columns` names a table's columns by role, as in
    `{"text": "said"}`. `encoding` is for files that are not UTF-8, and `date` is the day of those
    that give none. `any_language` lets a conversation pass that is not in the language of `nlp`.
    Tokens and spans have `._.speaker`, `._.start_seconds` and `._.end_seconds`.
    """
    reading = Reading(format, columns or {}, encoding, format_date(date), any_language)
    register_extensions()
    tokenizer = TurnTokenizer(nlp)
    for file in find_transcripts([Path(path)]):
        # On a pipe, the rows of a conversation may come in several runs.
        found: dict[str | None, Conversation] = {}
        source = reading.open(file)
        for name, cues, language in read_source(source):
            whole: Any = found.setdefault(name, Conversation(name, [], language))
            whole.cues.extend(cue for cue in cues if cue.text)
        for name in list(found):
            _, cues, language = found.pop(name)
            if cues:
                context = reading.context(nlp, file, name, language, source.dates)
                with errors_at(name_conversation(file, name)):
                    doc = context.make_doc(list(cues), tokenizer, is_last=True)
                yield doc


def find_transcripts(paths: Iterable[Path], *, any_suffix: bool = False) -> list[Path]:
    """Return the given files and those in the given folders, but for our own earlier results."""
    named = list(paths)
    files = find_files(named, None if any_suffix else SUFFIXES)
    results = set(filter(is_result, set(files).difference(named)))
    if results:
        warnings.warn(
            f"Passed over {len(results):,} file(s) of earlier results, such as {min(results)}.",
            stacklevel=2,
        )
    if not (files := [file for file in files if file not in results]):
        raise ValueError(f"{named[0]}: this folder holds only earlier results.")
    return files


def name_conversation(path: Path, name: str | None) -> str:
    """Return how a message names a conversation."""
    return str(path) if name is None else f"{path}, conversation {name!r:.80}"


def format_date(date: datetime.date | str | None) -> str | None:
    """Return a date that a user gave as ISO 8601."""
    try:
        return (
            None if date is None else datetime.datetime.fromisoformat(str(date)).date().isoformat()
        )
    except ValueError:
        raise ValueError(f"{date!r:.40} is not a date. Write it as 2025-03-31.") from None
