"""Skip-gram and CBOW vectors from gensim, on the tokens and the vocabulary that SkipNER reads."""

import tempfile
import time
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from gensim.models import Word2Vec
from threadpoolctl import threadpool_limits

from skipner_spacy.core.arrays import Floats
from skipner_spacy.lexicon.settings import VectorSettings
from skipner_spacy.lexicon.tagged import TaggedCorpus, TaggedShard
from skipner_spacy.lexicon.vocabulary import Vocabulary

N_EPOCHS = 3

Algorithm = Literal["skip-gram", "CBOW"]


class Trained(NamedTuple):
    """Word vectors, and the time that training them took."""

    vectors: Floats  # [n_words, n_dimensions]
    cpu_seconds: float  # of the epochs alone


def train_word2vec(
    algorithm: Algorithm,
    corpus: TaggedCorpus,
    vocabulary: Vocabulary,
    settings: VectorSettings,
    window: int,
) -> Trained:
    """Train gensim's vectors. It uses one worker, since several are not reproducible."""
    # gensim splits lines at spaces, which a key may hold, so it sees each word as its row.
    names = list(map(str, range(len(vocabulary.words))))
    model = Word2Vec(
        sg=algorithm == "skip-gram",
        vector_size=settings.n_dimensions,
        window=window,
        negative=settings.n_negatives,
        min_count=1,
        seed=settings.seed,
        workers=1,
    )
    model.build_vocab_from_freq(dict(zip(names, vocabulary.counts.tolist(), strict=True)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        with path.open("w", encoding="ascii", newline="\n") as file:
            file.writelines(corpus.map(f"Writing the text for {algorithm}", _lines, vocabulary))
        start = time.process_time()
        with threadpool_limits(1):
            for _ in corpus.track([algorithm], f"Training {algorithm}", 1):
                n_tokens = int(vocabulary.counts.sum())
                model.train(corpus_file=str(path), total_words=n_tokens, epochs=N_EPOCHS)
    return Trained(model.wv[names], time.process_time() - start)


def _lines(shard: TaggedShard, vocabulary: Vocabulary) -> str:
    """Return a line for each passage, without the words that the vocabulary lacks."""
    rows = vocabulary.word_index.find(shard.key_hashes).tolist()
    names = np.array(["\n", *(f"{row} " if row >= 0 else "" for row in rows[1:])], dtype=object)
    is_repeated_padding = (shard.types == 0) & (np.roll(shard.types, 1) == 0)
    return "".join(names[shard.types[~is_repeated_padding]])
