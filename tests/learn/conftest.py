import json
from itertools import product

import pytest
from click.testing import CliRunner

from relboot.cli.main import main

STEMS = [
    "".join(parts)
    for parts in product(["Al", "Bor", "Cam", "Dex", "El", "Fen", "Gal", "Hol"], ["tex", "vix", "mar", "con", "dyne"])
]
FIRMS = [f"{stem} Corp" for stem in STEMS]
CITIES = [
    "Boston",
    "Chicago",
    "Denver",
    "Seattle",
    "Dallas",
    "Atlanta",
    "Houston",
    "Phoenix",
    "Detroit",
    "Miami",
    "Oslo",
]
PEOPLE = [
    " ".join(name)
    for name in product(
        ["Ann", "Bob", "Carl", "Dora", "Emma"], ["Lee", "Ruiz", "Stone", "Novak", "Weber", "Moss", "Quinn", "Adler"]
    )
]
POSTS = ["chairman", "president", "director", "manager", "executive"]
METALS = ["copper", "zinc", "nickel", "silver"]


def record(template, **names):
    """With its entities marked, so that the tests do not hang on how the model reads invented names."""
    labels = {"firm": "ORG", "other": "ORG", "city": "LOC", "far": "LOC", "person": "PER"}
    text = template.format(**names)
    spans = [
        (text.index(name), name, labels[key])
        for key, name in names.items()
        if key in labels and f"{{{key}}}" in template
    ]
    return {
        "text": text,
        "entities": [{"start": at, "end": at + len(name), "label": label} for at, name, label in sorted(spans)],
    }


def news():
    for n, firm in enumerate(FIRMS):
        names = {
            "firm": firm,
            "other": FIRMS[(n + 7) % 40],
            "city": CITIES[n % 11],
            "far": CITIES[(n + 3) % 11],
            "person": PEOPLE[n],
            "post": POSTS[n % 5],
            "metal": METALS[n % 4],
        }
        templates = {
            "{firm} is based in {city}.": n < 30,
            "{firm} moved its headquarters to {city} last year.": n % 3 == 0,
            "Shares of {city}'s {firm} rose sharply.": n % 2 == 0,
            "{firm} opened a store in {far}.": True,
            "{firm} was sued in {far} by a customer.": n % 2 == 1,
            "{person}, the {post} of {firm}, declined to comment.": True,
            "{person} criticized {other} on Monday.": True,
            "{firm} acquired {other} for cash.": n % 2 == 0,
            "{firm} bought {other} in a friendly deal.": n % 4 == 0,
            "{firm} sued {other} over a patent.": n % 2 == 1,
            "{firm} produces {metal} at two mines.": True,
        }
        yield from (record(template, **names) for template, wanted in templates.items() if wanted)


@pytest.fixture(scope="session")
def relc():
    def call(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return call


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, relc):
    folder = tmp_path_factory.mktemp("news")
    (folder / "news.jsonl").write_text("".join(json.dumps(each) + "\n" for each in news()))
    relc("index", folder / "news.jsonl", "-o", folder / "corpus", "--workers", "1")
    return folder / "corpus"


@pytest.fixture
def learn(corpus, relc, tmp_path, monkeypatch):
    """Learns into out.rspec in the current folder, and gives the messages."""
    monkeypatch.chdir(tmp_path)

    def call(
        *options,
        relation="SEAT(org: @ORG, loc: @LOC)",
        seeds="Altex,Boston\nAlvix Inc.,Chicago\nAlmar,Denver\n",
        status=0,
    ):
        if seeds:
            (tmp_path / "seeds.csv").write_text(seeds)
            options += "--seeds", "seeds.csv"
        return relc("learn", corpus, "--relation", relation, "-o", "out.rspec", *options, status=status).stderr

    return call


@pytest.fixture
def extract(relc, tmp_path):
    """The results of out.rspec on one sentence about Zorb Corp, Yarn Corp, Reno and Eve Park."""

    def call(template, *options):
        names = {"firm": "Zorb Corp", "other": "Yarn Corp", "city": "Reno", "person": "Eve Park"}
        (tmp_path / "in.jsonl").write_text(json.dumps(record(template, **names)))
        output = relc("run", tmp_path / "out.rspec", tmp_path / "in.jsonl", *options).stdout
        return [json.loads(line) for line in output.splitlines()]

    return call
