import json

import pytest

FIRMS = ["Boeing", "Microsoft Corp.", "IBM", "Intel", "Microsoft"]
PLACES = ["Portland, Oregon", "Portland, Maine", "Portland", "Chicago", "Tokyo", "Paris", "Denver"]


@pytest.fixture(scope="session")
def documents():
    """Records of two sentences each; the second repeats in every third."""
    return [
        {
            "id": f"d{n}",
            "text": f"{FIRMS[n % 5]} hired {n + 2} engineers in {PLACES[n % 7]} last year. "
            + ("We cannot say why." if n % 3 == 0 else f"They didn't sell lot{n} at the café."),
            "day": n,
        }
        for n in range(40)
    ]


@pytest.fixture
def news(tmp_path, documents):
    path = tmp_path / "news.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in documents))
    return path


@pytest.fixture(scope="session")
def contents():
    def of(folder):
        files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"]
        return {str(path.relative_to(folder)): path.read_bytes() for path in files}

    return of
