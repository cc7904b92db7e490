import hashlib
import io
import tarfile
import zipfile
from urllib.error import URLError

import pytest

from relboot.download import DownloadError
from relboot.wordnet import fetch

CONTENT = {f"share/wordnet/{name}": name.encode() for name in fetch.FILES} | {"share/wordnet31/data.noun": b"other"}


def tarball(compression):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, data in sorted(CONTENT.items(), reverse=True):
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def debian_package():
    members = [("debian-binary", b"2.0\n"), ("control.tar.xz", b"odd"), ("data.tar.xz", tarball("xz"))]
    return b"!<arch>\n" + b"".join(
        f"{name:<48}{len(data):<10}`\n".encode() + data + b"\n" * (len(data) % 2) for name, data in members
    )


def zipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in CONTENT.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.fixture
def network(monkeypatch, tmp_path):
    """What each source serves, by its name. A source that is taken out cannot be reached."""
    served = {"Debian": debian_package(), "NLTK": zipped(), "conda-forge": tarball("bz2")}
    sources = [s._replace(url=s.name, sha256=hashlib.sha256(served[s.name]).hexdigest()) for s in fetch.SOURCES]

    def urlopen(url, timeout):
        if url not in served:
            raise URLError("no route")
        response = io.BytesIO(served[url])
        response.headers = {}
        return response

    monkeypatch.setenv("RELBOOT_CACHE", str(tmp_path))
    monkeypatch.setattr(fetch, "SOURCES", sources)
    monkeypatch.setattr(fetch, "urlopen", urlopen)
    return served


@pytest.mark.parametrize("unreachable", [[], ["Debian"], ["Debian", "NLTK"]])
def test_the_smallest_reachable_source_is_fetched_once(network, unreachable, capsys):
    for name in unreachable:
        del network[name]
    folder = fetch.fetch_wordnet()
    assert {path.name: path.read_text() for path in folder.iterdir()} == {name: name for name in fetch.FILES}
    assert capsys.readouterr().err.count("Fetching") == len(unreachable) + 1
    network.clear()
    assert fetch.fetch_wordnet() == folder


def test_failure_names_each_cause_and_leaves_nothing(network, tmp_path):
    network.clear()
    network["NLTK"] = b"a login page"
    with pytest.raises(DownloadError, match=r"(?s)Debian: no route.*NLTK: .*checksum.*NLTK_DATA"):
        fetch.fetch_wordnet()
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]
