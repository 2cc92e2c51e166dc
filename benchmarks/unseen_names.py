"""Where SkipNER's lead over skip-gram comes from: `python benchmarks/unseen_names.py`.

It scores apart the names that training did and did not show, on dev sets and on thirds of SwNE's
training calls. The vectors are those of the report on the recipe switchboard, so run that first.
"""

from collections.abc import Iterable
from itertools import product
from pathlib import Path

import numpy as np
from accuracy import SEEDS, fitted, tagged
from corpora import labelled
from spacy.tokens import Doc
from vectors import FOLDER, RECIPE

from skipner_spacy.core.metrics import Score
from skipner_spacy.core.progress import quietly
from skipner_spacy.papers.lexicons import Lexicons
from skipner_spacy.papers.running import open_cache

Split = tuple[list[Doc], list[Doc]]


def splits() -> dict[str, list[Split]]:
    calls = labelled("swne:train")
    thirds = [([c for i, c in enumerate(calls) if i % 3 != n], calls[n::3]) for n in range(3)]
    return {"swne": thirds} | {
        name: [(labelled(f"{name}:train"), labelled(f"{name}:dev"))]
        for name in ("slue", "conll2003")
    }


def names(docs: Iterable[Doc]) -> set[tuple[str, str, int, int]]:
    return {(e.text, e.label_, i, e.start) for i, doc in enumerate(docs) for e in doc.ents}


def measure(lexicon: Path, parts: list[Split]) -> list[Score]:
    """Return the scores on unseen names and on seen ones, pooled over the parts and seeds."""
    counts = np.zeros((2, 3), dtype=int)
    for (train, test), seed in product(parts, SEEDS):
        nlp = fitted(train, features="paper", lexicons=[str(lexicon)], seed=seed)
        gold, found = names(test), names(tagged(nlp, test))
        seen = {text for text, *_ in names(train)}
        for column, group in enumerate((gold & found, found, gold)):
            counts[:, column] += np.bincount([text in seen for text, *_ in group], minlength=2)
    return [Score(*row) for row in counts.tolist()]


def main() -> None:
    lexicons = Lexicons(RECIPE, FOLDER, open_cache(FOLDER), n_jobs=1, track=quietly)
    vectors = {"skip-gram": lexicons.word2vec("skip-gram"), "SkipNER": lexicons.skipner("paper")}
    for (data, parts), (name, lexicon) in product(splits().items(), vectors.items()):
        unseen, seen = measure(lexicon, parts)
        print(
            f"{data}, {name}: F1 {100 * unseen.f:.1f} on unseen names, which are "
            f"{unseen.n_gold / (unseen.n_gold + seen.n_gold):.0%}, and {100 * seen.f:.1f} on seen",
            flush=True,
        )


if __name__ == "__main__":
    main()
