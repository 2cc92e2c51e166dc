"""Finding the other mentions of what was found once, in any form."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise, permutations, takewhile, tee
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from skipner_spacy.conversations.language import common_words
from skipner_spacy.conversations.redaction.starts import PREFIX_CHARS, Starts
from skipner_spacy.conversations.redaction.units import (
    Unit,
    as_letters,
    expand_umlauts,
    fold_text,
    is_radio_word,
    join_units,
    read_units,
    text_units,
    word_chars,
)
from skipner_spacy.pipeline.grouping import TITLES, Form, read_form
from skipner_spacy.spoken.vocabulary import MONTH_NAMES

PERSON = "PER"

# So many characters of a code are taken for a part of it, as in `ending in 0173`. More are needed
# where they are only part of a longer number.
_PART_CHARS = 4
_INNER_PART_CHARS = 6
_MAX_OWNERS = 8
# A shorter name is not looked for inside a word.
_MIN_INNER_CHARS = 4
_MAX_INNER_CHARS = 30
_MAX_KEY_CHARS = 200
# A shorter name may be made of two ordinary words, as `amy` is.
_MIN_SPLIT_CHARS = 6
_TALK = ["yes", "yeah", "yep", "okay", "ok", "hi", "hello", "hey", "bye", "thanks", "thank", "sure"]
_ORDINARY = frozenset(map(word_chars, [*STOP_WORDS, *_TALK, *TITLES]))
_LETTERS = re.compile(r"[^\W\d_]+")
# What `ü` and its like are written as, in the characters of `word_chars`.
_EXPANDED = re.compile(r"(?<=[a0u])e|(?<=a)a")
_NEXT_WORD = re.compile(r" ([a-z]+)")
_PREVIOUS_WORD = re.compile(r"([a-z]+) $")
_DATE = re.compile(r"=(\d{4}|-)-(\d\d)-(\d\d)")
_DATE_DIGITS = re.compile(r"([0-3][0-9])([0-3][0-9])(19|20)?([0-9]{2})")
_STREET_WORDS = "street:st road:rd avenue:ave drive:dr lane:ln boulevard:blvd court:ct place:pl"
_OTHER_STREET_WORD = {
    word: other
    for pair in word_chars(_STREET_WORDS).split()
    for word, other in permutations(pair.split(":"))
}


class Item(NamedTuple):
    """Something to remove. `code` has the characters of a number or an email address."""

    label: str
    form: Form
    code: str = ""


class Match(NamedTuple):
    """The characters of a text that mention an item."""

    start: int
    end: int
    item: Item


# Takes the units that have a key's characters, and their text.
Condition = Callable[[list[Unit], str], bool]


class Repeats:
    """An index of the items of one conversation."""

    def __init__(self) -> None:
        self._items: dict[str, Item] = {}
        # Keys that mention an item only if they are written in a certain way.
        self._conditional: dict[str, tuple[Item, Condition]] = {}
        self._prefixes: set[str] = set()
        self._starts = Starts()
        # For each `_PART_CHARS` characters, the items with a code that holds them.
        self._owners: defaultdict[str, list[Item]] = defaultdict(list)

    def add(self, text: str, item: Item) -> Item:
        """Index an item by its text. Returns the earlier item if this is only a form of that."""
        units = text_units(text)
        known = self._items.get(join_units(units))
        if known and PERSON not in (known.label, item.label):
            return known
        self._add_spelling(units, item, item.form.words)
        if (expanded := expand_umlauts(text)) != text:
            self._add_spelling(text_units(expanded), item, read_form(expanded, True).words)
        letters = list(as_letters(units))
        if letters != units and len(letters) > 2 and all(unit.is_dictated for unit in letters):
            self._add_spelling(letters, item, ())
        return item

    def _add_spelling(self, units: list[Unit], item: Item, words: tuple[str, ...]) -> None:
        """`words` are those of a person's name, in this spelling."""
        if item.label == PERSON:
            self._add_key(join_units(units), item._replace(form=item.form._replace(title="")))
            for word, spelt in zip(item.form.words, words, strict=False):
                part, chars = Item(PERSON, read_form(word, True)), word_chars(spelt)
                self._add_key(chars, part)
                if len(chars) > 4:
                    self._add_key(f"{chars}s", part)
            return
        for key in (join_units(units), *_other_forms(units, item)):
            self._add_key(key, item)
        if item.label == "BIRTH_DATE":  # A year alone is no part of it.
            for date in _possible_dates(units, item):
                for key, condition in _short_date_forms(*date):
                    self._add_conditional(key, item, condition)
        else:
            for is_dictated, run in groupby(units, lambda unit: unit.is_dictated):
                self._add_parts(join_units(run) * is_dictated, item)

    def _add_key(self, key: str, item: Item) -> None:
        min_chars = 3 if key.isdigit() else 1 + key.isascii()
        if min_chars <= len(key) <= _MAX_KEY_CHARS and key not in self._items:
            self._items[key] = item
            self._add_start(key)
            if (short := _EXPANDED.sub("", key)) != key:
                self._add_conditional(short, item, _has_umlaut)

    def _add_conditional(self, key: str, item: Item, condition: Condition) -> None:
        self._conditional.setdefault(key, (item, condition))
        self._add_start(key)

    def _add_start(self, key: str) -> None:
        self._prefixes.update([key[:n] for n in range(1, PREFIX_CHARS + 1)])
        self._starts.add(key)

    def _add_parts(self, code: str, item: Item) -> None:
        for i in range(len(code) - _PART_CHARS + 1):
            owners = self._owners[code[i : i + _PART_CHARS]]
            owners[:] = [*(o for o in owners[1 - _MAX_OWNERS :] if o is not item), item]

    def longest_code(self, code: str) -> str:
        """Return the longest known code that holds this one, with or without a leading zero."""
        core = code[1:] if code.startswith("0") and len(code) > _INNER_PART_CHARS else code
        others = (owner.code for owner in self._owners.get(core[:_PART_CHARS], ()))
        return max([code, *(other for other in others if core in other)], key=len)

    def find(self, text: str, *, is_talk: bool = True) -> list[Match]:
        """Return the mentions in a text, which may overlap.

        In talk, a word such as `will` stays where it seems to be no name.
        """
        if not self._items:
            return []
        folded = fold_text(text)
        matches = []
        key_end = run_end = 0
        for start in self._starts.find(folded, has_codes=bool(self._owners)):
            said, spelt, dictated = tee(read_units(folded, start), 3)
            if start >= key_end:
                match, units = self._follow(said, text, folded, is_talk)
                if any(map(is_radio_word, units)):
                    other, _ = self._follow(as_letters(spelt), text, folded, is_talk)
                    match = other if other and (not match or other.end > match.end) else match
                if match:
                    matches.append(match)
                    key_end = match.end
            if start >= run_end and self._owners:
                run = list(takewhile(lambda unit: unit.is_dictated, as_letters(dictated)))
                matches += self._match_parts(run)
                run_end = run[-1].end if run else start
        return matches

    def find_inside_words(self, text: str) -> list[Match]:
        """Return the people's names that are part of a word, as in `jsmith` but not `marketing`."""
        matches = []
        for word in _LETTERS.finditer(fold_text(text)):
            for start in range(*word.span()):
                last = min(start + _MAX_INNER_CHARS, word.end())
                for end in range(start + _MIN_INNER_CHARS, last + 1):
                    item = self._items.get(word_chars(word.string[start:end]))
                    if item and item.label == PERSON and word[0] not in common_words("en"):
                        matches.append(Match(start, end, item))
        return matches

    def _follow(
        self, stream: Iterator[Unit], text: str, folded: str, is_talk: bool
    ) -> tuple[Match | None, list[Unit]]:
        """Return the longest item that the first units spell, and the units that were looked at."""
        units: list[Unit] = []
        chars, longest = "", None
        for unit in stream:
            units.append(unit)
            chars += unit.chars
            if chars[:PREFIX_CHARS] not in self._prefixes or len(chars) > _MAX_KEY_CHARS:
                break
            item = self._items.get(chars)
            if item and not (is_talk and _is_ordinary(units, item, text, folded)):
                longest = Match(units[0].start, unit.end, item)
            elif chars in self._conditional:
                item, condition = self._conditional[chars]
                if condition(units, text[units[0].start : unit.end]):
                    longest = Match(units[0].start, unit.end, item)
        return longest, units

    def _match_parts(self, run: list[Unit]) -> Iterator[Match]:
        """Yield the stretches of a dictated run that are parts of known codes."""
        if len(chars := join_units(run)) < _PART_CHARS:
            return
        owners = [
            self._owners.get(chars[i : i + _PART_CHARS], ())
            for i in range(len(chars) - _PART_CHARS + 1)
        ]
        if not any(owners):
            return
        units = [unit for unit in run for _ in unit.chars]
        for is_known, group in groupby(range(len(owners)), lambda i: bool(owners[i])):
            places = list(group)
            first, end = places[0], places[-1] + _PART_CHARS
            if not is_known:
                continue
            if end - first < _INNER_PART_CHARS:
                while 0 < first < end and units[first - 1] is units[first]:
                    first += 1
                while first < end < len(units) and units[end - 1] is units[end]:
                    end -= 1
            if end - first >= _PART_CHARS:
                votes = Counter(owner for i in places for owner in owners[i])
                yield Match(units[first].start, units[end - 1].end, votes.most_common(1)[0][0])


