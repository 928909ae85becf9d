import pytest

from searchclust.reading.values import doi_of, keywords_of, names_of, prose_of, year_of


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


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("CO<sub>2</sub> in <I>Apis</I>", "CO2 in Apis"),
        ("CO\n   <sub>2</sub>", "CO2"),
        ("<jats:p>One</jats:p><jats:p>Two &lt;b&gt;</jats:p>", "One\n\nTwo <b>"),
        ("<p>One<p>Two<br>three<script>x()</script>", "One\n\nTwo\n\nthree"),
        ("Heat &amp;amp; &lt;i&gt;damp&lt;/i&gt;", "Heat & damp"),
    ],
)
def test_markup_in_a_record_is_removed(marked, plain):
    assert prose_of(marked) == plain


@pytest.mark.parametrize(
    "text",
    [
        "if a<b then zebra holds while c>d",
        "p<0.05 and n>10",
        "Use the <p> tag, or <title> and </title>",
        "Write `<b>bold</b>` so",
        "A List<String> at <a@example.org>",
        "R&D &notes; a=1&copy=2",
    ],
)
def test_text_that_only_looks_like_markup_is_kept(text):
    assert prose_of(text) == text


@pytest.mark.parametrize("value", ["['Ng, A.', \"O'Neil, B.\"]", "Ng, A.\n and O'Neil,B.\n"])
def test_names_from_a_printed_list_or_wrapped_lines(value):
    assert names_of(value) == ["Ng, A.", "O'Neil, B."]
