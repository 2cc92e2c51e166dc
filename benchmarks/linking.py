"""How well and how fast a catalogue is matched: `python benchmarks/linking.py`.

The calls are Earnings-21's Eval-10, as three recognisers wrote them, and the catalogue is its list
of names with distractors. A name's hits in a call are the smaller of its count in the reference and
the count found. `--dev` uses the other 33 calls. `--fit` prints the weights of near matches that
suit those calls, and needs `rapidfuzz`.
"""

import one_thread  # noqa: F401

# isort: split
import functools
import itertools
import random
import re
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from corpora import DOWNLOADS
from spacy.language import Language
from timing import in_rounds, load_ours, piping, race, seconds

from skipner_spacy.catalogue.evidence import FEATURES, WEIGHTS
from skipner_spacy.core.conventions import BREAK
from skipner_spacy.formats.tokenizer import TurnTokenizer
from skipner_spacy.pipeline.loading import find_pipe
from skipner_spacy.pipeline.tables import table_for
from skipner_spacy.project.datasets.earnings import read_outputs, read_references
from skipner_spacy.project.datasets.members import read_files

RECOGNISERS = ("google", "amazon", "rev/kaldi")
N_LARGE = 100_000
FOLDER = tempfile.TemporaryDirectory()


def words_of(text: str) -> list[str]:
    return re.findall(r"[a-z0-9&]+", text.lower())


@functools.cache
def listed_names() -> frozenset[str]:
    files = read_files("earnings21", DOWNLOADS)
    text = next(text for path, text in files if path.name == "distractor_list.txt")
    names = (" ".join(words_of(line)) for line in text.splitlines())
    return frozenset(name for name in names if len(name) >= 6)


@functools.cache
def calls(is_test: bool) -> list[tuple[list[str], str]]:
    """Return the words of the reference and the recogniser's text, for each pair."""
    references = read_references("earnings21", DOWNLOADS, is_test=is_test)
    return [
        (words_of(" ".join(references[call])), BREAK.join(" ".join(x.split()) for x in turns if x))
        for recogniser in RECOGNISERS
        for call, turns in sorted(read_outputs(recogniser, DOWNLOADS, is_test=is_test).items())
        if call in references
    ]


def occurrences(words: list[str]) -> Iterator[tuple[int, int, str]]:
    """Yield each listed name in some words, by start, and then the longest first."""
    names = listed_names()
    firsts, longest = {name.split()[0] for name in names}, max(x.count(" ") + 1 for x in names)
    for start in (i for i, word in enumerate(words) if word in firsts):
        for end in range(min(start + longest, len(words)), start, -1):
            if (name := " ".join(words[start:end])) in names:
                yield start, end, name


def count_exact(words: list[str]) -> Counter[str]:
    counts, reached = Counter[str](), 0
    for start, end, name in occurrences(words):
        if start >= reached:
            counts[name], reached = counts[name] + 1, end
    return counts


def write_catalogue(names: list[str]) -> str:
    path = Path(FOLDER.name, f"{len(names)}-{names[0].islower()}.txt")
    path.write_text("\n".join(names), encoding="utf-8")
    return str(path)


def report_accuracy(is_test: bool) -> None:
    truths = [count_exact(reference) for reference, _ in calls(is_test)]
    texts, names = [text for _, text in calls(is_test)], sorted(listed_names())

    def show(title: str, found: list[Counter[str]]) -> None:
        n_hits = sum((truth & counts).total() for truth, counts in zip(truths, found, strict=True))
        n_found, n_true = (sum(map(Counter.total, side)) for side in (found, truths))
        print(
            f"{title}: precision {100 * n_hits / n_found:.1f}, recall {100 * n_hits / n_true:.1f}, "
            f"F1 {200 * n_hits / (n_found + n_true):.1f}, of {n_true:,} mentions"
        )

    def link(names: list[str]) -> list[Counter[str]]:
        nlp = load_ours(catalogue=write_catalogue(names))
        docs = nlp.pipe(map(TurnTokenizer(nlp), texts))
        return [Counter(ent.kb_id_.lower() for ent in doc.ents if ent.kb_id) for doc in docs]

    show("exact matching", [count_exact(words_of(text)) for text in texts])
    show("the catalogue", link(names))
    show("with capitals, so that no entry is a term", link([name.title() for name in names]))
    show(f"among {N_LARGE:,} names", link(large_list()))


