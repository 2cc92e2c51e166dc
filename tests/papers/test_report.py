"""The report on the sample recipe, and its statistics."""

import base64
import json
import re
import shutil
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import spacy
import srsly
from scipy.stats import bootstrap
from spacy.tokens import Doc
from typer.testing import CliRunner

pytest.importorskip("gensim", reason="gensim has no release for this Python")

from skipner_spacy.cli.main import app
from skipner_spacy.lexicon import vocabulary
from skipner_spacy.papers import lexicons, trials
from skipner_spacy.papers.findings import Difference, all_positive, as_large_as
from skipner_spacy.papers.trials import Trial, difference, draw_share
from skipner_spacy.training.evaluation import Evaluation

ROOT = Path(__file__).parents[2]
FOLDER = Path("work/sample/report")
VECTORS = "$x^$.txt"


def skipner(*args):
    return CliRunner().invoke(app, list(args), catch_exceptions=False).stdout


def run_workflow():
    """Run the commands that `spacy project run report` does, in this process."""
    project = srsly.read_yaml(ROOT / "project.yml")
    scripts = {command["name"]: command["script"] for command in project["commands"]}
    for name in project["workflows"]["report"]:
        for line in scripts[name]:
            args = line.replace("${vars.recipe}", "sample").split()[3:]
            skipner(*args, *["--jobs", "1"] * (name != "fetch"))


def report():
    return skipner("report", "configs/sample.yml", "work/sample", "--jobs", "1")


def section(start):
    (chapter,) = json.loads((FOLDER / "report.json").read_bytes())["chapters"]
    return next(each for each in chapter["sections"] if each["title"].startswith(start))


def rows(start, number=0):
    return {name: cells for name, *cells in section(start)["tables"][number]["rows"]}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    shutil.copytree(ROOT / "assets", folder / "assets")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(vocabulary, "_N_BUCKETS", 100_003)
        Path(VECTORS).write_text("the 1 0\nchicago 0 1\nwe 1 1\n")
        settings = {
            "n_seeds": 1,
            "words": ["Chicago", "<i>"],
            "vectors": [VECTORS],
            "sets": [{"train": ["assets/test.jsonl"], "test": ["many.jsonl"]}],
        }
        shutil.copy("assets/train.jsonl", "many.jsonl")
        Path("configs").mkdir()
        recipe = srsly.read_yaml(ROOT / "configs/sample.yml")
        srsly.write_yaml("configs/sample.yml", recipe | {"report": settings})
        run_workflow()
    return folder


@pytest.fixture
def sample(finished, monkeypatch):
    monkeypatch.chdir(finished)


def test_the_rows_have_the_scores_of_the_ordinary_steps(sample):
    options = ["--speech", "--dev", "assets/test.jsonl"]
    skipner("step", "lexicon", "work/sample", "--jobs", "1")
    default = ["--lexicon", "work/sample/lexicon"]
    for row, more in (("Baseline", ["--features", "baseline"]), ("Our preset default", default)):
        skipner("train", "assets/train.jsonl", "--output", "model", *options, *more)
        scores = skipner("evaluate", "assets/test.jsonl", "--model", "model", "--speech", "--json")
        assert rows("Table 5")[row][1] == pytest.approx(100 * json.loads(scores)["ents_f"])


def test_each_system_stands_beside_the_papers_figure_on_each_set(sample):
    scores, leads = rows("Table 5"), rows("Table 5", 1)
    assert [scores[name][0] for name in ("Baseline", "Skip-gram", "CBOW", "SkipNER")] == [
        66.51, 67.89, 68.45, 70.19,
    ]  # fmt: skip
    assert scores["SENNA"] == [68.29, None, None]
    for name in ("Baseline", "Skip-gram", "CBOW", VECTORS):
        for column in (1, 2):
            lead = scores["SkipNER"][column] - scores[name][column]
            assert leads[name][column]["mean"] == pytest.approx(lead)
    assert scores["SkipNER"][1] > scores["Baseline"][1] > 10


def test_the_tables_agree_with_each_other_and_with_the_data(sample):
    skipner_f, default_f = (rows("Table 5")[name][1] for name in ("SkipNER", "Our preset default"))
    curve = rows("Figure 2")["SkipNER"]
    assert curve[0] < curve[-1] == skipner_f == rows("Table 6")["All"][-1]
    assert list(rows("Table 6")) == ["Words", "POS", "Self-trained", "Taxonomic", "All"]
    assert len({cells[-1] for cells in rows("Table 6").values()}) > 3
    gains = [gain["mean"] for _, gain in list(rows("From the paper").values())[1:]]
    assert sum(gains) == pytest.approx(default_f - skipner_f)
    n_spans = sum(len(line["label"]) for line in srsly.read_jsonl("assets/test.jsonl"))
    assert rows("Tables 3")["assets/test.jsonl"][2] == n_spans


