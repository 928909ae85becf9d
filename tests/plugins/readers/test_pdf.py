from concurrent.futures import ThreadPoolExecutor

import pytest

from searchclust.reading import read_documents
from tests.read_back import read
from tests.sample_files import pdf, write

BODY = [(10, "Ordinary words that fill the rest of the page.")] * 3


def text_of(tmp_path, *pages):
    return read(tmp_path / "a.pdf", pdf(pages))[0].text


@pytest.mark.parametrize(
    ("lines", "info", "title"),
    [
        (BODY, "/Title (Stated title)", "Stated title"),
        (BODY, "/Title (Node.js and ASP.net)", "Node.js and ASP.net"),
        (BODY, "/Title (Microsoft Word - draft.doc)", "paper"),
        ([(10, "Journal"), (18, "A large"), (18, "heading"), *BODY], "", "A large heading"),
        ([(14.3, "Tides"), (12, "A. Writer"), *BODY], "", "Tides"),
        ([(40, "O"), *BODY, (16, "Drawn last", 50, 740)], "", "Drawn last"),
    ],
)
def test_pdf_titles(tmp_path, lines, info, title):
    [document] = read(tmp_path / "paper.pdf", pdf([lines, [(10, "Last page")]], info))
    assert document.title == title
    assert document.text.endswith("\n\nLast page")


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("a long exami-", "nation of it", "a long examination of it"),
        ("they left with-", "out a word", "they left without a word"),
        ("a new steam-", "powered mill", "a new steam-powered mill"),
        ("the Navier-", "Stokes law", "the Navier-Stokes law"),
        ("xor-gate or xor-", "gate again", "xor-gate or xor-gate again"),
        ("dataset or data-", "set again", "dataset or dataset again"),
        ("from 1990-", "1995 only", "from 1990-1995 only"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_stays_only_in_a_compound(tmp_path, first, second, joined):
    assert text_of(tmp_path, [(10, first), (10, second)]) == joined
    assert text_of(tmp_path, [(10, first)], [(10, second)]) == joined


def test_a_word_belongs_to_the_page_where_it_starts(tmp_path):
    [document] = read(tmp_path / "a.pdf", pdf([[(10, "an exami-")], [(10, "nation of it")]]))
    assert [document.text[a.start :] for a in document.anchors] == [document.text, "of it"]


def test_accents_join_their_letters_and_quotation_marks_do_not(tmp_path):
    line = "G¨odel, Poincar´e, tr`es, Fran¸cois; it´s `a quote'"
    assert text_of(tmp_path, [(10, line)]) == "Gödel, Poincaré, très, François; it´s `a quote'"


def test_lines_become_paragraphs(tmp_path):
    lines = [
        (10, "The first paragraph runs over the full"),
        (10, "width of the page and ends."),
        (10, "An indented one starts here and runs", 62, 684),
        (10, "on to the foot of the column and into", 50, 672),
        (10, "the next one", 320, 708),
        (10, "After a gap", 320, 680),
    ]
    assert text_of(tmp_path, lines).split("\n\n") == [
        "The first paragraph runs over the full width of the page and ends.",
        "An indented one starts here and runs on to the foot of the column and into the next one",
        "After a gap",
    ]


def test_running_heads_and_page_numbers_are_left_out(tmp_path):
    pages = [
        [(9, f"{topic} {41 + n}", 50, 760), (10, word, 50, 700), (9, "Tide Tables", 50, 30)]
        for n, (topic, word) in enumerate([("Ebb", "the"), ("Flood", "spring"), ("Neap", "tide")])
    ]
    assert text_of(tmp_path, *pages, [(9, "Slack 44", 50, 760)]) == "the spring tide"


@pytest.mark.parametrize(
    ("template", "numbers"), [("Order {}", (4711, 815, 93)), ("Order {} was late", (1, 2, 3))]
)
def test_lines_that_say_something_are_no_running_heads(tmp_path, template, numbers):
    pages = [[(10, template.format(n), 50, 760), (10, "Paid.", 50, 700)] for n in numbers]
    assert text_of(tmp_path, *pages).count("Order") == 3


def test_pages_and_the_outline_are_anchors(tmp_path):
    pages = [[(10, "Preface."), (10, "1 Tides", 50, 600), (10, "Ebb.")], [], [(10, "Flood.")]]
    [document] = read(tmp_path / "a.pdf", pdf(pages, outline=[("Tides", 0, 615)]))
    assert [
        (document.text[a.start :][:5], a.page, a.heading, a.fragment) for a in document.anchors
    ] == [
        ("Prefa", 1, None, "page=1"),
        ("1 Tid", 1, "Tides", "page=1"),
        ("Flood", 3, "Tides", "page=3"),
    ]


def test_threads_can_read_at_once(tmp_path):
    path = write(tmp_path / "a.pdf", pdf([BODY * 10] * 30))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: list(read_documents([path])), range(16)))
    assert all(result == results[0] for result in results)
    assert len(results[0][0].anchors) == 30
