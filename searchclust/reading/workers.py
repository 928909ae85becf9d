"""Parses files in other processes: on all cores, and where a crash or a hang harms one file.

`multiprocessing`'s pools will not do. They run the user's script again if it has no main guard,
cannot be used from another pool, and do not say which task a dead process had.
"""

import gc
import os
import signal
import subprocess
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait
from typing import NoReturn

import msgspec

from searchclust.reading.parsing import Job, Outcome, Parser, Piece
from searchclust.reading.report import Problem
from searchclust.registry import Registry

SECONDS_PER_FILE = 30
SECONDS_PER_MEGABYTE = 20
"""A parser counts as hung when it has taken longer than the two together."""
_BATCH_FILES = 200
_BATCH_BYTES = 200_000
"""Small files are handed out in batches up to these sizes, to save on messages."""
_BATCHES_PER_CORE = 8

_Task = tuple[int, Job, float]
"""A job's number, the job, and the seconds that it may take."""
_decode_pieces = msgspec.msgpack.Decoder(list[tuple[int, Piece]]).decode


def parse_in_workers(jobs: Sequence[Job], parser: Parser) -> Iterator[tuple[int, Piece | None]]:
    """Each job's number with each of its pieces. None means: forget that job's pieces so far."""
    cores = _cores()
    waiting = _batches(jobs, cores)
    workers: dict[object, _Worker] = {}
    try:
        while waiting or workers:
            while waiting and len(workers) < cores and (worker := _Worker.start(parser)):
                workers[worker.connection] = worker
                worker.give(waiting.popleft())
            if not workers:
                break
            for connection in wait([worker.connection for worker in workers.values()]):
                worker = workers[connection]
                try:
                    yield from worker.receive()
                except (EOFError, OSError):
                    yield from _after_death(workers.pop(connection), waiting)
                    cores -= not worker.has_started
                    continue
                if not worker.tasks and waiting:
                    worker.give(waiting.popleft())
                elif not worker.tasks:
                    workers.pop(connection).stop()
    finally:
        for worker in workers.values():
            worker.stop()
    for number, job, _ in (task for batch in waiting for task in batch):  # none could be started
        yield from ((number, piece) for piece in parser.parse(job))


class _Worker:
    """A process, and the tasks that it has yet to finish."""

    def __init__(self, connection: Connection, process: int | subprocess.Popen[bytes]) -> None:
        self.connection, self._process = connection, process
        self.tasks: dict[int, _Task] = {}
        self.has_started = False

    @classmethod
    def start(cls, parser: Parser) -> "_Worker | None":
        """A fork starts at once, but is safe only while no other thread may hold a lock."""
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        # A new interpreter can load a plugin's file, but not an object from this one's memory.
        if not can_fork and (parser.plugins.objects or not sys.executable):
            return None
        with suppress(OSError):
            ours, theirs = Pipe()
            with theirs:
                return cls(ours, _fork(theirs, parser) if can_fork else _spawn(theirs, parser))
        return None

    def give(self, tasks: list[_Task]) -> None:
        self.tasks = {task[0]: task for task in tasks}
        with suppress(OSError):  # it has died, as `receive` will find
            self.connection.send(tasks)

    def receive(self) -> list[tuple[int, Piece]]:
        pieces = _decode_pieces(self.connection.recv_bytes())
        self.has_started = True
        for number, piece in pieces:
            if piece.outcome:
                del self.tasks[number]
        return pieces

    def stop(self) -> int:
        """End the process. Gives its exit code, or minus the signal that ended it."""
        self.connection.close()
        if not isinstance(self._process, int):
            self._process.kill()
            return self._process.wait()
        with suppress(ProcessLookupError, ChildProcessError):  # the program may reap its children
            os.kill(self._process, signal.SIGKILL)
            return os.waitstatus_to_exitcode(os.waitpid(self._process, 0)[1])
        return 1


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _batches(jobs: Sequence[Job], cores: int) -> deque[list[_Task]]:
    """The largest files come first, so that no core is left with one at the end."""
    most_files = min(_BATCH_FILES, len(jobs) // (cores * _BATCHES_PER_CORE))
    batches: deque[list[_Task]] = deque()
    room = 0
    for number, job in sorted(enumerate(jobs), key=lambda pair: -pair[1].file.stamp.size):
        size = job.file.stamp.size
        if not batches or size > room or len(batches[-1]) >= most_files:
            batches.append([])
            room = _BATCH_BYTES
        batches[-1].append((number, job, SECONDS_PER_FILE + SECONDS_PER_MEGABYTE * size / 1e6))
        room -= size
    return batches


def _after_death(
    worker: _Worker, waiting: deque[list[_Task]]
) -> Iterator[tuple[int, Piece | None]]:
    """Name the file that a worker died of. If it had several, each is tried again by itself."""
    code, tasks = worker.stop(), list(worker.tasks.values())
    yield from ((number, None) for number, _, _ in tasks)
    if len(tasks) > 1 or not worker.has_started:
        waiting.extend([task] for task in tasks)
        return
    [(number, job, seconds)] = tasks
    if code == -signal.SIGALRM:
        cause = f"its parser was stopped, as it had not finished after {seconds:,.0f} seconds"
    else:
        how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        cause = f"its parser crashed ({how})"
    yield number, Piece(outcome=Outcome(problems=[Problem(job.file.label, cause)]))


def _fork(connection: Connection, parser: Parser) -> int:
    _flush_output()  # or else both processes would write what is buffered
    with warnings.catch_warnings():
        # Python counts the threads of NumPy's BLAS too, which are made to survive a fork.
        warnings.simplefilter("ignore", DeprecationWarning)
        parent, child = os.getpid(), os.fork()
    return child or _serve(connection, parser, parent)


def _spawn(connection: Connection, parser: Parser) -> subprocess.Popen[bytes]:
    # It gets this process's import path. -P keeps Python from adding the current folder to that.
    command = [sys.executable, "-P", "-m", __name__, str(connection.fileno()), str(os.getpid())]
    return subprocess.Popen(
        [*command, *map(str, parser.plugins.files)],
        stdin=subprocess.DEVNULL,
        pass_fds=[connection.fileno()],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(str(path) or "." for path in sys.path)},
        process_group=0,
    )


def _serve(connection: Connection, parser: Parser, parent: int) -> NoReturn:
    """A worker's life. It never returns, since a fork must not run on into its parent's code."""
    try:
        gc.freeze()  # the parent's objects are the parent's to clean up
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and stops this
        # By default the alarm ends the process, even while it is stuck outside Python.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        threading.Thread(target=_exit_after, args=[parent], daemon=True).start()
        connection.send_bytes(msgspec.msgpack.encode([]))
        while True:
            _run(connection.recv(), connection, parser)
    finally:
        os._exit(1)


def _run(tasks: list[_Task], connection: Connection, parser: Parser) -> None:
    pieces: list[tuple[int, Piece]] = []
    for number, job, seconds in tasks:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        for piece in parser.parse(job):
            pieces.append((number, piece))
            if not piece.outcome:
                connection.send_bytes(msgspec.msgpack.encode(pieces))
                pieces = []
    signal.setitimer(signal.ITIMER_REAL, 0)
    _flush_output()
    connection.send_bytes(msgspec.msgpack.encode(pieces))


def _exit_after(parent: int) -> None:
    """A fork shares its parent's lock on the index, so it must not outlive a killed parent."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)


def _flush_output() -> None:
    for stream in sys.stdout, sys.stderr:
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])), Parser(Registry(sys.argv[3:])), int(sys.argv[2]))
