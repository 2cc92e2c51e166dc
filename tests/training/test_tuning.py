import itertools

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from skipner_spacy.crf.scheme import Scheme
from skipner_spacy.model import folds as tuning_folds
from skipner_spacy.model.folds import count_entities, fit_fold
from skipner_spacy.model.masks import gold_masks
from skipner_spacy.model.settings import Settings
from skipner_spacy.pipeline.tables import docs_to_table
from skipner_spacy.training import tuning
from skipner_spacy.training.pipelines import train_pipeline
from skipner_spacy.training.scoring import score
from skipner_spacy.training.tuning import read_problem

VOCAB = spacy.blank("xx").vocab
SETTINGS = Settings(features="standard", learn_rate=0.3, epochs=4)


def make_docs(n_docs=30):
    """Each doc has its own name, and only the word before it tells its label."""
    frames = itertools.cycle([("to", "B-LOC"), ("ask", "B-PER"), ("the", "O"), ("to", "B-LOC")])
    return [
        Doc(VOCAB, ["We", cue, f"name{i}", "now"], ents=["O", "O", tag, "O"])
        for i, (cue, tag) in zip(range(n_docs), frames, strict=False)
    ]


def tune(folder, docs=None, settings=SETTINGS, **options):
    options = {"rho1s": [0.01, 50], "rho2s": [0.1], "n_folds": 2} | options
    points = tuning.tune(docs or make_docs(), "xx", settings, folder, **options)
    return [point._replace(cpu_seconds=0) for point in points]


def test_folds_split_docs_7_2_1_and_score_each_once():
    docs = [Doc(VOCAB, ["a"] * n, ents=["B-X"] * n) for n in range(1, 21)]
    problem, scored = read_problem(docs, "xx", SETTINGS), []
    for fold in range(10):
        lengths = [np.diff(part.inputs.bounds).ravel().tolist() for part in problem.split(fold)]
        assert list(map(len, lengths)) == [14, 4, 2]
        assert sorted(itertools.chain(*lengths)) == list(range(1, 21))
        scored += lengths[2]
    assert sorted(scored) == list(range(1, 21))


def test_copies_of_held_out_docs_are_neither_trained_on_nor_scored():
    docs = [Doc(VOCAB, ["A", *["a"] * n], ents=["B-X", *["O"] * n]) for n in range(1, 11)]
    problem = read_problem(docs, "xx", SETTINGS.model_copy(update={"augment": True}))
    trained, *held = (np.diff(part.inputs.bounds).ravel().tolist() for part in problem.split(3))
    assert [len(trained), *map(len, held)] == [14, 2, 1]
    assert set(trained).isdisjoint(itertools.chain(*held))


def test_a_fit_learns_nothing_from_the_docs_that_it_scores():
    docs = [Doc(VOCAB, [f"name{i}"], ents=[f"B-L{i}"]) for i in range(10)]
    assert fit_fold(read_problem(docs, "xx", SETTINGS), 0, 0.0, 0.0).micro_f == 0


entities = st.lists(st.sampled_from(["O", "O", "B-A", "B-B", "I", None]), min_size=8, max_size=8)


@pytest.mark.filterwarnings("ignore:The data has no entities")
@given(entities, entities, st.sampled_from(["BIO", "BILOU"]), st.sampled_from(["AB", "A"]))
def test_counts_agree_with_the_scorer_of_docs(wanted, found, scheme, marked):
    def make(tags):
        for i, tag in enumerate(tags):
            if tag == "I":
                tags[i] = f"I{tags[i - 1][1:]}" if i and tags[i - 1] not in ("O", None) else "O"
        return Doc(VOCAB, list("abcdefgh"), ents=tags)

    gold = make(["O" if tag == "B-B" and "B" not in marked else tag for tag in wanted])
    gold.user_data["marked_labels"] = list(marked)
    predicted, table, scheme = make(list(found)), docs_to_table([gold]), Scheme(scheme, 2)
    masks = gold_masks(table, table.tokens(1)[1], scheme, ["A", "B"], [marked])
    spans = [(ent.start + 1, ent.end + 1, "AB".index(ent.label_)) for ent in predicted.ents]
    counts = count_entities(np.array(spans, dtype=np.int64).reshape(-1, 3), masks, scheme)
    expected = score([gold], [predicted]).overall
    n_known_wrong = sum(
        ent.label_ not in marked and all(token.ent_type for token in gold[ent.start : ent.end])
        for ent in predicted.ents
    )
    assert counts.sum(axis=0).tolist() == [
        expected.n_correct,
        expected.n_predicted + n_known_wrong,
        expected.n_gold,
    ]


@pytest.mark.parametrize("trainer", ["online", "crfsuite"])
def test_a_heavy_rho1_leaves_no_weights_and_loses(tmp_path, trainer):
    settings = SETTINGS.model_copy(update={"trainer": trainer, "epochs": 10})
    best, worst = tune(tmp_path, settings=settings)
    assert (best.rho1, best.macro_f) == (0.01, 1)
    assert (worst.rho1, worst.n_weights) == (50, 0)


def test_on_small_data_tuning_reaches_the_epochs_that_fit_takes(tmp_path):
    totals = []
    settings = SETTINGS.model_copy(update={"epochs": None})
    train_pipeline(make_docs(), "xx", settings, track=lambda _, __, n: totals.append(n) or [])
    (point,) = tune(tmp_path, settings=settings, rho1s=[0])
    assert [point.epochs] == totals


@pytest.mark.parametrize(("limit", "best"), [(15, 1), (50, 50)])
def test_a_higher_limit_waits_out_a_longer_dip(monkeypatch, limit, best):
    scores = itertools.chain([0.5, 0.5], [0.4] * 6, itertools.repeat(0.6))
    monkeypatch.setattr(tuning_folds, "_macro_and_micro", lambda *_: (next(scores), 0))
    problem = read_problem(make_docs(), "xx", SETTINGS.model_copy(update={"epochs": limit}))
    assert fit_fold(problem, 0, 0.0, 0.0).n_epochs == best


def test_an_interrupted_run_resumes_and_ends_the_same(tmp_path, monkeypatch):
    calls = []

    def fit_thrice(*args):
        calls.append(args[1:])
        if len(calls) == 3:
            raise KeyboardInterrupt
        return fit_fold(*args)

    expected = tune(tmp_path / "whole")
    monkeypatch.setattr(tuning, "fit_fold", fit_thrice)
    with pytest.raises(KeyboardInterrupt):
        tune(tmp_path / "cut")
    assert tune(tmp_path / "cut") == expected
    assert len(calls) == 5


@pytest.mark.parametrize(
    "change",
    [{"docs": make_docs(31)}, {"settings": SETTINGS.model_copy(update={"learn_rate": 0.1})}],
)
def test_other_data_or_settings_reuse_no_fit(tmp_path, change):
    tune(tmp_path)
    tune(tmp_path, **change)
    assert len(list(tmp_path.rglob("*.json"))) == 8


def test_two_processes_give_the_same_table(tmp_path):
    assert tune(tmp_path / "two", n_jobs=2) == tune(tmp_path / "one")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"docs": make_docs(11)}, "only 8 have entities"),
        ({"n_folds": 11}, "from 1 to 10"),
        ({"rho1s": [float("nan")]}, "rho1 = nan"),
        ({"rho2s": []}, "needs a value"),
        ({"presets": ["standard", "best"]}, "features = 'best'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        tune(tmp_path, **options)
    assert not list(tmp_path.iterdir())


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "config.cfg").write_text("mine")
    with pytest.raises(ValueError, match="is not a result of tuning"):
        tune(tmp_path)
