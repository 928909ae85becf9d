"""Numbers and dates in metadata compare as values, however they are spelt."""

import pytest

from searchclust.errors import OptionError
from searchclust.search.filters import filters_from_text

ROWS = {
    "a": {"rating": 4, "temp": 5, "price": "$12.00", "date": "2019-03-05", "year": 2018},
    "b": {"rating": 4.5, "temp": -5, "price": "12,5", "date": "5 March 2019", "year": 2020},
    "c": {"rating": 3.4, "temp": 0.5, "price": "9.99 €", "date": "2019-12-31", "year": 2021},
    "d": {"rating": "4.0", "temp": "5 below", "price": "1.234,50", "date": "2020-01-01"},
    "e": {"year": "2018-2020", "serial": "12345678901234567890", "authors": ["Ng", "Oz"]},
    "f": {"serial": "12345678901234567891", "authors": ["Ng"]},
}


@pytest.fixture
def index(open_index):
    index = open_index()
    index.add({"id": id_, "text": "item", **fields} for id_, fields in ROWS.items())
    return index


def found(index, query="*", filters=None):
    return "".join(sorted(hit.id for hit in index.find(query, filters=filters).hits))


def test_queries(index):
    expected = {
        "rating:4": "ad",
        "rating:4.5": "b",
        'rating:"4.50"': "b",
        "temp:5": "ad",
        "temp:-5": "b",
        "temp:.5": "c",
        "price:>10": "abd",
        "price:12": "a",
        "price:<$10": "c",
        "price:1000..2000": "d",
        "date:2019-03-05": "ab",
        "date:2019-03": "ab",
        "date:2019": "abc",
        "year:202*": "bce",
        "serial:12345678901234567891": "f",
    }
    assert {query: found(index, query) for query in expected} == expected


@pytest.mark.parametrize(
    ("field", "typed", "ids"),
    [
        ("year", "2018-2020", "abe"),
        ("year", "2019..", "bc"),
        ("date", "2019-01..2019-12", "abc"),
        ("date", "..2019-03", "ab"),
    ],
)
def test_a_range_filters_as_it_searches(index, field, typed, ids):
    assert found(index, filters=filters_from_text([(field, typed)])) == ids
    assert found(index, filters={field: typed}) == found(index, f"{field}:{typed}") == ids


def test_a_listed_value_is_never_a_range(index):
    assert found(index, filters={"year": ["2018-2020"]}) == "e"


def test_all_of_several_filters_must_hold(index):
    assert found(index, filters=[{"authors": "Ng"}, {"authors": "Oz"}]) == "e"


def test_a_range_of_other_text_is_refused(index):
    with pytest.raises(OptionError, match="numbers or dates, not 'soon'"):
        index.find("*", filters={"date": {"from": "soon"}})


def test_a_facet_lists_all_its_values(index):
    assert index.find("item").facet("author") == [("Ng", 2), ("Oz", 1)]
    assert index.find("item", hits=1).facet("date", containing="MARCH") == [("5 March 2019", 1)]
