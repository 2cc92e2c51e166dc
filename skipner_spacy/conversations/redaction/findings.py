"""All that is to be removed from one conversation, and which mentions are of the same thing."""

import re
from collections.abc import Iterable, Iterator

from skipner_spacy.conversations.redaction.repeats import PERSON, Item, Match, Repeats
from skipner_spacy.conversations.redaction.units import join_units, text_units
from skipner_spacy.core.speakers import name_words
from skipner_spacy.pipeline.grouping import Form, Groups, read_form, speaker_form, value_form

CODE_LABELS = ("PHONE", "CARD_NUMBER", "ID_NUMBER")
# A number may be given in parts, over several turns. For each label: the length at which it is
# complete, and the longest that it can be.
_LENGTHS = {"PHONE": (10, 12), "CARD_NUMBER": (15, 19)}
_MAX_GAP_CHARS = 60

_EMAIL = re.compile(r"[\w.+-]+@[\w.-]+")
_LONG_NUMBER = re.compile(r"\+?\(?\d(?:[ ().-]{0,2}\d){4,}")
_INITIALS = re.compile(r"(?:[A-Z]\. ?){1,2}[A-Z]\.?")
_REMARK = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


class Findings:
    """The items found so far."""

    def __init__(self) -> None:
        self.repeats = Repeats()
        self.groups = Groups()
        self._speakers: set[str] = set()
        self._seen: dict[tuple[str, str, Form], Item] = {}
        # The code that each part of a number belongs to, and the parts of the latest number.
        self._wholes: dict[str, str] = {}
        self._parts: list[Match] = []

    def add(self, start: int, text: str, label: str, form: Form) -> Match:
        """Note a mention at an offset of the conversation's text."""
        if (item := self._seen.get((text, label, form))) is None:
            item = self._seen[text, label, form] = self._add_item(text, label, form)
        match = Match(start, start + len(text), item)
        if label in _LENGTHS and item.code:
            self._join_parts(match, *_LENGTHS[label])
        return match

    def _add_item(self, text: str, label: str, form: Form) -> Item:
        if label == PERSON:
            self.groups.add(form)
        has_code = label in CODE_LABELS or label == "EMAIL"
        code = join_units(text_units(text)) if has_code else ""
        return self.repeats.add(text, Item(label, form, code))

    def _join_parts(self, match: Match, n_complete: int, n_most: int) -> None:
        parts, code = self._parts, match.item.code
        whole = "".join(part.item.code for part in parts)
        if not (
            parts
            and parts[-1].item.label == match.item.label
            and 0 <= match.start - parts[-1].end <= _MAX_GAP_CHARS
            and len(whole) < n_complete
        ):
            self._parts = [match]
        elif code in (whole, parts[-1].item.code):  # It is read back.
            parts[-1] = parts[-1]._replace(end=match.end)
        elif whole in code or len(whole + code) > n_most:
            self._wholes |= {part.item.code: code for part in parts if whole in code}
            self._parts = [match]
        else:
            parts.append(match)
            whole += code
            self._wholes |= {part.item.code: whole for part in parts}
            self.repeats.add(whole, Item(match.item.label, value_form(whole), whole))

    def add_speakers(self, speakers: Iterable[str | None], labels: frozenset[str]) -> None:
        """Note what speakers' labels hold of some kinds. Roles are nothing."""
        for speaker in dict.fromkeys(filter(None, speakers)):
            if speaker not in self._speakers:
                self._speakers.add(speaker)
                for text, label, form in _read_speaker(speaker):
                    if label in labels:
                        self._add_item(text, label, form)

    def identify(self, item: Item) -> tuple[str, str]:
        """Return what all the mentions of one person or thing share, as far as is known by now."""
        if item.label == PERSON:
            return PERSON, join_units(text_units(self.groups.name(item.form))) or item.form.key
        if item.label in CODE_LABELS and item.code:
            return "", self.repeats.longest_code(self._wholes.get(item.code, item.code))
        return item.label, item.form.key


def _read_speaker(speaker: str) -> Iterator[tuple[str, str, Form]]:
    """Yield the email addresses, numbers and names in a speaker's label."""
    for address in _EMAIL.findall(speaker):
        yield address, "EMAIL", value_form(address.lower())
    rest = _EMAIL.sub(" ", speaker)
    for number in _LONG_NUMBER.findall(rest):
        label = "PHONE" if sum(map(str.isdigit, number)) > 9 else "ID_NUMBER"
        yield number, label, read_form(number, False)
    for part in filter(name_words, [rest, *_REMARK.findall(rest)]):
        yield speaker_form(part).shown, PERSON, speaker_form(part)
    # A Chinese name may be one character.
    if not (rest.isascii() or name_words(rest)) or _INITIALS.fullmatch(rest):
        yield rest, PERSON, read_form(rest, True)
