"""Fetching the pinned sources, each into one verified local archive."""

import hashlib
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.request import urlopen

import srsly

from skipner_spacy.core.files import replacing
from skipner_spacy.core.progress import Track, quietly

MIRROR_VARIABLE = "SKIPNER_MIRROR"
_TIMEOUT_SECONDS = 60
_TRANSFER_ERRORS = (OSError, EOFError, HTTPException, tarfile.TarError, lzma.LZMAError, zlib.error)

Member = tuple[str, bytes]


@dataclass(frozen=True)
class Source:
    """An entry of `sources.yml`, which explains the fields."""

    about: str
    credit: str
    terms: str
    shippable: bool
    repo: str
    commit: str
    members: list[str]
    n_files: int
    n_bytes: int
    digest: str
    mirror_only: bool = False
    needs: list[str] = field(default_factory=list)

    def lists(self, path: str) -> bool:
        """Whether the member at `path` below the top folder is one to keep."""
        return any(PurePosixPath("/", path).match(f"/{pattern}") for pattern in self.members)


SOURCES = {
    name: Source(**entry)
    for name, entry in srsly.read_yaml(Path(__file__).with_name("sources.yml")).items()
}


def fetch_source(name: str, folder: Path, track: Track = quietly) -> Path:
    """Return the archive of a source in `folder`, fetching it unless a sound copy is there.

    The sources that it needs in order to be read are fetched too.
    """
    if name not in SOURCES:
        raise ValueError(f"There is no source {name!r}. Choose from: {', '.join(SOURCES)}.")
    source = SOURCES[name]
    for needed in source.needs:
        fetch_source(needed, folder, track)
    archive = folder / f"{name}.zip"
    if _is_sound(archive, source):
        return archive
    url = _locate(name)
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response, replacing(archive) as draft:
            with tarfile.open(fileobj=response, mode="r|*") as tar:
                members = _listed_members(tar, source)
                _write_members(track(members, f"Fetching {name}", source.n_files), draft)
            if not _is_sound(draft, source):
                raise ValueError("its files are not the pinned ones (the digest differs)")
    except (ValueError, *_TRANSFER_ERRORS) as error:
        raise ValueError(
            f"Could not fetch {name} from {url}: {error}. Nothing was kept. Try again, or set "
            f"{MIRROR_VARIABLE} to a folder or URL that holds a sound {name}.tar.xz."
        ) from error
    return archive


def read_members(archive: Path) -> Iterator[Member]:
    """Yield the path and content of each file of a fetched source, sorted by path."""
    with zipfile.ZipFile(archive) as files:
        for path in sorted(files.namelist()):
            yield path, files.read(path)


def _locate(name: str) -> str:
    source = SOURCES[name]
    if mirror := os.environ.get(MIRROR_VARIABLE):
        base = mirror if "://" in mirror else Path(mirror).expanduser().resolve().as_uri()
        return f"{base.rstrip('/')}/{name}.tar.xz"
    if source.mirror_only:
        raise ValueError(
            f"{name} is never downloaded ({source.terms}). Give the paths of your own files in "
            f"the recipe, or set {MIRROR_VARIABLE} to a folder or URL that holds {name}.tar.xz."
        )
    return f"https://github.com/{source.repo}/archive/{source.commit}.tar.gz"


def _listed_members(tar: tarfile.TarFile, source: Source) -> Iterator[Member]:
    n_files = n_bytes = 0
    for member in tar:
        if member.name.startswith("/") or ".." in member.name.split("/"):
            raise ValueError(f"the path {member.name} leads out of the archive")
        path = member.name.partition("/")[2]
        if member.isdir() or not source.lists(path):
            continue
        if not member.isfile() or (file := tar.extractfile(member)) is None:
            raise ValueError(f"{path} is a link or a device, not a file")
        n_files += 1
        n_bytes += member.size
        if n_files > source.n_files or n_bytes > source.n_bytes:
            raise ValueError(
                f"it holds more than the declared {source.n_files:,} files "
                f"of {source.n_bytes:,} bytes"
            )
        yield path, file.read()


def _write_members(members: Iterable[Member], archive: Path) -> None:
    # An archive, since some members' names cannot be file names on every system; uncompressed,
    # since it is hashed before every use.
    with zipfile.ZipFile(archive, "w") as files:
        for path, content in members:
            files.writestr(zipfile.ZipInfo(path), content)


def _is_sound(archive: Path, source: Source) -> bool:
    digest = hashlib.sha256()
    try:
        for path, content in read_members(archive):
            digest.update(f"{hashlib.sha256(content).hexdigest()}  {path}\n".encode())
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
        # Which of these a damaged zip file raises depends on the byte that changed.
        return False
    return digest.hexdigest() == source.digest
