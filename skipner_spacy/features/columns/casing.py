"""Columns that come from capitals, read in the light of how the text uses them.

A lower-case word is hardly ever a name in edited text, and says nothing in a recogniser's output.
So a token's `case` holds its own case only where its sequence shows that case is in use. All
other tokens, in lower case or in capitals, have one and the same value.
"""

from typing import Any

import numpy as np

from skipner_spacy.core.arrays import Bools, Hashes, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.lanes import get, put
from skipner_spacy.core.words import CASE_NAMES, LOWER, MARK, MIXED, STOP, TITLE, UPPER, word_case
from skipner_spacy.features.columns.base import (
    Columns,
    Reader,
    TokenColumn,
    View,
    WordColumn,
    Words,
)
from skipner_spacy.features.columns.mentions import find_larger
from skipner_spacy.features.tokens import Tokens

# A code of `case` is one of the first two, or a word's case plus the flags.
_PADDING, _UNCASED = 128, 129
_CASE_BITS = 7
_INITIAL = 8  # any word would be capitalised here
_AMONG_CAPITALS = 16  # another word of the sequence is capitalised by choice
_CASED_DOCUMENT = 32
_PLAIN_BITS = _PADDING | _INITIAL | _CASE_BITS
# A document's counts. The first three tell Title Case, and the others whether it is cased.
_N_LOWER, _N_TITLES, _N_FUNCTION_WORDS, _N_CAPITALS, _N_TOKENS = range(_N_TOTALS := 5)
# A document is cased if at least this share of its words are capitalised by choice.
_MIN_CAPITALS = 0.005
# A list of names has many capitals too. Only in Title Case is such a share of them on these words.
_MIN_FUNCTION_WORDS = 0.05
_FUNCTION_WORDS = frozenset(
    """a about an and are as at be but by can did do for from had has have he her here his how if in
    is it just me my no not of on or our she so that the their them there they this to uh um up was
    we were what when where who with would yeah yes you your""".split()  # noqa: SIM905
)


def case_codes(tokens: Tokens, cases: Hashes) -> Hashes:
    """Return the columns `case`, `plain_case` and `case_choice`, given each token's `word_case`."""
    codes = np.zeros((3, len(cases)), np.uint64)
    _write_cases(tokens, cases, cases[:0], codes)
    return codes


def chosen_cases(codes: Hashes) -> Ints:
    """Return the case of the words in cased documents where it is the writer's choice, else 0."""
    is_chosen: Bools = codes & np.uint64(_PADDING | _INITIAL | _CASED_DOCUMENT) == _CASED_DOCUMENT
    cases = (codes & np.uint64(_CASE_BITS)).astype(np.uint8)
    return cases * (is_chosen & (cases >= LOWER))


def is_cased(codes: Hashes) -> Bools:
    """Return the tokens of documents that use capitals."""
    return codes & np.uint64(_PADDING | _CASED_DOCUMENT) == _CASED_DOCUMENT


def _write_cases(tokens: Tokens, cases: Hashes, are_function_words: Hashes, codes: Hashes) -> None:
    totals = tokens.by_document("case", _N_TOTALS)
    _mark_cases(cases, are_function_words, tokens.bounds, tokens.documents, totals, _CHOICES, codes)


