from contextlib import ExitStack

import pytest
from starlette.testclient import TestClient

import searchclust
from searchclust.testing import planted_topics
from searchclust.web.app import create_app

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
            "authors": [f"Author, {'ABC'[number % 3]}."],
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
