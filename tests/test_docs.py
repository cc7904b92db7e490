"""The examples in the manual do what it says."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from relboot.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", re.M | re.S)


def without_sizes(text):
    return re.sub(r"[\d,]+ bytes", "bytes", text).split("\n")


def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = 0
    for kind, name, content in BLOCK.findall((ROOT / "docs" / "tutorial.md").read_text("utf-8")):
        if name:
            Path(name).write_text(content, "utf-8")
        for command, shown in re.findall(r"^\$ relc (.*)\n((?:(?!\$ ).*\n)*)", content * (kind == "console"), re.M):
            result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
            assert without_sizes(result.output) == without_sizes(shown)
            commands += 1
    assert commands


def test_the_python_page():
    failed, attempted = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False)
    assert (failed, bool(attempted)) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", BLOCK.sub("", page.read_text("utf-8"))):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
