import socket
import subprocess
import sys

import httpx

import searchclust
from tests.command import error_of, run, run_json
from tests.plugin_files import HALVES, write_plugin
from tests.serving import serving


def test_workers_serve_the_index_and_its_plugins_below_a_path(library, tmp_path):
    plugin = "--plugin", write_plugin(tmp_path, "own", HALVES)
    proxy = "--root-path", "/shelf", "--allow-host", "example.org", "--title", "The Shelf"
    with serving("--workers", 2, *plugin, *proxy) as address:
        assert address.startswith("http://127.0.0.1:")
        reply = httpx.get(f"{address}api/search?q=survey&algorithm=halves", timeout=60)
        assert reply.json() == run_json("search", "survey", "-a", "halves", *plugin)
        assert "The Shelf" in httpx.get(address, headers={"host": "example.org"}, timeout=60).text
        assert httpx.get(address, headers={"host": "example.com"}, timeout=60).status_code == 400


def test_with_no_index_posted_documents_are_clustered():
    with serving() as address:
        reply = httpx.post(f"{address}api/cluster", json={"documents": ["a", "b"]}, timeout=60)
        assert reply.json()["total"] == 2


def test_a_mistyped_index_and_a_taken_port_are_named(library):
    assert "no index" in error_of("serve", "--index", "mistyped")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in error_of("serve", "--port", port)


def test_browse_prints_topics_and_opens_one(library):
    result = run_json("browse")
    first = result["folders"][0]
    assert result["total"] == len(result["hits"]) == 48
    assert f"{first['label']} ({len(first['hits'])})" in run("browse").stdout
    assert all(id_ in run("browse", "--folder", "1").stdout for id_ in first["hits"])
    assert run("browse", "--format", "html").stdout.count('<li class="hit') == 48


def test_browse_gives_as_many_levels_as_asked():
    with searchclust.open("searchclust-index", create=True) as index:
        # Thirty topics are too many for one level.
        pairs = [(f"field{n % 5}x", f"topic{n}x") for n in range(30)]
        index.add(
            f"{field} {topic} {topic}a {topic}b copy{n}x"
            for field, topic in pairs
            for n in range(40)
        )
    assert any(folder["folders"] for folder in run_json("browse")["folders"])
    assert not any(folder["folders"] for folder in run_json("browse", "--depth", 1)["folders"])


def test_the_report_needs_no_server():
    code = "import sys, searchclust.web.report; print({'starlette', 'uvicorn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
