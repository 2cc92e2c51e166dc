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
from skipner_spacy.features.columns.mentions import larger_elsewhere
from skipner_spacy.features.tokens import Tokens

# A code of `case` is one of the first two, or a word's case plus the flags.
_PADDING, _UNCASED = 128, 129
_CASE_BITS = 7
_INITIAL = 8  # any word would be capitalised here
_AMONG_CAPITALS = 16  # another word of the sequence is capitalised by choice
_CASED_DOCUMENT = 32
_PLAIN_BITS = np.uint64(_PADDING | _INITIAL | _CASE_BITS)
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
    """Return the column `case`, given each token's `word_case`."""
    codes = np.empty(len(cases), dtype=np.uint64)
    codes.fill(_PADDING)
    counts = np.zeros((len(tokens.bounds), MIXED + 1), dtype=np.int64)
    totals = tokens.by_document("case", 2)
    _case_codes(cases.view(np.int64), tokens.bounds, tokens.documents, counts, totals, codes)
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
    cases: Ints, bounds: Ints, documents: Ints, counts: Ints, totals: Ints, codes: Hashes
) -> None:
    """`counts[s]` counts a sequence's tokens by case, and at 0 its chosen capitals."""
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
            codes[i] = cases[i] + flags + _CASED_DOCUMENT * in_cased if shows_case else _UNCASED


def _read_word_cases(words: Words) -> Cells:
    return Cells(np.fromiter(map(word_case, words.texts), dtype=np.uint64))


def _describe_case(view: View, position: int) -> str:
    code = int(view["case"].codes[position])
    if code >= _PADDING:
        return "edge of the utterance" if code == _PADDING else "word is in text without case"
    case = CASE_NAMES.get(code & _CASE_BITS, "without case")
    return f"word is {case}" + (" at the start of a sentence" if code & _INITIAL else "")


def _read_case(view: View) -> Cells:
    return Cells(case_codes(view.tokens, view["word_case"].codes))


def _read_function_words(words: Words) -> Cells:
    return Cells(np.fromiter(map(_FUNCTION_WORDS.__contains__, words.keys), dtype=np.uint64))


def _read_case_without_titles(view: View) -> Cells:
    """Capitals say nothing in a document that has one on nearly every word."""
    tokens, cases = view.tokens, view["word_case"].codes
    totals = tokens.by_document("title case", 3)
    are_function_words = view["function_word"].codes
    _lower_titles(cases.view(np.int64), are_function_words, tokens.bounds, tokens.documents, totals)
    return Cells(case_codes(tokens, cases))


@kernel
def _lower_titles(
    cases: Ints, are_function_words: Hashes, bounds: Ints, documents: Ints, totals: Ints
) -> None:
    """`totals` counts a document's lower-case words, capitalised words and such function words."""
    for s in range(len(bounds)):
        for i in range(bounds[s, 0], bounds[s, 1]):
            totals[documents[s], 0] += cases[i] == LOWER
            if cases[i] == TITLE and cases[i - 1] != STOP:
                totals[documents[s], 1] += 1
                totals[documents[s], 2] += are_function_words[i] != 0
    for s in range(len(bounds)):
        n_lower, n_titles = totals[documents[s], 0], totals[documents[s], 1]
        if 2 * n_lower < n_titles and totals[documents[s], 2] > _MIN_FUNCTION_WORDS * n_titles:
            for i in range(bounds[s, 0], bounds[s, 1]):
                cases[i] = LOWER if cases[i] >= TITLE else cases[i]


def _read_plain_case(view: View) -> Cells:
    return Cells(view["case"].codes & _PLAIN_BITS)


# For each code of `case`: 1 if the writer chose lower case, 2 if capitals, and 0 without a choice.
_CHOICES = np.digitize(chosen_cases(np.arange(_UNCASED + 1, dtype=np.uint64)), [LOWER, TITLE])


def _read_case_elsewhere(view: View) -> Cells:
    """For words whose own case says nothing: 1 if the doc has them in lower case, 2 capitalised."""
    choices = _CHOICES.take(view["case"].codes.view(np.int64))
    return Cells(larger_elsewhere(view, "case_elsewhere", choices.view(np.uint64)))


def _describe_case_elsewhere(view: View, position: int) -> str:
    case = LOWER if view["case_elsewhere"].codes[position] == 1 else TITLE
    return f"word is {CASE_NAMES[case]} elsewhere in the text"


CASING: Columns = {
    "word_case": WordColumn(_read_word_cases, lambda text, _: text),
    "case": TokenColumn(_read_case, _describe_case, needs=("word_case",)),
    "plain_case": TokenColumn(_read_plain_case, _describe_case, needs=("case",)),
    "case_elsewhere": TokenColumn(
        _read_case_elsewhere, _describe_case_elsewhere, needs=("case", "word")
    ),
}

# These replace the columns of their names, for a model that reads Title Case as lower case.
WITHOUT_TITLE_CASE: Columns = {
    "function_word": WordColumn(_read_function_words, lambda text, _: text),
    "case": TokenColumn(_read_case_without_titles, _describe_case, ("word_case", "function_word")),
}
