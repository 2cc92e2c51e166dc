"""The slow corners: long docs to explain and score, saving and loading, and many labels."""

import tempfile
import time
import zlib
from pathlib import Path

import spacy
from corpora import labelled
from spacy.tokens import Doc, Span
from timing import (
    PEER_WORDS,
    calls,
    first_words,
    in_rounds,
    load_ours,
    load_peer,
    piping,
    podcasts,
    race,
    seconds,
    show,
    warmed,
)

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.model.settings import Settings
from skipner_spacy.training import scoring
from skipner_spacy.training.pipelines import train_pipeline


def explain() -> None:
    """An explanation reads the whole doc, and spaCy takes a million characters at most."""
    nlp = load_ours()
    pipe, turns = nlp.pipeline[-1][1], [turn for turns in podcasts() for turn in turns]
    short = nlp("uh we moved to fort worth when jim joined ibm")
    print(f"explain, the first call: {seconds(pipe.explain, short[4:6]):.2f} s")
    texts = {
        "an utterance": short.text,
        "an hour": BREAK.join(first_words(turns, 10_000)),
        "a million characters": BREAK.join(turns)[: nlp.max_length],
    }
    for name, text in texts.items():
        longest = max(nlp(text).ents, key=len)
        print(f"explain, the longest entity in {name}: {seconds(pipe.explain, longest):.2f} s")


def evaluate() -> None:
    nlp = load_ours()
    for spec in ("swne:heldout", "slue:test", "conll2003:train"):
        docs = labelled(spec)
        taken = seconds(lambda docs: scoring.evaluate(nlp, docs).to_json(errors=True), docs)
        print(f"evaluate on {len(docs):,} docs, {sum(map(len, docs)):,} tokens: {taken:.2f} s")


def saving() -> None:
    with tempfile.TemporaryDirectory() as folder:
        saved = seconds(load_ours().to_disk, folder)
        loaded = seconds(lambda: spacy.load(folder)("we moved to fort worth"))
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
    print(f"The shipped model, {size / 1e6:.0f} MB: to_disk {saved:.2f} s")
    print(f"  spacy.load and a first call: {loaded:.2f} s")


def labels() -> None:
    """Each distinct name gets one of the labels by lot."""
    peer, docs = load_peer(), labelled("swne:train")
    rounds = in_rounds(first_words(list(map(BREAK.join, calls())), PEER_WORDS))
    for n_labels in (4, 18, 60):
        relabelled = [_with_labels(doc, n_labels) for doc in docs]
        start = time.process_time()
        nlp = train_pipeline(relabelled, "en", Settings())
        fitting = time.process_time() - start
        sides = (piping(side, rounds) for side in (warmed(nlp), peer))
        show(f"The pipe with {len(nlp.pipeline[-1][1].labels)} labels", *race(*sides), "tokens/s")
        print(f"  fit on {sum(map(len, docs)):,} tokens: {fitting:.1f} s")


def _with_labels(doc: Doc, n_labels: int) -> Doc:
    copy = doc.copy()
    copy.ents = [
        Span(copy, ent.start, ent.end, f"L{zlib.crc32(ent.text.encode()) % n_labels}")
        for ent in doc.ents
    ]
    return copy
