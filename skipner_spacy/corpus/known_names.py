"""Names whose labels are known from their concepts, and correcting silver data with them.

A pipeline that was trained on news takes films for companies, and misses many titles outright.
"""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE
from spacy.tokens import Doc

from skipner_spacy.core.arrays import Bools
from skipner_spacy.core.conventions import IOB_BEGIN, IOB_INSIDE, IOB_OUTSIDE, IOB_UNSET
from skipner_spacy.core.storage import pack_lines
from skipner_spacy.core.words import CASELESS, MARK, TITLE, word_key
from skipner_spacy.knowledge.taxonomy import Pair
from skipner_spacy.lexicon.phrases import Matcher, hash_pieces, phrase_key
from skipner_spacy.model.span_classifier import Hierarchy
from skipner_spacy.model.table import Spelling, Table
from skipner_spacy.pipeline.tables import docs_to_table

# A capitalised word is trusted to be no name if it is left unlabelled so often, as `Monday` is.
_MIN_PLAIN_SHARE = 0.8
_MIN_PLAIN_COUNT = 5
_MAX_LINK_WORDS = 2  # `of the`, between two capitalised words


class KnownNames:
    """Names, with the labels that their concepts give them."""

    def __init__(
        self,
        pairs: Iterable[Pair],
        concepts: Mapping[str, Iterable[str]],
        *,
        person: str | None,
        hierarchy: Hierarchy,
        sure: Collection[str] = (),
    ) -> None:
        """`concepts` lists those of each label. Names with other concepts are left out.

        `person` is the label of people, whose first names and surnames are not known names.
        `hierarchy` says which labels are of one kind, between which a known name does not decide.
        A name with one of the concepts `sure` takes its label even if it is a single word.
        """
        self._kinds = {fine: coarse for coarse, fines in hierarchy.items() for fine in fines}
        self._person = person
        labels = {concept: label for label, listed in concepts.items() for concept in listed}
        self._sure: dict[str, set[str]] = {}
        self.labels: dict[str, set[str]] = defaultdict(set)
        for name, concept in pairs:
            if label := labels.get(concept):
                # People say `Portsmouth` for `Portsmouth, Ohio`; corpora disagree on `the`.
                key = phrase_key(name.partition(",")[0]).removeprefix(" the ").strip()
                if key:
                    self.labels[f" {key}"].add(label)
                    if concept in sure:
                        self._sure[f" {key}"] = {label}
        self.labels |= self._sure

    def write_lists(self, folder: Path) -> None:
        """Write a list of names for each kind of label, as the setting `names` reads them."""
        lists = defaultdict(list)
        for key, labels in sorted(self.labels.items()):
            for kind in self._kinds_of(labels):
                lists[kind].append(key.strip())
        for kind, names in lists.items():
            (folder / f"{kind}.txt").write_text("\n".join(names), encoding="utf-8")

    def people(self) -> list[str]:
        """Return the known names of people, in lower case."""
        return sorted(key.strip() for key, labels in self.labels.items() if self._person in labels)

    def _kinds_of(self, labels: Iterable[str]) -> set[str]:
        return {self._kinds.get(label, label) for label in labels}

    def correct(self, docs: Sequence[Doc], *, doubts_words: bool) -> None:
        """Label the known names in cased docs, and mark unlabelled runs of capitals as unknown.

        With `doubts_words`, so are single words: a model then finds more names, and more wrongly.
        """
        if not docs:
            return
        table = docs_to_table(docs)
        spelling = table.spelling()
        strings = docs[0].vocab.strings
        iobs, types = table.iobs, table.ent_types
        for start, end, key in self._find(table, spelling):
            labels = self.labels[key]
            is_entity = iobs[start] == IOB_BEGIN and (iobs[start + 1 : end] == IOB_INSIDE).all()
            given = strings[int(types[start])] if is_entity else None
            is_single = end - start == 1 and key not in self._sure
            kinds = self._kinds_of(labels)
            if given and self._kinds_of([given]) <= kinds:
                continue
            # With a hierarchy, a label outside it is no name: `Friday` is a date, not the film.
            is_no_name = given is None or (self._kinds and given not in self._kinds)
            if is_single and (is_no_name or given == self._person):
                continue
            if is_single or len(kinds) > 1:
                iobs[start:end], types[start:end] = IOB_UNSET, 0
            else:
                iobs[start:end], types[start:end] = IOB_INSIDE, strings.add(min(labels))
                iobs[start] = IOB_BEGIN
        iobs[_doubtful_capitals(table, spelling, doubts_words)] = IOB_UNSET
        cuts = np.cumsum([len(doc) for doc in docs])[:-1]
        arrays: list[Any] = np.split(np.column_stack([iobs, types]), cuts)
        for doc, array in zip(docs, arrays, strict=True):
            doc.from_array([ENT_IOB, ENT_TYPE], array)

    @functools.cached_property
    def _matcher(self) -> Matcher:
        return Matcher(pack_lines(list(self.labels)))

    def _find(self, table: Table, spelling: Spelling) -> list[tuple[int, int, str]]:
        """Return the known names that are written as names, and are no part of a longer one."""
        pieces = hash_pieces(list(map(word_key, spelling.texts)))
        matches = self._matcher.find(pieces[spelling.types])
        firsts, ends = matches[:, 0], matches[:, 1]
        is_capital, is_chosen = _capitals(spelling)
        # One more row, for a name at either end of the table.
        is_chosen, goes_on = (np.append(of, False) for of in (is_chosen, table.iobs == IOB_INSIDE))
        n_marks = np.r_[0, np.cumsum(spelling.cases <= MARK)]
        matches = matches[
            is_capital[firsts]
            & (is_capital[ends - 1] | (spelling.cases[ends - 1] == CASELESS))
            & (is_chosen[firsts] | is_chosen[ends - 1] | (table.ent_types[firsts] != 0))
            & ~(is_chosen[firsts - 1] | goes_on[firsts] | is_chosen[ends] | goes_on[ends])
            & (n_marks[ends] - n_marks[firsts] <= 1)
            & (table.documents[firsts] == table.documents[ends - 1])
        ]
        keys = list(self.labels)
        found: list[tuple[int, int, str]] = []
        for start, end, name in matches[np.lexsort((-matches[:, 1], matches[:, 0]))].tolist():
            if not found or start >= found[-1][1]:
                found.append((start, end, keys[name]))
        return found


