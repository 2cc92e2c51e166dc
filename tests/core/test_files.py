import os
import subprocess
import sys
from pathlib import Path

import pytest

from skipner_spacy.core.files import replacing

POSIX = pytest.mark.skipif(sys.platform == "win32", reason="needs modes, links or pipes")


def write_folder(folder, name):
    folder.mkdir()
    (folder / name).write_text(name)


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_a_folder_is_replaced_whole(tmp_path):
    write_folder(tmp_path / "out", "old")
    with replacing(tmp_path / "out") as draft:
        write_folder(draft, "new")
    assert listing(tmp_path) == ["out", "out/new"]


def test_a_failure_leaves_the_earlier_file_and_nothing_else(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(OSError, match="full"), replacing(tmp_path / "out") as draft:
        draft.write_text("half")
        raise OSError("full")
    assert listing(tmp_path) == ["out"]
    assert (tmp_path / "out").read_text() == "old"


def test_an_interrupt_between_the_two_renames_brings_the_folder_back(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    write_folder(tmp_path / "out", "old")
    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "out") as draft:
        write_folder(draft, "new")
    assert listing(tmp_path) == ["out", "out/old"]


def test_a_file_never_replaces_a_folder(tmp_path):
    write_folder(tmp_path / "out", "old")
    with pytest.raises(OSError), replacing(tmp_path / "out") as draft:
        draft.write_text("new")
    assert listing(tmp_path) == ["out", "out/old"]


@POSIX
def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    with replacing(tmp_path / "link") as draft:
        draft.write_text("new")
    assert (tmp_path / "real").read_text() == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


@POSIX
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with replacing(tmp_path / "pipe") as draft:
            draft.write_text("new")
        assert reader.read() == b"new"
    assert (tmp_path / "pipe").is_fifo()


def test_a_process_that_dies_while_writing_leaves_the_earlier_file(tmp_path):
    (tmp_path / "out").write_text("old")
    code = (
        "import os, pathlib, skipner_spacy.core.files as files\n"
        "with files.replacing(pathlib.Path('out')) as draft:\n"
        "    draft.write_text('half'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 9
    assert (tmp_path / "out").read_text() == "old"
