"""spaCy's own commands, with the config that the project ships."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.cli._util import app
from spacy.tokens import DocBin
from spacy.training import initialize, loop
from typer.testing import CliRunner

from skipner_spacy.core.conventions import MARKED_LABELS
from skipner_spacy.pipeline.loading import find_pipe

CONFIG = Path(__file__).parents[2] / "configs/train.cfg"


def run(*args):
    result = CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture(scope="module")
def write_config(blank, tmp_path_factory):
    """Write the shipped config for some docs, with other sections or values merged in."""

    def write(docs, **sections):
        folder = tmp_path_factory.mktemp("training")
        DocBin(docs=docs, store_user_data=True).to_disk(data := folder / "data.spacy")
        config = spacy.util.load_config(CONFIG)
        config["nlp"]["lang"] = "xx"
        config["paths"].update(train=str(data), dev=str(data))
        config["components"]["skipner_crf"].update(blank()[1].cfg)
        for name, values in sections.items():
            config[name].update(values)
        config.to_disk(folder / "config.cfg")
        return folder / "config.cfg"

    return write


@pytest.fixture(scope="module")
def config(write_config, corpus):
    return write_config(corpus(spacy.blank("xx")))


@pytest.fixture(scope="module")
def model(config):
    run("train", config, "--output", config.parent)
    return config.parent / "model-best"


def test_train_saves_a_model_with_its_loss_and_scores(model, found):
    nlp = spacy.load(model)
    assert found(nlp("we flew to new york today")) == [("new york", "LOC")]
    assert nlp.meta["labels"] == {"skipner_crf": ["LOC", "ORG", "PER"]}
    assert nlp.meta["performance"]["ents_f"] == 1
    assert nlp.meta["performance"]["skipner_crf_loss"] > 0


def test_train_lowers_the_loss_and_stops_when_the_scores_do_not_rise(config):
    nlp = initialize.init_nlp(spacy.util.load_config(config))
    with (config.parent / "log").open("w+", encoding="utf-8") as log:
        loop.train(nlp, stdout=log)
        log.seek(0)
        rows = [line.split() for line in log if line[:3].strip().isdigit()]
    training = nlp.config["training"]
    assert training["patience"] < len(rows) < training["max_epochs"]
    assert [row[0] for row in rows] == [row[1] for row in rows], "a step is an epoch"
    assert 0 < float(rows[-1][2]) < float(rows[0][2]) / 5


def test_train_with_crfsuite(config, tmp_path):
    overrides = ["--components.skipner_crf.trainer", "crfsuite", "--training.max_epochs", "1"]
    run("train", config, "--output", tmp_path, *overrides)
    assert spacy.load(tmp_path / "model-best").meta["performance"]["ents_f"] == 1


def test_train_reads_which_labels_a_doc_marks(write_config, corpus, labelled, found, tmp_path):
    nlp = spacy.blank("xx")
    unmarked = labelled(nlp, "acme hired me")
    unmarked.user_data[MARKED_LABELS] = ["PER", "LOC"]
    run("train", write_config(corpus(nlp) + [unmarked] * 50), "--output", tmp_path)
    assert found(spacy.load(tmp_path / "model-last")("acme hired me")) == [("acme", "ORG")]


@pytest.fixture(scope="module")
def drugs(labelled):
    return [labelled(spacy.blank("xx"), "i take [aspirin|DRUG] daily")] * 30


@pytest.mark.filterwarnings("ignore:The evaluation data has no")
def test_a_sourced_component_goes_on_from_its_weights(write_config, model, drugs, found, tmp_path):
    config = write_config(drugs, components={"skipner_crf": {"source": str(model)}})
    run("train", config, "--output", tmp_path, "--training.max_epochs", "5")
    doc = spacy.load(tmp_path / "model-last")("i take aspirin daily\n\nask omar khan")
    assert found(doc) == [("aspirin", "DRUG"), ("omar khan", "PER")]


seen_entities = set()


@spacy.Language.component("note_entities")
def note_entities(doc):
    seen_entities.update(ent.text for ent in doc.ents)
    return doc


def test_a_frozen_component_annotates_and_does_not_change(write_config, model, corpus, tmp_path):
    config = write_config(
        corpus(spacy.blank("xx"), ["LOC"]),
        nlp={"pipeline": ["skipner_crf", "note_entities"]},
        components={
            "skipner_crf": {"source": str(model)},
            "note_entities": {"factory": "note_entities"},
        },
        training={
            "frozen_components": ["skipner_crf"],
            "annotating_components": ["skipner_crf", "note_entities"],
            "max_epochs": 2,
        },
    )
    # With no dev docs, all that is seen comes from the updates.
    DocBin().to_disk(dev := tmp_path / "empty.spacy")
    run("train", config, "--output", tmp_path, "--paths.dev", dev)
    assert "new york" in seen_entities
    before, after = (find_pipe(spacy.load(path)) for path in (model, tmp_path / "model-last"))
    assert before.to_bytes() == after.to_bytes()


def test_evaluate(model, config, tmp_path):
    run("evaluate", model, config.with_name("data.spacy"), "--output", tmp_path / "scores.json")
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert (scores["ents_f"], set(scores["ents_per_type"])) == (1, {"LOC", "ORG", "PER"})


def test_debug_data_takes_the_config_as_shipped(corpus, tmp_path):
    DocBin(docs=corpus(spacy.blank("en")) * 2).to_disk(data := tmp_path / "data.spacy")
    overrides = ["--paths.train", data, "--paths.dev", data, "--nlp.lang", "xx"]
    assert "Pipeline can be initialized" in run("debug", "data", CONFIG, *overrides)


def test_init_labels_writes_what_initialize_reads(write_config, config, drugs, tmp_path):
    run("init", "labels", config, tmp_path)
    labels = {"@readers": "spacy.read_labels.v1", "path": str(tmp_path / "skipner_crf.json")}
    config = write_config(drugs, initialize={"components": {"skipner_crf": {"labels": labels}}})
    run("init", "nlp", config, tmp_path / "model")
    assert find_pipe(spacy.load(tmp_path / "model")).labels == ("DRUG", "LOC", "ORG", "PER")


def test_assemble_takes_an_untrained_or_a_sourced_component(write_config, model, found, tmp_path):
    run("assemble", write_config([]), tmp_path / "untrained")
    assert find_pipe(spacy.load(tmp_path / "untrained")).labels == ()
    config = write_config([], components={"skipner_crf": {"source": str(model)}})
    run("assemble", config, tmp_path / "sourced")
    assert found(spacy.load(tmp_path / "sourced")("ask maria")) == [("maria", "PER")]


def test_a_package_requires_us_and_loads_in_a_fresh_process(model, tmp_path):
    run("package", model, tmp_path, "--name", "calls", "--version", "1.0.0", "--build", "none")
    root = tmp_path / "xx_calls-1.0.0"
    assert "skipner" in " ".join(json.loads((root / "meta.json").read_text())["requirements"])
    # Building the package would do this.
    (root / "xx_calls/meta.json").write_bytes((root / "meta.json").read_bytes())
    command = [sys.executable, "-c", "import xx_calls; print(*xx_calls.load()('ask maria').ents)"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert done.stdout == "maria\n", done.stderr