def test_the_page_holds_its_plot_and_keeps_users_text_as_text(sample):
    page = (FOLDER / "report.html").read_text(encoding="utf-8")
    (source,) = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert base64.b64decode(source.split(",")[1]) == (FOLDER / "vectors-curves.png").read_bytes()
    assert "&lt;i&gt;" in page and "<i>" not in page and "too rare" in page


def test_a_rerun_repeats_only_what_is_missing(sample):
    before = (FOLDER / "report.json").read_bytes()
    min(FOLDER.glob("cache/trial-*")).unlink()
    with (
        mock.patch.object(lexicons, "count_recipe") as count,
        mock.patch.object(trials, "train_pipeline", wraps=trials.train_pipeline) as train,
    ):
        report()
    assert (count.call_count, train.call_count) == (0, 1)
    assert (FOLDER / "report.json").read_bytes() == before


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"text": []}, "nothing to report on"),
        ({"report": {"vectors": ["gone.txt"]}}, "gone.txt is neither a file of vectors"),
        ({"report": {"sets": [{"train": ["a"], "test": ["a"]}]}}, "a is test data in report.sets"),
        ({"report": {"sets": [{"train": ["gone"], "test": ["b"]}]}}, "gone"),
    ],
)
def test_a_bad_recipe_is_refused_before_any_training(sample, changes, cause):
    srsly.write_yaml("bad.yml", {"train": ["a"], "test": ["b"], "text": ["assets/text"]} | changes)
    with (
        mock.patch.object(lexicons, "count_recipe") as count,
        pytest.raises(ValueError, match=cause),
    ):
        skipner("report", "bad.yml", "work/sample")
    assert not count.called


def test_the_interval_is_scipys_paired_bootstrap_of_the_mean_over_seeds():
    random = np.random.default_rng(0)
    gold = random.poisson(2, size=(150, 2))
    found = random.binomial(gold, 0.7)
    # [system, seed, unit, label]. The systems mostly agree, which an unpaired interval would miss.
    correct = found - random.binomial(found, [[[[0.02]]], [[[0.1]]]], size=(2, 3, 150, 2))
    counts = np.stack(np.broadcast_arrays(correct, correct + 1, gold), axis=-1)
    better, worse = (Trial([Evaluation(["A", "B"], c, "document", []) for c in s]) for s in counts)

    def gain(units):
        right, predicted, wanted = counts[:, :, units].sum(axis=(2, 3)).T
        return -np.diff((200 * right / (predicted + wanted)).mean(axis=0))[0]

    units = [np.arange(150)]
    expected = bootstrap(units, gain, n_resamples=2000, method="percentile", random_state=random)
    ours = difference([better], [worse])
    assert ours.mean == pytest.approx(gain(np.arange(150)))
    assert (ours.low, ours.high) == pytest.approx(expected.confidence_interval, abs=0.15)
    assert difference([better], [worse], ["B"]).mean == pytest.approx(better.f("B") - worse.f("B"))


@pytest.mark.parametrize(
    ("numbers", "any_gain", "two_points"),
    [
        ((3, 1, 5), "held", "held"),
        ((3, -1, 7), "within noise", "within noise"),
        ((1.5, 0.5, 2.5), "held", "within noise"),
        ((1, 0.5, 1.5), "held", "did not hold"),
        ((-0.5, -3, 2.5), "did not hold", "did not hold"),
    ],
)
def test_a_claim_is_judged_by_its_weakest_case(numbers, any_gain, two_points):
    claim = all_positive("", {"strong": Difference(9, 8, 10), "weak": Difference(*numbers)})
    assert claim.verdict == any_gain and "weak:" in claim.evidence
    assert as_large_as("", 2, "", Difference(*numbers)).verdict == two_points


def test_a_small_share_of_the_docs_still_has_an_entity():
    vocab = spacy.blank("xx").vocab
    docs = [Doc(vocab, ["a"], ents=["B-X" if i == 7 else "O"]) for i in range(50)]
    assert all(any(doc.ents for doc in draw_share(docs, 0.1, seed)) for seed in range(5))
    assert len(draw_share([docs[7]] * 50, 0.1, 0)) == 5
