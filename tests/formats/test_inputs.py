import bz2
import gzip
import lzma
from pathlib import Path

import pytest

from skipner_spacy.formats.inputs import find_files, format_suffix, read_lines, read_text


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def test_a_folder_gives_its_tree_in_order_without_hidden_files(tmp_path):
    touch(tmp_path, "b.txt", "a/z.TXT.gz", "c.txt", ".git/x.txt", "._b.txt", "__MACOSX/b.txt")
    found = find_files([tmp_path], [".txt"])
    assert found == [tmp_path / name for name in ("a/z.TXT.gz", "b.txt", "c.txt")]


def test_files_of_other_kinds_are_counted_in_one_warning(tmp_path):
    touch(tmp_path, "a.txt", "a.wav", "b.wav")
    with pytest.warns(UserWarning, match=r"Skipped 2 .*a\.wav"):
        assert find_files([tmp_path], [".txt"]) == [tmp_path / "a.txt"]


def test_a_link_back_up_the_tree_is_not_followed(tmp_path):
    touch(tmp_path, "a/b.txt")
    (tmp_path / "a/up").symlink_to(tmp_path)
    assert find_files([tmp_path]) == [tmp_path / "a/b.txt"]


@pytest.mark.parametrize(("name", "cause"), [("", "holds no files"), ("typo", "no such file")])
def test_nothing_to_read_is_an_error(tmp_path, name, cause):
    with pytest.raises(ValueError, match=cause):
        find_files([tmp_path / name])


def test_the_format_suffix_lies_under_compression():
    assert format_suffix(Path("a.b/Call.VTT.GZ")) == ".vtt"


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
class TestCompressed:
    def test_lines_come_without_bom_and_with_one_line_end(self, tmp_path, suffix, module):
        path = tmp_path / f"a.{suffix}"
        path.write_bytes(module.compress("\ufeffé\r\nb\rc".encode()))
        assert list(read_lines(path)) == ["é\n", "b\n", "c"]

    def test_a_file_cut_short_is_named(self, tmp_path, suffix, module):
        path = tmp_path / f"a.{suffix}"
        path.write_bytes(module.compress(b"some words\n" * 100)[:-12])
        with pytest.raises(ValueError, match=rf"a\.{suffix}: the file is damaged"):
            read_text(path)


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_bom_counts_over_the_given_encoding(tmp_path, codec):
    (tmp_path / "a.txt").write_bytes("\ufeffé\r\nb".encode(codec))
    assert read_text(tmp_path / "a.txt", encoding="cp1252") == "é\nb"


@pytest.mark.parametrize("name", ["klingon", "hex"])
def test_an_unknown_encoding_is_named(tmp_path, name):
    (tmp_path / "a.txt").touch()
    with pytest.raises(ValueError, match=f"'{name}' is not an encoding"):
        read_text(tmp_path / "a.txt", encoding=name)


@pytest.mark.parametrize("read", [read_text, lambda path: list(read_lines(path, max_chars=2))])
@pytest.mark.parametrize(
    ("data", "line"), [("one\ntwo\ncafé".encode("cp1252"), 3), ("one".encode("utf-16-le"), 1)]
)
def test_other_encodings_are_refused_with_the_line(tmp_path, read, data, line):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(ValueError, match=rf"a\.txt, line {line}: not UTF-8"):
        read(tmp_path / "a.txt")
