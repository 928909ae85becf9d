from contextlib import ExitStack
from textwrap import wrap

import pytest
from playwright.sync_api import expect, sync_playwright
from starlette.testclient import TestClient

import searchclust
from searchclust.testing import planted_topics
from searchclust.web.app import create_app
from tests.sample_files import pdf, write
from tests.serving import serving
from tests.web.browsing import program

expect.set_options(timeout=30_000)
SCRIPT = '"><img src=x onerror="window.ran=1"><script>window.ran=1</script>'


@pytest.fixture(scope="session")
def location(tmp_path_factory):
    """Four topics of 30 that match "survey", four of 12 that match 调查, and one with markup."""
    path = tmp_path_factory.mktemp("served")
    english = [
        {
            **document,
            "text": f"{document['text']} Survey.",
            "year": 2000 + number % 20,
            "authors": [f"Author, {'ABC'[number % 3]}.", f"Writer {number % 13}"],
            "pages": f"{number % 2}..9",  # a value that looks like a range
            "url": f"https://example.org/{document['id']}",
        }
        for number, document in enumerate(planted_topics(each=30))
    ]
    chinese = [
        {**d, "id": f"zh/{d['id']}", "text": f"{d['text']}调查。"} for d in planted_topics("zh")
    ]
    markup = {"id": SCRIPT, "title": f"Markup {SCRIPT}", "text": SCRIPT, "venue": SCRIPT}
    with searchclust.open(path, create=True) as index:
        index.add([*english, *chinese, {**markup, "url": "javascript:window.ran=1"}])
    return path


@pytest.fixture(scope="session")
def index(location):
    with searchclust.open(location) as opened:
        yield opened


@pytest.fixture
def connect():
    """Makes a client of an application that serves the index at a path, or none."""
    with ExitStack() as stack:

        def connect(path=None, **options):
            app = create_app(path and (lambda: searchclust.open(path)), **options)
            return stack.enter_context(TestClient(app, "http://localhost"))

        yield connect


@pytest.fixture
def client(connect, location):
    return connect(location)


@pytest.fixture(scope="session")
def shelf(tmp_path_factory):
    """An index of long files. The word "heron" is on pages 2, 40 and 79 of the PDF."""
    files = tmp_path_factory.mktemp("shelf") / "files"
    files.mkdir()
    texts = [document["text"] for document in planted_topics(each=200)]
    pages = [wrap(" ".join(texts[start : start + 10]), 70) for start in range(0, 800, 10)]
    for number in (2, 40, 79):
        pages[number - 1].insert(3, "A heron stood in the shallows.")
    pages[39].insert(4, "The heron speared an eel.")
    write(files / "almanac.pdf", pdf([[(10, line) for line in page] for page in pages]))
    with searchclust.open(files.with_name("index"), create=True) as index:
        index.add_files(files)
        index.add([{"id": "untitled", "text": "Eels travel far. " + "They return at last. " * 9}])
    return files.with_name("index")


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(playwright):
    return playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture(scope="module")
def site(location):
    with serving("--index", location) as address:
        yield address


@pytest.fixture
def visit(browser, site):
    """Opens a page. A script's error, a broken policy or a request to elsewhere fails the test."""
    faults = []
    with ExitStack() as stack:

        def visit(address="", site=site, **options):
            page = stack.enter_context(browser.new_context(base_url=site, **options)).new_page()
            page.on("pageerror", faults.append)
            page.on("console", lambda m: "status of 4" in m.text or faults.append(m.text))
            page.on("request", lambda r: r.url.startswith((site, "file:")) or faults.append(r.url))
            page.goto(address or site)
            return page

        yield visit
    assert not faults
