"""Creating and changing an index on a real node, with a proxy in front where it has to fail."""

import json
import threading
from contextlib import contextmanager

import pytest

import searchclust
from searchclust import Document
from searchclust.errors import (
    BusyIndexError,
    DamagedIndexError,
    InputError,
    NotFoundError,
    StorageError,
)
from searchclust.testing import planted_topics
from searchclust_index.opensearch import lease
from searchclust_index.opensearch.layout import digest
from tests.index.opensearch.mock import serving
from tests.opensearch_nodes import call

OTTERS = [{"id": id_, "text": "otter"} for id_ in "abc"]


def ids(index):
    return "".join(sorted(document.id for document in index))


@contextmanager
def rejecting(location, id_, status, times):
    """The index, behind a proxy that turns one document away some times."""
    node, _, name = location.rpartition("/")
    left = iter(range(times))

    def answer(request):
        lines = request.body.splitlines(keepends=True)
        targets = [json.loads(line)["index"]["_id"] for line in lines[::2] if b'"_id"' in line]
        if digest(id_) not in targets or next(left, None) is None:
            return request.forward(node)
        place = targets.index(digest(id_))
        request.body = b"".join(lines[: 2 * place] + lines[2 * place + 2 :])
        items = request.forward(node)[1]["items"] if request.body else []
        error = {"type": "rejected", "reason": "no room"}
        items.insert(place, {"index": {"status": status, "error": error}})
        return 200, {"items": items}

    with serving(answer) as proxy, searchclust.open(f"{proxy}/{name}", create=True) as index:
        yield index


def test_a_rejected_document_is_sent_again_ever_later(named, pauses):
    with rejecting(named(), "b", 429, times=3) as index:
        index.add(OTTERS)
        assert (ids(index), pauses) == ("abc", [0.1, 0.2, 0.4])


@pytest.mark.parametrize(("status", "retried"), [(400, False), (429, True)])
def test_a_document_that_fails_is_named(named, pauses, status, retried):
    with rejecting(named(), "b", status, times=99) as index:
        with pytest.raises(StorageError, match=r"Document 'b' could not be stored.*no room"):
            index.add(OTTERS)
        assert (ids(index), len(index), bool(pauses)) == ("ac", 2, retried)
        assert index.info()["unfinished_write"]


def test_indexing_again_completes_a_run_that_failed(named, tmp_path):
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, OTTERS)))
    with rejecting(named(), "b", 400, times=1) as index:
        with pytest.raises(StorageError):
            index.add_files([tmp_path])
        index.add_files([tmp_path])
        assert (ids(index), index.info()["unfinished_write"]) == ("abc", False)


def test_bad_input_stores_nothing_of_its_run(named):
    with searchclust.open(named(), create=True) as index:
        with pytest.raises(InputError):
            index.add([*({"id": str(n), "text": "otter " * 1000} for n in range(500)), 5])
        index.add(OTTERS)
        assert ids(index) == "abc"


def test_a_second_writer_waits_or_is_told_who_writes(named, monkeypatch):
    monkeypatch.setattr(lease, "ABANDONED", 3)
    with searchclust.open(named(), create=True) as first, searchclust.open(named()) as second:
        with first.store.writer() as writer:
            writer.add([Document("a", text="otter")])
            with monkeypatch.context() as patch:
                patch.setattr(lease, "WAIT", 4)  # long enough to take a lease that stood still
                with pytest.raises(BusyIndexError, match=r"Process \d+ on .* is writing"):
                    second.add(OTTERS[1:])
            waiting = threading.Thread(target=second.add, args=[OTTERS[2:]])
            waiting.start()
        waiting.join()
        assert ids(first) == "ac"


def test_a_writer_that_stalls_loses_its_turn_and_writes_nothing(named, monkeypatch):
    monkeypatch.setattr(lease, "ABANDONED", 0.5)
    monkeypatch.setattr(lease.Lease, "_beat", lambda self: None)
    with searchclust.open(named(), create=True) as index:
        with pytest.raises(BusyIndexError), index.store.writer() as stalled:
            stalled.add([Document("z", text="otter")])
            index.add(OTTERS)
        assert ids(index) == "abc"


def test_only_create_makes_an_index_and_it_empties_none(named):
    with pytest.raises(NotFoundError, match="no index"):
        searchclust.open(named())
    with searchclust.open(named(), create=True) as index:
        index.add(OTTERS)
    with searchclust.open(named(), create=True) as index:
        assert ids(index) == "abc"


