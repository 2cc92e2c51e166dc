import numpy as np

from skipner_spacy.core.progress import quietly
from skipner_spacy.lexicon.imported import import_vectors, join_vectors
from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.lexicon.settings import VectorSettings

OPTIONS = {"max_words": 10, "n_jobs": 1, "track": quietly}


def test_joined_vectors_bring_their_words_and_their_neighbours(tmp_path):
    settings = VectorSettings(clusters=(2,))
    own = {"leeds": [1, 0], "tea": [0, 1], "uh": [-1, -1]}
    theirs = {"Leeds": [9, 1, 0], "Selby": [8, 1, 0], "tea": [0, 1, 9], "chai": [0, 1, 8]}
    theirs |= {"selby": [0, 0, 9], "5": [1, 1, 1]}
    lexicon = import_vectors(own.items(), settings, **OPTIONS)
    join_vectors(lexicon, theirs.items(), settings, n_dimensions=2, **OPTIONS).save(tmp_path)
    joined = Lexicon.load(tmp_path)
    assert joined.words == ["leeds", "tea", "uh", "selby", "chai"]
    assert [joined.similar(word, 1)[0][0] for word in ("selby", "chai")] == ["leeds", "tea"]
    assert not joined.vectors[2, 2:].any() and not joined.vectors[3:, :2].any()
    assert np.array_equal(np.sign(joined.vectors[:3, :2]), list(own.values()))
