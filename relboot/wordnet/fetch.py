"""WordNet 3.0, fetched once into the user's cache by the smallest download that can be reached."""

import hashlib
import os
import shutil
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from urllib.request import urlopen

from filelock import FileLock
from tqdm import tqdm

from relboot.download import DownloadError
from relboot.files import cache_folder

_PARTS = ("noun", "verb", "adj", "adv")
FILES = frozenset({"cntlist.rev"} | {name for p in _PARTS for name in (f"data.{p}", f"index.{p}", f"{p}.exc")})
_TIMEOUT_SECONDS = 15
_AR_MAGIC, _AR_HEADER, _AR_SIZE = 8, 60, slice(48, 58)

Members = Iterator[tuple[PurePosixPath, IO[bytes]]]


class Source(NamedTuple):
    name: str
    url: str
    sha256: str
    megabytes: int
    members: Callable[[IO[bytes]], Members]


def zip_members(archive: IO[bytes]) -> Members:
    with zipfile.ZipFile(archive) as opened:
        for name in opened.namelist():
            yield PurePosixPath(name), opened.open(name)


def tar_members(archive: IO[bytes]) -> Members:
    with tarfile.open(fileobj=archive, mode="r|*") as opened:
        for member in opened:
            if member.isfile() and (content := opened.extractfile(member)):
                yield PurePosixPath(member.name), content


def deb_members(archive: IO[bytes]) -> Members:
    """A Debian package is an `ar` archive whose last member is the tarball of its files."""
    archive.seek(_AR_MAGIC)
    while not (header := archive.read(_AR_HEADER)).startswith(b"data.tar"):
        size = int(header[_AR_SIZE])
        archive.seek(size + size % 2, os.SEEK_CUR)
    return tar_members(archive)


SOURCES = (
    Source(
        "Debian",
        "https://deb.debian.org/debian/pool/main/w/wordnet/wordnet-base_3.0-37_all.deb",
        "61060d960f9ada8fa120872312eccd3ecebfbab8c4579e4f5a74e1cf67620752",
        6,
        deb_members,
    ),
    Source(
        "NLTK",
        "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip",
        "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59",
        11,
        zip_members,
    ),
    Source(
        "conda-forge",
        "https://conda.anaconda.org/conda-forge/linux-64/nltk_data-2022.05.27-ha770c72_0.tar.bz2",
        "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e",
        496,
        tar_members,
    ),
)


def fetch_wordnet() -> Path:
    """The folder of WordNet's files. Only the first call, among all processes, uses the network."""
    folder = cache_folder() / "wordnet"
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                _install_first_reachable(folder)
    return folder


def _install_first_reachable(folder: Path) -> None:
    failures = []
    for source in SOURCES:
        print(f"Fetching WordNet from {source.name} ({source.megabytes} MB), once, into {folder}", file=sys.stderr)
        try:
            return _install(source, folder)
        except (OSError, HTTPException, DownloadError) as error:
            failures.append(f"  {source.name}: {getattr(error, 'reason', error)}\n")
    raise DownloadError(
        f"WordNet is not installed, and cannot be fetched:\n{''.join(failures)}"
        "On a machine with a network, run `python -m nltk.downloader -d nltk_data wordnet`; "
        "copy that folder here, and name it in NLTK_DATA."
    )


def _install(source: Source, folder: Path) -> None:
    """The folder appears only when it is whole, and nothing is unpacked before the checksum is known to be right."""
    staging = Path(f"{folder}.partial")
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(mode=0o755)
    try:
        with tempfile.TemporaryFile(dir=staging) as archive:
            _download(source, archive)
            archive.seek(0)
            _unpack(source.members(archive), staging)
        staging.rename(folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _download(source: Source, archive: IO[bytes]) -> None:
    digest = hashlib.sha256()
    with (
        urlopen(source.url, timeout=_TIMEOUT_SECONDS) as response,
        tqdm(total=int(response.headers.get("Content-Length", 0)), unit="B", unit_scale=True, disable=None) as bar,
    ):
        while chunk := response.read(1 << 18):
            digest.update(chunk)
            bar.update(archive.write(chunk))
    if digest.hexdigest() != source.sha256:
        raise DownloadError("the download does not match its checksum")


def _unpack(members: Members, folder: Path) -> None:
    missing = set(FILES)
    for path, content in tqdm(members, "Unpacking", unit=" files", disable=None, delay=2):
        if path.parent.name == "wordnet" and path.name in missing:
            (folder / path.name).touch(mode=0o644)
            (folder / path.name).write_bytes(content.read())
            missing.remove(path.name)
            if not missing:
                return
    raise DownloadError(f"the download lacks {min(missing)}")
