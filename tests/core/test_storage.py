import io
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skipner_spacy.core import storage
from skipner_spacy.core.file_formats import FileFormat
from skipner_spacy.core.storage import pack, pack_lines, unpack_lines, unpacking

NUMBERS = np.arange(20)


def read(data):
    with unpacking(FileFormat(), data, "the file") as (header, arrays):
        return header["title"], arrays["numbers"].tolist()


def test_the_same_content_gives_the_same_bytes_on_another_day(monkeypatch):
    first = pack(FileFormat(), {"title": "é"}, {"numbers": NUMBERS})
    monkeypatch.setattr(time, "time", lambda: 1e9)
    assert pack(FileFormat(), {"title": "é"}, {"numbers": NUMBERS}) == first


@pytest.mark.parametrize("compress", [True, False])
def test_a_file_that_is_changed_or_cut_anywhere_is_read_right_or_refused(compress):
    data = pack(FileFormat(), {"title": "é"}, {"numbers": NUMBERS}, compress=compress)
    for i in range(len(data)):
        flipped = (data[:i] + bytes([data[i] ^ bits]) + data[i + 1 :] for bits in (1, 4, 255))
        for damaged in (data[:i], *flipped):
            try:
                assert read(damaged) == ("é", NUMBERS.tolist())
            except ValueError as error:
                assert str(error).startswith("Cannot load the file: it is damaged")


def test_a_later_format_asks_for_an_upgrade():
    with pytest.raises(ValueError, match=r"format 99.*Upgrade"):
        read(pack(FileFormat(), {"format": 99}, {}))


def test_a_pickle_is_not_loaded():
    buffer = io.BytesIO()
    np.savez(buffer, header=pack_lines(['{"format": 1, "title": ""}']), numbers=np.array([{}]))
    with pytest.raises(ValueError, match=r"Cannot load the file.*pickle"):
        read(buffer.getvalue())


def test_a_file_past_the_limit_is_not_unpacked(monkeypatch):
    monkeypatch.setattr(storage, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(ValueError, match="over 100 bytes"):
        read(pack(FileFormat(), {"title": ""}, {"numbers": NUMBERS}))


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\n"))))
def test_lines_survive_packing(lines):
    assert unpack_lines(pack_lines(lines)) == lines


def test_a_file_goes_through_the_migrations_after_its_own_version():
    def double(header, arrays):
        arrays["numbers"] = 2 * arrays["numbers"]

    def shout(header, arrays):
        header["title"] += "!"

    for n_done, expected in enumerate([("a!", [2]), ("a!", [1]), ("a", [1])]):
        data = pack(FileFormat((double, shout)[:n_done]), {"title": "a"}, {"numbers": NUMBERS[1:2]})
        with unpacking(FileFormat((double, shout)), data, "it") as (header, arrays):
            assert (header["title"], arrays["numbers"].tolist()) == expected
