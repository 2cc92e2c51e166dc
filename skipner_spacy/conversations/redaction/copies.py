"""Redacting the cues of one file, as the writer of its copy asks for them."""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from skipner_spacy.conversations import pieces
from skipner_spacy.conversations.context import Context
from skipner_spacy.conversations.pieces import Cutter, Piece
from skipner_spacy.conversations.redaction.call_names import NO_ID, NameFinder
from skipner_spacy.conversations.redaction.policy import PERSONAL, Policy, plain_label
from skipner_spacy.conversations.redaction.redactor import (
    Found,
    Redactor,
    Removal,
    list_found,
)
from skipner_spacy.conversations.redaction.repeats import PERSON
from skipner_spacy.conversations.tagging import FileTagger
from skipner_spacy.core.conventions import BREAK
from skipner_spacy.formats.copies import CopyRecord, Replacement
from skipner_spacy.formats.copies.names import Names
from skipner_spacy.formats.inputs import is_pipe
from skipner_spacy.formats.transcripts.cues import Conversation, Cue
from skipner_spacy.formats.transcripts.docs import NOTE, trim_entities
from skipner_spacy.formats.transcripts.reading import read_source
from skipner_spacy.formats.transcripts.timeline import Timeline, lay_out

Edits = Iterator[tuple[Cue, list[Replacement]]]
# Takes the fields of a removal, none of which holds removed text.
Log = Callable[[dict[str, Any]], None]

# In a turn that fills a piece, so many characters wait for the next, to keep a mention whole.
_TAIL_CHARS = 1_000
_MAX_OTHERS = 10_000
# What an earlier redaction left, as in `[PER_1]` and `[PII]`.
_PLACEHOLDER = re.compile(r"\[(?:[A-Z]+(?:_[A-Z]+)*_\d+|PII|PCI|REDACTED)\]")


class FileRedactor:
    """The `redact` function that `write_copy` takes, for one file."""

    def __init__(
        self, tagger: FileTagger, policy: Policy, path: Path, name: str, log: Log | None
    ) -> None:
        """`name` is the part of the path that the copy may keep."""
        self.record = CopyRecord()
        self._tagger, self._policy, self._path, self._log = tagger, policy, path, log
        self._is_pipe = is_pipe(path)
        self._name_finder = NameFinder(tagger)
        self._cutter = Cutter(tagger.find_spans, is_pipe=self._is_pipe, is_live=self._is_pipe)
        self._open: dict[str | None, _Copy] = {}
        self._ahead: Iterator[Conversation] | None = None
        # The name, without the words that were removed from the file so far.
        self.safe_name = name
        self.n_removed = 0

    def __call__(self, conversation: Conversation) -> tuple[Edits, Callable[[str], str]]:
        """Return the edits of a conversation's cues, and the function for its other text."""
        name, _, language = conversation
        if (copy := self._open.get(name)) is None:
            context = self._tagger.reading.context(self._tagger.nlp, self._path, name, language)
            copy = _Copy(self._tagger, self._policy, context, name, self._name_finder)
        if self._is_pipe:
            self._open[name] = copy
        edit = self._edit_live if self._is_pipe else self._edit_whole
        return edit(conversation, copy), copy.redact_other

    def _edit_whole(self, conversation: Conversation, copy: "_Copy") -> Edits:
        """Survey all of a conversation first. One that is too long to hold is read twice."""
        cues, n_chars = iter(conversation.cues), 0
        for cue in cues:
            copy.waiting.append(cue)
            if (n_chars := n_chars + len(cue.text)) > pieces.PIECE_CHARS:
                for piece in self._cutter.cut(self._read_again(conversation.name)):
                    copy.survey(piece)
                break
        else:
            copy.survey(Piece(conversation.name, conversation.language, copy.waiting, True))
        self.safe_name = copy.redactor.mask_label(self.safe_name)
        for cue in cues:
            if n_chars > pieces.PIECE_CHARS:
                yield from self._release(copy, _count_ready(copy.waiting, cue))
                n_chars = sum(len(each.text) for each in copy.waiting)
            copy.waiting.append(cue)
            n_chars += len(cue.text)
        yield from self._release(copy, len(copy.waiting))

    def _read_again(self, name: str | None) -> Conversation:
        if self._ahead is None:
            self._ahead = read_source(self._tagger.reading.open(self._path), may_quote=False)
        for conversation in self._ahead:
            if conversation.name == name:
                return conversation
            deque(conversation.cues, 0)
        raise ValueError("the file changed while it was read.")

    def _edit_live(self, conversation: Conversation, copy: "_Copy") -> Edits:
        def noting(cues: Iterable[Cue]) -> Iterator[Cue]:
            for cue in cues:
                if cue.text:
                    copy.waiting.append(cue)
                yield cue

        for piece in self._cutter.cut(conversation._replace(cues=noting(conversation.cues))):
            its = self._open[piece.name]  # It may be of a conversation that has long been silent.
            its.survey(piece)
            yield from self._release(its, its.count_surveyed(), sees_rest=False)

    def _release(self, copy: "_Copy", n_cues: int, *, sees_rest: bool = True) -> Edits:
        edits, removed = copy.release(n_cues, len(copy.waiting) if sees_rest else n_cues)
        self.n_removed += len(removed)
        yield from edits  # As it takes them, the writer settles what the copy calls everyone.
        if self._log:
            for each in removed:
                self._log(_describe(each, self.record.names[copy.name]))


