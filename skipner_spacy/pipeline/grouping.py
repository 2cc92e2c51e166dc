"""Grouping the mentions of one conversation by the entity that they name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from spacy.tokens import Doc, Span

from skipner_spacy.core.conventions import PERSON_LABELS, SPEAKERS
from skipner_spacy.core.speakers import name_words
from skipner_spacy.core.words import word_key
from skipner_spacy.formats.extensions import attribute_reader, extension_key
from skipner_spacy.spoken.spelling import read_code

# Each title, with the gender that it shows.
TITLES = {
    **dict.fromkeys(["mr", "mister", "sir"], "m"),
    **dict.fromkeys(["mrs", "ms", "miss", "missus"], "f"),
    **dict.fromkeys(["dr", "doctor", "prof", "professor", "mx"], ""),
}
# With more people who share a word than this, a short name is left as it is.
_MAX_NAMESAKES = 30

_ASIDE = re.compile(r"^the\s+(?=\w)|(?<=\s)(?:u+h|u+m|er)\b,?\s+", re.IGNORECASE)
_TITLE = re.compile(rf"({'|'.join(TITLES)})\b\.?\s+(?=\w)", re.IGNORECASE)
_POSSESSIVE = re.compile(r"(?<=\w)\s?['’]s$|(?<=s)['’]$", re.IGNORECASE)
_SPELT = re.compile(r"\b\w\.?[ -]\w\b(?!['’])")
_SPELLING_AID = re.compile(r"\b(?:\w (?:for|as in)|double) ", re.IGNORECASE)
_WORD = re.compile(r"(?:[^\W_]|[+#])+|&")
_ACCENT = re.compile("[\u0300-\u036f']")


class Form(NamedTuple):
    """A way in which an entity was mentioned."""

    # What stays the same across case, accents, spacing, `the` and `'s`.
    key: str
    words: tuple[str, ...]
    # How it would be shown, and how well that suits: the highest rank in a group is shown.
    shown: str
    rank: tuple[int, ...]
    is_person: bool = False
    title: str = ""
    is_possessive: bool = False
    is_spelt: bool = False

    @property
    def is_listed(self) -> bool:
        """Whether this is a catalogue's name, which outranks all others."""
        return bool(self.rank[0])


@lru_cache(maxsize=1 << 14)
def read_form(text: str, is_person: bool, word_before: str = "") -> Form:
    """Return the form of a name. `word_before` may be a person's title."""
    shown, title = _ASIDE.sub("", " ".join(text.split())), ""
    if is_person and (match := _TITLE.match(shown)):
        title, shown = match[1], shown[match.end() :]
    elif is_person and word_key(word_before) in TITLES:
        title = word_before
    bare = _POSSESSIVE.sub("", shown)
    is_spelt = bool(_SPELT.search(bare))
    words = _name_words((is_spelt and _SPELLING_AID.search(bare) and read_code(bare)) or bare)
    rank = (False, not is_spelt, bare == shown, len(words), bare != bare.lower())
    key = "".join(words) or text
    return Form(
        key, words, bare if is_person else shown, rank, is_person, title, bare != shown, is_spelt
    )


def _name_words(text: str) -> tuple[str, ...]:
    """Return a name's words, with spelt letters joined and a word that is repeated given once."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", word_key(text)))
    words: list[str] = []
    for is_letter, run in groupby(_WORD.findall(plain), lambda word: len(word) == 1):
        said = list(run)
        words += ["".join(said)] if is_letter else said
    if not any(map(str.isdigit, plain)):
        words = [word for word, _ in groupby(words)]
    return tuple(word.replace("&", "and") for word in words)


@lru_cache(maxsize=1 << 10)
def speaker_form(speaker: str) -> Form:
    """Return the form of the name in a speaker's label. It has no words if there is none."""
    surname, _, given = speaker.partition(",")  # Some tools write `Lee, Ann`.
    return read_form(" ".join([*name_words(given), *name_words(surname)]), True)


def value_form(value: str) -> Form:
    """Return the form of a number, date or address whose value is known."""
    return Form(f"={value}", (), value, (False,))


