"""JSON arrays, Parquet, and tables in memory."""

import io
import json
from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from relboot.readers import json_values
from relboot.readers.arrow import table_passages
from relboot.readers.inputs import ReadOptions, read
from relboot.readers.sources import InputError, Source
from relboot.text.passage import Entity, Passage

RECORDS = [{"id": "d1", "text": "Acme rose."}, {"text": "Zed fell.", "n": float("nan")}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        "\ufeff\n" + json.dumps(RECORDS, indent=2).replace("\n", "\r\n"),
        json.dumps([RECORDS[0], "Zed fell."]),
        json.dumps({"status": "ok", "tags": [{"a": 1}], "articles": RECORDS}),
        json.dumps({"articles": RECORDS}, indent=1),
        "\n".join(json.dumps(record, indent=1) for record in RECORDS),
        "\n".join(map(json.dumps, RECORDS)),
    ],
)
def test_json_reads_alike_however_it_is_laid_out(load, content):
    assert load("a.json", content) == [Passage("d1", "Acme rose."), Passage("a.json:2", "Zed fell.")]


def test_an_array_is_read_up_to_its_damage(sentences):
    assert sentences("a.json", '[\n{"text": "Hi"},\n5,\n{"text": "Ho"},\n{"text": "cu') == [
        "Hi",
        'error: a.json:2: expected a JSON object, such as {"text": "..."}',
        "Ho",
        "error: a.json:5: bad JSON: Unterminated string starting; the rest of the file was not read",
    ]


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=60)
@given(values=st.lists(VALUES, max_size=4), size=st.integers(1, 9))
@example(values=[1.5, 2e30], size=1)
def test_an_array_may_arrive_in_any_pieces(monkeypatch, values, size):
    monkeypatch.setattr(json_values, "PIECE", 1)
    text = json.dumps(values)
    pieces = (text[start : start + size] for start in range(0, len(text), size))
    assert list(json_values.values_in(Source.of("a.json"), pieces)) == values


def parquet(table, **options):
    pq.write_table(pa.table(table), saved := io.BytesIO(), **options)
    return saved.getvalue()


TABLE = {
    "Text": pa.array(["Acme rose.", None, "Zed fell."]).dictionary_encode(),
    "id": [7.0, 8.0, None],
    "day": pa.array([datetime(1998, 3, 5, 1), None, None], pa.timestamp("ns")),
    "price": [Decimal("1.50"), None, None],
    "entities": [[{"start": 0, "end": 4, "label": "ORG"}], None, None],
}
OPTIONS = {"keep_fields": ("price",), "date_field": "day"}
FIRST = Passage("7", "Acme rose.", 0, (Entity(0, 4, "ORG"),), kept={"price": 1.5}, date="1998-03-05")


def test_parquet(load):
    assert load("a.parquet", parquet(TABLE), **OPTIONS) == [
        FIRST,
        Passage("a.parquet:3", "Zed fell.", kept={"price": None}),
    ]


@pytest.mark.parametrize("given_as", [lambda table: table, lambda table: iter(table.to_batches(1)), pa.Table.to_pandas])
def test_a_table_in_memory(given_as):
    found = table_passages(given_as(pa.table(TABLE)), ReadOptions(**OPTIONS))
    assert list(found) == [FIRST, Passage("2", "Zed fell.", kept={"price": None})]


def test_a_table_without_the_column_is_refused():
    with pytest.raises(InputError, match="the table: no column 'text' among 'body'"):
        list(table_passages(pa.table({"body": ["Hi"]})))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: parquet({"body": ["Hi"]}), "no column 'text' among 'body'"),
        (lambda: parquet(TABLE)[:-20], "damaged or cut short"),
        (lambda: parquet({"text": ["a" * 25_000_000]}, compression="zstd"), "200 times"),
    ],
)
def test_a_parquet_file_that_cannot_be_read(sentences, make, cause):
    (message,) = sentences("a.parquet", make())
    assert message.startswith("error: a.parquet: ")
    assert cause in message


def test_parquet_is_read_in_flat_memory(tmp_path):
    texts = [f"{number:>1000}" for number in range(30_000)]
    (tmp_path / "a.parquet").write_bytes(parquet({"text": texts}, compression="none"))
    before = pa.total_allocated_bytes()
    assert max(pa.total_allocated_bytes() for _ in read([tmp_path])) - before < 10_000_000
