"""The steps of `project.yml` on a tiny recipe. weasel decides what to run, in this process."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import spacy
import srsly
from spacy.language import Language
from typer.testing import CliRunner
from weasel.cli.run import project_run

from skipner_spacy.cli.main import app
from skipner_spacy.core.cache import digest_path
from skipner_spacy.core.progress import quietly
from skipner_spacy.lexicon import vocabulary
from skipner_spacy.lexicon.lexicon import Lexicon
from skipner_spacy.project import packaging
from skipner_spacy.project.convert import convert, read_docbin
from skipner_spacy.project.plans import write_plans
from skipner_spacy.project.recipe import Recipe

ROOT = Path(__file__).parents[2]
WORK = Path("work/sample")
RECIPE = {
    "lang": "xx",
    "speech": True,
    "train": ["train.conll"],
    "test": ["test.conll"],
    "text": ["calls", "more.txt"],
    "taxonomy": ["places.csv"],
    "min_instances": 2,
    "teacher": {"train": ["teacher.conll"]},
    "baseline": {"features": "baseline"},
    "counts": {"min_count": 2, "count_by": "mentions"},
    "model": {"names": ["staff.txt"]},
}


def conll(*places):
    return "".join(f"we O\nsaw O\n{place} B-LOC\ntoday O\n\nyes O\n\n" for place in places * 4)


FILES = {
    "train.conll": conll("Oslo", "Lima"),
    "test.conll": conll("Lima"),
    "teacher.conll": conll("Rome", "Bern", "Kyiv"),
    "calls/a.txt": "we saw Rome today\nwe saw Oslo today\n" * 3,
    "more.txt": "they like Lima a lot\n" * 3,
    "places.csv": "Rome,city\nOslo,city\n",
    "staff.txt": "Ann Lee\n",
}


def write_files(folder):
    (folder / "calls").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)


def append(name, text):
    with Path(name).open("a") as file:
        file.write(text)


def run(**changes):
    """Run the workflow with some keys of the recipe changed, and return the steps that ran."""
    ran = []

    def run_commands(script, **_):
        args = shlex.split(*script)[3:]
        ran.append(args[args[0] == "step"])
        CliRunner().invoke(app, args + ["--jobs=1"] * (args[0] == "step"), catch_exceptions=False)

    srsly.write_yaml("configs/sample.yml", RECIPE | changes)
    with (
        mock.patch("weasel.cli.run.run_commands", run_commands),
        mock.patch.object(vocabulary, "_N_BUCKETS", 1009),
        mock.patch.object(packaging, "package"),  # It takes seconds; test_project.py runs it.
    ):
        project_run(Path.cwd(), "all")
    return " ".join(ran)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    write_files(folder)
    (folder / "configs").mkdir()
    shutil.copy(ROOT / "project.yml", folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert run() == "fetch convert baseline lexicon train evaluate package"
    return folder


@pytest.fixture
def project(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(finished, tmp_path / "project"))


@pytest.fixture
def changed_plans(tmp_path, monkeypatch):
    """Return the steps whose plans differ from those of `RECIPE` on the files as they were."""

    def plans(changes):
        write_plans(Recipe.model_validate(RECIPE | changes), WORK, quietly)
        return {path.stem: path.read_bytes() for path in WORK.glob("plans/*")}

    monkeypatch.chdir(tmp_path)
    write_files(tmp_path)
    before = plans({})
    return lambda **changes: {step for step, plan in plans(changes).items() if plan != before[step]}


@pytest.mark.parametrize(
    ("changes", "steps"),
    [
        ({"lang": "de"}, "convert baseline lexicon train"),
        ({"speech": False}, "convert"),
        ({"train": [{"data": "train.conll", "repeat": 2}]}, "convert"),
        ({"test": ["staff.txt"]}, "convert"),
        ({"text": ["calls"]}, "convert"),
        ({"tagger": ["train.conll"]}, "convert"),
        ({"silver": {"pipeline": "calls", "label_map": {}, "words": {"calls": 9}}}, "convert"),
        ({"baseline": None}, "baseline"),
        ({"teacher": RECIPE["teacher"] | {"model": {"seed": 1}}}, "baseline"),
        ({"teacher": RECIPE["teacher"] | {"max_words": 5}}, "lexicon"),
        ({"teacher": {"pipeline": "calls"}}, "convert lexicon"),
        ({"taxonomy": []}, "lexicon"),
        ({"min_instances": 1}, "lexicon"),
        ({"counts": {}}, "lexicon"),
        ({"vectors": {"weights": "paper"}}, "lexicon"),
        ({"model": {}}, "train"),
        ({"resume": True}, "train"),
        ({"zero_shot": True}, "evaluate"),
        ({"resume": False}, ""),
    ],
)
def test_a_setting_is_in_the_plans_of_just_the_steps_that_read_it(changed_plans, changes, steps):
    assert changed_plans(**changes) == set(steps.split())


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        *((name, {"convert"}) for name in FILES if name not in ("places.csv", "staff.txt")),
        ("calls/new.txt", {"convert"}),
        ("calls/.DS_Store", set()),
        ("places.csv", {"lexicon"}),
        ("staff.txt", {"train"}),
    ],
)
def test_a_file_is_in_the_plans_of_just_the_steps_that_read_it(changed_plans, name, steps):
    append(name, "more")
    assert changed_plans() == steps


def test_a_change_behind_a_linked_folder_is_seen(tmp_path):
    write_files(tmp_path)
    (tmp_path / "text").mkdir()
    (tmp_path / "text" / "link").symlink_to(tmp_path / "calls")
    before = digest_path(tmp_path / "text")
    append(tmp_path / "calls" / "a.txt", "more")
    assert digest_path(tmp_path / "text") != before


def test_a_missing_file_is_named_and_no_plan_changes(changed_plans):
    before = digest_path(WORK)
    with pytest.raises(ValueError, match=r"names gone\.txt, which is not a file"):
        changed_plans(speech=False, model={"names": ["gone.txt"]})
    assert digest_path(WORK) == before


def test_the_steps_give_a_lexicon_a_model_and_scores(project):
    assert Lexicon.load(WORK / "lexicon").phrases.keys[-1] == " rome"
    assert [ent.text for ent in spacy.load(WORK / "model")("we saw oslo today").ents] == ["oslo"]
    scores = json.loads((WORK / "scores.json").read_text())
    assert {name: each["ents_f"] for name, each in scores.items()} == {"baseline": 1, "model": 1}


def test_new_test_data_trains_nothing_again(project):
    append("test.conll", conll("Oslo"))
    assert run() == "fetch convert evaluate"


def test_new_training_data_keeps_the_lexicon(project):
    append("train.conll", conll("Riga"))
    assert run() == "fetch convert baseline train evaluate package"


def test_new_text_reaches_the_model_and_old_text_is_not_tagged_again(project):
    before = {path: path.stat().st_ino for path in WORK.glob("tagged/*")}
    append("more.txt", "we saw Riga today\n" * 2)
    assert run() == "fetch convert lexicon train evaluate package"
    after = {path: path.stat().st_ino for path in WORK.glob("tagged/*")}
    assert (len(after), len(before.items() & after.items())) == (2, 1)
    assert "riga" in Lexicon.load(WORK / "lexicon").words


def test_a_recipe_needs_only_labelled_data(project):
    run(text=[], taxonomy=[], teacher={}, baseline=None)
    assert list(json.loads((WORK / "scores.json").read_text())) == ["model"]
    assert not any(WORK.glob("lexicon/*"))


def test_a_teachers_data_without_entities_is_named(project):
    Path("teacher.conll").write_text("nothing O\nhere O\n")
    with pytest.raises(ValueError, match="The teacher: The training data has no entities"):
        run()


def test_a_trained_teacher_warns_of_text_that_it_cannot_read(project):
    Path("calls/a.txt").write_text("we saw rome today\n" * 30)
    with pytest.warns(UserWarning, match="only text with case, which is 11%"):
        run()


def test_a_resumed_model_is_not_blamed_for_labels_that_the_data_lacks(project):
    append("test.conll", "i O\nmet O\nmichael O\njordan O\nyesterday O\n")
    run(lang="en", resume=True, model={"epochs": 1}, text=[], taxonomy=[], teacher={})
    assert spacy.load(WORK / "model")("i met michael jordan yesterday").ents[0].label_ == "PER"
    scores = json.loads((WORK / "scores.json").read_text())["model"]
    assert (list(scores["ents_per_type"]), scores["ents_f"]) == (["LOC"], 1)


def convert_with(**changes):
    nlp = spacy.blank("xx")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Rome"}])
    nlp.to_disk("ruler")
    write_plans(Recipe.model_validate(RECIPE | changes), WORK, quietly)
    convert(WORK, n_jobs=1, track=quietly)


def silver(text="We saw Rome today", **changes):
    Path("more.txt").write_text(text)
    return {"pipeline": "ruler", "label_map": {"GPE": "LOC"}, "words": {"more.txt": 99}} | changes


def test_silver_docs_are_dealt_to_either_the_teacher_or_the_student(project):
    for number in range(8):
        Path(f"calls/{number}.txt").write_text(f"{number} times in Rome")
    section = silver(words={"calls": 99}, teacher_share=0.25)
    parts = {"train": ["silver:student"], "teacher": {"train": ["silver:teacher"]}}
    convert_with(silver=section, **parts)
    nlp = spacy.blank("xx")
    dealt = [read_docbin(WORK / "labelled" / f"{name}.spacy", nlp) for name in parts]
    assert list(map(len, dealt)) == [6, 2]
    assert sorted(doc[0].text for docs in dealt for doc in docs) == list("01234567")


def test_two_pipelines_give_a_text_to_the_same_side(project):
    for number in range(8):
        Path(f"calls/{number}.txt").write_text(f"{number} times in Rome")
    section = silver(words={"calls": 16}, teacher_share=0.5)
    section["others"] = [{"pipeline": section["pipeline"], "words": {"calls": 99}}]
    parts = {"train": ["silver:student"], "teacher": {"train": ["silver:teacher"]}}
    convert_with(silver=section, **parts)
    nlp = spacy.blank("xx")
    student, teacher = (read_docbin(WORK / "labelled" / f"{name}.spacy", nlp) for name in parts)
    assert len(student) == len(teacher) == 6
    assert not {doc.text for doc in student} & {doc.text for doc in teacher}


def test_saved_labels_need_no_pipeline_and_hold_no_text(project):
    section = silver(saved="kept")
    convert_with(silver=section, train=["silver:student"])
    first = (WORK / "labelled" / "train.spacy").read_bytes()
    shutil.rmtree(section["pipeline"])
    convert_with(silver=section, train=["silver:student"])
    assert (WORK / "labelled" / "train.spacy").read_bytes() == first
    [saved] = Path("kept").rglob("*.npz")
    assert not any(b"Rome" in array.tobytes() for array in np.load(saved).values())


@pytest.mark.parametrize("changes", [{"text": "we saw rome"}, {"label_map": {"PLACE": "LOC"}}])
def test_silver_data_without_entities_is_refused(project, changes):
    with pytest.raises(ValueError, match=r"from more\.txt has no entities"):
        convert_with(silver=silver(**changes))


def test_misspelt_labels_are_reported(project):
    train = [{"data": "train.conll", "marked_labels": ["loc", "LOC"]}]
    with pytest.warns(UserWarning) as caught:
        convert_with(train=train, silver=silver(label_map={"GPE": "LOC", "PRESON": "PER"}))
    assert [str(warning.message).partition(". Check")[0] for warning in caught] == [
        "silver.label_map: no entity in the data gets the label PER",
        "marked_labels of train.conll: no entity in the data gets the label loc",
    ]


def test_a_full_disk_leaves_the_earlier_model(project):
    def write_half(_, folder):
        folder.mkdir()
        raise OSError("No space left on device")

    before = digest_path(WORK / "model")
    with mock.patch.object(Language, "to_disk", write_half), pytest.raises(OSError, match="space"):
        run(model={"seed": 1})
    assert digest_path(WORK / "model") == before
    assert run(model={"seed": 1}) == "fetch train evaluate package"


DIE_HALFWAY_THROUGH_THE_SECOND_SHARD = """
import os, pathlib
from skipner_spacy.cli.main import app

