"""`skipner train` with no settings, on the files that users bring."""

import json
import re
import warnings
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from skipner_spacy.cli.main import app
from skipner_spacy.formats.labelled import read_labelled
from skipner_spacy.pipeline.loading import find_pipe, load_pipeline
from skipner_spacy.training.scoring import evaluate

ASSETS = Path(__file__).parents[2] / "assets"
ROWS = list(map(json.loads, (ASSETS / "train.jsonl").read_text(encoding="utf-8").splitlines()))
FIX = {"text": "we use zendesk for tickets", "label": [[7, 14, "ORG"]]}
MISSED = {"text": "we keep it in notion", "label": [[14, 20, "ORG"]]}
UNREVIEWED = r"Rows with no entities were left out. \d+ in all, such as .* in doc"

pytestmark = pytest.mark.filterwarnings("ignore:The labels differ")


@pytest.fixture
def train(tmp_path):
    def run(rows, *options):
        (data := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        arguments = ["train", str(data), "--output", str(tmp_path / "model"), *options]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        return spacy.load(tmp_path / "model"), result

    return run


@pytest.fixture(scope="module")
def scores():
    shipped = load_pipeline()
    docs = read_labelled(ASSETS / "test.jsonl", shipped)
    return lambda nlp=shipped, **options: evaluate(nlp, docs, **options)


def blank(rows):
    return [row | {"label": []} for row in rows]


def renamed(rows, **names):
    return [r | {"label": [[a, b, names.get(x, x)] for a, b, x in r["label"]]} for r in rows]


def found(doc):
    return [(ent.text, ent.label_) for ent in doc.ents]


def test_a_hundred_rows_do_no_harm_and_the_starting_score_is_shown(train, scores):
    with warnings.catch_warnings(action="error", category=UserWarning):
        nlp, result = train(ROWS[:100], "--dev", str(ASSETS / "test.jsonl"))
    new, old = scores(nlp).overall.f, scores().overall.f
    assert new >= old
    assert re.search(rf"all .* {100 * new:.1f} +{100 * old:.1f} ", result.stdout)
    assert "PER starts as PERSON, by name." in result.stderr
    assert "F1 in cross-validation" in result.stderr


@pytest.mark.parametrize("is_scattered", [False, True])
def test_the_unreviewed_rows_of_a_half_done_export_teach_nothing(train, scores, is_scattered):
    done = range(0, 400, 4) if is_scattered else range(100)
    rows = [row if i in done else blank([row])[0] for i, row in enumerate(ROWS)]
    with pytest.warns(UserWarning, match=UNREVIEWED):
        nlp, result = train(rows, "--resume")
    assert scores(nlp).overall.f >= scores().overall.f - 0.01
    assert float(re.search(r"all +([\d.]+)", result.stdout)[1]) > 60, "nor are they scored"


def test_blank_rows_are_believed_when_the_user_says_so(train):
    text = "We flew from Oslo to Lima, Rome, Cairo and Toronto."
    rows = [{"text": "I am in Paris.", "label": [[8, 13, "LOC"]]}, {"text": text, "label": []}]
    with pytest.warns(UserWarning, match="left out: 1 in all"):
        assert len(train(rows)[0](text).ents) == 5
    assert len(train(rows, "--set", "trust_blanks=true")[0](text).ents) < 3


@pytest.mark.parametrize(("fix", "n_blank"), [(FIX, 0), (FIX, 200), (MISSED, 0)])
@pytest.mark.filterwarnings(f"ignore:.*{UNREVIEWED}")
def test_one_correction_is_learnt_and_nothing_is_lost(train, scores, fix, n_blank):
    rows = blank(ROWS[:n_blank])
    nlp, result = train([*rows[:50], fix, *rows[50:]], "--resume")
    [(start, end, label)] = fix["label"]
    name = fix["text"][start:end]
    assert found(nlp(fix["text"])) == [(name, label)]
    assert fix != FIX or found(nlp("i signed up with zendesk")) == [(name, label)]
    assert scores(nlp).errors == scores().errors
    assert re.search(r"does not mark PER. The model still finds (\d+) of .* \1 ", result.stderr)


@pytest.mark.parametrize("n_rows", [20, 120])
def test_resuming_gives_each_kind_one_label_as_the_data_spells_it(train, scores, n_rows):
    nlp, _ = train(renamed(ROWS[:n_rows], PER="PERSON", LOC="GPE"), "--resume")
    assert find_pipe(nlp).labels == ("GPE", "MISC", "ORG", "PERSON")
    back = {"PERSON": "PER", "GPE": "LOC"}
    assert scores(nlp, label_map=back).overall.f >= scores().overall.f - 0.01


def test_two_spellings_of_a_label_become_the_commoner(train):
    nlp, result = train(renamed(ROWS[:30], PER="per") + ROWS[30:40], "--resume")
    assert find_pipe(nlp).labels == ("LOC", "MISC", "ORG", "per")
    assert "PER is read as per." in result.stderr
    assert "PER" not in result.stdout
