"""Columns that come from capitals, read in the light of how the text uses them.

A lower-case word is hardly ever a name in edited text, and says nothing in a recogniser's output.
So a token's `case` holds its own case only where its sequence shows that case is in use. All
other tokens, in lower case or in capitals, have one and the same value.
"""

import numpy as np

from skipner_spacy.core.arrays import Bools, Hashes, Ints
from skipner_spacy.core.jit import kernel
from skipner_spacy.core.words import CASE_NAMES, LOWER, MARK, MIXED, STOP, TITLE, UPPER, word_case
from skipner_spacy.features.columns.base import Cells, Columns, TokenColumn, View, WordColumn, Words
from skipner_spacy.features.columns.mentions import find_larger
from skipner_spacy.features.tokens import Tokens

# A code of `case` is one of the first two, or a word's case plus the flags.
_PADDING, _UNCASED = 128, 129
_CASE_BITS = 7
_INITIAL = 8  # any word would be capitalised here
_AMONG_CAPITALS = 16  # another word of the sequence is capitalised by choice
_CASED_DOCUMENT = 32
_PLAIN_BITS = _PADDING | _INITIAL | _CASE_BITS
# A document is cased if at least this share of its words are capitalised by choice.
_MIN_CAPITALS = 0.005
# A list of names has many capitals too. Only in Title Case is such a share of them on these words.
_MIN_FUNCTION_WORDS = 0.05
_FUNCTION_WORDS = frozenset(
    """a about an and are as at be but by can did do for from had has have he her here his how if in
    is it just me my no not of on or our she so that the their them there they this to uh um up was
    we were what when where who with would yeah yes you your""".split()  # noqa: SIM905
)


def case_codes(tokens: Tokens, cases: Hashes, are_function_words: Hashes | None = None) -> Hashes:
    """Return the columns `case` and `plain_case` and the writer's choices, as three rows.

    `cases` has each token's `word_case`. Given the function words, Title Case counts as lower case.
    """
    codes = np.empty((3, len(cases)), dtype=np.uint64)
    counts = np.zeros((len(tokens.bounds), MIXED + 1), dtype=np.int64)
    totals, bounds, documents = tokens.by_document("case", 5), tokens.bounds, tokens.documents
    if are_function_words is not None:
        _lower_titles(cases, are_function_words, bounds, documents, totals)
    _case_codes(cases, bounds, documents, counts, totals, _CHOICES, codes)
    return codes


def chosen_cases(codes: Hashes) -> Ints:
    """Return the case of the words in cased documents where it is the writer's choice, else 0."""
    is_chosen: Bools = codes & np.uint64(_PADDING | _INITIAL | _CASED_DOCUMENT) == _CASED_DOCUMENT
    cases = (codes & np.uint64(_CASE_BITS)).astype(np.uint8)
    return cases * (is_chosen & (cases >= LOWER))


def is_cased(codes: Hashes) -> Bools:
    """Return the tokens of documents that use capitals."""
    return codes & np.uint64(_PADDING | _CASED_DOCUMENT) == _CASED_DOCUMENT


@kernel
def _case_codes(
    cases: Hashes,
    bounds: Ints,
    documents: Ints,
    counts: Ints,
    totals: Ints,
    choices: Ints,
    codes: Hashes,
) -> None:
    """`counts[s]` counts a sequence's tokens by case, and at 0 its chosen capitals."""
    for i in range(len(cases)):
        codes[0, i], codes[1, i], codes[2, i] = _PADDING, _PADDING, 0
    for s in range(len(bounds)):
        for i in range(bounds[s, 0], bounds[s, 1]):
            counts[s, cases[i]] += 1
            counts[s, 0] += cases[i] >= TITLE and cases[i - 1] != STOP
        if counts[s, LOWER] + counts[s, TITLE] > 0:
            totals[documents[s], 0] += counts[s, 0]
            totals[documents[s], 1] += bounds[s, 1] - bounds[s, 0]
    for s in range(len(bounds)):
        in_cased = totals[documents[s], 0] > _MIN_CAPITALS * totals[documents[s], 1]
        n_titles = counts[s, TITLE] + counts[s, MIXED]
        if counts[s, LOWER] == 0:
            shows_case = n_titles > 0
        else:
            is_punctuated = counts[s, STOP] + counts[s, MARK] > 0
            shows_case = n_titles + counts[s, UPPER] > 0 or (in_cased and is_punctuated)
        for i in range(bounds[s, 0], bounds[s, 1]):
            is_initial = cases[i - 1] == STOP
            n_others = counts[s, 0] - (cases[i] >= TITLE and not is_initial)
            flags = _INITIAL * is_initial + _AMONG_CAPITALS * (n_others > 0)
            code = (
                np.int64(cases[i]) + flags + _CASED_DOCUMENT * in_cased if shows_case else _UNCASED
            )
            codes[0, i], codes[1, i], codes[2, i] = code, code & _PLAIN_BITS, choices[code]


