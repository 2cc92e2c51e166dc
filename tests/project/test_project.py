"""`spacy project run all` on the sample recipe, as a user runs it."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def python(*args, cwd):
    command = [sys.executable, *args]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project") / "mon dépôt"
    for name in ("assets", "configs"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "project.yml", folder)
    python("-m", "spacy", "project", "run", "all", cwd=folder)
    return folder


def test_the_model_beats_the_baseline(project):
    scores = json.loads((project / "work/sample/scores.json").read_text())
    assert scores["model"]["ents_f"] > scores["baseline"]["ents_f"] > 0.1


def test_a_rerun_skips_every_step_but_fetch(project):
    output = python("-m", "spacy", "project", "run", "all", cwd=project)
    skipped = re.findall(r"Skipping '(\w+)'", output)
    assert skipped == ["convert", "baseline", "lexicon", "train", "evaluate", "package"]


def test_the_wheel_loads_and_tags_away_from_the_project(project, tmp_path):
    (wheel,) = project.glob("work/sample/package/*.whl")
    with zipfile.ZipFile(wheel) as files:
        files.extractall(tmp_path)
    (metadata,) = tmp_path.glob("*.dist-info/METADATA")
    assert re.search(r"Requires-Dist: skipner[-_]spacy", metadata.read_text(encoding="utf-8"))
    code = "import spacy; print(spacy.load('en_skipner_sample')('i moved to chicago').ents)"
    assert python("-c", code, cwd=tmp_path) == "(chicago,)\n"
