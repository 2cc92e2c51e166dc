"""Where compiled code is kept when the installed package cannot be written to."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import skipner_spacy

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs modes and the user database")

SOURCE = Path(skipner_spacy.__file__).parent
AS_AN_UNKNOWN_USER = """
import pwd
def unknown(_): raise KeyError
pwd.getpwuid = unknown
"""
KERNEL = """
from skipner_spacy.core.jit import kernel
@kernel
def double(x): return 2 * x
assert double(2) == 4
"""


def forbid_caches(folder):
    """Modes would not stop root, but a file in the place of the folder does."""
    for package in [folder, *folder.glob("**/")]:
        (package / "__pycache__").touch()


def run(root, code, *args, **variables):
    """Return the output of Python in `root`, and the files that it made there."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("HOME", "XDG_", "NUMBA_"))}
    before = set(root.rglob("*"))
    done = subprocess.run(
        [sys.executable, "-c", AS_AN_UNKNOWN_USER + code, *args],
        cwd=root,
        env=kept
        | {"PYTHONPATH": os.pathsep.join([str(root / "site"), str(SOURCE.parent)])}
        | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done, set(root.rglob("*")) - before


def test_it_tags_with_no_home_and_writes_nothing(tmp_path):
    copy = tmp_path / "site" / "skipner_spacy"
    shutil.copytree(SOURCE, copy, ignore=shutil.ignore_patterns("__pycache__"))
    forbid_caches(copy)
    (tmp_path / "call.txt").write_text("we moved to chicago last year\n")
    done, made = run(tmp_path, "from skipner_spacy.cli.main import main; main()", "tag", "call.txt")
    assert json.loads(done.stdout)["text"] == "chicago"
    assert "set NUMBA_CACHE_DIR" in done.stderr
    assert not made


@pytest.mark.parametrize(
    ("variable", "mode", "is_used"),
    [("HOME", 0o700, True), ("HOME", 0o1777, False), ("NUMBA_CACHE_DIR", 0o700, True)],
)
def test_the_cache_goes_only_where_others_cannot_write(tmp_path, variable, mode, is_used):
    for name in ("site", "place"):
        (tmp_path / name).mkdir()
    (tmp_path / "place").chmod(mode)
    (tmp_path / "site" / "doubling.py").write_text(KERNEL)
    forbid_caches(tmp_path / "site")
    _, made = run(tmp_path, "import doubling", **{variable: str(tmp_path / "place")})
    assert all(tmp_path / "place" in path.parents for path in made)
    assert bool(made) == any(path.suffix == ".nbc" for path in made) == is_used


def test_after_compile_no_job_compiles(tmp_path):
    (tmp_path / "call.txt").write_text(
        "Agent: who is calling\nCaller: Jo Meyer, m e y e r, from Contoso in Leeds\n"
        "Agent: thanks jo, and your card\nCaller: 4111 1111 1111 1111 from contozo bank\n"
    )
    (tmp_path / "names.txt").write_text("Contoso\nContoso Bank\n")

    def compiles(job):
        main = "from skipner_spacy.cli.main import main; main()"
        done, _ = run(tmp_path, main, *job.split(), NUMBA_CACHE_DIR=str(tmp_path / "cache"))
        return "Compiling" in done.stderr

    assert compiles("compile")
    assert not compiles("tag call.txt --catalogue names.txt --label-set all")
    assert not compiles("redact call.txt -o copy.txt")


def test_a_kernel_is_compiled_again_when_what_it_imports_has_changed(tmp_path):
    (package := tmp_path / "site" / "scaling").mkdir(parents=True)
    (package / "scale.py").write_text(
        "from scaling.constants import FACTOR\n"
        "from skipner_spacy.core.jit import kernel\n"
        "print(kernel(lambda x: FACTOR * x)(2))\n"
    )
    for factor in (3, 40):
        (package / "constants.py").write_text(f"FACTOR = {factor}\n")
        assert run(tmp_path, "import scaling.scale")[0].stdout == f"{2 * factor}\n"
    assert list(package.rglob("*.nbc"))
