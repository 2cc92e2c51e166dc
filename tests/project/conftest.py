import dataclasses
import hashlib
import io
import tarfile

import pytest

from skipner_spacy.project.fetch import SOURCES


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Pin a source to the given files, put them in a mirror, and return the archive.

    `served` stands in the archive in their place; a value of `None` there is a link.
    """
    mirror = tmp_path / "a mirrör"
    mirror.mkdir()
    monkeypatch.setenv("SKIPNER_MIRROR", str(mirror))

    def write(name, files, served=None):
        listing = "".join(
            f"{hashlib.sha256(files[path].encode()).hexdigest()}  {path}\n"
            for path in sorted(files)
        )
        pinned = dataclasses.replace(
            SOURCES[name],
            n_files=len(files),
            n_bytes=len("".join(files.values()).encode()),
            digest=hashlib.sha256(listing.encode()).hexdigest(),
        )
        monkeypatch.setitem(SOURCES, name, pinned)
        archive = mirror / f"{name}.tar.xz"
        with tarfile.open(archive, "w:xz", preset=0) as tar:
            for path, text in (files if served is None else served).items():
                member = tarfile.TarInfo(f"top/{path}")
                content = (text or "").encode()
                member.size = len(content)
                if text is None:
                    member.type, member.linkname = tarfile.SYMTYPE, "elsewhere"
                tar.addfile(member, io.BytesIO(content))
        return archive

    return write
