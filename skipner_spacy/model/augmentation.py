"""Copies of cased training text as recognisers and hurried typists would write it."""

from collections import ChainMap
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Bools, Ints
from skipner_spacy.core.conventions import IOB_BEGIN, IOB_INSIDE
from skipner_spacy.core.hashing import hash_strings
from skipner_spacy.core.words import CASELESS, LOWER, TITLE, UPPER
from skipner_spacy.model.masks import is_preset
from skipner_spacy.model.table import Table


class Style(NamedTuple):
    keeps_marks: bool = False
    keeps_initials: bool = False  # the capital that starts a sentence
    keeps_capitals: bool = False
    runs_on: bool = False  # no breaks between utterances
    spells_acronyms: bool = False  # `i b m`


# Docs take these in turn.
STYLES = [
    Style(),
    Style(runs_on=True),
    Style(spells_acronyms=True),
    Style(keeps_marks=True),
    Style(runs_on=True, spells_acronyms=True),
    Style(keeps_marks=True, keeps_initials=True),
    Style(),
    Style(runs_on=True),
    Style(spells_acronyms=True),
    Style(keeps_initials=True, keeps_capitals=True),
    Style(keeps_marks=True, keeps_capitals=True, spells_acronyms=True),
]
_SIGNS = frozenset("%$€£¥₹")
_MAX_ACRONYM = 4
_RUN_ON_SEQUENCES = 8


def with_spoken_copies(table: Table, first_style: int = 0) -> Table:
    """Return the table, followed by a restyled copy of each doc that has both cases."""
    texts, types, cases, is_initial = table.spelling()

    def in_document(found: Bools) -> Bools:
        return (np.bincount(table.documents, found) > 0)[table.documents]

    copied = np.flatnonzero(in_document(cases >= TITLE) & in_document(cases == LOWER))
    styles = Style(*np.array(STYLES)[(table.documents[copied] + first_style) % len(STYLES)].T)
    types, cases, is_initial = types[copied], cases[copied], is_initial[copied]

    def of_text(test: Callable[[str], bool]) -> Bools:
        return np.array(list(map(test, texts)), dtype=bool)[types]

    is_lowered = ~(
        styles.keeps_capitals | styles.keeps_initials & (is_initial | (cases == CASELESS))
    )
    is_spelt = styles.spells_acronyms & (cases == UPPER) & of_text(_is_acronym)
    # Part 0 of a text is all of it, and part k its letter k. Each is listed as it is, then lowered.
    letters = ([_letters(text)[k : k + 1] for text in texts] for k in range(_MAX_ACRONYM))
    respelt = [text for part in (texts, *letters) for text in (*part, *map(str.lower, part))]
    n_copies = np.where(is_spelt, np.array([len(_letters(text)) for text in texts])[types], 1)
    places: Ints = np.arange(n_copies.sum()) - (np.cumsum(n_copies) - n_copies).repeat(n_copies)
    forms = (2 * is_spelt + is_lowered).repeat(n_copies) + 2 * places
    hashes = hash_strings(respelt)

    both = table.take(np.concatenate([np.arange(len(table.orths)), copied.repeat(n_copies)]))
    copy = slice(len(table.orths), None)
    both.orths[copy] = hashes[types.repeat(n_copies) + forms * len(texts)]
    # Without its sign, `50%` would teach that a bare number is a percentage.
    is_sign = of_text(_SIGNS.__contains__) & is_preset(table.iobs[copied])
    both.is_word[copy] &= (styles.keeps_marks | is_sign | (cases >= CASELESS)).repeat(n_copies)
    both.iobs[copy][(places > 0) & (both.iobs[copy] == IOB_BEGIN)] = IOB_INSIDE
    is_joined = styles.runs_on & (np.cumsum(table.breaks[copied]) % _RUN_ON_SEQUENCES > 0)
    both.breaks[copy] &= ~is_joined.repeat(n_copies) & (places == 0)
    both.documents[copy] += table.documents[-1] + 1
    both.breaks[1:] |= both.documents[1:] != both.documents[:-1]
    stores: list[Any] = [dict(zip(hashes.tolist(), respelt, strict=True)), table.strings]
    return replace(both, strings=ChainMap(*stores))


def _letters(text: str) -> str:
    return text.replace(".", "")


def _is_acronym(text: str) -> bool:
    return _letters(text).isalpha() and len(_letters(text)) <= _MAX_ACRONYM
