import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from skipner_spacy.core.progress import quietly
from skipner_spacy.model.model_files import TAGGER_FILE
from skipner_spacy.pipeline import builtin
from skipner_spacy.project import shipping, steps
from skipner_spacy.project.convert import convert
from skipner_spacy.project.plans import write_plans
from skipner_spacy.project.recipe import Recipe

# No other model would give these labels.
NAMES = {"tea": "LOC", "jam": "MISC", "rice": "ORG", "soup": "PER"}
WORK, SHIPPED = Path("work/mine"), Path("shipped")
RECIPE = {
    "train": ["data.spacy"],
    "test": ["data.spacy"],
    "tagger": ["data.spacy"],
    "model": {"features": "shape"},
}


def plan(**changes):
    write_plans(Recipe.model_validate(RECIPE | changes), WORK, quietly)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    vocab = spacy.blank("en").vocab
    docs = [
        Doc(vocab, ["we", "like", name], tags=["PRP", "VBP", "NNP"], ents=["O", "O", f"B-{label}"])
        for name, label in NAMES.items()
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        DocBin(docs=docs * 5).to_disk("data.spacy")
        plan()
        convert(WORK, n_jobs=1, track=quietly)
        steps.baseline(WORK, track=quietly)
        steps.train(WORK, track=quietly)
    return folder


@pytest.fixture(autouse=True)
def project(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(builtin, "LABELS", {"names": builtin.LABELS["names"]})
    monkeypatch.chdir(shutil.copytree(trained, tmp_path / "project"))


def test_the_shipped_files_answer_as_the_model_did_and_keep_the_card(monkeypatch):
    shipping.ship(WORK, SHIPPED)
    assert (SHIPPED / "README.md").read_bytes() == (builtin.FOLDER / "README.md").read_bytes()
    assert (SHIPPED / TAGGER_FILE).read_bytes() == (WORK / "tagger" / TAGGER_FILE).read_bytes()
    monkeypatch.setattr(builtin, "FOLDER", SHIPPED)
    monkeypatch.setattr(builtin, "shipped_model", builtin.shipped_model.__wrapped__)
    nlp = spacy.blank("en")
    nlp.add_pipe("skipner_crf")
    assert {name: nlp(f"we like {name}").ents[0].label_ for name in NAMES} == NAMES


def refused(cause):
    with pytest.raises(ValueError, match=cause):
        shipping.ship(WORK, SHIPPED)
    assert not SHIPPED.exists()


def test_a_source_with_closed_terms_is_refused(publish):
    publish("swne", {"dat/swne/a.json": "{}"})
    plan(teacher={"train": ["swne:train"]})
    refused("terms of swne")


def test_a_recipe_without_a_tagger_is_refused():
    (WORK / "tagger" / TAGGER_FILE).unlink()
    refused("no POS tagger")


def test_other_labels_are_refused():
    plan(train=[{"data": "data.spacy", "label_map": {"MISC": "DRUG"}}])
    convert(WORK, n_jobs=1, track=quietly)
    steps.train(WORK, track=quietly)
    refused("must have the labels")


def test_a_model_without_a_label_set_is_refused(monkeypatch):
    monkeypatch.setitem(builtin.LABELS, "ontonotes", ("PERSON", "DATE"))
    refused("must have the labels PERSON, DATE")


def test_a_model_that_is_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(shipping, "MAX_BYTES", 1_000)
    refused("the limit is 1,000")
