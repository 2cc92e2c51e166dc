"""Redacting the text of one conversation: first note what was found, then replace it."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import NamedTuple

from spacy.attrs import LIKE_EMAIL
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from skipner_spacy.conversations.redaction.findings import Findings
from skipner_spacy.conversations.redaction.policy import PERSONAL, Policy, plain_label
from skipner_spacy.conversations.redaction.repeats import PERSON, Item, Match
from skipner_spacy.conversations.redaction.surrogates import Surrogates
from skipner_spacy.pipeline.grouping import Form, read_form, read_forms

# What may stand between two parts of one mention: in talk, and in a speaker's label.
_GAP = re.compile(r"[ -]?")
_LABEL_GAP = re.compile(r"[ ,._-]{0,2}")
CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
# How many of the latest placeholders a fuller name or a longer number may take over.
_N_RECENT = 30


class Found(NamedTuple):
    """An entity, with offsets in its own doc."""

    start: int
    text: str
    label: str
    form: Form


class Removal(NamedTuple):
    """Characters of a text, and what takes their place."""

    start: int
    end: int
    label: str
    placeholder: str
    replacement: str


def list_found(doc: Doc, text: str, labels: frozenset[str]) -> list[Found]:
    """Return a doc's entities that have one of the labels, and any written email address.

    `text` is the doc's, which `Doc.text` would have to join again.
    """
    ents = [ent for ent in doc.ents if plain_label(ent.label_) in labels]
    if "EMAIL" in labels and "@" in text and (emails := _missed_emails(doc)):
        ents = filter_spans(emails + ents)
    found = []
    for ent, form in zip(ents, read_forms(ents), strict=True):
        label = plain_label(ent.label_)
        said = text[ent.start_char : ent.end_char]
        if label == PERSON and not form.is_person:  # The user has another label for people.
            form = read_form(said, True)
        found.append(Found(ent.start_char, said, label, form))
    return found


def _missed_emails(doc: Doc) -> list[Span]:
    """Return the written email addresses that are in no personal entity."""
    places = doc.to_array(LIKE_EMAIL).nonzero()[0].tolist()
    missed = (i for i in places if plain_label(doc[i].ent_type_) not in PERSONAL)
    return [Span(doc, i, i + 1, "EMAIL") for i in missed]


def apply_removals(text: str, removals: Iterable[Removal]) -> str:
    """Return the text with the replacements in place."""
    parts: list[str] = []
    position = 0
    for removal in removals:
        parts += text[position : removal.start], removal.replacement
        position = removal.end
    return "".join([*parts, text[position:]])


class Redactor:
    """Removes from a conversation all that it has been told of, at every mention."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.findings = Findings()
        self._surrogates = Surrogates(self.findings)
        # The mentions that wait to be removed, in order: their starts, their ends and their items.
        self._starts, self._ends = array("q"), array("q")
        self._items: list[Item] = []
        self._placeholders: dict[tuple[str, str], str] = {}
        self._counts: Counter[str] = Counter()
        # The placeholders that were given since the findings last grew, and the latest before that.
        self._given: dict[Item, str] = {}
        self._recent: deque[tuple[Item, str]] = deque(maxlen=_N_RECENT)

    def note(self, start_char: int, found: Iterable[Found], speakers: Iterable[str | None]) -> None:
        """Take the entities and speakers of the next piece, which starts at `start_char`."""
        self._recent.extend(self._given.items())
        self._given.clear()
        self.findings.add_speakers(speakers, self.policy.labels)
        for start, text, label, form in sorted(found):
            match = self.findings.add(start_char + start, text, label, form)
            self._starts.append(match.start)
            self._ends.append(match.end)
            self._items.append(match.item)

    def noted(self, start_char: int, n_chars: int) -> list[Match]:
        """Return the mentions that were noted in a stretch, with offsets in it."""
        n_before = bisect_left(self._starts, start_char + n_chars)
        return [
            Match(max(start - start_char, 0), min(end - start_char, n_chars), item)
            for start, end, item in islice(
                zip(self._starts, self._ends, self._items, strict=True), n_before
            )
            if end > start_char
        ]

    def drop(self, end_char: int) -> None:
        """Forget the places of the mentions that end by a character."""
        n_done = bisect_right(self._ends, end_char)
        del self._starts[:n_done], self._ends[:n_done], self._items[:n_done]

    def redact_talk(self, text: str, found: list[Match]) -> list[Removal]:
        """Return the removals for a stretch of talk, given the mentions that `noted` gave."""
        return self._remove(text, [*found, *self.findings.repeats.find(text)], _GAP)

    def redact_label(self, text: str, found: Iterable[Found] = ()) -> str:
        """Return a text that is not talk, such as a cell, without what was removed."""
        matches = [*(self.findings.add(*each) for each in found), *self._find_in_label(text)]
        return apply_removals(text, self._remove(text, matches, _LABEL_GAP))

    def redact_speaker(self, speaker: str) -> str:
        """Return a speaker's label, or only what replaces its name: initials and all else go."""
        removals = self._remove(speaker, self._find_in_label(speaker), _LABEL_GAP)
        return removals[0].replacement if removals else speaker

    def mask_label(self, text: str) -> str:
        """Return the same with stars, which take no placeholder: for messages and logs."""
        inner = self.findings.repeats.find_inside_words(text)
        for start, end, _ in self._find_in_label(text) + inner:
            text = text[:start] + "*" * (end - start) + text[end:]
        return text

    def _find_in_label(self, text: str) -> list[Match]:
        """`callSarah` is searched as two words too. `McKay` is one."""
        find = partial(self.findings.repeats.find, is_talk=False)
        matches = find(text)
        if spaces := [cut.start() + n for n, cut in enumerate(CAMEL_CASE.finditer(text))]:
            matches += [
                Match(start - bisect_left(spaces, start), end - bisect_left(spaces, end), item)
                for start, end, item in find(CAMEL_CASE.sub(" ", text))
            ]
        return matches

    def _remove(self, text: str, matches: list[Match], gap: re.Pattern[str]) -> list[Removal]:
        """Join the matches that overlap or are parts of one mention. The first sets the label."""
        joined: list[Match] = []
        for match in sorted(matches, key=lambda match: (match.start, -match.end)):
            last = joined[-1] if joined else None
            if last and (
                match.start < last.end
                or (
                    gap.fullmatch(text, last.end, match.start)
                    and self._placeholder(last.item) == self._placeholder(match.item)
                )
            ):
                joined[-1] = last._replace(end=max(last.end, match.end))
            else:
                joined.append(match)
                self._placeholder(match.item)  # They are numbered in the order of the text.
        return [self._replace(text, *match) for match in joined]

    def _replace(self, text: str, start: int, end: int, item: Item) -> Removal:
        said = text[start:end]
        replacement = placeholder = self._placeholder(item)
        if self.policy.style == "mask":
            replacement = re.sub(r"\S", "*", said)
        elif self.policy.style == "surrogate":
            replacement = self._surrogates.make(said, item, placeholder)
        return Removal(start, end, placeholder[1:].rpartition("_")[0], placeholder, replacement)

    def _placeholder(self, item: Item) -> str:
        if item not in self._given:
            identity = self.findings.identify(item)
            if identity not in self._placeholders:
                self._placeholders[identity] = self._inherit(identity) or self._number(item.label)
            self._given[item] = self._placeholders[identity]
        return self._given[item]

    def _inherit(self, identity: tuple[str, str]) -> str | None:
        """Return the placeholder of a mention that has since turned out to be of this thing."""
        earlier = (
            given for item, given in self._recent if self.findings.identify(item) == identity
        )
        return next(earlier, None)

    def _number(self, label: str) -> str:
        self._counts[label] += 1
        return f"[{label}_{self._counts[label]}]"
