import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from skipner_spacy.cli.main import app
from skipner_spacy.pipeline.loading import find_pipe

PLACES = ["Oslo", "Lima", "Rome", "Bern"]
# No English resources to load, and a tokenizer that is quick to make.
QUICK = "--lang xx"


def write_conll(name, frame, names, label):
    """Write a document for each name. `frame` has a `_` where it goes."""
    rows = "".join(f"_ B-{label}\n" if w == "_" else f"{w} O\n" for w in frame.split())
    Path(name).write_text("".join(f"-DOCSTART- O\n\n{rows.replace('_', n)}\n" for n in names))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_conll("a.conll", "we saw _ today", PLACES * 5, "LOC")
    rows = ({"text": f"ask {n} now", "label": [[4, 7, "PER"]]} for n in ["Ann", "Bob"] * 8)
    Path("b.jsonl").write_text("\n".join(map(json.dumps, rows)))


def run(args):
    return CliRunner().invoke(app, args.split(), catch_exceptions=False)


def train(args):
    return run(f"train {args} --output model")


def entities(text, model="model"):
    return [(ent.text, ent.label_) for ent in spacy.load(model)(text).ents]


def resources():
    return find_pipe(spacy.load("model")).entity_model.resources


@pytest.mark.parametrize("options", ["", "--trainer crfsuite --features baseline"])
def test_files_in_several_formats_train_one_model(options):
    run("convert b.jsonl --output b.spacy --lang xx")
    train(f"a.conll b.spacy {QUICK} {options}")
    assert entities("we saw Oslo today\n\nask Bob now") == [("Oslo", "LOC"), ("Bob", "PER")]


def test_too_little_data_is_not_scored():
    result = train(f"a.conll {QUICK}")
    assert (result.stdout, "too little data" in result.stderr) == ("", True)


def test_held_out_docs_are_scored_and_then_trained_on():
    write_conll("a.conll", "we saw _ today", [f"Town{n}" for n in range(60)], "LOC")
    result = train(f"a.conll {QUICK}")
    assert "on 6 held-out docs" in result.stderr
    assert re.search(r"LOC +100.0 +100.0 +100.0 .* 6 +6", result.stdout)
    held_out = Path("model/skipner_crf/model.npz").read_bytes()
    train(f"a.conll --dev a.conll {QUICK}")
    assert Path("model/skipner_crf/model.npz").read_bytes() == held_out


@pytest.mark.parametrize("options", ["", "--dev b.jsonl"])
@pytest.mark.filterwarnings("ignore:.*only the")
def test_the_saved_model_spells_out_no_word_of_its_data(options):
    train(f"a.conll {QUICK} {options}")
    assert not {"Oslo", "oslo", "Bob", "today"} & set(spacy.load("model").vocab.strings)


@pytest.mark.parametrize(("option", "found"), [("--partial", [("Ann", "PER")]), ("", [])])
def test_with_partial_a_file_says_nothing_against_labels_that_it_lacks(option, found):
    write_conll("a.conll", "ask Ann now about _", PLACES * 10, "LOC")
    write_conll("c.conll", "ask _ now about it", ["Ann", "Bob"] * 3, "PER")
    train(f"a.conll c.conll {QUICK} {option}")
    assert entities("ask Ann now about Oslo") == [*found, ("Oslo", "LOC")]


def test_speech_and_the_label_map_apply_to_the_data():
    train(f"a.conll b.jsonl {QUICK} --features shape --speech --label-map LOC=GPE --label-map PER=")
    assert entities("we saw oslo today\n\nask bob now") == [("oslo", "GPE")]


def test_listed_names_are_found_where_training_never_showed_them():
    plans, others = [f"plan{n}x" for n in range(20)], [f"plan{n}x" for n in range(20, 40)]
    write_conll("a.conll", "i want _", plans, "PLAN")
    Path("c.conll").write_text("".join(f"i O\nwant O\n{word} O\n\n" for word in others))
    Path("plans.txt").write_text("\ufeff" + "\r\n".join([*plans, "", " Plan77x "]))
    train(f"a.conll c.conll {QUICK} --names plans.txt")
    Path("plans.txt").unlink()
    assert entities("i want plan77x\n\ni want plan78x") == [("plan77x", "PLAN")]


def test_lexicons_stack_and_travel_with_the_model():
    Path("calls.txt").write_text("we saw zorp today\n" * 5)
    run("lexicon build calls.txt --output mine --teacher none --lang xx --jobs 1")
    train("a.conll --lexicon builtin --lexicon mine")
    shutil.rmtree("mine")
    assert ["zorp" in each.words for each in resources().lexicons.values()] == [False, True]


def test_without_the_shipped_lexicon_training_starts_from_zero():
    assert "starts as" not in train("a.conll --lexicon none").stderr
    assert not resources().lexicons


def test_resuming_keeps_the_shipped_labels():
    write_conll("a.conll", "i want _ please", ["flexi", "maxi"] * 10, "PLAN")
    train("a.conll --resume")
    found = entities("i want flexi please\n\nwe moved to chicago last year")
    assert found == [("flexi", "PLAN"), ("chicago", "LOC")]


