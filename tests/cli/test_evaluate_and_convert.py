import json

import pytest
import spacy
from spacy.tokens import DocBin
from typer.testing import CliRunner

from skipner_spacy.cli.main import app

DATA = "Ann B-PER\nsaw O\nthe B-LOC\nAlps I-LOC\n. O\n\nBob B-PER\ntoo O\n"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    nlp = spacy.blank("en")
    patterns = [{"label": "PER", "pattern": "ann"}, {"label": "GPE", "pattern": "alps"}]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    path = tmp_path_factory.mktemp("model")
    nlp.to_disk(path)
    return path


@pytest.fixture
def data(tmp_path):
    (tmp_path / "a.conll").write_text(DATA)
    return tmp_path / "a.conll"


def run(*args):
    return CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("options", "recall"),
    [("", 0), ("--speech", 1 / 3), ("--speech --raw", 1 / 3), ("--speech --ignore-the", 2 / 3)],
)
def test_evaluate_prints_json(model, data, options, recall):
    options = ["--json", "--label-map", "GPE=LOC", *options.split()]
    assert json.loads(run("evaluate", data, "--model", model, *options))["ents_r"] == recall


def test_evaluate_prints_errors_and_a_table(model, data):
    output = run("evaluate", data, "--model", model, "--speech", "--errors", "--label-map=GPE=LOC")
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert "missed doc 1: ann saw the alps / [bob] too (gold PER)" in lines
    assert "all 50.0 33.3 40.0 0.0-50.0 3 2" in lines


def test_convert_joins_inputs_in_speech_form_with_new_labels(data, tmp_path):
    output = tmp_path / "out.spacy"
    run("convert", data, data, "-o", output, "--speech", "--label-map=LOC=", "--label-map=PER=P")
    docs = DocBin().from_disk(output).get_docs(spacy.blank("en").vocab)
    expected = [("ann", "P"), ("bob", "P")]
    assert [[(ent.text, ent.label_) for ent in doc.ents] for doc in docs] == [expected] * 2


def test_convert_warns_of_a_label_that_the_data_lacks(data, tmp_path):
    with pytest.warns(UserWarning, match="has PERSON, which the data does not have.*LOC, PER"):
        run("convert", data, "-o", tmp_path / "out.spacy", "--label-map=PERSON=P")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--label-map", "PER"], "write OLD=NEW"),
        (["--label-map", "A=B,C=D"], "repeat the option"),
        (["--label-map", "A=B", "--label-map", "A=C"], "two names"),
        (["--lang", "klingon"], "give a code"),
    ],
)
def test_bad_options_are_explained(data, tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        run("convert", data, "--output", tmp_path / "out.spacy", *options)


def test_convert_refuses_to_overwrite_its_input(skipner, data):
    result = skipner("convert", data, "--output", data)
    assert (result.returncode, data.read_text()) == (1, DATA)
    assert "Choose another output" in result.stderr
