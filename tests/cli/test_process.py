"""The command as a process: what it imports, and how it treats terminals, pipes and signals."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import click
import pytest
from rich.cells import cell_len

import searchclust
from searchclust.cli import COMMANDS
from searchclust.testing import planted_topics
from tests.command import PROGRAM, error_of, on_terminal, run, run_json, write_jsonl

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals or a pseudo-terminal")
UNRULY = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e [bold]red[/nothing]"


def modules_after(*arguments):
    script = (
        "import atexit, sys; from searchclust.cli import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", script, *arguments]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())


def test_help_imports_nothing_heavy():
    assert not modules_after("--help") & {"numpy", "yaspin", "msgspec", "pluggy", "whoosh"}


def test_a_search_loads_only_its_own_plugin(library):
    modules = modules_after("search", "survey")
    prefixes = tuple(
        f"searchclust_plugins.{kind}." for kind in ("clusterers", "refiners", "readers")
    )
    assert {m for m in modules if m.startswith(prefixes)} == {
        "searchclust_plugins.clusterers.blend"
    }
    assert not modules & {
        "yaspin",
        "searchclust.web",
        "searchclust.reading",
        "opensearchpy",
        "jieba",
    }


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_listed_and_has_help(command):
    assert f"\n  {command} " in run("--help").stdout
    assert run(command, "-h").stdout.startswith(f"Usage: searchclust {command}")


def test_whoosh_is_compiled_without_a_warning(tmp_path):
    script = "import searchclust, runpy, whoosh.codec.whoosh3 as m; runpy.run_path(m.__file__)"
    assert not subprocess.run(
        [sys.executable, "-c", script], capture_output=True, check=True
    ).stderr


@posix
@pytest.mark.parametrize("arguments", [[], ["--folder", "1"], ["--format", "csv"]])
def test_a_document_cannot_control_the_terminal(arguments):
    documents = [{**d, "title": UNRULY + d["title"], "venue": UNRULY} for d in planted_topics()]
    with searchclust.open("searchclust-index", create=True) as index:
        index.add(documents)
    sent = on_terminal("search", "bread OR loan", "--facets", *arguments, NO_COLOR="1")
    assert "[bold]red[/nothing]" in sent
    assert not set(sent) & set("\x1b\x07\x9b")


def test_json_escapes_controls_and_keeps_them():
    with searchclust.open("searchclust-index", create=True) as index:
        index.add([{"title": UNRULY, "text": "comet"}])
    text = run("search", "comet", "--format", "json").stdout
    assert not set(text) & set("\x1b\x07\x9b")
    assert json.loads(text)["hits"][0]["title"] == UNRULY


def test_an_error_cannot_control_the_terminal():
    assert not set(error_of("index", UNRULY, color=True)) & set("\x1b\x07\x9b\u202e")


@posix
def test_a_terminal_gets_progress_colour_and_chinese_that_fits_and_a_pipe_gets_it_whole():
    write_jsonl(Path("a.jsonl"), [{**d, "title": d["text"] * 3} for d in planted_topics("zh")])
    assert "Indexing" in on_terminal("index", "a.jsonl")
    sent = on_terminal("search", "面包 OR 贷款", columns=60)
    titles = [line for line in click.unstyle(sent).splitlines() if line.endswith("…")]
    assert "\x1b[" in sent and titles
    assert {cell_len(line) for line in titles} <= {59, 60}
    piped = run("search", "面包 OR 贷款").stdout
    assert "…" not in piped and "\x1b" not in piped


@pytest.mark.parametrize("credentials", ["me:secret", "me:se/c@ret", "secret"])
@pytest.mark.parametrize("command", ["info", "index", "cluster"])
def test_no_message_repeats_a_url_s_credentials(command, credentials):
    url = f"example://{credentials}@localhost/books"  # misplaced: none of these opens it
    message = error_of(command, url, status=2 if command == "info" else 1)
    assert "localhost/books" in message and "ret" not in message


@posix
@pytest.mark.parametrize("arguments", [["export"], ["search", "survey"]])
def test_a_closed_pipe_ends_it_quietly(library, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*PROGRAM, *arguments], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_line_of_error(library, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*PROGRAM, "info"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "Error: [Errno 28] No space left on device\n")


@posix
def test_ctrl_c_gives_no_traceback_and_leaves_the_index_whole(library):
    os.mkfifo("slow.jsonl")
    with (
        subprocess.Popen(
            [*PROGRAM, "index", "slow.jsonl"],
            stderr=subprocess.PIPE,
            # A test run in the background would hand down an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process,
        Path("slow.jsonl").open("w"),  # returns once the command is reading
    ):
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1].strip() == b"Interrupted."
    assert process.returncode == 130
    assert run_json("info")["documents"] == 48
