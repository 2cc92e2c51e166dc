import gzip
import lzma
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from skipner_spacy.project import fetch
from skipner_spacy.project.fetch import SOURCES, fetch_source, read_members

FILES = {"show/b.md": "second", "show/B.md": "first", 'show/what?"x".md': "third"}
MEMBERS = [(path, text.encode()) for path, text in sorted(FILES.items())]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "downloads").mkdir()
    return tmp_path / "downloads"


@pytest.fixture
def served(publish, monkeypatch):
    """The archive of `FILES`, with the mirror set to a server for its folder."""
    archive = publish("changelog", FILES)
    handler = partial(SimpleHTTPRequestHandler, directory=archive.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("SKIPNER_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        yield archive
        server.shutdown()


def test_keeps_only_the_listed_members_in_one_file(publish, folder):
    publish("changelog", FILES, {**FILES, "top.md": "x", "a/b/deep.md": "x", "link": None})
    archive = fetch_source("changelog", folder)
    assert list(read_members(archive)) == MEMBERS
    assert list(folder.iterdir()) == [archive]


def test_fetches_from_a_server(served, folder):
    assert list(read_members(fetch_source("changelog", folder))) == MEMBERS


def test_a_missing_file_on_the_server_is_an_error(served, folder):
    served.unlink()
    with pytest.raises(ValueError, match=r"changelog.*404"):
        fetch_source("changelog", folder)


def test_a_download_cut_short_keeps_nothing_and_a_rerun_fetches_it(served, folder):
    whole = served.read_bytes()
    served.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(ValueError, match="Could not fetch changelog"):
        fetch_source("changelog", folder)
    assert not list(folder.iterdir())
    served.write_bytes(whole)
    assert list(read_members(fetch_source("changelog", folder))) == MEMBERS


def test_upstream_is_the_gzipped_archive_of_the_commit(publish, folder, monkeypatch):
    archive = publish("changelog", FILES)
    archive.write_bytes(gzip.compress(lzma.decompress(archive.read_bytes())))
    url = f"https://github.com/thechangelog/transcripts/archive/{SOURCES['changelog'].commit}"
    monkeypatch.delenv("SKIPNER_MIRROR")
    monkeypatch.setattr(
        fetch, "urlopen", lambda asked, timeout: {f"{url}.tar.gz": archive}[asked].open("rb")
    )
    assert list(read_members(fetch_source("changelog", folder))) == MEMBERS


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"show/b.md": "SECOND"}, "digest"),
        ({"show/b.md": "second, at length"}, "more than the declared"),
        ({"show/empty.md": ""}, "more than the declared"),
        ({"../../outside.md": ""}, "leads out"),
        ({"show/b.md": None}, "link"),
    ],
)
def test_a_bad_archive_is_refused_and_nothing_is_kept(publish, folder, change, cause):
    publish("changelog", FILES, FILES | change)
    with pytest.raises(ValueError, match=f"Could not fetch changelog.*{cause}"):
        fetch_source("changelog", folder)
    assert not list(folder.iterdir())


def test_a_sound_copy_needs_no_mirror(publish, folder):
    mirrored = publish("changelog", FILES)
    archive = fetch_source("changelog", folder)
    mirrored.unlink()
    assert fetch_source("changelog", folder) == archive


def test_a_copy_with_any_byte_changed_is_sound_or_fetched_again(publish, folder):
    publish("changelog", FILES)
    archive = fetch_source("changelog", folder)
    sound = archive.read_bytes()
    for i in range(len(sound)):
        archive.write_bytes(sound[:i] + bytes([sound[i] ^ 0x8C]) + sound[i + 1 :])
        assert list(read_members(fetch_source("changelog", folder))) == MEMBERS


def test_a_copy_with_an_added_member_is_fetched_again(publish, folder):
    publish("changelog", FILES)
    with zipfile.ZipFile(fetch_source("changelog", folder), "a") as archive:
        archive.writestr("show/added.md", "more")
    assert list(read_members(fetch_source("changelog", folder))) == MEMBERS


def test_conll_is_never_downloaded(folder, monkeypatch):
    monkeypatch.delenv("SKIPNER_MIRROR", raising=False)
    monkeypatch.setattr(fetch, "urlopen", lambda *_, **__: pytest.fail("It was downloaded."))
    with pytest.raises(ValueError, match="paths of your own files"):
        fetch_source("conll2003", folder)


def test_an_unknown_source_gets_the_known_ones(folder):
    with pytest.raises(ValueError, match=r"'switchbord'.*swne"):
        fetch_source("switchbord", folder)


def test_restricted_sources_may_not_feed_the_shipped_model():
    assert not any(SOURCES[name].shippable for name in ["swne", "swda", "slue", "conll2003"])
