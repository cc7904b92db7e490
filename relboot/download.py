"""Data packages from conda-forge, fetched once into the user's cache. No conda is needed."""

import asyncio
import shutil
import sys
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from relboot.errors import RelbootError
from relboot.files import cache_folder

CHANNEL = "conda-forge"
_TIMEOUT_SECONDS = 900


class DownloadError(RelbootError):
    """The package could not be fetched."""


class UnknownPackageError(DownloadError):
    """The channel answered, and has no such package."""


def fetch_package(name: str, version: str = "*", *, platform: str = "noarch") -> Path:
    """The folder that holds the package's files. Only the first call, among all processes, uses the network.

    `version` is a conda constraint such as "3.8.*"; the newest build that meets it is taken.
    """
    folder = cache_folder() / "packages" / f"{name}-{version}".rstrip("-.*")
    if folder.is_dir():
        return folder

    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                print(f"Fetching {name} from {CHANNEL}, once, into {folder.parent}", file=sys.stderr, flush=True)
                _install(f"{name} {version}", platform, folder)
    except OSError as error:
        raise DownloadError(f"cannot write to {folder.parent}: {error}; set RELBOOT_CACHE to another folder") from error
    return folder


def _install(spec: str, platform: str, folder: Path) -> None:
    """The folder appears only when it is whole and its checksum is right."""
    staging = Path(f"{folder}.partial")
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    try:
        try:
            _run(_download(spec, platform, staging))
        except DownloadError:
            raise
        except Exception as error:  # rattler's exceptions share no base class
            cause = " ".join(str(error).split()) or type(error).__name__
            raise DownloadError(f"cannot fetch {spec} from {CHANNEL}: {cause}") from error
        (staging / "package").rename(folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _run(work: Coroutine[None, None, None]) -> None:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        asyncio.run(work)
    else:  # as in a notebook
        with ThreadPoolExecutor(1) as pool:
            pool.submit(asyncio.run, work).result()


async def _download(spec: str, platform: str, staging: Path) -> None:
    from rattler import Client, Gateway, Subdir, package_streaming

    client = Client.default_client(timeout=_TIMEOUT_SECONDS)
    gateway = Gateway(cache_dir=staging / "index", client=client)
    listings = await gateway.query([CHANNEL], [Subdir(platform)], [spec], recursive=False)
    records = [record for listing in listings for record in listing if record.sha256]
    if not records:
        raise UnknownPackageError(f"{CHANNEL} has no package {spec}")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    checksum, _ = await package_streaming.download_and_extract(client, newest.url, staging / "package", newest.sha256)
    if checksum != newest.sha256:
        raise DownloadError(f"{newest.url} does not match its checksum")
