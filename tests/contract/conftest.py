"""The tests in this folder hold for every backend."""

from contextlib import ExitStack

import pytest

import searchclust


@pytest.fixture
def open_index(tmp_path):
    """Opens the test's own index, creating it at first. Keywords are `Settings`."""
    location = tmp_path / "index"
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(
            searchclust.open(location, create=True, **settings)
        )