def test_resuming_ones_own_model_keeps_its_labels_lists_and_settings():
    Path("towns.txt").write_text("Oslo")
    train(f"a.conll {QUICK} --features shape --names towns.txt --set rho2=0.5")
    Path("towns.txt").unlink()
    train("b.jsonl --resume --model model")
    assert entities("we saw Oslo today\n\nask Bob now") == [("Oslo", "LOC"), ("Bob", "PER")]
    settings = find_pipe(spacy.load("model")).settings
    assert (settings.features, settings.rho2, len(resources().name_lists)) == ("shape", 0.5, 1)


@pytest.mark.parametrize(
    "names",
    [
        *([name] for name in ("", "notes.txt", "config.cfg")),
        *(
            ["config.cfg", "meta.json", name]
            for name in ("notes.txt", "vocab/notes.txt", "skipner_crf/mine.npz")
        ),
    ],
)
def test_a_place_that_holds_the_users_files_is_refused(names):
    paths = [Path("model", name) for name in names]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
    with pytest.raises(ValueError, match="Choose another place"):
        train(f"a.conll {QUICK}")
    assert {path.read_text() for path in paths} == {"mine"}


def test_a_file_that_is_put_in_the_folder_during_training_stays(monkeypatch):
    def put_a_file(items, *_):
        Path("model/skipner_crf/notes.txt").write_text("mine")
        return items

    train(f"a.conll {QUICK}")
    monkeypatch.setattr("skipner_spacy.cli.train.track", put_a_file)
    train(f"b.jsonl {QUICK}")
    assert Path("model/skipner_crf/notes.txt").read_text() == "mine"
    assert entities("ask Bob now") == [("Bob", "PER")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals and limits on files")
@pytest.mark.parametrize(
    ("accident", "status", "message"),
    [
        ("os.kill(os.getpid(), signal.SIGTERM)", 143, ""),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9))", 1, "too large: 'model'"),
    ],
)
def test_sigterm_or_a_full_disk_leaves_the_earlier_model_and_no_draft(accident, status, message):
    train(f"a.conll {QUICK}")
    before = sorted(Path().rglob("*"))
    code = f"""
import os, resource, signal
from skipner_spacy.cli.main import main
from skipner_spacy.pipeline import saving
write = saving.write_folder
saving.write_folder = lambda *args: ({accident}, write(*args))
main()
"""
    arguments = f"train b.jsonl {QUICK} --output model".split()
    result = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True)
    assert (result.returncode, message in result.stderr.decode()) == (status, True)
    assert sorted(Path().rglob("*")) == before
    assert entities("we saw Oslo today") == [("Oslo", "LOC")]


def test_a_label_map_that_matches_nothing_gets_a_warning():
    with pytest.warns(UserWarning, match="has loc, which the data .* labels are LOC, PER"):
        train(f"a.conll b.jsonl {QUICK} --partial --label-map loc=GPE --label-map PER=WHO")


def test_the_files_of_doccanos_members_are_pooled():
    for member, label in (("ann", [[4, 7, "PER"]]), ("bob", []), ("eve", [])):
        rows = ({"id": i, "text": "ask Ann now", "label": label} for i in range(20))
        Path(f"{member}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    train(f"ann.jsonl bob.jsonl eve.jsonl {QUICK}")
    assert entities("ask Ann now") == [("Ann", "PER")]


def test_a_saved_model_holds_no_absolute_path_and_can_be_resumed(tmp_path):
    for name in ("towns.txt", "shops.txt"):
        Path(name).write_text("Oslo Stores")
    train(f"a.conll {QUICK} --names {tmp_path}/towns.txt --set catalogue={tmp_path}/shops.txt")
    for name in ("towns.txt", "shops.txt"):
        Path(name).unlink()
    nlp = spacy.load("model")
    assert tmp_path.name not in nlp.get_pipe("skipner_crf").catalogue.source
    train("b.jsonl --resume --model model")
    nlp.to_disk("again")
    for path in [*Path().glob("*/config.cfg"), *Path().glob("*/*/component.json")]:
        assert tmp_path.name not in path.read_text()
    assert len(resources().name_lists) == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--lang klingon", "--lang klingon: give a code"),
        ("--features best", "features = 'best'.*'paper'"),
        ("--trainer sgd", "trainer = 'sgd'"),
        ("--set seed", "write NAME=VALUE"),
        ("--set sead=1", "no setting sead"),
        ("--set epochs=0", "epochs = 0"),
        ("--label-map LOC", "write OLD=NEW"),
        ("--label-map LOC=", "no entities"),
        ("--dev gone.conll", r"gone\.conll: there is no such file"),
        ("--lexicon gone", "gone is not a lexicon"),
        ("--lexicon builtin", "lexicon is English"),
        ("--resume", "shipped model is for English"),
        ("--set start=shipped", 'shipped model with the language "xx"'),
        ("--model model", "Give both"),
        ("--resume --model gone", "gone is neither"),
        ("--resume --features paper", "keeps the model's features"),
        ("--resume --lexicon none", "keeps the model's features"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_saved(options, cause):
    with pytest.raises(ValueError, match=cause):
        train(f"a.conll {QUICK} {options}")
    assert not Path("model").exists()
