"""Credentials, TLS, and servers that are away, slow, busy or only partly there."""

import json
import logging
import ssl
import threading
import traceback
from base64 import b64encode
from functools import partial

import pytest
import trustme
from starlette.testclient import TestClient

import searchclust
from searchclust.errors import OptionError, StorageError
from searchclust.web.app import create_app
from tests.command import error_of, run
from tests.index.opensearch.mock import FOUND, books, serving
from tests.opensearch_nodes import call, free_ports

PASSWORD = "s3cr@t/#wörd"
TOKEN = b64encode(f"reader:{PASSWORD}".encode()).decode()


def found_and_counted(request):
    counted = json.loads(request.body).get("aggs", {}).get("each", {}).get("filters", {})
    buckets = [{"doc_count": 1} for _ in counted.get("filters", [])]
    return FOUND | {"aggregations": {"each": {"buckets": buckets}}}


def found(location, **options):
    with searchclust.open(location, backend_options=options) as index:
        return [hit.id for hit in index.find("otter").hits]


def guarded(request):
    allowed = request.headers.get("authorization") == f"Basic {TOKEN}"
    return books()(request) if allowed else (401, "Unauthorized")


def with_login(url):
    return url.replace("://", f"://reader:{PASSWORD}@")


def test_credentials_come_from_the_environment_a_file_or_the_url(monkeypatch, tmp_path):
    with serving(guarded) as url:
        with pytest.raises(StorageError, match="credentials are missing or wrong"):
            found(f"{url}/books")
        assert found(with_login(f"{url}/books")) == ["a"]
        monkeypatch.setenv("SEARCHCLUST_OPENSEARCH_USER", "reader")
        with pytest.raises(OptionError, match="USER together with"):
            found(f"{url}/books")
        monkeypatch.setenv("SEARCHCLUST_OPENSEARCH_PASSWORD", PASSWORD)
        assert found(f"{url}/books") == ["a"]
        monkeypatch.delenv("SEARCHCLUST_OPENSEARCH_PASSWORD")
        (tmp_path / "password").write_text(f"{PASSWORD}\r\n", encoding="utf-8")
        monkeypatch.setenv("SEARCHCLUST_OPENSEARCH_PASSWORD_FILE", str(tmp_path / "password"))
        assert found(f"{url}/books") == ["a"]


@pytest.mark.parametrize("status", [400, 401, 403, 404, 500])
def test_credentials_are_in_no_error_log_or_page(status, caplog):
    echo = {"error": {"type": "exception", "reason": f"Basic {TOKEN} is {PASSWORD}"}}
    caplog.set_level(logging.INFO)
    with serving(books(lambda request: (status, echo))) as url:
        location = with_login(f"{url}/books")
        with pytest.raises(searchclust.SearchclustError) as raised:
            found(location)
        with TestClient(
            create_app(partial(searchclust.open, location)), "http://localhost"
        ) as site:
            pages = [site.get(path, params={"q": "otter"}) for path in ("/", "/api/search")]
        assert all(page.status_code >= 400 for page in pages)
        shown = [
            *traceback.format_exception(raised.value),
            error_of("search", "otter", "--index", location),
            *(page.text for page in pages),
            caplog.text,
        ]
    assert not [text for text in shown if "s3cr" in text or TOKEN in text]


def test_info_shows_the_location_without_credentials():
    with serving(guarded) as url:
        shown = run("info", "--index", with_login(f"{url}/books")).output
    assert f"{url}/books" in shown and "s3cr" not in shown


@pytest.mark.parametrize("rest", ["", "/", ":port/books", ",/books", "/_all", "/..", "/a?b=c"])
def test_a_malformed_location_is_refused_and_not_repeated(rest):
    message = error_of("search", "otter", "--index", with_login(f"http://127.0.0.1{rest}"))
    assert "http://host:9200/name" in message and "s3cr" not in message


