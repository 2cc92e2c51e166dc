"""Where the time of tagging goes, on the texts for which it is least ahead of the peer."""

import resource
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest import mock

from spacy.language import Language
from timing import Clock, calls, first_words, load_ours, piping, seconds, utterances

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.features.extractor import Extractor
from skipner_spacy.features.scorer import Scorer
from skipner_spacy.model import entity_model
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.pipeline import annotation, component

# A stage's time leaves out that of the stages within it.
STAGES = [
    ("tokenizer", Language, "make_doc"),
    ("reading docs", annotation, "table_for"),
    ("reading docs", EntityModel, "prepare"),
    ("new words", Scorer, "_add_types"),
    ("context features", Extractor, "read_tokens"),
    ("adding weights", Scorer, "__call__"),
    ("decoding", entity_model, "favour_repeats"),
    ("decoding", entity_model, "decode"),
    ("writing docs", component, "annotate"),
]


@contextmanager
def timing_stages() -> Iterator[Counter[str]]:
    """Yield a counter to which each stage adds its seconds."""
    clock = Clock()
    with ExitStack() as stack:
        for stage, owner, name in STAGES:
            timed = clock.timed(stage, getattr(owner, name))
            stack.enter_context(mock.patch.object(owner, name, timed))
        yield clock.seconds


def show_shares(title: str, spent: Counter[str], total: float) -> None:
    shares = [f"{stage} {taken / total:.0%}" for stage, taken in spent.items()]
    print(f"{title}: {', '.join(shares)}, the rest {1 - spent.total() / total:.0%}")


def stages() -> None:
    for n_words in (20_000, 1_000_000):
        [(docs, _)] = piping(load_ours(), [first_words(list(map(BREAK.join, calls())), n_words)])
        with timing_stages() as spent:
            show_shares(f"The pipe on {n_words:,} words", spent, seconds(list, docs))
    nlp, found = load_ours(), []
    with timing_stages() as spent:
        for text in utterances()[:3_000]:
            spent.clear()
            n_before = _count_interruptions()
            found.append((seconds(nlp, text), _count_interruptions() > n_before, spent.copy()))
    found.sort(key=lambda call: call[0])
    for name, part in (("middle tenth", found[1350:1650]), ("slowest 2%", found[-60:])):
        totals, interrupted, spents = zip(*part, strict=True)
        show_shares(f"nlp(text), the {name}", sum(spents, Counter()), sum(totals))
        print(f"  Another process interrupted {sum(interrupted) / len(part):.0%} of these calls.")


def _count_interruptions() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_nivcsw
