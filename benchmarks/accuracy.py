"""The figures of docs/accuracy.md: `python benchmarks/accuracy.py [NAME...]`."""

import statistics
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from corpora import labelled
from spacy.language import Language
from spacy.tokens import Doc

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


BENCHMARKS: dict[str, Callable[[], None]] = {
    "shipped": zero_shot,
    "peers": peers,
}

if __name__ == "__main__":
    warnings.filterwarnings("once")
    for chosen in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[chosen]()
