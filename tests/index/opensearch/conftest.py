from types import SimpleNamespace

import pytest

from searchclust_index.opensearch import server
from tests.opensearch_nodes import new_locations


@pytest.fixture
def named():
    """Turns a name into the URL of an index that is the test's own."""
    with new_locations() as named:
        yield named


@pytest.fixture
def pauses(monkeypatch):
    """The back-off's pauses, which are noted and not slept."""
    noted = []
    for module in "server", "bulk":
        clock = SimpleNamespace(sleep=noted.append)
        monkeypatch.setattr(f"{server.__package__}.{module}.time", clock)
    return noted


@pytest.fixture(autouse=True)
def no_credentials(monkeypatch):
    for name in "USER", "PASSWORD", "PASSWORD_FILE", "CA_FILE":
        monkeypatch.delenv(f"SEARCHCLUST_OPENSEARCH_{name}", raising=False)
