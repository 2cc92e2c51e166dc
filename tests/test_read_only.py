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
        env=kept | {"PYTHONPATH": str(root / "site")} | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done, set(root.rglob("*")) - before


def test_it_tags_with_no_home_and_writes_nothing(tmp_path):
    source, copy = Path(skipner_spacy.__file__).parent, tmp_path / "site" / "skipner_spacy"
    shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__"))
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
