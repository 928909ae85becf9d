import pytest

from searchclust.errors import LimitError
from searchclust.query import limits
from tests.index.samples import sample


def test_suggestions_come_from_live_documents(index):
    index.add([*sample(9), {"id": "gone", "text": "walrus"}])
    assert index.find("walrys").suggestion == "walrus"
    index.delete(["gone"])
    assert index.find("walrys").suggestion is None


def test_the_nearest_spelling_wins_and_then_the_commonest(index):
    index.add(["marten", "marten one", "martin", "barton", "barton one", "barton two"])
    assert index.find("martan").suggestion == "marten"


def test_a_slip_that_the_collection_has_too_is_mended(index):
    index.add([*(f"language {n}" for n in range(250)), "langauge", "luggage"])
    assert index.find("langauge").suggestion == "language"
    assert index.find("LangAuge").suggestion is None
    assert index.find("luggage").suggestion is None


def test_a_name_is_mended_from_its_own_field(index):
    index.add([{"text": "darwen", "authors": ["Charles Darwin"], "place": "Darwen"}])
    assert index.find("author:Darwen").suggestion == "author:Darwin"
    assert index.find("author:darwin").suggestion is None


def test_expansion_is_limited_for_the_whole_query(index, monkeypatch):
    index.add([" ".join(f"a{n} b{n}" for n in range(8))])
    monkeypatch.setattr(limits, "MAX_EXPANSION", 10)
    assert index.find("a*").total == 1
    with pytest.raises(LimitError, match="10 words"):
        index.find("a* NOT b*")
