import pytest

from searchclust.reading.values import doi_of, keywords_of, names_of, year_of


@pytest.mark.parametrize(
    "value",
    [
        2019,
        2019.0,
        "2019",
        "2019-03-01",
        "01/03/2019",
        "20190301",
        "c2019.",
        "2019年3月",
        "2,019",
        43525,
    ],
)
def test_years(value):
    assert year_of(value) == 2019


@pytest.mark.parametrize("value", ["n.d.", "1551398400", None, "3/1/19"])
def test_no_year_is_guessed(value):
    assert year_of(value) is None


@pytest.mark.parametrize(
    ("value", "names"),
    [
        ("Turing, Alan", ["Turing, Alan"]),
        ("Turing, Alan Mathison", ["Turing, Alan Mathison"]),
        ("von Neumann, J.", ["von Neumann, J."]),
        ("Turing AM, Church A.", ["Turing AM", "Church A."]),
        ("Turing, A. M., & Church, A.", ["Turing, A. M.", "Church, A."]),
        ("Alan Turing, Kurt Gödel and Emil Post", ["Alan Turing", "Kurt Gödel", "Emil Post"]),
        ("Turing, Alan (123); Post, Emil (45)", ["Turing, Alan", "Post, Emil"]),
        ("鲁迅，胡适 老舍", ["鲁迅", "胡适", "老舍"]),
        (["García Márquez, Gabriel José"], ["García Márquez, Gabriel José"]),
    ],
)
def test_names(value, names):
    assert names_of(value) == names


def test_keywords_keep_their_commas_where_something_else_separates_them():
    assert keywords_of("a, b") == keywords_of("a；b；a") == ["a", "b"]
    assert keywords_of(["聚类 检索"]) == ["聚类", "检索"]
    assert keywords_of("Carcinoma, Ductal; Humans") == ["Carcinoma, Ductal", "Humans"]


def test_dois_lose_their_resolver():
    assert (
        doi_of("https://doi.org/10.1000%2Fa(1)") == doi_of("doi: 10.1000/a(1).") == "10.1000/a(1)"
    )
