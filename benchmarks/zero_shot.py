"""Accuracy with no training: `python benchmarks/zero_shot.py [NAME...] [--model MODEL]`."""

import argparse
import warnings
from collections.abc import Callable
from dataclasses import astuple

import numpy as np
from accuracy import calibration_error
from corpora import labelled
from people import recall_by_origin
from spacy.language import Language
from spacy.tokens import Doc

from skipner_spacy.core.metrics import Score
from skipner_spacy.pipeline.loading import load_pipeline
from skipner_spacy.project.datasets.labelled import NAME_LABELS
from skipner_spacy.training.evaluation import Evaluation
from skipner_spacy.training.scoring import evaluate

NUMERIC = [label for label, kind in NAME_LABELS.items() if not kind]
# SwNE does not mark these.
NOT_IN_SWNE = {"ORDINAL": "", "PERCENT": ""}


def load(model: str | None, label_set: str) -> Language:
    """Return our pipeline with a label set, or a peer with only what its entities need."""
    nlp = load_pipeline(model)
    if "ner" in nlp.pipe_names:
        nlp.select_pipes(enable=[name for name in nlp.pipe_names if name in ("transformer", "ner")])
    else:
        nlp.get_pipe("skipner_crf").cfg["label_set"] = label_set
    return nlp


def describe(result: Evaluation) -> str:
    low, high = (100 * end for end in result.interval() or ())
    by_label = ", ".join(f"{label} {100 * s.f:.1f}" for label, s in result.per_label.items())
    return f"{100 * result.overall.f:.1f} ({low:.1f}-{high:.1f}; {by_label})"


def names(model: str | None) -> None:
    nlp = load(model, "names")
    for name, docs, raw in (
        ("SwNE held-out, speech form", labelled("swne:heldout"), False),
        ("SwNE held-out, speech form, each call one run of text", labelled("swne:heldout"), True),
        ("SLUE test, speech form", labelled("slue:test"), False),
        ("SwNE test, cased", labelled("swne:test", speech=False), False),
        ("CoNLL-2003 test, cased", labelled("conll2003:test", speech=False), False),
    ):
        result = evaluate(nlp, docs, ignore_the=True, raw=raw, label_map=NAME_LABELS)
        print(f"{name}: {describe(result)}", flush=True)


def all_labels(model: str | None) -> None:
    nlp = load(model, "ontonotes")
    for spec, dropped in (("swne:heldout", NOT_IN_SWNE), ("slue:test", {})):
        result = evaluate(nlp, labelled(spec, all_labels=True), ignore_the=True, label_map=dropped)
        scores = [astuple(s) for label, s in result.per_label.items() if label in NUMERIC]
        numeric = Score(*np.sum(scores, axis=0).tolist())
        print(f"{spec}, numeric labels {100 * numeric.f:.1f}, all {describe(result)}", flush=True)


def people(model: str | None) -> None:
    recalls = recall_by_origin(load(model, "names"))
    print("People found:", ", ".join(f"{origin} {n:.1f}%" for origin, n in recalls.items()))


def title_case(model: str | None) -> None:
    """Each word gets a capital, as some captions have it. Endings such as `n't` do not."""

    def restyled(doc: Doc, style: Callable[[str], str]) -> Doc:
        words = [
            t.text if t.i and not t.nbor(-1).whitespace_ and t.nbor(-1).is_alpha else style(t.text)
            for t in doc
        ]
        copy = Doc(doc.vocab, words, [bool(token.whitespace_) for token in doc])
        return copy.from_array(["ENT_IOB", "ENT_TYPE"], doc.to_array(["ENT_IOB", "ENT_TYPE"]))

    nlp, docs = load(model, "names"), labelled("swne:heldout", speech=False)
    styles = {
        "as written": str,
        "lower case": str.lower,
        "Title Case": lambda w: w[0].upper() + w[1:],
    }
    for name, style in styles.items():
        copies = [restyled(doc, style) for doc in docs]
        result = evaluate(nlp, copies, ignore_the=True, label_map=NAME_LABELS)
        print(f"SwNE held-out with punctuation, {name}: {100 * result.overall.f:.1f}", flush=True)


def calibration(model: str | None) -> None:
    for label_set in ("names", "ontonotes"):
        nlp = load(model, label_set)
        for spec, dropped in (("swne:heldout", NOT_IN_SWNE), ("slue:test", {})):
            docs = labelled(spec, all_labels=label_set != "names")
            error = calibration_error(nlp, docs, ignore_the=True, dropped=dropped)
            print(f"Calibration error, {label_set}, {spec}: {error:.3f}")


BENCHMARKS: dict[str, Callable[[str | None], None]] = {
    "names": names,
    "all-labels": all_labels,
    "people": people,
    "title-case": title_case,
    "calibration": calibration,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="|".join(BENCHMARKS))
    parser.add_argument("--model", help="another pipeline, such as en_core_web_lg")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "The labels differ")
    for chosen in arguments.names or BENCHMARKS:
        BENCHMARKS[chosen](arguments.model)