@functools.cache
def large_list() -> list[str]:
    """Return the listed names, and then others that are made of their words and of halves."""
    shuffler, names = random.Random(0), dict.fromkeys(sorted(listed_names()))
    words = sorted({word for name in names for word in name.split() if word.isalpha()})
    while len(names) < N_LARGE:
        first, second, *more = shuffler.sample(words, shuffler.choice([2, 3, 3, 4]))
        coined = first[: len(first) // 2 + 1] + second[len(second) // 2 :]
        number = [str(shuffler.randrange(1000))] * (shuffler.random() < 0.1)
        names[" ".join([*more, coined, *number]).title()] = None
    return list(names)


def report_speed(is_test: bool) -> None:
    texts = [text for _, text in calls(is_test)]
    paths = [write_catalogue(names) for names in (sorted(listed_names()), large_list())]
    pipelines = [load_ours(), *(load_ours(catalogue=path) for path in paths)]
    alone, *speeds = race(*(piping(nlp, in_rounds(texts)) for nlp in pipelines))
    print(f"no catalogue: {alone:,.0f} tokens/s")
    for names, speed in zip((listed_names(), large_list()), speeds, strict=True):
        print(f"{len(names):,} names: {speed:,.0f} tokens/s, {1 - speed / alone:.0%} less")

    def load(nlp: Language) -> None:
        find_pipe(nlp).cfg["catalogue"] = paths[-1]
        nlp("hello")

    print(f"reading and indexing {N_LARGE:,} names: {seconds(load, pipelines[0]):.1f} s")


def near_candidates(nlp: Language, reference: list[str], text: str) -> Iterator[tuple]:
    """Yield the features of each near match, its name, and whether the reference has it there."""
    from rapidfuzz.distance import Levenshtein

    doc, cascade = TurnTokenizer(nlp)(text), find_pipe(nlp).cascade
    tokens, rows = cascade.model.prepare(table_for(cascade.model, [doc]))
    weighing = cascade.linker.weigh(tokens, cascade.model.tagger.lattice(tokens)[0], None)
    pieces = [words_of(token.text) for token in doc]
    firsts = [0, *itertools.accumulate(map(len, pieces))]
    sources = []  # The range of the reference that each word of the text stands for.
    for step in Levenshtein.opcodes(list(itertools.chain(*pieces)), reference):
        for i in range(step.src_end - step.src_start):
            same = step.dest_start + i, step.dest_start + i + 1
            sources.append(same if step.tag == "equal" else (step.dest_start, step.dest_end))
    mentions: dict[str, list[tuple[int, int]]] = {}
    for start, end, name in occurrences(reference):
        mentions.setdefault(name, []).append((start, end))
    spans, distances, _ = weighing.candidates
    is_exact = np.zeros(len(tokens), dtype=bool)
    for start, end, _ in spans[distances[:, 0] == 0]:
        is_exact[start:end] = True
    for (start, end, form), features in zip(spans, weighing.features, strict=True):
        said = sources[firsts[rows[start]] : firsts[rows[end - 1] + 1]]
        if said and not is_exact[start:end].all():
            name = cascade.linker.catalogue.entries[cascade.linker.forms.entries[form]].name
            places = mentions.get(name, ())
            yield features, name, any(a <= said[-1][1] and said[0][0] <= b for a, b in places)


def fit_weights() -> None:
    """Fit a logistic regression. Two features depend on the weights, so run it twice."""
    from sklearn.linear_model import LogisticRegression

    nlp = load_ours(catalogue=write_catalogue(sorted(listed_names())))
    rows = [row for call in calls(False) for row in near_candidates(nlp, *call)]
    features, names, truths = zip(*rows, strict=True)
    counts = Counter(zip(names, truths, strict=True))
    # Without this, a few names that are said very often would decide the weights.
    shares = [min(1, (20 / counts[pair]) ** 0.5) for pair in zip(names, truths, strict=True)]
    is_fitted = np.ptp(features, axis=0) > 0
    is_fitted[list(FEATURES).index("term")] = False
    model = LogisticRegression(C=3, max_iter=2000)
    model.fit(np.array(features)[:, is_fitted], truths, sample_weight=shares)
    weights = WEIGHTS[1].copy()
    weights[is_fitted], weights[0] = model.coef_[0], model.intercept_[0]
    print(f"{len(rows):,} near matches, of which {sum(truths):,} are right")
    print(dict(zip(FEATURES, weights.round(2).tolist(), strict=True)))


if __name__ == "__main__":
    # The list has a few names both split and joined. Each pair becomes one entry.
    warnings.filterwarnings("ignore", ".*repeat a name")
    if "--fit" in sys.argv:
        fit_weights()
    else:
        report_accuracy(is_test="--dev" not in sys.argv)
        report_speed(is_test="--dev" not in sys.argv)
