"""`fit` beside sklearn-crfsuite: `python benchmarks/fitting.py [swne|conll]...`.

Both have the features of Tables 1 and 2, with the lexicon that the recipe switchboard makes, and
the same penalty. Each has one core and a process of its own. The peer takes minutes and gigabytes.
"""

import one_thread  # noqa: F401

# isort: split
import multiprocessing
import resource
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np
from corpora import WORK, labelled
from spacy.tokens import Doc
from spacy.training import biluo_tags_to_spans, iob_to_biluo

from skipner_spacy.core.words import word_key
from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.model.hyperparameters import choose_hyperparameters
from skipner_spacy.model.settings import Settings
from skipner_spacy.pipeline.builtin import BUILTIN, open_tagger
from skipner_spacy.pipeline.tables import docs_to_table
from skipner_spacy.training.pipelines import train_pipeline
from skipner_spacy.training.scoring import evaluate, score

LEXICON = WORK / "switchboard" / "lexicon"
SETTINGS = Settings(features="paper", lexicons=[str(LEXICON)])
SETS = {"swne": ("swne:train", "swne:heldout"), "conll": ("conll2003:train", "conll2003:test")}
SEEDS = (0, 1, 2)
N_STEPS = 100


class Result(NamedTuple):
    seconds: float  # from the docs to a trained model: loading the lexicon, POS tags and features
    megabytes_before: float
    megabytes: float
    f: float


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def read(name: str) -> list[list[Doc]]:
    return [labelled(split, speech=name == "swne") for split in SETS[name]]


def ours(name: str) -> Result:
    """The time and F1 are means over the seeds, and the memory is that of the first."""
    train, test = read(name)
    # This loads the kernels.
    train_pipeline(
        train[:3], "en", SETTINGS.model_copy(update={"features": "baseline", "lexicons": []})
    )
    before, results = peak_megabytes(), []
    for seed in SEEDS:
        start = time.process_time()
        nlp = train_pipeline(train, "en", SETTINGS.model_copy(update={"seed": seed}))
        seconds, peak = time.process_time() - start, peak_megabytes()
        results.append(Result(seconds, before, peak, 100 * evaluate(nlp, test).overall.f))
        del nlp
    means = Result(*map(statistics.fmean, zip(*results, strict=True)))
    return means._replace(megabytes=results[0].megabytes)


class Strings:
    """Tables 1 and 2, spelt out."""

    def __init__(self) -> None:
        self.lexicon, self.tagger = Lexicon.load(LEXICON), open_tagger(BUILTIN)
        self.clusters = [f"cluster{size}" for size in self.lexicon.cluster_sizes]
        self.known: dict[str, dict[str, object]] = {}

    def columns(self, key: str) -> dict[str, object]:
        if key not in self.known:
            self.known[key] = columns = {"word": key}
            for n in range(1, 5):
                columns |= {f"prefix{n}": key[:n], f"suffix{n}": key[-n:]}
            if (row := self.lexicon.find([key]))[0] >= 0:
                bits = self.lexicon.binarised(row)[0].tolist()
                columns |= {f"bit{i}": bit for i, bit in enumerate(bits) if bit}
                columns |= zip(self.clusters, self.lexicon.clusters[row[0]].tolist(), strict=True)
        return self.known[key]

    def features(self, tokens: list[dict[str, object]], i: int) -> list[str]:
        def pairs(left: int, right: int, names: list[str]) -> Iterator[str]:
            a, b = tokens[i + left], tokens[i + right]
            return (f"{left},{right}:{n}={a[n]}|{b[n]}" for n in names if n in a and n in b)

        found = ["bias", *pairs(-1, 1, self.clusters)]
        for k in range(-2, 3):
            found += [f"{k}:{name}={value}" for name, value in tokens[i + k].items()]
        for k in range(-2, 2):
            found += pairs(k, k + 1, ["word", "pos", *self.clusters])
        return found

    def read(self, docs: list[Doc]) -> tuple[list[list[list[str]]], list[np.ndarray]]:
        """Return each sequence's features, and its tokens' places among all those of the docs."""
        tokens, rows = docs_to_table(docs).tokens(self.tagger.reach)
        tags, texts = self.tagger.predict(tokens), [t.text for doc in docs for t in doc]
        padding: list[dict[str, object]] = [{"word": ""}] * 2
        sequences = []
        for start, end in tokens.bounds.tolist():
            own = [
                self.columns(word_key(texts[rows[i]])) | {"pos": self.tagger.labels[tags[i]]}
                for i in range(start, end)
            ]
            padded = [*padding, *own, *padding]
            sequences.append([self.features(padded, i + 2) for i in range(len(own))])
        return sequences, [rows[start:end] for start, end in tokens.bounds]


def peer(name: str) -> Result:
    from sklearn_crfsuite import CRF  # Our process needs no scikit-learn, and is spared its memory.

    train, test = read(name)
    before, start = peak_megabytes(), time.process_time()
    strings = Strings()
    sequences, places = strings.read(train)
    gold = np.array([f"{t.ent_iob_}-{t.ent_type_}".strip("-") for doc in train for t in doc])
    print(f"  The peer's strings took {time.process_time() - start:.0f} s.", flush=True)
    rho2 = choose_hyperparameters(SETTINGS).rho2
    crf = CRF(c2=rho2 / 2, max_iterations=N_STEPS, all_possible_transitions=True)
    crf.fit(sequences, [gold[rows].tolist() for rows in places])
    seconds, peak = time.process_time() - start, peak_megabytes()

    sequences, places = strings.read(test)
    tags = np.full(sum(map(len, test)), "O", dtype=object)
    for sequence, rows in zip(sequences, places, strict=True):
        tags[rows] = crf.predict_single(sequence)
    predicted = [doc.copy() for doc in test]
    for doc, own in zip(predicted, np.split(tags, np.cumsum(list(map(len, test)))), strict=False):
        doc.ents = biluo_tags_to_spans(doc, iob_to_biluo(own.tolist()))
    return Result(seconds, before, peak, 100 * score(test, predicted).overall.f)


def main(names: list[str]) -> None:
    context = multiprocessing.get_context("spawn")
    for name in names:
        results = {}
        for side in (ours, peer):
            with ProcessPoolExecutor(1, context) as pool:
                results[side.__name__] = result = pool.submit(side, name).result()
            print(
                f"{name}, {side.__name__}: {result.seconds:.1f} s, F1 {result.f:.1f}, a peak of "
                f"{result.megabytes:,.0f} MB from {result.megabytes_before:,.0f} MB",
                flush=True,
            )
        our, their = results.values()
        print(
            f"{name}: {their.seconds / our.seconds:.1f}x as fast, in "
            f"{our.megabytes / their.megabytes:.0%} of the memory, F1 {our.f - their.f:+.1f}"
        )


if __name__ == "__main__":
    main(sys.argv[1:] or list(SETS))
