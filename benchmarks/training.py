"""The figures of trained models: `python benchmarks/training.py [NAME...]`."""

import functools
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from random import Random

import numpy as np
import spacy
from accuracy import calibration_error, f1, fitted, report
from corpora import labelled
from spacy.language import Language

from skipner_spacy.core.conventions import MARKED_LABELS
from skipner_spacy.core.metrics import Score
from skipner_spacy.formats.labelled import map_labels, write_labelled
from skipner_spacy.formats.labelled.docs import split_sequences
from skipner_spacy.pipeline.loading import find_pipe, load_pipeline

TESTS = {
    "swne": "swne:heldout",
    "slue": "slue:test",
    "conll2003": "conll2003:test",
    "restaurant8k": "restaurant8k:test",
}
SIZES, N_DRAWS = (10, 30, 100, 300, 1000), 5
LETTERS = {"PER": "A", "LOC": "B", "ORG": "C", "MISC": "D"}
SLOTS = {"PERSON": "name", "DATE": "date", "TIME": "time", "CARDINAL": "people"}

Entities = set[tuple[int, int, int, str]]


def trained(corpus: str, *, speech: bool = True, label_map: dict[str, str] | None = None) -> None:
    docs, test = (labelled(spec, speech=speech) for spec in (f"{corpus}:train", TESTS[corpus]))
    if label_map:
        docs, test = ([doc.copy() for doc in each] for each in (docs, test))
        for doc in docs + test:
            map_labels(doc, label_map)
    name = f"Trained on {corpus}{', renamed' * bool(label_map)}"
    report(name, lambda seed: f1(fitted(docs, seed=seed), test))
    if not label_map:
        report(f"{name}, from zero", lambda seed: f1(fitted(docs, seed=seed, start="zero"), test))


def curve(corpus: str) -> None:
    """A model writes only the labels that its draw has, so all three are scored on those."""
    spans = [span for doc in labelled(f"{corpus}:train") for span in split_sequences(doc)]
    test = labelled(TESTS[corpus])
    gold = {(i, e.start, e.end, e.label_) for i, doc in enumerate(test) for e in doc.ents}

    def find(nlp: Language) -> Entities:
        predictions = find_pipe(nlp).predict(test)
        return {
            (i, *ent[:3]) for i, prediction in enumerate(predictions) for ent in prediction.ents
        }

    def on_labels(found: Entities, labels: set[str]) -> float:
        found, wanted = ({ent for ent in side if ent[3] in labels} for side in (found, gold))
        return 100 * Score(len(found & wanted), len(found), len(wanted)).f

    def ignoring_gold(nlp: Language, **settings: object) -> Language:
        find_pipe(nlp).cfg.update(overwrite=True, **settings)
        return nlp

    slots = {"label_set": "ontonotes", "label_map": SLOTS} if corpus == "restaurant8k" else {}
    shipped = find(ignoring_gold(load_pipeline(), **slots))
    for size in SIZES:
        rows = []
        for seed in range(N_DRAWS):
            draws = iter(functools.partial(Random(seed).sample, spans, size), None)
            docs = [span.as_doc() for span in next(x for x in draws if any(s.ents for s in x))]
            labels = {ent.label_ for doc in docs for ent in doc.ents}
            models = (fitted(docs, seed=seed, start=start) for start in (None, "zero"))
            found = [shipped, *(find(ignoring_gold(nlp)) for nlp in models)]
            rows.append([on_labels(each, labels) for each in found])
        old, new, zero = map(statistics.mean, zip(*rows, strict=True))
        worst = min(row[1] - row[0] for row in rows)
        print(
            f"{corpus}, {size} utterances: shipped {old:.1f}, trained {new:.1f} "
            f"(worst draw {worst:+.1f}), from zero {zero:.1f}",
            flush=True,
        )


def command() -> None:
    """The CPU time of the whole of `skipner train`, and the speed of the model that it saves."""
    with tempfile.TemporaryDirectory() as name:
        write_labelled(labelled("swne:train", speech=False), Path(name, "train.spacy"))
        for options in ("--speech", "", "--speech --set start=zero"):
            arguments = f"-m skipner_spacy train train.spacy --output model {options}".split()
            before = os.times()
            subprocess.run([sys.executable, *arguments], cwd=name, stdout=sys.stderr, check=True)
            seconds = sum(os.times()[2:4]) - sum(before[2:4])
            ratio = _tagging_seconds(spacy.load(Path(name, "model")))
            ratio /= _tagging_seconds(load_pipeline())
            print(
                f"skipner train {options}: {seconds:.1f} s of CPU; "
                f"its model takes {ratio:.2f} times as long as the shipped one",
                flush=True,
            )


def _tagging_seconds(nlp: Language) -> float:
    pipe, times = find_pipe(nlp), []
    pipe.cfg["overwrite"] = True
    for _ in range(5):
        start = time.process_time()
        for doc in labelled("swne:heldout"):
            pipe.predict([doc])
        times.append(time.process_time() - start)
    return min(times)


def new_labels() -> None:
    """Teach a label for the days of the week and the months, and score the four shipped ones."""
    names = "monday tuesday wednesday thursday friday saturday sunday january february april june"
    names += " july august september october november december"
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("entity_ruler")
    ruler.add_patterns([{"label": "WHEN", "pattern": name} for name in names.split()])
    texts = [text for doc in labelled("swne:train") for text in doc.text.split("\n\n")]
    docs = list(nlp.pipe(texts))
    test = labelled("swne:heldout")

    def measure(seed: int) -> float:
        order = np.random.default_rng(seed).permutation(len(docs))
        chosen = sorted(order, key=lambda i: not docs[i].ents)[:300]
        resumed = fitted([docs[i] for i in chosen], resume=True, seed=seed)
        return f1(resumed, test, ignore_the=True, label_map={"WHEN": ""})

    report("The shipped labels after 300 utterances with only a new one", measure)


def partial() -> None:
    """Half of the calls lose ORG and MISC."""
    for is_declared in (True, False):
        docs = [doc.copy() for doc in labelled("swne:train")]
        for doc in docs[::2]:
            map_labels(doc, {"ORG": "", "MISC": ""})
            if is_declared:
                doc.user_data[MARKED_LABELS] = ["PER", "LOC"]
        report(
            "Partial labels" if is_declared else "O taken at its word",
            lambda seed, docs=docs: f1(fitted(docs, seed=seed), labelled("swne:heldout")),
        )


def calibration() -> None:
    for train, test in (("slue:train", "slue:test"), ("swne:train", "swne:heldout")):
        report(
            f"Calibration error, trained on {train}, {test}",
            lambda seed, train=train, test=test: calibration_error(
                fitted(labelled(train), seed=seed), labelled(test)
            ),
            digits=3,
        )


BENCHMARKS: dict[str, Callable[[], None]] = {
    "swne": lambda: trained("swne"),
    "slue": lambda: trained("slue"),
    "conll": lambda: trained("conll2003", speech=False),
    "conll-renamed": lambda: trained("conll2003", speech=False, label_map=LETTERS),
    **{f"curve-{x}": functools.partial(curve, x) for x in ("swne", "slue", "restaurant8k")},
    "command": command,
    "new-labels": new_labels,
    "partial": partial,
    "calibration": calibration,
}

if __name__ == "__main__":
    warnings.filterwarnings("once")
    for chosen in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[chosen]()