def _has_umlaut(units: list[Unit], said: str) -> bool:
    return expand_umlauts(said) != unicodedata.normalize("NFC", said)


def _other_forms(units: list[Unit], item: Item) -> Iterator[str]:
    """Yield the characters of the other ways to say an item, or to say enough of it."""
    if item.label == "EMAIL" and "@" in item.form.shown:
        yield join_units(text_units(item.form.shown))
        yield join_units(text_units(item.form.shown.partition("@")[0]))
    elif item.label == "ADDRESS":
        yield from _street_forms(units)
    elif item.label == "BIRTH_DATE":
        for date in _possible_dates(units, item):
            yield from _date_forms(*date)


def _street_forms(units: list[Unit]) -> Iterator[str]:
    """Yield `maple street`, `maple st`, and those or `maple` after the number of the house."""
    for i, (first, second) in enumerate(pairwise(units)):
        if first.is_dictated or second.is_dictated or first.chars in _ORDINARY:
            continue
        words = (second.chars, _OTHER_STREET_WORD.get(second.chars, second.chars))
        yield from (first.chars + word for word in words)
        if i == 1 and (number := units[0].chars).isdigit() and len(number) > 1:
            yield from (number + first.chars + word for word in ("", *words))


def _possible_dates(units: list[Unit], item: Item) -> Iterator[tuple[str, str, str]]:
    """Yield a date's year, month and day. `03/09/1985` has no value, and may be either of two."""
    if date := _DATE.fullmatch(item.form.key):
        yield date[1].strip("-"), date[2], date[3]
        return
    chars = [unit.chars for unit in units]
    if len(chars) == 3:
        chars = [each.zfill(2) for each in chars]
    if date := _DATE_DIGITS.fullmatch("".join(chars)):
        for month, day in (date.group(1, 2), date.group(2, 1)):
            if "01" <= month <= "12":
                for century in [date[3]] if date[3] else ["19", "20"]:
                    yield century + date[4], month, day


