import math

import pytest

from searchclust.query.ranges import as_number, as_text


@pytest.mark.parametrize(
    "date",
    [
        "2019-03-05",
        "2019/3/5",
        "2019-03-05T10:00:00+01:00",
        "2019 Mar 5",
        "5 March 2019",
        "March 5th, 2019",
        "Tue, 5 Mar 2019 10:00:00 GMT",
        "05.03.2019",
        "2019年3月5日",
    ],
)
def test_spellings_of_a_date_compare_alike(date):
    assert (as_text(date), as_number(date)) == ("2019-03-05", 2019)


def test_only_the_year_of_an_ambiguous_date_counts():
    assert as_text("03/05/2019") == "2019"


def test_numbers():
    assert [as_number(text) for text in ("-1.5", "1,200", "2e3", "2019.5")] == [
        -1.5,
        1200,
        2e3,
        2019.5,
    ]
    assert all(math.isnan(as_number(text)) for text in ("inf", "1_0", "ACL 2019", "2019-2020"))
