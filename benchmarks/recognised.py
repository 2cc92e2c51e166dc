"""F1 on recognisers' output for Earnings-21: `python benchmarks/recognised.py [MODEL...]`.

Its Eval-10 calls have no gold entities. en_core_web_trf labels the transcripts, and its labels
are carried over to the aligned words of each output. So this is agreement with model-made labels,
which favours that pipeline. Its labels are kept in work/, since it takes minutes.
"""

import sys
import warnings
from difflib import SequenceMatcher

import spacy
from corpora import DOWNLOADS, WORK
from spacy.tokens import Doc, Span

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.corpus.silver import MAX_RUN_WORDS, label_runs, labelled_doc
from skipner_spacy.corpus.teacher import annotate, identify_teacher, load_teacher
from skipner_spacy.formats.corpus.shards import group_passages, raw_passages
from skipner_spacy.formats.labelled.docs import join_docs
from skipner_spacy.pipeline.loading import load_pipeline
from skipner_spacy.project.datasets.earnings import read_outputs, read_references
from skipner_spacy.project.datasets.labelled import NAME_LABELS
from skipner_spacy.training.scoring import score

TEACHER = "en_core_web_trf"
RECOGNISERS = ("google", "rev/kaldi")
NLP = spacy.blank("en")
# A name that a recogniser wrote with more words than this is taken to be lost.
_MAX_REPLACED = 4


def references() -> dict[str, Doc]:
    """Return each call with the teacher's names."""
    labels, docs = {label: kind for label, kind in NAME_LABELS.items() if kind}, {}
    for call, turns in read_references("earnings21", DOWNLOADS, is_test=True).items():
        runs = list(group_passages(raw_passages(turns), MAX_RUN_WORDS))
        found = label_runs(runs, WORK / "eval10.npz", TEACHER, lang="en", n_jobs=1)
        docs[call] = join_docs(
            [labelled_doc(*x, NLP, labels) for x in zip(runs, found, strict=True)]
        )
    return docs


def carry_labels(reference: Doc, turns: list[str]) -> Doc:
    """Return an output with the reference's entities on the words that stand for theirs.

    Where an entity's edge lies inside a stretch that differs, the stretch's labels are unknown.
    """
    doc = NLP(BREAK.join(filter(None, turns)))
    said, heard = ([t for t in each if any(map(str.isalnum, t.text))] for each in (reference, doc))
    matcher = SequenceMatcher(None, *([t.lower_ for t in x] for x in (said, heard)), autojunk=False)
    starts, ends, unknown = {}, {}, []
    for kind, i, i_end, j, j_end in matcher.get_opcodes():
        if kind == "equal":
            for a, b in zip(said[i:i_end], heard[j:j_end], strict=True):
                starts[a.i] = ends[a.i] = b.i
        elif kind == "replace" and any(token.ent_type for token in said[i:i_end]):
            unknown.append(doc[heard[j].i : heard[j_end - 1].i + 1])
            if j_end - j <= _MAX_REPLACED:
                starts[said[i].i], ends[said[i_end - 1].i] = heard[j].i, heard[j_end - 1].i
    doc.set_ents([], missing=unknown)
    spans = [
        Span(doc, starts[ent.start], ends[ent.end - 1] + 1, ent.label_)
        for ent in reference.ents
        if ent.start in starts and ent.end - 1 in ends
    ]
    lost = {i for ent in reference.ents for i in map(starts.get, range(ent.start, ent.end))} - {
        None
    }
    doc.set_ents([], missing=[doc[i : i + 1] for i in lost], default="unmodified")
    doc.set_ents([span for span in spans if BREAK not in span.text], default="unmodified")
    return doc


def measure(model: str, gold: list[Doc]) -> float:
    is_ours = model == "shipped"
    nlp = load_pipeline() if is_ours else load_teacher(model, identify_teacher(model))
    copies = [Doc(nlp.vocab, [token.text for token in doc]) for doc in gold]
    found = [doc for copy in copies for doc in annotate(nlp, [copy])]
    return 100 * score(gold, found, ignore_the=True, label_map=NAME_LABELS).overall.f


def main(models: list[str]) -> None:
    warnings.simplefilter("ignore")
    labelled = references()
    for recogniser in RECOGNISERS:
        outputs = read_outputs(recogniser, DOWNLOADS, is_test=True)
        gold = [carry_labels(labelled[call], turns) for call, turns in outputs.items()]
        for model in models:
            print(f"{recogniser}, {model}: {measure(model, gold):.1f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["shipped", "en_core_web_lg", TEACHER])
