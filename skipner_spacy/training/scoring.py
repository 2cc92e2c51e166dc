"""Running a pipeline on labelled docs, and comparing its entities with theirs."""

import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from skipner_spacy.core.conventions import IOB_UNSET, MARKED_LABELS
from skipner_spacy.core.metrics import count_spans
from skipner_spacy.core.progress import Track, quietly
from skipner_spacy.formats.labelled import LabelMap
from skipner_spacy.formats.labelled.docs import split_sequences
from skipner_spacy.training.evaluation import Entity, Evaluation, Mistake, MistakeKind, Unit

# With fewer documents than this, the bootstrap resamples sequences.
MIN_RESAMPLED_DOCS = 20
_N_CONTEXT_TOKENS = 6
# spaCy's default of 1,000 docs is meant for short texts; conversations would fill the memory.
_BATCH_TOKENS = 20_000


def evaluate(
    nlp: Language,
    docs: Sequence[Doc],
    *,
    ignore_the: bool = False,
    label_map: LabelMap | None = None,
    raw: bool = False,
    track: Track = quietly,
) -> Evaluation:
    """Run any pipeline on unlabelled copies of the docs, and `score` what it finds.

    The copies keep the gold tokens and sequence breaks. With `raw`, each is one unbroken run of
    words that the pipeline tokenises itself.
    """
    copies = (" ".join(doc.text.split()) if raw else _clean_copy(doc, nlp) for doc in docs)
    batch_size = max(1, _BATCH_TOKENS * len(docs) // max(1, sum(map(len, docs))))
    predicted = track(nlp.pipe(copies, batch_size=batch_size), "Scoring", len(docs))
    evaluation = score(docs, predicted, ignore_the=ignore_the, label_map=label_map)
    _compare_labels(nlp, docs, evaluation, label_map or {})
    return evaluation


def _clean_copy(doc: Doc, nlp: Language) -> Doc:
    words, spaces = [token.text for token in doc], [bool(token.whitespace_) for token in doc]
    starts: list[bool | int | None] = [None] * len(doc)
    for sequence in split_sequences(doc)[1:]:
        starts[sequence.start] = True
    return Doc(nlp.vocab, words=words, spaces=spaces, sent_starts=[True, *starts[1:]][: len(doc)])


def _compare_labels(
    nlp: Language, docs: Sequence[Doc], evaluation: Evaluation, label_map: LabelMap
) -> None:
    in_data = {label for label, each in evaluation.per_label.items() if each.n_gold}
    in_model = {label for label, each in evaluation.per_label.items() if each.n_predicted}
    for name, pipe in nlp.pipeline:
        if "doc.ents" in nlp.get_pipe_meta(name).assigns:
            in_model |= {label_map.get(x, x) or "" for x in getattr(pipe, "labels", ())} - {""}
    if all(MARKED_LABELS in doc.user_data for doc in docs):
        in_model &= in_data.union(*(doc.user_data[MARKED_LABELS] for doc in docs))
    differences = [
        f"only the {side} has {', '.join(sorted(labels))}"
        for side, labels in [("data", in_data - in_model), ("model", in_model - in_data)]
        if labels
    ]
    if in_data and differences:
        warnings.warn(
            f"The labels differ: {'; '.join(differences)}. Entities with these labels count as "
            "errors; a label map can rename or drop them.",
            stacklevel=3,
        )


def score(
    gold_docs: Sequence[Doc],
    predicted_docs: Iterable[Doc],
    *,
    ignore_the: bool = False,
    label_map: LabelMap | None = None,
) -> Evaluation:
    """Compare entities by exact span and label. The docs may differ in tokens and whitespace.

    `label_map` renames or drops predicted labels, and `ignore_the` takes a leading `the` off
    entities on both sides. A prediction that touches an unknown token, or whose label the gold
    doc does not mark, counts neither way.
    """
    unit: Unit = "document" if len(gold_docs) >= MIN_RESAMPLED_DOCS else "sequence"
    n_units = 0
    sides: tuple[list[tuple[int, _Mention]], ...] = ([], [])
    errors: list[Mistake] = []
    for number, pair in enumerate(zip(gold_docs, predicted_docs, strict=True), 1):
        gold, predicted = map(_Letters, pair)
        if gold.text != predicted.text:
            raise ValueError(f"The predictions for document {number} are on another text.")
        wanted = gold.mentions(ignore_the, {})
        found = gold.scorable(predicted.mentions(ignore_the, label_map or {}))
        sequences = split_sequences(gold.doc) if unit == "sequence" else [gold.doc[:]]
        starts = [gold.offsets[sequence.start] for sequence in sequences]
        for side, mentions in zip(sides, (wanted, found), strict=True):
            side += [(n_units + bisect_right(starts, m.start) - 1, m) for m in mentions]
        n_units += len(starts)
        errors += _mistakes(wanted, found, gold, number)

    labels = sorted({mention.label for side in sides for _, mention in side})
    rows = (
        [(start, end, row * len(labels) + labels.index(label)) for row, (start, end, label) in side]
        for side in sides
    )
    gold_rows, found_rows = (np.array(each, dtype=np.int64).reshape(-1, 3) for each in rows)
    counts = count_spans(gold_rows, found_rows, n_units * len(labels))
    counts = counts.reshape(n_units, len(labels), 3)
    evaluation = Evaluation(labels, counts, unit, errors)
    if not evaluation.overall.n_gold:
        warnings.warn("The data has no entities, so the scores say nothing.", stacklevel=2)
    return evaluation


class _Mention(NamedTuple):
    start: int
    end: int
    label: str


_Mentions = dict[_Mention, Entity]


class _Letters:
    """A doc's text without whitespace, in which offsets hold for any way to tokenise it."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        words = ["".join(token.text.split()) for token in doc]
        self.text = "".join(words)
        self.offsets = [0, *accumulate(map(len, words))]

    def mentions(self, ignore_the: bool, label_map: LabelMap) -> _Mentions:
        mentions = {}
        for ent in self.doc.ents:
            label = label_map.get(ent.label_, ent.label_)
            start, end = self.offsets[ent.start], self.offsets[ent.end]
            words = ent.text.split()
            if ignore_the and len(words) > 1 and words[0].lower() == "the":
                start += len("the")
            if label and words:
                mentions[_Mention(start, end, label)] = Entity(" ".join(words), label)
        return mentions

    def tokens(self, start: int, end: int) -> slice:
        return slice(bisect_right(self.offsets, start) - 1, bisect_left(self.offsets, end))

    def scorable(self, mentions: _Mentions) -> _Mentions:
        marked = self.doc.user_data.get(MARKED_LABELS)
        is_unknown = (self.doc.to_array("ENT_IOB") == IOB_UNSET) & (np.diff(self.offsets) > 0)
        return {
            mention: entity
            for mention, entity in mentions.items()
            if (marked is None or mention.label in marked)
            and not is_unknown[self.tokens(mention.start, mention.end)].any()
        }

    def context(self, mention: _Mention) -> str:
        tokens = self.tokens(mention.start, mention.end)
        before = self.doc[max(0, tokens.start - _N_CONTEXT_TOKENS) : tokens.start]
        after = self.doc[tokens.stop : tokens.stop + _N_CONTEXT_TOKENS]
        span = self.doc[tokens]
        text = f"{before.text_with_ws}[{span.text}]{span[-1].whitespace_}{after.text}"
        return " / ".join(" ".join(line.split()) for line in text.splitlines() if line.strip())


def _mistakes(
    wanted: _Mentions, found: _Mentions, gold: _Letters, number: int
) -> Iterator[Mistake]:
    """Yield a mistake for each gold entity not found, and each prediction that touches none."""
    wrong = sorted(found.keys() - wanted.keys())
    starts, ends = [mention.start for mention in wrong], [mention.end for mention in wrong]
    touching = {
        mention: wrong[bisect_right(ends, mention.start) : bisect_left(starts, mention.end)]
        for mention in wanted.keys() - found.keys()
    }
    spurious = set(wrong).difference(*touching.values())
    for mention in sorted(touching.keys() | spurious):
        guesses = touching.get(mention, [mention])
        kind: MistakeKind
        if mention in spurious:
            kind = "spurious"
        elif not guesses:
            kind = "missed"
        else:
            kind = "wrong label" if guesses[0][:2] == mention[:2] else "wrong boundary"
        predicted = tuple(found[guess] for guess in guesses)
        yield Mistake(kind, number, wanted.get(mention), predicted, gold.context(mention))