def _capitals(spelling: Spelling) -> tuple[Bools, Bools]:
    """Return the tokens with a capital, and those of them that do not merely start a sentence."""
    is_capital = spelling.cases >= TITLE
    return is_capital, is_capital & ~spelling.is_initial


def _doubtful_capitals(table: Table, spelling: Spelling, doubts_words: bool) -> Bools:
    """Return the unlabelled tokens that look like part of a name: `Silence of the Lambs`."""
    is_outside = table.iobs == IOB_OUTSIDE
    is_capital, is_chosen = _capitals(spelling)
    missed = is_chosen & is_outside
    doubtful = missed & (np.roll(missed, 1) | np.roll(missed, -1))
    if doubts_words:
        n_chosen, n_missed = (np.bincount(spelling.types, of) for of in (is_chosen, missed))
        is_plain = (n_chosen >= _MIN_PLAIN_COUNT) & (n_missed >= _MIN_PLAIN_SHARE * n_chosen)
        doubtful |= missed & ~is_plain[spelling.types]
    doubtful |= is_capital & is_outside & np.roll(doubtful, -1)
    places = np.flatnonzero(doubtful)
    for step in range(1, _MAX_LINK_WORDS + 1):
        gaps = np.diff(places)
        doubtful[places[:-1][(gaps > step) & (gaps <= _MAX_LINK_WORDS + 1)] + step] = True
    return doubtful & is_outside