class Groups:
    """The names met in one conversation. Add all that are known before you ask for one."""

    def __init__(self) -> None:
        self._best: dict[str, Form] = {}
        # The forms of people's names that have several words, by each word and then by key.
        self._people: defaultdict[str, dict[str, Form]] = defaultdict(dict)
        self._genders: defaultdict[str, set[str]] = defaultdict(set)
        self._aliases: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._best)

    def add(self, form: Form, listed_name: str | None = None) -> Form:
        """Note a mention, and return its form. `listed_name` is its name in a catalogue."""
        if listed_name is not None:
            said, form = form, read_form(listed_name, form.is_person)
            form = form._replace(shown=listed_name, rank=(True,))
            if said.key != form.key:
                self._aliases[said.key] = form.key
        elif form.is_possessive and not form.is_person:
            self._aliases[f"{form.key}s"] = form.key  # A recogniser may write `mcdonalds`.
        best = self._best.setdefault(form.key, form)
        if form.rank > best.rank:
            self._best[form.key] = form
        if form.is_person and len(form.words) > 1:
            for word in form.words:
                if len(self._people[word]) <= _MAX_NAMESAKES:
                    self._people[word].setdefault(form.key, form)
        if form.title and (gender := TITLES[word_key(form.title)]):
            self._genders[form.key].add(gender)
        return form

    def add_speakers(self, speakers: Iterable[str]) -> None:
        """Note the speakers who have a full name, as the talk may give only part of it."""
        for form in map(speaker_form, speakers):
            if len(form.words) > 1:
                self.add(form)

    def name(self, form: Form) -> str:
        """Return the name of the entity that a form mentions."""
        key = form.key
        if not self._best.get(key, form).is_listed:
            key = self._aliases.get(key, key)
        best = self._best.get(key, form)
        if not form.is_person or best.is_listed:
            return best.shown
        gender = TITLES[word_key(form.title)] if form.title else ""
        if gender and len(self._genders.get(key, ())) > 1:
            return f"{form.title} {best.shown}"
        person = self._find_person(best.words, has_title=bool(form.title))
        if person is None or (gender and self._genders.get(person.key, {gender}) != {gender}):
            return best.shown
        return self._best[person.key].shown

    def _find_person(self, words: tuple[str, ...], *, has_title: bool) -> Form | None:
        """Return the one person with a fuller name that fits these words."""
        namesakes = self._people.get(words[-1], {}) if words else {}
        if not namesakes or len(namesakes) > _MAX_NAMESAKES:
            return None
        fits = [
            form
            for form in namesakes.values()
            if _is_short_for(words, form.words) and (not has_title or form.words[-1] == words[-1])
        ]
        fullest = [a for a in fits if not any(_is_short_for(a.words, b.words) for b in fits)]
        return fullest[0] if len(fullest) == 1 else None


def _is_short_for(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """Whether a name is the start or the end of another, or lacks only its middle names."""
    if len("".join(short)) >= len("".join(full)) or len("".join(short)) < 2:
        return False
    if short in (full[: len(short)], full[-len(short) :]):
        return True
    return len(short) == 2 and short[0] in (full[0], full[0][0]) and short[1] == full[-1]


def read_forms(spans: Iterable[Span]) -> list[Form]:
    """Return the form of each entity."""
    value_of = attribute_reader("value")
    forms = []
    for span in spans:
        if span.label_ in PERSON_LABELS:
            forms.append(read_form(span.text, True, _title_before(span)))
        elif isinstance(value := value_of(span), str):
            forms.append(value_form(value))
        else:
            forms.append(read_form(span.text, False))
    return forms


def _title_before(span: Span) -> str:
    word = span.doc[span.start - 1].text if span.start else ""
    if word == "." and span.start > 1:  # spaCy splits `mr.` in lower case.
        word = span.doc[span.start - 2].text
    return word if word.lower().rstrip(".") in TITLES else ""


def name_entities(doc: Doc, ents: Sequence[Span], groups: Groups) -> None:
    """Set `ent._.entity` for a doc's entities, in the light of the groups so far."""
    groups.add_speakers(doc.user_data.get(SPEAKERS, ()))
    listed = (
        doc.user_data.get(extension_key("catalogue_name", ent)) if ent.kb_id else None
        for ent in ents
    )
    forms = list(map(groups.add, read_forms(ents), listed))
    for ent, form in zip(ents, forms, strict=True):
        doc.user_data[extension_key("entity", ent)] = groups.name(form)


def register_entity() -> None:
    """Register `Span._.entity`, unless another package has. It is worked out on first use."""
    if not Span.has_extension("entity"):
        Span.set_extension("entity", getter=_get_entity)


def _get_entity(span: Span) -> str | None:
    doc, key = span.doc, extension_key("entity", span)
    if key not in doc.user_data and span.label and span.ents == [span]:
        name_entities(doc, doc.ents, Groups())
    return doc.user_data.get(key)
