"""Searching, filtering and counting metadata."""

import pytest

from searchclust.errors import QueryError

FIELDS = {
    "a": {"authors": ["Charles Darwin", "Alfred Wallace"], "year": 2018, "date": "2018-12-31"},
    "b": {"authors": ["Charles Lyell"], "year": "2019", "date": "2019/1/5", "price": 9.5},
    "c": {"authors": ["Charles Darwin"], "year": "2020-03-01", "date": "30 June 2019"},
    "d": {"authors": ["李时珍"], "year": 2021.0, "date": "2019-07-01T10:00:00Z", "price": -1},
    "e": {"authors": [], "year": None, "date": "undated", "First Printer": "Murray", "open": True},
}
FOUND = {
    "author:darwin": "ac",
    "Authors:DARWIN": "ac",
    "author: darwin": "ac",
    "darwin": "ac",
    '"darwin"': "",
    'author:"charles darwin"': "ac",
    'author:"darwin alfred"': "",
    "author:darw*": "ac",
    "author:lyel~": "b",
    "author:李时珍": "d",
    "author:*": "abcd",
    "-author:charles": "de",
    "first_printer:murray": "e",
    "open:true": "e",
    "year:2021": "d",
    "year:[2018 TO 2020]": "abc",
    "year:[2020 TO 2018]": "abc",
    "year:{2018 TO 2020}": "b",
    "year:[2020 TO]": "cd",
    "year:[* to 2019]": "ab",
    "year:>2019": "cd",
    "year:<=2019": "ab",
    "year:2019..2020": "bc",
    "year:2019-2020": "bc",
    "author:darwin year:[2019 TO 2021]": "c",
    "date:[2019-01 TO 2019-06]": "bc",
    "date:{2019-01 TO 2019-07-01]": "cd",
    "date:[2019-06-30 TO]": "cd",
    "date:[2019 TO 2019]": "bcd",
    "price:[-5 TO 9]": "d",
    "price:[9 TO 10]": "b",
    "author:[a TO b]": "a",
}


@pytest.fixture
def index(open_index):
    index = open_index()
    documents = [{"id": id_, "text": "finches", **fields} for id_, fields in FIELDS.items()]
    index.add(documents[:2])
    index.add(documents[2:])
    return index


def found(index, query, filters=None):
    return "".join(sorted(hit.id for hit in index.find(query, filters=filters).hits))


def test_fields_can_be_searched(index):
    assert {query: found(index, query) for query in FOUND} == FOUND


def test_filters_compare_whole_values_in_any_case(index):
    for filters, expected in [
        ({"year": 2019}, "b"),
        ({"year": ["2018", 2021]}, "ad"),
        ({"author": "charles darwin"}, "ac"),
        ({"authors": "Darwin"}, ""),
        ({"year": {"from": 2019, "to": 2020}}, "bc"),
        ({"year": {"to": 2018}}, "a"),
        ({"year": {"from": 2019}, "authors": "Charles Darwin"}, "c"),
        ({"id": ["e", "a", "z"]}, "ae"),
    ]:
        assert found(index, "finch", filters) == expected, filters


def test_mistakes_in_fields_are_named(index):
    with pytest.raises(QueryError, match=r"no field 'colour'.*authors"):
        index.find("finch", filters={"colour": "red"})
    with pytest.raises(QueryError, match="no field 'colour'"):
        index.find("colour:[1 TO 2]")
    with pytest.raises(QueryError, match="two numbers"):
        index.find("year:[foo TO bar]")


def test_facets_count_all_matches_not_only_the_hits(open_index):
    index = open_index()
    index.add({"id": str(n), "text": "finch", "year": 2000 + n % 3} for n in range(10))
    index.add([{"id": "other", "text": "tortoise", "year": 2001}])
    index.delete(["2"])
    assert index.find("finch", hits=2).facets == {"year": [("2000", 4), ("2001", 3), ("2002", 2)]}
