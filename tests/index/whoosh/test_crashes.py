"""Writers that die, run out of space or meet each other, as real processes."""

import itertools
import multiprocessing
import os
import resource
import shutil
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import searchclust
from searchclust.errors import BusyIndexError, StorageError
from searchclust.features import Collection
from searchclust_index.whoosh import folder as folder_module
from tests.index.samples import file_names, ranking, sample
from tests.index.whoosh import stored_format

FILE_EVENTS = {"open", "os.rename", "os.remove", "os.mkdir", "fcntl.flock"}


@pytest.fixture(scope="module")
def processes():
    """Each is forked from a server that has done the imports, and has no threads of the tests."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        ["searchclust_index.whoosh.store", "scipy.sparse.linalg", "pytest", "tests.index.samples"]
    )
    return context


def started(processes, function, *arguments):
    process = processes.Process(target=function, args=arguments, daemon=True)
    process.start()
    return process


def exit_code(process):
    process.join(120)
    return process.exitcode


def state(folder):
    """Reads every part of the index."""
    with searchclust.open(folder) as index:
        snapshot = index.store.snapshot()
        return list(index), ranking(index, "otter"), snapshot.note("n"), snapshot.collection.size


def big_write(folder):
    """Replaces, deletes, merges, learns anew and changes a note, in one commit."""
    with searchclust.open(folder) as index, index.store.writer() as writer:
        writer.add(searchclust.Document(f"d{n}", text="otter river") for n in range(150, 260))
        writer.delete(["d0"])
        writer.set_note("n", b"new")


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    with searchclust.open(folder, create=True) as index:
        for start in range(0, Collection.LEAST, 70):
            index.add(sample(70, start))
    return folder


def signalled(number, moment, function, folder):
    """Gets a signal just before its `moment`-th operation on a file of the index, or a sync."""
    moments = itertools.count()

    def step():
        if next(moments) == moment:
            os.kill(os.getpid(), number)

    def audit(event, arguments):
        if event in FILE_EVENTS and (event == "fcntl.flock" or str(folder) in str(arguments[0])):
            step()

    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.fsync = lambda descriptor: step()
    sys.addaudithook(audit)
    try:
        function(folder)
    except KeyboardInterrupt:
        sys.exit(130)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_write_cut_short_leaves_the_old_state_or_the_new(processes, old, tmp_path, number):
    big_write(new := shutil.copytree(old, tmp_path / "new"))
    states, seen = [state(old), state(new)], []
    for moment in itertools.count():
        folder = shutil.copytree(old, tmp_path / str(moment))
        code = exit_code(started(processes, signalled, number, moment, big_write, folder))
        if code == 0:
            break
        assert code in (-signal.SIGKILL, 130)
        seen.append(states.index(state(folder)))
        with searchclust.open(folder) as index:
            index.delete([])  # takes the lock, and clears up
        assert len(file_names(folder)) == len(file_names([old, new][seen[-1]]))
    assert seen == sorted(seen)
    assert seen.count(0) > 5 and seen.count(1) > 2


def migrate(folder):
    searchclust.open(folder).close()


def test_a_migration_cut_short_loses_nothing(processes, tmp_path):
    def unpacked(name):
        shutil.unpack_archive(stored_format.HERE / "format-1.zip", tmp_path / name)
        return tmp_path / name

    whole = state(unpacked("whole"))
    for moment in itertools.count():
        folder = unpacked(str(moment))
        if not exit_code(started(processes, signalled, signal.SIGKILL, moment, migrate, folder)):
            break
        assert state(folder) == whole
    assert moment > 10


def create(folder):
    searchclust.open(folder, create=True).close()


def test_a_creation_cut_short_can_be_done_again(processes, tmp_path):
    for moment in itertools.count():
        folder = tmp_path / str(moment)
        code = exit_code(started(processes, signalled, signal.SIGKILL, moment, create, folder))
        with searchclust.open(folder, create=True) as index:
            index.add(["otter"])
            assert len(index) == 1
        if code != -signal.SIGKILL:
            break
    assert code == 0 and moment > 5


def cramped(folder, room):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    with pytest.raises(StorageError, match=r"Cannot write to the index.*too large"):
        big_write(folder)


@pytest.mark.parametrize("room", [0, 100, 10_000, 100_000])
def test_a_full_disk_is_reported_and_changes_nothing(processes, old, tmp_path, room):
    folder = shutil.copytree(old, tmp_path / "index")
    assert exit_code(started(processes, cramped, folder, room)) == 0
    assert state(folder) == state(old)
    assert file_names(folder) == file_names(old)


def test_a_commit_is_synced_before_and_after_it_shows(index, folder, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((os.fstat(fd).st_ino, len(index))))
    index.add(sample(3))
    [segment], [table] = folder.glob("*.arr"), folder.glob("*.toc")
    order = [(segment, 0), (table, 0), (folder, 0), (folder, 3)]
    assert synced == [(path.stat().st_ino, size) for path, size in order]


def add_pairs(folder, name):
    with searchclust.open(folder, create=True) as index:
        for step in range(25):
            index.add({"id": f"{name} {step} {half}", "text": "otter"} for half in "ab")


def test_writers_take_turns_while_searches_see_whole_commits(processes, index, folder):
    writers = [started(processes, add_pairs, folder, name) for name in "xy"]
    totals = []
    while any(writer.is_alive() for writer in writers):
        result = index.find("otter")
        assert [hit.document.id for hit in result.hits] == [hit.id for hit in result.hits]
        totals.append(result.total)
    assert [exit_code(writer) for writer in writers] == [0, 0]
    assert totals == sorted(totals) and not any(total % 2 for total in totals)
    assert index.find("otter").total == 100


def test_two_processes_may_create_one_index(processes, folder):
    writers = [started(processes, add_pairs, folder, name) for name in "xy"]
    assert [exit_code(writer) for writer in writers] == [0, 0]
    assert len(searchclust.open(folder)) == 100


def hold(folder, holding):
    with searchclust.open(folder).store.writer():
        holding.set()
        signal.pause()


def test_a_writer_that_waits_in_vain_says_who_holds_the_index(
    processes, index, folder, monkeypatch
):
    monkeypatch.setattr(folder_module, "LOCK_WAIT", 0.1)
    holder = started(processes, hold, folder, holding := processes.Event())
    try:
        assert holding.wait(120)
        with pytest.raises(BusyIndexError, match=f"Process {holder.pid} is writing"):
            index.add(["otter"])
        assert index.find("otter").total == 0
    finally:
        holder.kill()
        holder.join()
    index.add(["otter"])
    assert len(index) == 1


def test_threads_share_an_index(index):
    index.add(sample(60))
    queries = ["otter", '"the river"', "s*", "planit~", "year:[2016 TO 2018] oil"] * 8

    def matches(query):
        return {hit.id: hit.snippet for hit in index.find(query).hits}

    expected = list(map(matches, queries))
    with ThreadPoolExecutor(6) as pool:
        writes = [pool.submit(index.add, [f"zebra {n}"]) for n in range(12)]
        assert list(pool.map(matches, queries)) == expected
    assert [write.result() for write in writes] == [None] * 12
    assert len(index) == 72


def test_a_result_outlives_the_files_it_came_from(index, folder):
    index.add([{"id": "a", "text": "otter", "year": 2020}])
    result = index.find("otter")
    index.delete(["a"])
    assert not list(folder.glob("*.arr"))
    assert (result.hits[0].snippet, result.facets) == ("otter", {"year": [("2020", 1)]})


def test_racing_threads_compute_a_cached_value_once(index):
    snapshot, calls, ready = index.store.snapshot(), [], threading.Barrier(4)

    def compute():
        calls.append(threading.Event().wait(0.05))
        return b"tree"

    def ask(_):
        ready.wait()
        return snapshot.cached("browse", compute)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(4))) == [b"tree"] * 4
    assert len(calls) == 1
