"""The figures of docs/accuracy.md: `python benchmarks/accuracy.py [NAME...]`."""

import statistics
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from corpora import labelled
from spacy.language import Language
from spacy.tokens import Doc

from skipner_spacy.core.conventions import MARKED_LABELS
from skipner_spacy.formats.labelled import map_labels
from skipner_spacy.pipeline.loading import find_pipe, load_pipeline
from skipner_spacy.project.recipe import read_recipe
from skipner_spacy.training.scoring import evaluate

SEEDS = (0, 1, 2)


def fitted(docs: Sequence[Doc], **options: Any) -> Language:
    nlp = load_pipeline()
    find_pipe(nlp).fit(docs, **options)
    return nlp


def tagged(nlp: Language, docs: list[Doc]) -> Iterator[Doc]:
    """Yield what a model finds in copies of the docs that have only their tokens."""
    return nlp.pipe(
        Doc(nlp.vocab, [t.text for t in doc], [bool(t.whitespace_) for t in doc]) for doc in docs
    )


def f1(nlp: Language, docs: list[Doc], **options: Any) -> float:
    return 100 * evaluate(nlp, docs, **options).overall.f


def report(name: str, measure: Callable[[int], float], digits: int = 1) -> None:
    values = [measure(seed) for seed in SEEDS]
    each = ", ".join(f"{value:.{digits}f}" for value in values)
    print(f"{name}: {statistics.mean(values):.{digits}f} ({each})", flush=True)


def zero_shot(model: str | None = None, label_map: dict[str, str] | None = None) -> None:
    nlp = load_pipeline(model)
    for name, docs, raw in (
        ("SwNE held-out, speech form", labelled("swne:heldout"), False),
        ("SwNE held-out, speech form, each call one run of text", labelled("swne:heldout"), True),
        ("SLUE test, speech form", labelled("slue:test"), False),
        ("SwNE test, cased", labelled("swne:test", speech=False), False),
        ("CoNLL-2003 test, cased", labelled("conll2003:test", speech=False), False),
    ):
        result = evaluate(nlp, docs, ignore_the=True, raw=raw, label_map=label_map)
        low, high = (100 * end for end in result.interval() or ())
        by_label = ", ".join(f"{label} {100 * s.f:.1f}" for label, s in result.per_label.items())
        score = f"{100 * result.overall.f:.1f} ({low:.1f}-{high:.1f}; {by_label})"
        print(f"{model or 'Shipped'}, {name}: {score}", flush=True)


def peers() -> None:
    """Their labels are mapped as the recipe `english` maps them."""
    silver = read_recipe(Path(__file__).parent.parent / "configs" / "english.yml").silver
    dropped = ("CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME")
    for model in ("en_core_web_sm", "en_core_web_lg"):
        zero_shot(model, silver.label_map | dict.fromkeys(dropped, ""))


def trained(train: str, test: str, *, speech: bool = True) -> None:
    docs, test_docs = labelled(train, speech=speech), labelled(test, speech=speech)
    report(f"Trained on {train}, {test}", lambda seed: f1(fitted(docs, seed=seed), test_docs))


def tenth() -> None:
    """Each seed takes another tenth of the calls."""
    docs, test = labelled("swne:train"), labelled("swne:heldout")
    for resume in (True, False):
        report(
            f"{'Resumed' if resume else 'From zero'} on a tenth of swne:train",
            lambda seed, resume=resume: f1(fitted(docs[seed::10], resume=resume, seed=seed), test),
        )
    print(f"Shipped alone, scored alike: {f1(load_pipeline(), test):.1f}")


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


def calibration_error(nlp: Language, docs: list[Doc]) -> float:
    """The mean gap between confidence and precision, over ten bins with as many spans in each."""
    outcomes = []
    for gold, doc in zip(docs, tagged(nlp, docs), strict=True):
        right = {(ent.start, ent.end, ent.label_) for ent in gold.ents}
        outcomes += [(e._.confidence, (e.start, e.end, e.label_) in right) for e in doc.ents]
    bins = np.array_split(np.array(sorted(outcomes, key=lambda outcome: outcome[0])), 10)
    return float(sum(abs((part[:, 0] - part[:, 1]).sum()) for part in bins) / len(outcomes))


def calibration() -> None:
    for train, test in (("slue:train", "slue:test"), ("swne:train", "swne:heldout")):
        report(
            f"Calibration error, trained on {train}, {test}",
            lambda seed, train=train, test=test: calibration_error(
                fitted(labelled(train), seed=seed), labelled(test)
            ),
            digits=3,
        )
    error = calibration_error(load_pipeline(), labelled("swne:heldout"))
    print(f"Calibration error, shipped, swne:heldout: {error:.3f}")


BENCHMARKS: dict[str, Callable[[], None]] = {
    "shipped": zero_shot,
    "peers": peers,
    "swne": lambda: trained("swne:train", "swne:heldout"),
    "slue": lambda: trained("slue:train", "slue:test"),
    "conll": lambda: trained("conll2003:train", "conll2003:test", speech=False),
    "tenth": tenth,
    "new-labels": new_labels,
    "partial": partial,
    "calibration": calibration,
}

if __name__ == "__main__":
    warnings.filterwarnings("once")
    for chosen in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[chosen]()
