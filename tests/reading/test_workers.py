import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from searchclust import Document, Registry, hookimpl
from searchclust.reading import Reader, Report, read_documents, workers
from tests.sample_files import pdf, write

PLUGIN = """
import ctypes, faulthandler, os, re, sys
from searchclust import Document, hookimpl
from searchclust.reading import Reader

def read(source):
    word = source.text()
    if word == "crash":
        yield from (Document(text=str(n)) for n in range(2000))
        faulthandler.disable()
        ctypes.string_at(0)
    if word == "exit":
        sys.exit(3)
    if word == "hang":  # without ever letting another thread run
        re.match("(a+)+b", "a" * 99)
    yield source.document("", word, process=os.getpid())

@hookimpl
def searchclust_readers():
    return [Reader("risky", read, (".risky",))]
"""


@pytest.fixture
def plugins(tmp_path):
    return Registry([write(tmp_path / "risky.py", PLUGIN)])


@pytest.fixture(params=["forked", "beside a thread"])
def call(request):
    if request.param == "forked":
        yield lambda function: function()
    else:
        with ThreadPoolExecutor(1) as pool:
            yield lambda function: pool.submit(function).result()


def test_a_crash_or_a_hang_costs_only_its_file(tmp_path, plugins, call, monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_PER_FILE", 2)
    words = ["crash", "exit", "hang", *(f"w{n:03}" for n in range(100))]
    for word in words:
        write(tmp_path / f"docs/{word}.risky", word)
    report = Report()
    documents = call(
        lambda: list(read_documents(tmp_path / "docs", plugins=plugins, report=report))
    )
    assert [document.text for document in documents] == words[3:]
    crash, exit_, hang = map(str, report.problems)
    assert "crash.risky: its parser crashed (Segmentation fault" in crash
    assert "exit.risky: its parser crashed" in exit_
    assert "hang.risky: its parser was stopped" in hang


def test_files_are_shared_among_the_cores(tmp_path, plugins, call, monkeypatch):
    monkeypatch.setattr(workers, "_cores", lambda: 3)
    for number in range(9):
        write(tmp_path / f"docs/{number}.risky", "words")
    documents = call(lambda: list(read_documents(tmp_path / "docs", plugins=plugins)))
    processes = {document.fields["process"] for document in documents}
    assert len(processes - {os.getpid()}) == 3
    for process in processes:
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)


def test_a_small_run_starts_no_worker(tmp_path, monkeypatch):
    monkeypatch.delattr(workers, "parse_in_workers")
    assert len(list(read_documents(write(tmp_path / "a.csv", "text\none\ntwo\n")))) == 2


def test_a_plugin_that_exists_only_in_memory_works(tmp_path, call):
    class Plugin:
        @hookimpl
        def searchclust_readers(self):
            return [Reader("loud", lambda source: [Document(text=source.text().upper())], (".l",))]

    plugins = Registry()
    plugins.register(Plugin())
    path = write(tmp_path / "a.l", "hello")
    assert call(lambda: [d.text for d in read_documents(path, plugins=plugins)]) == ["HELLO"]


def test_files_are_read_even_if_no_worker_can_start(tmp_path, monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: 2)
    monkeypatch.setattr(sys, "executable", "false")
    path = write(tmp_path / "a.pdf", pdf([[(12, "Otters swim.")]]))
    assert [document.text for document in read_documents(path)] == ["Otters swim."]


@pytest.mark.parametrize(
    "thread", ["", "threading.Thread(target=threading.Event().wait, daemon=True).start()"]
)
def test_a_script_needs_no_main_guard(tmp_path, thread):
    write(tmp_path / "a.pdf", pdf([[(12, "Otters swim.")]]))
    script = f"""
import threading
from searchclust.reading import read_documents
print("start")
{thread}
print(*[document.text for document in read_documents("a.pdf")])
"""
    command = [sys.executable, write(tmp_path / "script.py", script)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("start\nOtters swim.\n", "")