written, write = [], pathlib.Path.write_bytes

def write_or_die(path, data):
    written.append(path)
    write(path, data if len(written) < 2 else data[:100])
    if len(written) == 2:
        os._exit(9)

pathlib.Path.write_bytes = write_or_die
app("step lexicon work/sample --jobs 1".split())
"""


def test_a_killed_step_keeps_the_earlier_lexicon_and_the_finished_shards(project):
    before = digest_path(WORK / "lexicon")
    shutil.rmtree(WORK / "tagged")
    killed = subprocess.run([sys.executable, "-c", DIE_HALFWAY_THROUGH_THE_SECOND_SHARD])
    assert killed.returncode == 9
    assert digest_path(WORK / "lexicon") == before
    (finished,) = WORK.glob("tagged/*.npz")
    written = finished.stat().st_mtime_ns
    shutil.rmtree(WORK / "lexicon")
    assert run() == "fetch lexicon"
    assert (digest_path(WORK / "lexicon"), finished.stat().st_mtime_ns) == (before, written)


@pytest.mark.parametrize("step", srsly.read_yaml(ROOT / "project.yml")["commands"])
def test_a_step_is_one_python_call_that_windows_splits_alike(step):
    (script,) = step["script"]
    script = script.replace("${vars.recipe}", "sample")
    assert script.startswith("python -m skipner_spacy ")
    assert not set(script) & set("|&;<>*$%")
    assert shlex.split(script, posix=False) == shlex.split(script)


def test_a_file_browsers_hidden_files_do_no_harm(project):
    for folder in [WORK / "text", *WORK.glob("text/*")]:
        (folder / ".DS_Store").write_bytes(b"\0\xff")
    before = digest_path(WORK / "lexicon")
    run()
    assert digest_path(WORK / "lexicon") == before


def test_a_step_before_fetch_says_what_to_run(tmp_path):
    with pytest.raises(ValueError, match="Run the step fetch first"):
        CliRunner().invoke(app, ["step", "train", str(tmp_path)], catch_exceptions=False)
