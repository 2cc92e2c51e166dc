"""Setting part of the labelled data aside, to score a model on."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from spacy.tokens import Doc, Span

from skipner_spacy.formats.labelled.docs import copy_marked_labels, split_sequences
from skipner_spacy.formats.labelled.problems import Problems

# A score on fewer entities than this says too little to be worth their loss from training.
MIN_HELD_OUT_ENTITIES = 5


def hold_out(
    docs: Sequence[Doc], *, share: float = 0.1, seed: int = 0
) -> tuple[list[Doc], list[Doc]]:
    """Return the docs to train on, and about `share` of the tokens to score on.

    Whole docs are held out, or runs of sequences where docs are too few or too uneven. Every
    label stays in training. The second list is empty when the data is too small to spare any.
    """
    if not 0 < share < 1:
        raise ValueError(f"The share to hold out must be between 0 and 1, not {share}.")
    if share * sum(len(doc.ents) for doc in docs) < MIN_HELD_OUT_ENTITIES:
        return list(docs), []
    n_wanted = share * sum(map(len, docs))
    parts = [(i, doc[:]) for i, doc in enumerate(docs)]
    if sum(len(doc) for doc in docs if len(doc) <= 1.5 * n_wanted) < 2 * n_wanted:
        parts = [(i, run) for i, doc in enumerate(docs) for run in _runs(doc, n_wanted / 2)]
    held = _choose(parts, n_wanted, seed)
    if not any(parts[i][1].ents for i in held):
        return list(docs), []
    train: list[Doc] = []
    dev: list[Doc] = []
    for (n_doc, is_held), group in groupby(range(len(parts)), lambda i: (parts[i][0], i in held)):
        doc, run = docs[n_doc], [parts[i][1] for i in group]
        span = doc[run[0].start : run[-1].end]
        piece = doc if len(span) == len(doc) else copy_marked_labels(doc, span.as_doc())
        (dev if is_held else train).append(piece)
    return train, dev


def _runs(doc: Doc, n_tokens: float) -> list[Span]:
    """Cut a doc at sequence breaks into runs of about `n_tokens`."""
    groups = groupby(split_sequences(doc), lambda span: math.floor(span.start / n_tokens))
    runs = (list(group) for _, group in groups)
    return [doc[run[0].start : run[-1].end] for run in runs]


def _choose(parts: list[tuple[int, Span]], n_wanted: float, seed: int) -> set[int]:
    """Return the positions of random parts that hold about `n_wanted` tokens together."""
    labels = [Counter(ent.label_ for ent in span.ents) for _, span in parts]
    in_training = Counter(label for counts in labels for label in counts.elements())
    problems = Problems()
    held, n_held = set(), 0
    for i in random.Random(seed).sample(range(len(parts)), len(parts)):
        n_doc, span = parts[i]
        if n_held + len(span) > 1.5 * n_wanted:
            continue
        rare = {
            ent.label_: ent for ent in span.ents if labels[i][ent.label_] == in_training[ent.label_]
        }
        for label, ent in rare.items():
            problems.add(
                "Labels are so rare that their last examples were not held out but trained on",
                f"{label} in document {n_doc + 1}, {ent.text!r}",
            )
        if not rare:
            held.add(i)
            n_held += len(span)
            in_training -= labels[i]
        if n_held >= n_wanted:
            break
    problems.warn()
    return held
