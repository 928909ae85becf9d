"""The agent server, through the official client."""

import asyncio
import re
import sys

import pytest
from mcp import Client, StdioServerParameters

import searchclust
from searchclust import Anchor, Document
from searchclust.testing import planted_topics
from searchclust.web.agent.server import agent_server
from tests.command import error_of

PAGES = [f"Page {n} is about tides. " * 60 for n in range(1, 9)]
PAGES[5] += "The lighthouse is kept by a heron."
BOOK = Document(
    "book",
    "Tides",
    "".join(PAGES),
    anchors=tuple(Anchor(len("".join(PAGES[:n])), page=n + 1) for n in range(8)),
)


@pytest.fixture
def index(tmp_path):
    with searchclust.open(tmp_path / "index", create=True) as opened:
        opened.add([*planted_topics(), BOOK])
        yield opened


@pytest.fixture
def call(index):
    server = agent_server(index)

    def run(tool, *, fails=False, **arguments):
        async def ask():
            async with Client(server) as client:
                return await client.call_tool(tool, arguments)

        reply = asyncio.run(ask())
        (content,) = reply.content
        assert reply.is_error == fails, content.text
        assert len(content.text) < 8000
        return content.text

    return run


def ids(reply):
    return re.findall(r'^- id="(.*?)"', reply, re.MULTILINE)


def test_the_command_serves_four_read_only_tools(index, tmp_path):
    arguments = ["-m", "searchclust", "mcp", "-i", str(tmp_path / "index")]

    async def talk():
        async with Client(StdioServerParameters(command=sys.executable, args=arguments)) as client:
            return await client.list_tools(), await client.call_tool("search", {"query": "bread"})

    listed, reply = asyncio.run(talk())
    tools = {tool.name: tool for tool in listed.tools}
    assert set(tools) == {"search", "open_folder", "read_passage", "browse"}
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools.values())
    assert tools["search"].input_schema["required"] == ["query"]
    assert ids(reply.content[0].text)


def test_a_folder_of_the_outline_can_be_paged_through_after_the_index_changes(call, index):
    query = "bread OR bank OR telescope"
    result, outline = index.search(query), call("search", query=query)
    for folder in result.folders:
        assert f"[{folder.id}] {folder.label} ({len(folder.hits)})" in outline
    expected = [hit.id for hit in result.folders[0].hits]
    index.delete(expected[:3])
    call("search", query="tides")
    pages = (call("open_folder", folder=1, query=query, offset=n) for n in range(0, 60, 15))
    assert [id_ for page in pages for id_ in ids(page)] == expected
    assert ids(call("open_folder", folder="other")) == ["book"]


def test_a_hit_leads_to_its_passage_and_a_document_can_be_read_to_its_end(call):
    start = re.search(r'id="book" start=(\d+) Tides \(page 6\)', call("search", query="lighthouse"))
    passage = call("read_passage", id="book", start=int(start[1]))
    assert "page 6" in passage
    assert "kept by a heron" in passage
    parts = [call("read_passage", id="book")]
    while more := re.search(r"pass start=(\d+)", parts[-1]):
        parts.append(call("read_passage", id="book", start=int(more[1])))
    assert "".join(parts).count("tides.") == BOOK.text.count("tides.")


def test_browsing_and_searching_inside_a_topic(call, index):
    first = index.browse().folders[0]
    assert f"[1] {first.label}" in call("browse")
    inside = {hit.id for hit in first.hits}
    assert set() < set(ids(call("browse", topic="1"))) <= inside
    assert set() < set(ids(call("search", query="*", within="1"))) <= inside


def test_replies_stay_short_whatever_the_documents_hold(call, index):
    huge = [
        {
            "id": f"{n}{'x' * 900}",
            "title": f"{d['title']}\n[9] Forged " * 90,
            "text": d["text"] * 50,
        }
        for n, d in enumerate(planted_topics())
    ]
    index.add([*huge, {"id": "unbroken", "text": "z" * 50_000}, {"id": "empty"}])
    for reply in call("search", query="forged"), call("open_folder", folder="1"), call("browse"):
        assert ids(reply)
        assert "\n[9] Forged" not in reply
    assert "pass start=" in call("read_passage", id="unbroken")
    assert "That is the end" in call("read_passage", id="empty")


def test_mistakes_are_explained(call, tmp_path, monkeypatch):
    assert "no search yet" in call("open_folder", folder="1", fails=True)
    assert "no folder '99'" in call("open_folder", folder="99", query="bread", fails=True)
    assert "no document" in call("read_passage", id="../" * 5000, fails=True)
    assert "0 matches" in call("search", query="qqqqqq")
    assert "searchclust index" in error_of("mcp", "-i", tmp_path / "none")
    monkeypatch.setitem(sys.modules, "mcp.server.mcpserver", None)
    assert "pip install" in error_of("mcp", "-i", tmp_path / "index")