def test_tls_is_verified(monkeypatch, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    def found_on(certified):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(certified).configure_cert(context)
        with serving(books(), context) as url:
            return found(f"{url}/books")

    with pytest.raises(StorageError, match="certificate verify failed"):
        found_on("127.0.0.1")
    monkeypatch.setenv("SEARCHCLUST_OPENSEARCH_CA_FILE", str(tmp_path / "ca.pem"))
    assert found_on("127.0.0.1") == ["a"]
    with pytest.raises(StorageError, match="mismatch"):
        found_on("example.org")


def test_an_unreachable_server_gives_one_line():
    location = f"http://127.0.0.1:{free_ports(1)[0]}/books"
    [line] = error_of("search", "otter", "--index", location).splitlines()
    assert f"Cannot reach OpenSearch at {location}: Connection refused" in line


def test_another_node_answers_for_one_that_is_away():
    with serving(books()) as url:
        location = f"{url},127.0.0.1:{free_ports(1)[0]}/books"
        assert [found(location) for _ in range(4)] == [["a"]] * 4


@pytest.mark.parametrize("content", ["<h1>Welcome</h1>", {"hello": "world"}, [1]])
def test_another_kind_of_server_is_told_from_opensearch(content):
    with serving(lambda request: (200, content)) as url:
        assert "does not answer as OpenSearch" in error_of("info", "--index", f"{url}/books")


def test_a_silent_server_times_out():
    over = threading.Event()
    with serving(books(lambda request: over.wait(60) and (200, FOUND))) as url:
        with pytest.raises(StorageError, match="timed out"):
            found(f"{url}/books", timeout="0.5")
        over.set()


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ({"timed_out": True}, "timed out"),
        ({"terminated_early": True}, "cut short"),
        ({"_shards": {"total": 2, "successful": 1, "failed": 1}}, "1 of 2 shards failed"),
        ({"_shards": {"total": 2, "successful": 1, "failed": 0}}, "1 of 2 shards failed"),
        ({"hits": FOUND["hits"] | {"total": {"value": 3}}}, "2 hits are missing"),
    ],
)
def test_part_of_an_answer_is_an_error(part, cause):
    with (
        serving(books(lambda request: (200, FOUND | part))) as url,
        pytest.raises(StorageError, match=f"incomplete.*{cause}"),
    ):
        found(f"{url}/books")


def test_a_count_is_complete_though_no_hits_were_collected():
    stopped = FOUND | {"terminated_early": True}
    with (
        serving(books(lambda request: (200, stopped))) as url,
        searchclust.open(f"{url}/books") as index,
    ):
        assert index.store.server.count("books", {"match_all": {}}) == 1


@pytest.mark.parametrize("own", [True, False], ids=["our index", "another's index"])
def test_a_small_result_window_does_not_limit_the_hits(named, own):
    location, ids = named(), {str(number) for number in range(30)}
    if own:
        with searchclust.open(location, create=True) as index:
            index.add({"id": id_, "text": f"otter {id_}"} for id_ in ids)
    else:
        for id_ in ids:
            call("PUT", f"{location}/_doc/{id_}", {"text": f"otter {id_}"})
        call("POST", f"{location}/_refresh")
    call("PUT", f"{location}/_settings", {"index.max_result_window": 7})
    for read in (
        lambda index: index.find("otter").hits,
        lambda index: index.find("otter", hits="all").hits,
        list,
    ):
        with searchclust.open(location) as index:
            assert sorted(item.id for item in read(index)) == sorted(ids)


def test_a_busy_server_is_asked_again_ever_later(pauses):
    answers = iter([(429, {})] * 3 + [(200, FOUND)] * 3)  # its size, a count and the search
    with serving(books(lambda request: next(answers, (429, {})))) as url:
        assert found(f"{url}/books") == ["a"]
        assert pauses == [0.1, 0.2, 0.4]
        with pytest.raises(StorageError, match="429"):
            found(f"{url}/books")


def test_a_query_is_only_ever_a_value_in_the_request():
    def keys(value):
        if isinstance(value, dict):
            return {*value, *keys(list(value.values()))}
        return set().union(*map(keys, value)) if isinstance(value, list) else set()

    requests, asked = [], []
    with (
        serving(
            books(lambda request: requests.append(request) or (200, found_and_counted(request)))
        ) as url,
        searchclust.open(f"{url}/books") as index,
    ):
        for query in (
            "sea ott?r",
            "new sea otter",  # a generic word is sent with a lower weight
            'x"}},"size":0,"script":{"a',
            "../_all?q=1&size=0 {{x}}\n{} \ud800",
        ):
            index.find(query)
            asked.append([json.loads(request.body) for request in requests])
            assert all(request.path.startswith("/books/_search?") for request in requests)
            requests.clear()
    assert keys(asked[2:]) <= keys(asked[:2])
    assert all(bodies[-1]["size"] == 200 for bodies in asked)


def test_without_the_client_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr("searchclust_index.opensearch.find_spec", lambda name: None)
    with serving(books()) as url:
        assert "pip install opensearch-py" in error_of("info", "--index", f"{url}/books")
