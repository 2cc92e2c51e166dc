"""The tokens of some docs as arrays, and their way into the feature system."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, IS_SPACE, ORTH, SENT_START
from spacy.tokens import Doc

from skipner_spacy.core.arrays import Bools, Hashes, Ints
from skipner_spacy.core.words import STOP, word_case
from skipner_spacy.features.tokens import Strings, Tokens, gather, lay_out

_ATTRS = [ORTH, IS_SPACE, SENT_START, ENT_IOB, ENT_TYPE]


class Spelling(NamedTuple):
    """How a table's tokens are written. Each array has a row for each token."""

    texts: list[str]  # the distinct ones
    types: Ints  # places in `texts`
    cases: Ints
    is_initial: Bools  # whether any word would be capitalised here


@dataclass(frozen=True)
class Table:
    """Each array has a row for each token of each doc."""

    orths: Hashes
    is_word: Bools  # the other rows are skipped
    breaks: Bools  # whether a sequence ends before this row
    documents: Ints
    iobs: Hashes
    ent_types: Hashes
    given: Mapping[str, Hashes]
    strings: Strings

    def take(self, rows: Ints | slice) -> "Table":
        arrays = {k: v[rows] for k, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **arrays, given={k: v[rows] for k, v in self.given.items()})

    def tokens(self, padding: int) -> tuple[Tokens, Ints]:
        """Return the words in padded sequences, and the row at each position (-1 for padding)."""
        rows, bounds = lay_out(self.is_word, self.breaks, padding)
        orths: Any = gather(self.orths, rows)
        given: Any = {name: gather(values, rows) for name, values in self.given.items()}
        documents = self.documents.take(rows.take(bounds[:, 0]))
        return Tokens(orths, self.strings, bounds, documents, given), rows

    def spelling(self) -> Spelling:
        orths, types = np.unique(self.orths, return_inverse=True)
        texts = [self.strings[orth] for orth in orths.tolist()]
        cases = np.array(list(map(word_case, texts)), dtype=np.uint8)[types]
        is_stop = (cases == STOP) | ~self.is_word
        return Spelling(texts, types, cases, self.breaks | np.r_[True, is_stop[:-1]])


def read_docs(docs: Sequence[Doc], given: Mapping[str, Hashes] | None = None) -> Table:
    """A sequence ends at a sentence start, at a blank line and with its doc."""
    values = np.concatenate([doc.to_array(_ATTRS) for doc in docs])
    orths, spaces, sentence_starts, iobs, ent_types = values.T
    stores: list[Any] = list({id(doc.vocab): doc.vocab.strings for doc in docs}.values())
    strings = stores[0] if len(stores) == 1 else ChainMap(*stores)
    documents = np.arange(len(docs)).repeat([len(doc) for doc in docs])
    breaks = sentence_starts == 1
    if len(docs) > 1:
        breaks[1:] |= documents[1:] != documents[:-1]
    is_word = spaces == 0
    if len(gaps := spaces.nonzero()[0]):
        breaks[_blank_lines(gaps, orths[gaps], strings)] = True
    return Table(orths, is_word, breaks, documents, iobs, ent_types, given or {}, strings)


def _blank_lines(gaps: Ints, orths: Hashes, strings: Strings) -> Ints:
    """Return the whitespace tokens that are part of a run with two line ends or more."""
    listed = orths.tolist()
    n_line_ends = {orth: len(f"{strings[orth]}.".splitlines()) - 1 for orth in set(listed)}
    runs = gaps - np.arange(len(gaps))
    runs = runs.searchsorted(runs)
    return gaps[np.bincount(runs, [n_line_ends[orth] for orth in listed])[runs] >= 2]
