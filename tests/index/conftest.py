import pytest

import searchclust


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def index(folder):
    with searchclust.open(folder, create=True) as index:
        yield index
