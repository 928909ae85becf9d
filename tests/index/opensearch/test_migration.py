"""An index of format 1 on a server. `format-1.json.gz` has the mappings and entries that the first
release sent for the documents of `stored_format`."""

import gzip
import itertools
import json
import urllib.request
from pathlib import Path

import pytest

import searchclust
from searchclust.errors import StorageError
from searchclust_index.manifest import FORMAT
from searchclust_index.opensearch import lease, writer
from searchclust_index.opensearch.server import Server
from tests.index.whoosh import stored_format
from tests.index.whoosh.test_stored_format import QUERIES
from tests.opensearch_nodes import call
from tests.reviews import layout

STORED = json.loads(gzip.decompress(Path(__file__).with_name("format-1.json.gz").read_bytes()))


def old_index(location):
    for suffix, stored in STORED.items():
        settings = {"number_of_replicas": 0, "refresh_interval": -1}
        call("PUT", location + suffix, {"mappings": stored["mappings"], "settings": settings})
        lines = ([{"index": {"_id": id_}}, entry] for id_, entry in stored["entries"].items())
        send_lines(f"{location}{suffix}/_bulk?refresh=true", itertools.chain(*lines))
    return location


def send_lines(url, lines):
    body = "".join(json.dumps(line) + "\n" for line in lines).encode()
    request = urllib.request.Request(url, body, {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        assert not json.load(response)["errors"]


def content(index):
    found = {query: {hit.id for hit in index.find(query, match="all").hits} for query in QUERIES}
    documents = sorted(index, key=lambda document: document.id)
    return documents, found, index.settings, index.store.snapshot().note("example")


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    stored_format.write(folder := tmp_path_factory.mktemp("new"))
    return content(searchclust.open(folder))


def test_it_is_migrated_when_it_is_opened(named, expected):
    with searchclust.open(old_index(named())) as index:
        assert content(index) == expected
        assert (index.info()["format"], index.info()["needs_reindex"]) == (FORMAT, False)
        assert index.find("otter", sort="newest").hits[0].fields["year"] == 2006
        assert index.find("海象").hits[0].id == "n0"


def test_folders_saved_after_it_outlast_reindexing(named):
    with searchclust.open(old_index(named())) as index:
        before = layout(index.save("review", index.search("swims OR dives")))
        index.reindex()
    with searchclust.open(named()) as index:
        assert (layout(index.saved("review")), index.saved("review").missing) == (before, [])


def test_a_user_who_may_only_read_searches_it_as_it_is(named, expected, monkeypatch):
    location, request = old_index(named()), Server.request

    def read_only(self, method, *path, **more):
        if method == "PUT":
            raise StorageError("no permission")
        return request(self, method, *path, **more)

    monkeypatch.setattr(Server, "request", read_only)
    with searchclust.open(location) as index:
        assert content(index) == expected
        assert index.info()["format"] == 1
        assert index.search("where do otters swim").folders


class Killed(BaseException):
    pass


@pytest.mark.parametrize("requests", range(4, 35, 6))
def test_a_migration_cut_short_loses_nothing(named, expected, monkeypatch, requests):
    location, request, sent = old_index(named()), Server.request, itertools.count()

    def dying(self, *arguments, **more):
        if next(sent) >= requests:  # nothing more is sent, not even to clear up
            raise Killed
        return request(self, *arguments, **more)

    monkeypatch.setattr(writer, "_BATCH_CHANGES", 50)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Server, "request", dying)
        searchclust.open(location)
    monkeypatch.setattr(lease, "ABANDONED", 0.3)
    with searchclust.open(location) as index:
        assert content(index) == expected
        assert index.info()["format"] == FORMAT