class _Removed(NamedTuple):
    """A removal, where its text begins in the conversation, and its first and last cues."""

    removal: Removal
    shift: int
    first: Cue
    last: Cue


def _describe(removed: _Removed, names: Names) -> dict[str, Any]:
    removal, shift, first, last = removed
    return {
        "conversation": first.conversation and names.conversation,
        "label": removal.label,
        "placeholder": removal.placeholder,
        "line": first.line,
        "start_char": shift + removal.start,
        "end_char": shift + removal.end,
        "speaker": first.speaker and names.speaker(first.speaker),
        "channel": first.channel and names.speaker(first.channel),
        "start": first.start,
        "end": last.end,
    }


def _count_ready(cues: list[Cue], following: Cue) -> int:
    """Return how many of the cues can be redacted without seeing those that follow."""
    if following.opens_turn:
        return len(cues)
    n_chars = 0
    for n_ready in range(len(cues) - 1, 0, -1):
        n_chars += len(cues[n_ready].text)
        if cues[n_ready].opens_turn or n_chars > _TAIL_CHARS:
            return n_ready
    return 0


class _Copy:
    """One conversation on its way into the copy."""

    def __init__(
        self,
        tagger: FileTagger,
        policy: Policy,
        context: Context,
        name: str | None,
        name_finder: NameFinder,
    ) -> None:
        self._tagger, self.name = tagger, name
        self._context, self._name_finder = context, name_finder
        self.redactor = Redactor(policy)
        # The cues that are not yet given back, and how much of the text has been.
        self.waiting: list[Cue] = []
        self._n_given_chars = self._n_surveyed_chars = 0
        self._speakers: set[str | None] = set()
        self._others: dict[str, str] = {}

    def survey(self, piece: Piece) -> None:
        """Tag the next piece, and note what it holds."""
        if not piece.cues:
            return
        doc = self._context.make_doc(piece.cues, self._tagger.tokenizer, is_last=piece.is_last)
        timeline = Timeline(doc)
        trim_entities(doc := self._tagger.nlp(doc), timeline.text)
        found = list_found(doc, timeline.text, self.redactor.policy.labels)
        # Tagging passes over notes, such as `[Sarah enters]`.
        for note in NOTE.finditer(timeline.text):
            if not (_PLACEHOLDER.fullmatch(note[0]) or plain_label(note[0][1:-1]) in PERSONAL):
                inside = self._search(note[0][1:-1])
                found += [each._replace(start=note.start() + 1 + each.start) for each in inside]
        speakers = dict.fromkeys(
            [cue.speaker for cue in piece.cues] + [cue.channel for cue in piece.cues]
        )
        self._speakers.update(speakers)
        self.redactor.note(timeline.start_char, found, speakers)
        self._n_surveyed_chars = timeline.start_char + len(timeline.text)
        self._others.clear()

    def _search(self, text: str) -> list[Found]:
        """Return what the pipeline finds in a text on its own."""
        doc = self._tagger.nlp(self._tagger.tokenizer.any_text(text))
        return list_found(doc, text, self.redactor.policy.labels)

    def redact_other(self, text: str) -> str:
        """Redact a speaker's label, the conversation's name, or a cell that is kept."""
        if text not in self._others:
            if len(self._others) > _MAX_OTHERS:
                self._others.clear()
            self._others[text] = self._redact_other(text)
        return self._others[text]

    def _redact_other(self, text: str) -> str:
        if text in self._speakers:  # The model would take some roles for names.
            return self.redactor.redact_speaker(text)
        if _letters(text) != _letters(self.name or ""):
            return self.redactor.redact_label(text, self._search(text))
        # A call's id is not a person's, and users need it. But a call may be named after someone.
        found = self._search(text) if NO_ID.search(text) else []
        new = self.redactor.redact_label(text, [f for f in found if f.label != "ID_NUMBER"])
        is_named = PERSON in self.redactor.policy.labels and (
            self.redactor.findings.repeats.find_inside_words(text)
            or self._name_finder.has_name(self.name or "")
        )
        return "*" if new == text and is_named else new

    def count_surveyed(self) -> int:
        """Return how many of the waiting cues have been surveyed to their end."""
        if not self.waiting:
            return 0
        data = lay_out(self.waiting, "", None)
        ends = [
            start + len(cue.text) for start, cue in zip(data["offsets"], self.waiting, strict=True)
        ]
        return bisect_right(ends, self._n_surveyed_chars - self._first_char())

    def _first_char(self) -> int:
        return self._n_given_chars and self._n_given_chars + len(
            BREAK if self.waiting[0].opens_turn else " "
        )

    def release(self, n_ready: int, n_seen: int) -> tuple[Edits, list[_Removed]]:
        """Return the edits of the first cues and what they remove, looking at `n_seen`.

        More than `n_ready` are given back if a mention runs on.
        """
        if not n_ready:
            return iter(()), []
        cues, first_char = self.waiting[:n_seen], self._first_char()
        data = lay_out(cues, "", None)
        text, offsets = data["text"], data["offsets"]
        edits: defaultdict[int, list[Replacement]] = defaultdict(list)
        removed = []
        for removal in self.redactor.redact_talk(text, self.redactor.noted(first_char, len(text))):
            first, last = (
                bisect_right(offsets, char) - 1 for char in (removal.start, removal.end - 1)
            )
            if first >= n_ready:
                break
            n_ready = max(n_ready, last + 1)
            for i in range(first, last + 1):
                start, end = (
                    max(removal.start - offsets[i], 0),
                    min(removal.end - offsets[i], len(cues[i].text)),
                )
                replacement = removal.replacement if i == first or cues[i].opens_turn else ""
                if start < end:
                    edits[i].append(Replacement(start, end, replacement))
            removed.append(_Removed(removal, first_char, cues[first], cues[last]))
        self._number_names([each.first for each in removed])
        self._n_given_chars = first_char + offsets[n_ready - 1] + len(cues[n_ready - 1].text)
        self.redactor.drop(self._n_given_chars)
        del self.waiting[:n_ready]
        return ((cues[i], edits.get(i, [])) for i in range(n_ready)), removed

    def _number_names(self, cues: list[Cue]) -> None:
        """Give placeholders to the names beside some cues, ahead of the other speakers' names."""
        for cue in cues:
            for name in filter(None, (self.name, cue.speaker, cue.channel)):
                self.redact_other(name)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()
