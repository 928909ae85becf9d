"""Which passage of a manual comes first."""

import pytest

import searchclust

PROSE = "The keeper walks along the bank each morning and writes down what the weather was like. "


@pytest.fixture
def first_page(tmp_path):
    """Gives the page of the best passage, in a book of these pages: a heading and a text each."""

    def find(query, *pages):
        text, anchors = "", []
        for number, (heading, body) in enumerate(pages, 1):
            anchors.append({"start": len(text), "page": number, "heading": heading})
            text += f"{heading}\n\n{body}\n\n"
        with searchclust.open(tmp_path, create=True) as index:
            index.add([{"id": "book", "title": "Manual", "text": text, "anchors": anchors}])
            return index.find(query).hits[0].passages[0].page

    return find


def test_the_index_of_a_book_gives_way_to_the_place_that_it_names(first_page):
    entries = "otter, 3, 17, 40\nsea otter, 18, 19\n" + "heron, 12, 31, 44\n" * 20
    pages = ("Index", entries), ("Rivers", f"{PROSE * 4}An otter lives there.")
    assert first_page("otter", *pages) == 2


def test_a_name_is_found_with_its_stop_word(first_page):
    pages = ("Birds", f"{PROSE * 4}A name, a name."), ("Calls", f"{PROSE * 4}Call as.name here.")
    assert first_page("as.name", *pages) == 2


@pytest.mark.parametrize("heading", ["plot", "4.2 Plot"])
def test_the_section_that_the_query_names_comes_before_those_of_longer_names(first_page, heading):
    pages = ("plot.river", f"{PROSE * 4}It will plot a plot."), (heading, PROSE * 4)
    assert first_page("plot", *pages) == 2
