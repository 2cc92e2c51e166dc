"""How much personal data `skipner redact` removes, and how much ordinary talk it keeps.

`python benchmarks/personal.py`. With `--dev` it leaves the test sets alone, for choosing settings.
With `--unseen` it also trains the part `personal` again without each corpus, which takes minutes.
"""

import csv
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import groupby
from pathlib import Path
from random import Random

import spacy
import typer
from corpora import DOWNLOADS, WORK, labelled
from spacy.tokens import Doc, Token

from skipner_spacy.cli.main import app
from skipner_spacy.pipeline.loading import find_pipe, load_pipeline
from skipner_spacy.project.datasets.members import read_files
from skipner_spacy.project.datasets.slots import EVI_CARRIERS, read_evi_answers
from skipner_spacy.project.entries import EntryReader
from skipner_spacy.project.recipe import read_recipe
from skipner_spacy.spoken.vocabulary import SMALL, words_of
from skipner_spacy.training.pipelines import train_pipeline

HERE = Path(__file__).parent
SLOTS = words_of(
    """name address current_zipcode new_zipcode email_address phone_number phonenumber ssn
    card_number account_number target_account_number account_id booking_confirmation_number claimid
    policyid password"""
)
QUESTIONS = {"postcode": "postcode", "name": "full name", "dob": "date of birth"}
ORDINARY = "ordinary"

# Each word has its kind of personal data, or `ORDINARY`, or `None` if it does not count.
Turn = list[tuple[str, str | None]]
Call = list[Turn]


def doc_to_call(doc: Doc, kind_of: Callable[[Token], str | None]) -> Call:
    runs = groupby(doc, key=lambda token: token.is_space)
    return [[(t.text, kind_of(t)) for t in tokens] for is_break, tokens in runs if not is_break]


def multidogo(split: str) -> list[Call]:
    docs = labelled(f"multidogo:{split}", speech=False)
    return [
        doc_to_call(doc, lambda t: t.ent_type_ if t.ent_type_ in SLOTS else None) for doc in docs
    ]


def in_words(calls: list[Call]) -> list[Call]:
    """Say each marked number digit by digit, by rules other than those of the training data."""
    random = Random(0)

    def say(digits: str) -> list[str]:
        names = [random.choice(["zero", "oh"]), *SMALL[1:10]]
        said = " ".join(names[int(digit)] for digit in digits)
        return re.sub(r"\b(\w+) \1\b", random.choice([r"double \1", r"\1 \1"]), said).split()

    return rewritten(calls, lambda word, kind: say(word) if kind and word.isdecimal() else [word])


def rewritten(calls: list[Call], write: Callable[[str, str | None], list[str]]) -> list[Call]:
    return [
        [[(new, kind) for word, kind in turn for new in write(word, kind)] for turn in call]
        for call in calls
    ]


def evi(split: str) -> list[Call]:
    files = {str(path): text for path, text in read_files("evi", DOWNLOADS)}
    calls: list[Call] = []
    for answers in read_evi_answers(files, [split]):
        calls.append([])
        for item, answer in answers:
            calls[-1] += [
                [(word, None) for word in f"what is your {QUESTIONS[item]}".split()],
                [(word, None if word in EVI_CARRIERS else item) for word in answer.lower().split()],
            ]
    return calls


def swne(split: str) -> list[Call]:
    docs = labelled(f"swne:{split}", all_labels=True)
    return [doc_to_call(doc, lambda t: None if t.ent_type_ else ORDINARY) for doc in docs]


def invented_calls() -> list[Call]:
    def parse(line: str) -> Turn:
        parts = re.findall(r"\[([^]]+)\]([A-Z_]+)(\S*)|(\S+)", line)
        return [
            (word, label or ORDINARY)
            for marked, label, marks, plain in parts
            for word in (marked + marks + plain).split()
        ]

    _, *blocks = (HERE / "personal_calls.txt").read_text(encoding="utf-8").split("\n\n")
    return [list(map(parse, block.splitlines())) for block in blocks]