@kernel
def _mark_cases(
    cases: Hashes,
    are_function_words: Hashes,
    bounds: Ints,
    documents: Ints,
    totals: Ints,
    choices: Ints,
    codes: Hashes,
) -> None:
    """Three passes: lower Title Case, count each document's capitals, and write the codes.

    Title Case is left as it is if `are_function_words` is empty.
    """
    for s in range(len(bounds) if len(are_function_words) else 0):
        n_lower = n_titles = n_function_words = 0
        for i in range(bounds[s, 0], bounds[s, 1]):
            is_title = (get(cases, i) == TITLE) & (get(cases, i - 1) != STOP)
            n_lower += get(cases, i) == LOWER
            n_titles += is_title
            n_function_words += is_title & (get(are_function_words, i) != 0)
        total = totals[documents[s]]
        total[_N_LOWER] += n_lower
        total[_N_TITLES] += n_titles
        total[_N_FUNCTION_WORDS] += n_function_words
    for i in range(len(cases)):
        put(codes, i, _PADDING)
        put(codes, len(cases) + i, _PADDING)
    for s in range(len(bounds)):
        total = totals[documents[s]]
        is_title_case = 2 * total[_N_LOWER] < total[_N_TITLES] and (
            total[_N_FUNCTION_WORDS] > _MIN_FUNCTION_WORDS * total[_N_TITLES]
        )
        seen: Any = 0  # a bit for each case
        n_capitals: Any = 0
        for i in range(bounds[s, 0], bounds[s, 1]):
            if is_title_case and get(cases, i) > LOWER:
                put(cases, i, LOWER)
            seen |= 1 << np.int64(get(cases, i))
            n_capitals += (get(cases, i) >= TITLE) & (get(cases, i - 1) != STOP)
        if seen & (1 << LOWER | 1 << TITLE):
            total[_N_CAPITALS] += n_capitals
            total[_N_TOKENS] += bounds[s, 1] - bounds[s, 0]
        # The last pass finds these where the sequence's own codes will go.
        put(codes, bounds[s, 0], seen)
        put(codes, len(cases) + bounds[s, 0], n_capitals)
    for s in range(len(bounds)):
        start, total = bounds[s, 0], totals[documents[s]]
        seen, n_capitals = np.int64(get(codes, start)), np.int64(get(codes, len(cases) + start))
        in_cased = total[_N_CAPITALS] > _MIN_CAPITALS * total[_N_TOKENS]
        signs = 1 << TITLE | 1 << MIXED
        if seen & 1 << LOWER:
            signs |= 1 << UPPER | (1 << STOP | 1 << MARK) * in_cased
        for i in range(start, bounds[s, 1]):
            case, is_initial = np.int64(get(cases, i)), get(cases, i - 1) == STOP
            has_others = n_capitals > ((case >= TITLE) & (not is_initial))
            flags = _INITIAL * is_initial + _AMONG_CAPITALS * has_others
            code = case + flags + _CASED_DOCUMENT * in_cased if seen & signs else _UNCASED
            put(codes, i, code)
            put(codes, len(cases) + i, code & _PLAIN_BITS)
            put(codes, 2 * len(cases) + i, get(choices, code))


def _read_word_cases(words: Words) -> list[int]:
    return list(map(word_case, words.texts))


def _describe_case(view: View, position: int) -> str:
    code = int(view["case"][position])
    if code >= _PADDING:
        return "edge of the utterance" if code == _PADDING else "word is in text without case"
    case = CASE_NAMES.get(code & _CASE_BITS, "without case")
    return f"word is {case}" + (" at the start of a sentence" if code & _INITIAL else "")


def _read_function_words(words: Words) -> list[int]:
    return list(map(_FUNCTION_WORDS.__contains__, words.keys))


# For each code of `case`: 1 if the writer chose lower case, 2 if capitals, and 0 without a choice.
_CHOICES = np.digitize(chosen_cases(np.arange(_UNCASED + 1, dtype=np.uint64)), [LOWER, TITLE])


def _describe_case_elsewhere(view: View, position: int) -> str:
    case = LOWER if view["case_elsewhere"][position] == 1 else TITLE
    return f"word is {CASE_NAMES[case]} elsewhere in the text"


def _read_elsewhere(view: View, codes: Hashes) -> None:
    """For words whose own case says nothing: 1 if the doc has them in lower case, 2 if not."""
    find_larger(view, "case_elsewhere", view["case_choice"], codes[0])


def case_columns(*, lowers_title_case: bool) -> Columns:
    """Return the columns of case."""

    def read(view: View, codes: Hashes) -> None:
        cases = view["word_case"]
        are_function_words = view["function_word"] if lowers_title_case else cases[:0]
        _write_cases(view.tokens, cases, are_function_words, codes)

    reader = Reader(
        read, 3, ("word_case", "function_word") if lowers_title_case else ("word_case",)
    )
    elsewhere = Reader(_read_elsewhere, needs=("case_choice", "word"))
    return {
        "word_case": WordColumn(_read_word_cases, lambda text, _: text),
        "function_word": WordColumn(_read_function_words, lambda text, _: text),
        **{
            name: TokenColumn(reader, _describe_case, row)
            for row, name in enumerate(["case", "plain_case", "case_choice"])
        },
        "case_elsewhere": TokenColumn(elsewhere, _describe_case_elsewhere),
    }
