import numpy as np
import pytest
from spacy.strings import get_string_id
from spacy.tokens import Doc
from spacy.vocab import Vocab

from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.lexicon.phrases import Phrases
from skipner_spacy.pipeline.tables import docs_to_table

WORDS = "we flew to new york fort worth then yorkshire newer do n't u.s wal mart a in on"


@pytest.fixture(scope="session")
def lexicon():
    words = WORDS.split()
    random, n_words = np.random.default_rng(0), len(words)
    return Lexicon(
        words=words,
        magnitudes=random.integers(12, size=n_words, dtype=np.uint8),
        vectors=random.normal(size=(n_words, 6)).astype(np.float16),
        cluster_sizes=[3, 7],
        clusters=random.integers([3, 7], size=(n_words, 2), dtype=np.uint16),
        tag_shares=random.integers(256, size=(n_words, 5), dtype=np.uint8),
        case_shares=random.integers(256, size=(n_words, 4), dtype=np.uint8),
        phrases=Phrases.from_names("LOC", ["New York", "Fort Worth", "york"]),
    )


@pytest.fixture(scope="session")
def make_tokens():
    """Lay out lists of words, and perhaps of their POS tags, each as a doc."""

    def make(sequences, padding, tags=None):
        vocab = Vocab()
        docs = [Doc(vocab, words=list(words)) for words in sequences]
        flat = [get_string_id(tag) for of_sequence in tags or () for tag in of_sequence]
        given = {"pos": np.array(flat, dtype=np.uint64)} if tags else {}
        return docs_to_table(docs, given).tokens(padding)[0]

    return make