def as_one_turn(calls: list[Call]) -> list[Call]:
    """As a recogniser writes them that gives no case, punctuation or speakers."""
    bare = rewritten(calls, lambda word, _: re.findall(r"[\w'@]+(?:\.\w+)*", word.lower()))
    return [[[pair for turn in call for pair in turn]] for call in bare]


def redacted(calls: list[Call], options: Iterable[str]) -> list[tuple[str, str | None, str]]:
    """Return each word with its kind and its form in the copy. Stars keep the words in line."""
    turns = [(number, turn) for number, call in enumerate(calls) for turn in call if turn]
    with tempfile.TemporaryDirectory() as folder:
        source, copy = Path(folder, "calls.csv"), Path(folder, "copy.csv")
        with source.open("w", encoding="utf-8", newline="") as file:
            rows = ((number, " ".join(word for word, _ in turn)) for number, turn in turns)
            csv.writer(file).writerows([("conversation", "text"), *rows])
        command = ["redact", str(source), "--output", str(copy), "--style", "mask", *options]
        app(command, standalone_mode=False)
        with copy.open(encoding="utf-8", newline="") as file:
            written = [word for row in csv.DictReader(file) for word in row["text"].split()]
    pairs = (pair for _, turn in turns for pair in turn)
    return [(*pair, word) for pair, word in zip(pairs, written, strict=True)]


def report(name: str, calls: list[Call], options: Iterable[str]) -> None:
    """A word is removed if no letter or digit of it is left, and kept if it is unchanged."""
    totals, right = Counter[str](), Counter[str]()
    for word, kind, written in redacted(calls, options):
        if kind:
            totals[kind] += 1
            right[kind] += written == word if kind == ORDINARY else not re.search(r"\w", written)
    if n_words := totals.pop(ORDINARY, 0):
        print(f"{name}: {right.pop(ORDINARY) / n_words:.2%} of {n_words:,} ordinary words kept")
    if n_words := totals.total():
        kinds = ", ".join(f"{kind} {right[kind] / n:.1%}" for kind, n in totals.most_common())
        print(f"{name}: {right.total() / n_words:.2%} of {n_words:,} words removed ({kinds})")


def save_without(corpus: str, recipe_path: Path, model: str | None, folder: Path) -> None:
    """Save the model with a part `personal` that has not seen the corpus."""
    recipe, nlp = read_recipe(recipe_path), load_pipeline(model)
    part, whole = recipe.parts["personal"], find_pipe(nlp).entity_model
    reader = EntryReader(WORK / "english", spacy.blank("en"), name_lists=recipe.name_lists)
    docs = list(reader.read(entry for entry in part.train if not entry.data.startswith(corpus)))
    trained = find_pipe(train_pipeline(docs, "en", part.model)).entity_model
    trained.soften(part.temperature)
    trained.compact()
    parts, whole.parts = whole.parts, whole.parts | {"personal": trained}
    nlp.to_disk(folder)
    whole.parts = parts


def main(
    dev: bool = False,
    unseen: bool = False,
    model: str | None = None,
    threshold: float | None = None,
    recipe: Path = HERE.parent / "configs" / "english.yml",
) -> None:
    typed, heard = multidogo("dev" if dev else "test"), evi("train" if dev else "test")
    corpora = {
        "multidogo": {"MultiDoGO": typed, "MultiDoGO in words": in_words(typed)},
        "evi": {"EVI": heard},
        "others": {
            "SwNE": swne("train" if dev else "heldout"),
            "Invented calls": invented_calls(),
            "Invented calls as one turn": as_one_turn(invented_calls()),
        },
    }
    options = ["--threshold", str(threshold)] if threshold else []
    for sets in corpora.values():
        for name, calls in sets.items():
            report(name, calls, [*options, *(["--model", model] if model else [])])
    for corpus in ("multidogo", "evi") if unseen else ():
        with tempfile.TemporaryDirectory() as folder:
            save_without(corpus, recipe, model, Path(folder))
            for name, calls in corpora[corpus].items():
                report(f"{name}, never trained on", calls, [*options, "--model", folder])


if __name__ == "__main__":
    typer.run(main)
