import random
from types import SimpleNamespace
from unittest import mock

import pytest
import spacy

from skipner_spacy.core.progress import quietly
from skipner_spacy.corpus.annotators import Annotators
from skipner_spacy.corpus.corpus_pass import tag_corpus
from skipner_spacy.formats.corpus.shards import Passage, write_shards
from skipner_spacy.lexicon import vocabulary
from skipner_spacy.lexicon.build import count_corpus
from skipner_spacy.lexicon.settings import CountSettings

NAMES = {
    "LOC": ["Paris", "Oslo", "Lima", "New York"],
    "PER": ["Ann", "Bob", "Eve", "York"],
    "ORG": ["IBM", "Apple"],
}
FOODS = ["apple", "rice", "soup", "bread"]
FRAMES = [
    "we flew to {LOC} last week",
    "it rains in {LOC} now",
    "my friend {PER} said so",
    "ask {PER} about it",
    "shares of {ORG} fell",
    "they eat {food} daily",
    "some hot {food} please",
    "yes",
]


@pytest.fixture(scope="session")
def teacher(tmp_path_factory):
    nlp = spacy.blank("en")
    patterns = [{"label": label, "pattern": name} for label in NAMES for name in NAMES[label]]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.to_disk(path := tmp_path_factory.mktemp("teacher"))
    return str(path)


@pytest.fixture(scope="session")
def text():
    """Documents of tokenised passages, tagged with a word's length for its POS."""
    draw, classes = random.Random(0), NAMES | {"food": FOODS}

    def passage():
        fillers = {name: draw.choice(words) for name, words in classes.items()}
        words = draw.choice(FRAMES).format(**fillers).split()
        words += [f"w{int(draw.paretovariate(0.5)) % 10_000}"] * (len(words) > 1)
        return Passage(" ".join(words), tuple(f"L{len(word)}" for word in words))

    documents = [[passage() for _ in range(50)] for _ in range(24)]
    return SimpleNamespace(documents=documents, classes=classes)


@pytest.fixture(scope="session")
def count(tmp_path_factory, teacher):
    """Shard, tag and count some documents."""

    def run(documents, *, n_shards=1, n_jobs=1, taxonomy=None, annotators=None, **settings):
        folder = tmp_path_factory.mktemp("corpus")
        shards = [
            write_shards(documents[i::n_shards], folder, prefix=str(i))[0] for i in range(n_shards)
        ]
        chosen = Annotators(
            **{"lang": "en", "tagger": None, "teacher": teacher} | (annotators or {})
        )
        corpus = tag_corpus(shards, folder, chosen, n_jobs=n_jobs, track=quietly)
        # So few buckets make words collide, and a count quick.
        with mock.patch.object(vocabulary, "_N_BUCKETS", 1009):
            return count_corpus(
                corpus,
                taxonomy or {},
                CountSettings(**{"min_count": 2, "count_by": "mentions"} | settings),
            )

    return run


@pytest.fixture(scope="session")
def statistics(count, text):
    return count(text.documents, taxonomy={"city": NAMES["LOC"], "dish": FOODS})