def _read_word_cases(words: Words) -> Cells:
    return Cells(np.fromiter(map(word_case, words.texts), dtype=np.uint64))


def _describe_case(view: View, position: int) -> str:
    code = int(view["case"].codes[position])
    if code >= _PADDING:
        return "edge of the utterance" if code == _PADDING else "word is in text without case"
    case = CASE_NAMES.get(code & _CASE_BITS, "without case")
    return f"word is {case}" + (" at the start of a sentence" if code & _INITIAL else "")


def _read_function_words(words: Words) -> Cells:
    return Cells(np.fromiter(map(_FUNCTION_WORDS.__contains__, words.keys), dtype=np.uint64))


@kernel
def _lower_titles(
    cases: Hashes, are_function_words: Hashes, bounds: Ints, documents: Ints, totals: Ints
) -> None:
    """From column 2, `totals` counts lower-case words, capitalised ones and such function words."""
    for s in range(len(bounds)):
        for i in range(bounds[s, 0], bounds[s, 1]):
            totals[documents[s], 2] += cases[i] == LOWER
            if cases[i] == TITLE and cases[i - 1] != STOP:
                totals[documents[s], 3] += 1
                totals[documents[s], 4] += are_function_words[i] != 0
    for s in range(len(bounds)):
        n_lower, n_titles = totals[documents[s], 2], totals[documents[s], 3]
        if 2 * n_lower < n_titles and totals[documents[s], 4] > _MIN_FUNCTION_WORDS * n_titles:
            for i in range(bounds[s, 0], bounds[s, 1]):
                cases[i] = min(cases[i], np.uint64(LOWER))


# For each code of `case`: 1 if the writer chose lower case, 2 if capitals, and 0 without a choice.
_CHOICES = np.digitize(chosen_cases(np.arange(_UNCASED + 1, dtype=np.uint64)), [LOWER, TITLE])


def _describe_case_elsewhere(view: View, position: int) -> str:
    case = LOWER if view["case_elsewhere"].codes[position] == 1 else TITLE
    return f"word is {CASE_NAMES[case]} elsewhere in the text"


def case_columns(*, lowers_title_case: bool) -> Columns:
    """Return the columns of case."""

    def read(view: View) -> tuple[Cells, ...]:
        tokens = view.tokens
        are_function_words = view["function_word"].codes if lowers_title_case else None
        codes = case_codes(tokens, view["word_case"].codes, are_function_words)
        return Cells(codes[0]), Cells(codes[1]), Cells(codes[2])

    def read_elsewhere(view: View) -> Cells:
        """For words whose own case says nothing: 1 if the doc has them in lower case, 2 if not."""
        tokens, choices = view.tokens, view.once(read, read, view)[2].codes
        larger = np.zeros(len(choices), dtype=np.uint64)
        if (n_choices := int(np.count_nonzero(choices))) or tokens.memory:
            cells = tokens.word_table("case_elsewhere", n_choices)
            find_larger(view["word"].codes, tokens.bounds, tokens.documents, choices, cells, larger)
        return Cells(larger)

    needs = ("word_case", "function_word") if lowers_title_case else ("word_case",)
    return {
        "word_case": WordColumn(_read_word_cases, lambda text, _: text),
        "function_word": WordColumn(_read_function_words, lambda text, _: text),
        "case": TokenColumn(lambda view: view.once(read, read, view)[0], _describe_case, needs),
        "plain_case": TokenColumn(
            lambda view: view.once(read, read, view)[1], _describe_case, needs
        ),
        "case_elsewhere": TokenColumn(read_elsewhere, _describe_case_elsewhere, (*needs, "word")),
    }
