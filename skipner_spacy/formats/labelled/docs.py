"""Building a labelled `Doc` from sequences of words, and finding its sequences again."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from skipner_spacy.core.conventions import BREAK, IOB_INSIDE, MARKED_LABELS
from skipner_spacy.core.sequences import find_blank_lines

_OPENING = frozenset("([{“¿¡")
_CLOSING = frozenset(",;:!?)]}”")
_CLITICS = frozenset(["n't", "'s", "'m", "'d", "'re", "'ve", "'ll"])
_FUSED = frozenset([("gon", "na"), ("got", "ta")])


def make_doc(
    vocab: Vocab, sequences: list[list[str]], entities: list[tuple[int, int, int, str]]
) -> Doc:
    """Return one `Doc` with a `BREAK` between sequences and every other token outside entities.

    An entity is (sequence, start, end, label), with token positions inside its sequence.
    """
    words: list[str] = []
    spaces: list[bool] = []
    offsets = []
    for sequence in sequences:
        if words and sequence:
            words.append(BREAK)
            spaces.append(False)
        offsets.append(len(words))
        if sequence:
            words += sequence
            spaces += [*(not _joins(*pair) for pair in pairwise(sequence)), False]
    doc = Doc(vocab, words=words, spaces=spaces)
    spans = []
    for i, start, end, label in entities:
        if not 0 <= start < end <= len(sequences[i]):
            raise ValueError(
                f"The {label} entity at tokens {start} to {end} does not fit in sequence {i}, "
                f"which has {len(sequences[i])} tokens."
            )
        spans.append(Span(doc, offsets[i] + start, offsets[i] + end, label))
    doc.set_ents(spans, default="outside")
    return doc


def _joins(left: str, right: str) -> bool:
    """Whether two tokens are written together, and spaCy's tokenizer would part them again."""
    if right in _CLOSING or left in _OPENING:
        return left[-1].isalnum() or right[0].isalnum()
    if right == ".":
        # The tokenizer keeps the stop on an initial or an abbreviation.
        is_word = len(left) > 1 and left.isalnum()
        return is_word and f"{left}." not in TOKENIZER_EXCEPTIONS
    ending = right.lower().replace("’", "'")
    if ending in _CLITICS or (left.lower(), ending) in _FUSED:
        return left + right in TOKENIZER_EXCEPTIONS or (ending == "'s" and left.isalnum())
    return False


def number_sequences(doc: Doc) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the positions of the tokens that are not whitespace, and their sequences' numbers.

    The numbers rise but may skip. A break inside an entity does not count.
    """
    values: Any = doc.to_array(["ORTH", "SENT_START", "ENT_IOB"]).reshape(-1, 3)
    orths, starts, iobs = values.T
    # A bare `Vocab` does not set IS_SPACE.
    types, inverse = np.unique(orths, return_inverse=True)
    is_space = np.array([doc.vocab.strings[orth].isspace() for orth in types.tolist()], bool)[
        inverse
    ]
    breaks = starts == 1
    breaks[find_blank_lines(orths, is_space, doc.vocab.strings)] = True
    breaks &= iobs != IOB_INSIDE
    positions = np.flatnonzero(~is_space)
    return positions, np.cumsum(breaks)[positions]


def split_sequences(doc: Doc) -> list[Span]:
    """Return the doc's sequences, without the whitespace at their ends."""
    positions, numbers = number_sequences(doc)
    runs = np.split(positions, np.flatnonzero(np.diff(numbers)) + 1)
    return [doc[int(run[0]) : int(run[-1]) + 1] for run in runs if len(run)]


def copy_marked_labels(source: Doc, target: Doc) -> Doc:
    """Return `target`, now marking the same labels as `source`."""
    if MARKED_LABELS in source.user_data:
        target.user_data[MARKED_LABELS] = list(source.user_data[MARKED_LABELS])
    return target


def join_docs(docs: list[Doc]) -> Doc:
    """Return labelled docs as one, with a `BREAK` between them; it marks the first's labels."""
    gap = make_doc(docs[0].vocab, [[BREAK]], [])
    pieces = [piece for doc in docs for piece in (gap, doc)][1:]
    joined = Doc.from_docs(  # type: ignore[call-arg]
        pieces, ensure_whitespace=False, attrs=["ENT_IOB", "ENT_TYPE"], exclude=["user_data"]
    )
    return copy_marked_labels(docs[0], joined)
