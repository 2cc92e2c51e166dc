"""The tokens of some docs as arrays, and their way into the feature system."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from skipner_spacy.core.arrays import Bools, Hashes, Ints
from skipner_spacy.core.distinct import number_distinct
from skipner_spacy.core.sequences import Strings
from skipner_spacy.core.words import STOP, word_case
from skipner_spacy.features.memory import Memory
from skipner_spacy.features.tokens import Tokens, gather, pad_sequences


class Spelling(NamedTuple):
    """How a table's tokens are written. Each array has a row for each token."""

    texts: list[str]  # the distinct ones
    types: Ints  # places in `texts`
    cases: Ints
    is_initial: Bools  # whether any word would be capitalised here


@dataclass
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
    # What was said before, if there is one doc and it goes on from earlier ones.
    memory: Memory | None = None
    # The speakers' labels, by the number of their doc.
    speakers: Mapping[int, Sequence[str]] = field(default_factory=dict)
    shared: dict[bytes, Any] | None = None  # as in `Tokens`

    def take(self, rows: Ints | slice) -> "Table":
        """Return the table of some rows."""
        arrays: Any = {k: v[rows] for k, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **arrays, given={k: v[rows] for k, v in self.given.items()})

    def tokens(self, padding: int) -> tuple[Tokens, Ints]:
        """Return the words in padded sequences, and the row at each position (-1 for padding)."""
        orths, rows, bounds, documents = pad_sequences(
            self.orths, self.is_word, self.breaks, self.documents, padding
        )
        given: Any = self.given and {name: gather(x, rows) for name, x in self.given.items()}
        return Tokens(orths, self.strings, bounds, documents, given, self.memory, self.shared), rows

    def spelling(self) -> Spelling:
        """Return the text and the case of each token."""
        orths, types = number_distinct(self.orths)
        texts = [self.strings[orth] for orth in orths.tolist()]
        cases = np.array(list(map(word_case, texts)), dtype=np.uint8)[types]
        is_stop = (cases == STOP) | ~self.is_word
        return Spelling(texts, types, cases, self.breaks | np.r_[True, is_stop[:-1]])