def _date_forms(year: str, month: str, day: str) -> Iterator[str]:
    name = word_chars(MONTH_NAMES[int(month) - 1])
    yield year and year + month + day
    for each_day in (day, day.lstrip("0")):
        for each_month in (month, month.lstrip("0"), name, name[:3], name[:4]):
            for each_year in (year, year[2:], ""):
                if each_month.isdigit():
                    for first, second in permutations((each_day, each_month)):
                        yield "slash".join(filter(None, (first, second, each_year)))
                # Few digits alone may be any number.
                if not each_month.isdigit() or len(each_day + each_month + each_year) > 5:
                    yield each_day + each_month + each_year
                    yield each_month + each_day + each_year


def _short_date_forms(year: str, month: str, day: str) -> Iterator[tuple[str, Condition]]:
    """Yield the forms whose few digits are a date only if they are apart, as in `3/9/85`."""
    for each_day in (day, day.lstrip("0")):
        for each_month in (month, month.lstrip("0")):
            for parts in ([each_day, each_month], [each_month, each_day]):
                yield "".join(parts), _has_slash
                if year:
                    yield "".join(parts) + year[2:], _has_three_parts
            if year:
                yield year + each_month + each_day, _has_three_parts


def _has_slash(units: list[Unit], said: str) -> bool:
    return len(units) == 2 and "/" in said


def _has_three_parts(units: list[Unit], said: str) -> bool:
    return len(units) == 3


def _is_ordinary(units: list[Unit], item: Item, text: str, folded: str) -> bool:
    """Whether some units of talk only happen to have the characters of an item."""
    start, end = units[0].start, units[-1].end
    if all(unit.is_dictated for unit in units):
        return len(join_units(units)) < 3
    if not all(unit.chars in _ORDINARY for unit in units):
        is_split = " " in text[start:end] and len(item.form.words) == 1
        return is_split and len(join_units(units)) < _MIN_SPLIT_CHARS
    previous = _PREVIOUS_WORD.search(folded, max(start - 20, 0), start)
    if (
        text[start].isupper()
        and text[start - 2 : start].endswith(" ")
        and text[start - 2] not in ".?!"
    ):
        return text[start:end].isupper()
    if folded[start:end] not in ("will", "may"):
        return True
    # As a verb, it has a word after it, and nearly always a stop word on one side.
    following = _NEXT_WORD.match(folded, end)
    return bool(following) and any(word and word[1] in STOP_WORDS for word in (previous, following))