def test_a_deleted_index_is_not_written_to_and_a_new_one_starts_clean(named):
    with searchclust.open(named(), create=True, language="de") as index:
        index.add(OTTERS)
        call("DELETE", named())
        for use in (lambda: index.add(OTTERS), lambda: index.find("otter")):
            with pytest.raises(NotFoundError):
                use()
    with searchclust.open(named(), create=True) as index:
        assert (len(index), index.settings.language) == (0, None)


def test_another_index_with_the_name_of_our_state_is_left_alone(named):
    call("PUT", f"{named()}.searchclust/_doc/manifest", {"theirs": 1})
    with pytest.raises(StorageError, match="in the way"):
        searchclust.open(named(), create=True)
    assert call("GET", f"{named()}.searchclust/_source/manifest") == {"theirs": 1}


def test_a_newer_format_and_a_lost_state_are_reported(named):
    searchclust.open(named(), create=True).close()
    call("POST", f"{named()}.searchclust/_update/manifest", {"doc": {"format": 99}})
    with pytest.raises(StorageError, match=r"format 99.*Upgrade"):
        searchclust.open(named())
    call("DELETE", f"{named()}.searchclust")
    with pytest.raises(DamagedIndexError, match="settings"):
        searchclust.open(named(), create=True)


def test_a_reader_follows_the_table_of_common_forms(named):
    def add(index, start):
        text = " ".join(f"{start}{number}" for number in range(200))
        index.add({"id": f"{start}{copy}", "text": text} for copy in range(3))

    def snippet(index, start):
        return index.find(f"{start}0").hits[0].snippet.split()[:2]

    with searchclust.open(named(), create=True) as reader, searchclust.open(named()) as writer:
        for start in "ab":
            add(writer, start)
            assert snippet(reader, start) == [f"{start}0", f"{start}1"]
        call("DELETE", named())
        with searchclust.open(named(), create=True) as anew:
            add(anew, "c")
        assert snippet(reader, "c") == ["c0", "c1"]
    call("DELETE", f"{named()}.searchclust/_doc/forms")
    with searchclust.open(named()) as index:
        with pytest.raises(DamagedIndexError, match="reindex"):
            snippet(index, "c")
        index.reindex()
        assert snippet(index, "c") == ["c0", "c1"]


def test_no_field_changes_the_mapping(named):
    with searchclust.open(named(), create=True) as index:
        mapping = call("GET", f"{named()}/_mapping")
        values = [1, "one", {"a": 1}, [1.5, "b"], True, "x" * 40_000]
        index.add(
            {"id": "i" * 600 * n, "same": v, "a.b": v, "_id": v} for n, v in enumerate(values, 1)
        )
        index.add([{"id": "wide", **{f"field{n}": n for n in range(1500)}}])
        assert call("GET", f"{named()}/_mapping") == mapping
        assert [index.find(query).total for query in ("same:one", "field1499:1499")] == [1, 1]
        assert index.get("i" * 1800).fields["same"] == {"a": 1}


def test_the_model_is_learned_again_when_stale_and_old_ones_go(named):
    documents = planted_topics(each=130)
    with searchclust.open(named(), create=True) as index:
        learned = []
        for start, end in [(0, 150), (150, 200), (200, 210), (210, 300), (300, 400), (400, 520)]:
            index.add(documents[start:end])
            learned.append(index.info()["learned_from"])
        assert learned == [0, 200, 200, 300, 400, 520]
        model = index.store.snapshot().collection
        index.delete([documents[0]["id"]])
        assert index.store.snapshot().collection is model
    call("POST", f"{named()}.searchclust/_refresh")
    # The manifest, the common forms, the vocabulary and one model.
    assert call("GET", f"{named()}.searchclust/_count")["count"] == 4


def test_notes_and_cached_results_outlive_the_process_until_a_change(named):
    note = bytes(range(256)) * 20_000
    with searchclust.open(named(), create=True) as index:
        with index.store.writer() as writer:
            writer.set_note("files", note)
        assert index.store.snapshot().cached("tree", lambda: b"first") == b"first"
    with searchclust.open(named()) as index:
        assert index.store.snapshot().cached("tree", lambda: b"second") == b"first"
        index.add(OTTERS)
        assert index.store.snapshot().cached("tree", lambda: b"second") == b"second"
        assert index.store.snapshot().note("files") == note
