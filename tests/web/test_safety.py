import shutil

import pytest

import searchclust
from searchclust import Document, Registry
from searchclust.web import bodies
from tests.plugin_files import HALVES, RAISING, write_plugin


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1", "[::1]:80", "LOCALHOST"])
def test_loopback_names_are_answered(client, host):
    assert client.get("/api/plugins", headers={"host": host}).status_code == 200


@pytest.mark.parametrize("host", ["example.org", "localhost.example.org:80", ""])
def test_other_hosts_are_refused(client, host):
    reply = client.get("/api/plugins", headers={"host": host})
    assert reply.status_code == 400
    assert "--allow-host" in reply.text


@pytest.mark.parametrize(
    "path", ["/", "/missing", "/static/app.js", "/api/search", "/service/list"]
)
@pytest.mark.parametrize("method", ["GET", "OPTIONS"])
def test_every_reply_has_a_strict_policy_and_no_cors(client, method, path):
    headers = client.request(method, path, headers={"origin": "https://example.org"}).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert not [name for name in headers if name.startswith("access-control")]


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE"])
def test_nothing_can_be_changed(client, method):
    assert client.request(method, "/api/document?id=baking-1").status_code == 405


@pytest.mark.parametrize("path", ["/api/cluster", "/api/search", "/service/cluster"])
@pytest.mark.parametrize(
    "body", [bytes, lambda size: iter([bytes(size)])], ids=["sized", "chunked"]
)
def test_a_large_body_is_refused(client, monkeypatch, path, body):
    monkeypatch.setattr(bodies, "MAX_BODY_BYTES", 1 << 20)
    reply = client.post(path, content=body((1 << 20) + 1))
    assert reply.status_code == 413
    assert "1 MB" in reply.text


def test_a_request_cannot_load_a_plugin(client, tmp_path):
    ran = tmp_path / "ran"
    plugin = write_plugin(tmp_path, "own", f"open({str(ran)!r}, 'w')")
    for name in ("algorithm", "refine", "plugin", "plugins", "index"):
        assert client.get("/api/search", params={"q": "x", name: str(plugin)}).status_code == 400
    assert not ran.exists()


def test_an_unbounded_option_has_a_limit(connect, location, tmp_path):
    client = connect(location, plugins=Registry([write_plugin(tmp_path, "own", HALVES)]))
    address = "/api/search?q=survey&algorithm=halves&option=parts="
    assert len(client.get(f"{address}3").json()["folders"]) == 3
    assert "10,000" in client.get(f"{address}1000000000").json()["error"]
    assert client.get("/?q=survey&algorithm=halves&halves.parts=1000000000").status_code == 400


def test_failures_name_no_path(connect, location, tmp_path):
    copy = shutil.copytree(location, tmp_path / "copy")
    client = connect(copy, plugins=Registry([write_plugin(tmp_path, "own", RAISING)]))
    raised = client.get("/api/search?q=survey&algorithm=raising")
    assert (raised.status_code, "raising" in raised.text) == (500, True)
    shutil.rmtree(copy)
    for address in ("/api/search?q=survey", "/?q=survey"):
        reply = client.get(address)
        assert reply.status_code == 503
        assert str(tmp_path) not in reply.text


class TestOriginals:
    @pytest.fixture
    def files(self, tmp_path):
        files = tmp_path / "files"
        (files / "deep").mkdir(parents=True)
        (files / "deep" / "页.html").write_text("<p>Comets</p><script>1</script>", encoding="utf-8")
        (files / "table.csv").write_text("id,title\ntable.csv,Comets\nsecond,Moons\n")
        with searchclust.open(tmp_path / "index", create=True) as index:
            index.add_files(files)
        return files

    @pytest.fixture
    def fetch(self, connect, files):
        client = connect(files.with_name("index"))
        return lambda id_, path="/original": client.get(path, params={"id": id_})

    def test_a_file_is_a_sandboxed_download(self, files, fetch):
        reply = fetch("deep/页.html")
        assert reply.content == (files / "deep" / "页.html").read_bytes()
        assert reply.headers["content-disposition"].startswith("attachment")
        assert reply.headers["content-security-policy"].startswith("sandbox")
        for path in ("/document", "/api/document"):
            assert "original?id=" in fetch("deep/页.html", path).text
            assert str(files) not in fetch("deep/页.html", path).text

    @pytest.mark.parametrize("id_", ["table.csv", "second"])
    def test_a_file_of_many_records_is_not_served(self, fetch, id_):
        assert fetch(id_, "/api/document").json()["original"] is None
        assert fetch(id_).status_code == 404

    def test_an_added_document_cannot_name_a_file(self, files, fetch):
        private = files.with_name("private.txt")
        private.write_text("private")
        with searchclust.open(files.with_name("index")) as index:
            index.add([Document("private.txt", text="private", source=str(private))])
        assert fetch("private.txt").status_code == fetch(str(private)).status_code == 404

    def test_a_file_that_was_replaced_is_not_served(self, files, fetch):
        (files / "deep" / "页.html").unlink()
        assert fetch("deep/页.html").status_code == 404
        (files / "deep" / "页.html").symlink_to(files / "table.csv")
        assert fetch("deep/页.html").status_code == 404
