"""The figures of docs/semantics.md: `python benchmarks/semantics.py [NAME...]`.

Fits are kept in work/semantics under their settings. Delete that folder after changing the code.
"""

import one_thread  # noqa: F401

from skipner_spacy.pipeline.tables import table_for
from skipner_spacy.training.tuning import read_problem

# isort: split
import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import joblib
import numpy as np
import spacy
import timing
from corpora import DOWNLOADS, WORK, labelled
from spacy.language import Language
from spacy.tokens import Doc

from skipner_spacy.core.conventions import BREAK
from skipner_spacy.core.files import replacing
from skipner_spacy.core.metrics import Score
from skipner_spacy.features.columns.base import View
from skipner_spacy.features.semantic import groups as semantic_templates
from skipner_spacy.features.semantic.relations import (
    ROLE_NAMES,
    matched_relations,
    parsed_relations,
)
from skipner_spacy.features.semantic.senses import Meanings
from skipner_spacy.features.templates import Template
from skipner_spacy.formats.corpus.treebank import Word, parse_treebank
from skipner_spacy.knowledge import disambiguation
from skipner_spacy.knowledge.morphology import inflect
from skipner_spacy.knowledge.wordnet import locate_wordnet, read_wordnet
from skipner_spacy.model.entity_model import EntityModel
from skipner_spacy.model.folds import N_FOLDS, fit_fold
from skipner_spacy.model.settings import Settings
from skipner_spacy.model.table import Table
from skipner_spacy.pipeline.assembly import new_model
from skipner_spacy.pipeline.loading import find_pipe
from skipner_spacy.pipeline.tables import docs_to_table
from skipner_spacy.pipeline.upstream import read_upstream
from skipner_spacy.project.datasets.members import read_files
from skipner_spacy.project.recipe import read_recipe
from skipner_spacy.training.pipelines import train_pipeline
from skipner_spacy.training.scoring import evaluate

FOLDER = WORK / "semantics"
SEEDS = (0, 1, 2)
RECIPE = read_recipe(Path(__file__).parent.parent / "configs" / "conll.yml")
MODELS = {
    "standard": Settings(**RECIPE.baseline.model_dump()),
    "semantic": RECIPE.model,
}


def conll(split: str) -> list[Doc]:
    return labelled(f"conll2003:{split}", speech=False)


def fit(settings: Settings, without: tuple[str, ...] = (), data: str = "conll2003") -> Any:
    """Return the F1 by split, with some groups of templates left out."""
    path = FOLDER / f"{joblib.hash([settings.model_dump_json(), *without, data])}.json"
    if not path.exists():
        is_speech = data == "swne"
        docs = labelled(f"{data}:train", speech=is_speech)
        new_model(settings, "en")  # compiles WordNet, which is not to be timed
        start = time.process_time()
        nothing = {group: lambda resources: [] for group in without}
        with mock.patch.dict(vars(semantic_templates), nothing):
            nlp = train_pipeline(docs, "en", settings)
        weights = find_pipe(nlp).entity_model.tagger.weights
        result: dict[str, Any] = {
            "seconds": time.process_time() - start,
            "n_weights": weights.n_rows * weights.n_tags,
            "n_nonzero": int(np.count_nonzero(weights.emissions)),
        }
        for split in ("dev", "test"):
            test = labelled(f"{data}:{split}", speech=is_speech)
            result[split] = 100 * evaluate(nlp, test).overall.f
        with replacing(path) as draft:
            draft.write_text(json.dumps(result))
    return json.loads(path.read_text())


def seeded(settings: Settings, *args: Any, **options: Any) -> list[Any]:
    return [fit(settings.model_copy(update={"seed": seed}), *args, **options) for seed in SEEDS]


def report(name: str, fits: list[Any]) -> None:
    parts = []
    for split in ("dev", "test"):
        values = [each[split] for each in fits]
        parts.append(f"{split} {statistics.mean(values):.2f} ({min(values):.2f}-{max(values):.2f})")
    print(f"{name}: {', '.join(parts)}", flush=True)


