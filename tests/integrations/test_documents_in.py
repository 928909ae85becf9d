import sys
from datetime import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from searchclust import Document
from searchclust.errors import InputError, OptionError
from searchclust.integrations.documents import as_documents
from searchclust.reading import Report, read_documents

COLUMNS = {
    "Doc ID": [7, 8, 9],
    "Headline": ["Barn owls", None, None],
    "Body": ["They hunt at night.", "Herons wait.", None],
    "Year": [2020, None, 2022],
    "Seen on": [datetime(2020, 1, 2), datetime(2021, 3, 4, 5, 6), None],
    "Price": [Decimal("1.5"), None, None],
    "Tags": [["a", "b"], None, ["c"]],
}
FIRST = {"year": 2020, "seen_on": "2020-01-02", "price": 1.5, "tags": ["a", "b"]}
EXPECTED = [
    ("7", "Barn owls", "They hunt at night.", FIRST),
    ("8", "", "Herons wait.", {"seen_on": "2021-03-04T05:06:00"}),
    ("9", "", "", {"year": 2022, "tags": ["c"]}),
]
TABLES = {
    "pandas": pd.DataFrame,
    "pandas with nullable types": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "pandas from Arrow": lambda columns: pa.table(columns).to_pandas(),
    "pandas with an index": lambda columns: pd.DataFrame(columns).set_index("Doc ID"),
    "polars": pl.DataFrame,
    "lazy polars": pl.LazyFrame,
    "arrow": pa.table,
    "arrow batch": pa.record_batch,
}


def parts(documents):
    return [(d.id, d.title, d.text, d.fields) for d in documents]


@pytest.mark.parametrize("kind", TABLES)
def test_every_kind_of_table_gives_the_same_documents(kind):
    assert parts(as_documents(TABLES[kind](COLUMNS))) == EXPECTED


@pytest.mark.parametrize("column", [pd.Series, pd.Index, pl.Series, pa.array])
def test_one_column_with_a_missing_value(column):
    assert [d.text for d in as_documents(column(["Owls", None, "Herons"]))] == [
        "Owls",
        "",
        "Herons",
    ]


def test_a_parquet_file_by_its_path_and_among_other_files(tmp_path):
    file, report = tmp_path / "birds.parquet", Report()
    pd.DataFrame(COLUMNS, index=[5, 3, 4]).to_parquet(file)
    assert parts(as_documents(file)) == parts(as_documents(str(file))) == EXPECTED
    assert parts(read_documents([str(file)], report=report)) == EXPECTED[:2]
    assert [problem.place for problem in report.problems] == ["row 3"]
    with pytest.raises(InputError, match=r"none\.parquet"):
        as_documents(tmp_path / "none.parquet")


def test_a_missing_library_is_named_with_its_command(tmp_path, monkeypatch):
    pq.write_table(pa.table(COLUMNS), tmp_path / "birds.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(OptionError, match="pip install pyarrow"):
        as_documents(tmp_path / "birds.parquet")


def test_columns_can_be_named():
    rows = [{"sku": "a", "blurb": "Small", "text": "Not this one"}]
    for given in rows, pd.DataFrame(rows):
        (document,) = as_documents(given, {"id": "sku", "text": "blurb"})
        assert (document.id, document.text) == ("a", "Small")
        with pytest.raises(InputError, match=r"no column 'nope'.*sku, blurb"):
            list(as_documents(given, {"text": "nope"}))
    with pytest.raises(OptionError, match="no role 'body'"):
        as_documents(rows, {"body": "blurb"})


@pytest.mark.parametrize(
    ("mapping", "expected"),
    [
        ({"doc_id": 1, "Headline": "Owls", "content": "They hunt."}, ("1", "Owls", "They hunt.")),
        ({"标题": "猫头鹰", "摘要": "夜间捕食"}, ("", "猫头鹰", "夜间捕食")),
        ({"id": "a", "title": "Owls", "abstract": "They hunt."}, ("a", "Owls", "They hunt.")),
        ({"page_content": "They hunt.", "n": np.int64(3)}, ("", "", "They hunt.")),
    ],
)
def test_other_key_names_are_recognised_and_stay_fields(mapping, expected):
    (document,) = as_documents([mapping])
    assert (document.id, document.title, document.text) == expected
    assert mapping.keys() - {"id", "title"} <= document.fields.keys()


@pytest.mark.parametrize(
    "fields", [{"name": "Ann", "key": 1}, {"source": "a, b", "topic": "birds of prey at night"}]
)
def test_a_mapping_with_the_usual_keys_keeps_its_meaning(fields):
    given = [{"text": "Owls"} | fields, {"title": "Owls"} | fields]
    expected = [Document(text="Owls", fields=fields), Document(title="Owls", fields=fields)]
    assert list(as_documents(given)) == expected


def test_no_row_is_lost_to_a_recognised_id_that_repeats():
    rows = [{"doc_id": id_, "content": "A chunk"} for id_ in ("a", "a", "a#3", "a")]
    for given in rows, pd.DataFrame(rows):
        assert [document.id for document in as_documents(given)] == ["a", "a#2", "a#3", "a#4"]


def test_a_record_of_fields_alone_is_still_allowed():
    given = [{"id": "a", "state": "in stock", "year": 2020}, {}]
    expected = [Document("a", fields={"state": "in stock", "year": 2020}), Document()]
    assert list(as_documents(given)) == expected


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([{"x": 1, "y": 2}], r"Row 1 .*\(x, y\)"),
        (pd.DataFrame({"x": [1], "y": [2]}), "no column holds text; it has x, y"),
        (["Owls"] * 70 + [3.5], r"Row 71 \(position 70\).*not float"),
        ({"text": "Owls"}, "not dict"),
        ("Owls", "not str"),
    ],
)
def test_refusals_name_the_cause(given, message):
    with pytest.raises(InputError, match=message):
        list(as_documents(given))
