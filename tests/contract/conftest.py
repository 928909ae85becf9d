"""The tests in this folder hold for every backend."""

from contextlib import ExitStack

import pytest

import searchclust
from tests.opensearch_nodes import new_locations


@pytest.fixture(params=["whoosh", "opensearch"])
def location(request, tmp_path):
    """Where the test's own index goes."""
    if request.param == "whoosh":
        yield str(tmp_path / "index")
    else:
        with new_locations() as named:
            yield named()


@pytest.fixture
def open_index(location):
    """Opens the test's own index, creating it at first. Keywords are `Settings`."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(
            searchclust.open(location, create=True, **settings)
        )