def groups() -> None:
    """Add the groups one by one, at the settings of `semantic`."""
    order = ("meaning", "relations", "topic")
    for n_added, name in enumerate(("standard columns", *(f"+ {group}" for group in order))):
        report(name, seeded(MODELS["semantic"], order[n_added:]))


def view_of(model: EntityModel, table: Table) -> tuple[View, Any]:
    """Return the columns of some tokens, and each token's position in them."""
    tokens, rows = model.prepare(table)
    positions = np.zeros(len(table.orths), dtype=int)
    positions[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
    return model.tagger.extractor.read(tokens)[0], positions


def example_sentences() -> Iterator[tuple[Doc, int, int]]:
    """Yield each example that holds an ambiguous word of its synset, that token and the synset."""
    wordnet, nlp = read_wordnet(locate_wordnet()), spacy.blank("en")
    for number, ((part, _), synset) in enumerate(wordnet.synsets.items()):
        if synset.examples:
            lemmas = [w for w in map(str.lower, synset.words) if len(wordnet.senses[w, part]) > 1]
            forms = {f for w in lemmas for f in (w, *inflect(w, part, wordnet.irregular))}
            for doc in map(nlp.make_doc, synset.examples if forms else ()):
                for token in [token for token in doc if token.lower_ in forms][:1]:
                    yield doc, token.i, number


def senses() -> None:
    """Synsets with even numbers are for choosing the weight, the others for reporting."""
    docs, targets, synsets = zip(*example_sentences(), strict=True)
    model = new_model(Settings(features="semantic", senses="lesk"), "en")
    view, positions = view_of(model, docs_to_table(docs))
    places = positions[np.cumsum([0, *map(len, docs[:-1])]) + targets]
    is_odd = np.array(synsets) % 2 == 1
    print(f"{np.sum(~is_odd)} even and {np.sum(is_odd)} odd examples")
    meanings = Meanings(model.resources.network)
    for weight in sorted({0, 0.1, 0.3, 1, 3, disambiguation.OVERLAP_WEIGHT}):
        is_right = 100 * (meanings.choose_senses(view, weight).synsets[places] == synsets)
        even, odd = is_right[~is_odd].mean(), is_right[is_odd].mean()
        print(f"Weight {weight}: even {even:.1f}, odd {odd:.1f}")


def senses_f1() -> None:
    for method in ("lesk", "frequent"):
        report(method, seeded(MODELS["semantic"].model_copy(update={"senses": method})))


def treebank_doc(nlp: Language, words: list[Word]) -> Doc:
    """The subject of a predicate goes to its copula, as in spaCy's parses."""
    copulas = {word.head: i for i, word in enumerate(words) if word.relation == "cop"}
    heads = [
        copulas.get(word.head, word.head) if word.relation.startswith("nsubj") else word.head
        for word in words
    ]
    return Doc(
        nlp.vocab,
        [word.text for word in words],
        tags=[word.xpos for word in words],
        heads=[i if head < 0 else head for i, head in enumerate(heads)],
        deps=[word.relation for word in words],
    )


def relations() -> None:
    """A token is right if it has the treebank's role, and for the same verb."""
    files = {str(path): text for path, text in read_files("ewt", DOWNLOADS)}
    nlp = spacy.blank("en")
    for split in ("dev", "test"):
        docs = [
            treebank_doc(nlp, sentence.words)
            for path in files[f"not-to-release/file-lists/files.{split}"].split()
            for sentence in parse_treebank(
                files[f"not-to-release/sources/{path}"].split("\n"), path
            )
        ]
        for pos in ("upstream", "builtin"):
            model = new_model(Settings(features="baseline", pos=pos), "en")
            given = {**table_for(model, docs).given, **read_upstream(docs, ["parser"])}
            view, _ = view_of(model, docs_to_table(docs, given))
            gold, found = parsed_relations(view), matched_relations(view)
            for role, name in ROLE_NAMES.items():
                wanted, guessed = gold.roles == role, found.roles == role
                right = wanted & guessed & (gold.verbs == found.verbs)
                s = Score(*map(np.count_nonzero, (right, guessed, wanted)))
                tags = "gold" if pos == "upstream" else pos
                print(f"{split}, {tags} tags, {name}: P {s.p:.1%}, R {s.r:.1%}, F1 {s.f:.1%}")


def windows() -> None:
    """Cross-validate a window of 5 in place of 2, for one column at a time."""
    settings, narrow = MODELS["semantic"], semantic_templates.window

    def cross_validate(wide: str | None) -> Any:
        def window(*columns: str, size: int = 0) -> Template:
            return narrow(*columns, size=5 if columns == (wide,) else size)

        with mock.patch.object(semantic_templates, "window", window):
            problem = read_problem(conll("train"), "en", settings)
        fits = [fit_fold(problem, fold, settings.rho1, settings.rho2) for fold in range(N_FOLDS)]
        return np.array([100 * each.macro_f for each in fits])

    base = cross_validate(None)
    print(f"Windows of 2: macro F1 {base.mean():.2f}", flush=True)
    for column in ("lemma", "shape", "pos", "category1"):
        gains = cross_validate(column) - base
        error = gains.std(ddof=1) / np.sqrt(N_FOLDS)
        print(f"{column} at 5: {gains.mean():+.2f}, standard error {error:.2f}", flush=True)


def show_fit(name: str, result: Any) -> None:
    dev, test = (result[split] for split in ("dev", "test"))
    share = result["n_nonzero"] / result["n_weights"]
    print(
        f"| {name} | {dev:.2f} | {test:.2f} | {result['n_nonzero']:,} ({share:.1%}) | "
        f"{result['seconds']:.0f} s |",
        flush=True,
    )


def sparsity() -> None:
    for rho1 in sorted({0, 0.05, 0.2, 1, MODELS["semantic"].rho1}):
        show_fit(
            f"online, rho1 = {rho1}", fit(MODELS["semantic"].model_copy(update={"rho1": rho1}))
        )


def crfsuite() -> None:
    """CRFsuite has no dropout, so ours is also run without."""
    theirs = ({"trainer": "crfsuite", "epochs": n_steps} for n_steps in (100, 300))
    for changes in ({}, {"dropout": 0.0}, *theirs):
        show_fit(str(changes or "online"), fit(MODELS["semantic"].model_copy(update=changes)))


def default() -> None:
    """The semantic columns bring POS tags with them, so those are also measured alone."""
    for data in ("swne", "conll2003"):
        for changes in ({}, {"pos": "builtin"}, {"semantics": True}):
            report(f"{data}, default {changes or ''}", seeded(Settings(**changes), data=data))


def tagging_speed() -> None:
    if not (path := FOLDER / "model").exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        train_pipeline(conll("train"), "en", MODELS["semantic"]).to_disk(path)
    calls = list(map(BREAK.join, timing.calls()))
    for name, texts in (("news", [doc.text for doc in conll("test")]), ("calls", calls)):
        rates = []
        for nlp, n_words in ((spacy.load(path), 200_000), (timing.load_peer(), timing.PEER_WORDS)):
            timing.race(timing.piping(nlp, [texts[:3]]))
            rates += timing.race(timing.piping(nlp, [timing.first_words(texts[3:], n_words)]))
        timing.show(f"The pipe on {name}", *rates, "tokens/s")


BENCHMARKS: dict[str, Callable[[], None]] = {
    "groups": groups,
    "senses": senses,
    "senses-f1": senses_f1,
    "relations": relations,
    "windows": windows,
    "sparsity": sparsity,
    "crfsuite": crfsuite,
    "default": default,
    "speed": tagging_speed,
}

if __name__ == "__main__":
    for chosen in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[chosen]()
