"""Times a piece of work beside its peers, and prints it as one row."""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path
from statistics import median

_PATIENCE = 2.0  # seconds after which a row takes no more rounds
_LONGEST_TRACED = 0.5  # seconds; tracing the memory of a longer call would take too long
_ROW = "{:<27}{:<24}{:<9}{:>10}{:>9}  {}"
# A child starts with its parent's peak memory, so a small process stands in between.
_LAUNCH = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[2:], check=True, stdout=subprocess.DEVNULL);"
    "open(sys.argv[1], 'w').write(str(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss))"
)


def header():
    print(_ROW.format("feature", "input", "through", "ms", "peak MB", "our time / a peer's"))


def row(feature, given, through, work, memory, peers=None, rounds=5):
    """`work` and each peer take the round's number, so that every round can have new input."""
    calls, spent = {"ours": work, **(peers or {})}, 0
    times = {name: [] for name in calls}
    for number in range(rounds):
        for name, call in calls.items():
            start = time.perf_counter()
            call(number)
            times[name].append(time.perf_counter() - start)
        if (spent := spent + times["ours"][-1]) > _PATIENCE:
            break
    ours = median(times.pop("ours"))
    ratios = ", ".join(f"{name} {ours / median(theirs):.2f}" for name, theirs in times.items())
    if through == "library" and ours > _LONGEST_TRACED:
        memory = None
    figures = f"{ours * 1000:,.1f}", f"{memory() / 1e6:,.0f}" if memory else ""
    print(_ROW.format(feature, given, through, *figures, ratios), flush=True)


def library(feature, given, work, peers=None, rounds=5):
    """Memory is what one more call allocates, mapped files aside."""

    def memory():
        tracemalloc.start()
        work(rounds)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    row(feature, given, "library", work, memory, peers, rounds)


def process(command):
    """Work that runs `command(number)` as a whole process."""
    return lambda number: subprocess.run(
        list(map(str, command(number))), check=True, capture_output=True
    )


def importing(module):
    return process(lambda _: [sys.executable, "-c", f"import {module}"])


def cli(feature, given, command, peers=None, rounds=5):
    """Memory is the resident peak of the whole process."""
    with tempfile.NamedTemporaryFile("r") as report:
        watched = process(lambda n: [sys.executable, "-c", _LAUNCH, report.name, *command(n)])
        is_long = rounds == 1  # then the launcher's own time is too small to matter

        def memory():
            if not is_long:
                watched(rounds)
            return int(report.read()) * 1024

        row(feature, given, "CLI", watched if is_long else process(command), memory, peers, rounds)


def http(feature, given, work, server_id, peers=None, rounds=5):
    """Memory is the resident peak of the server during the row."""
    status = Path("/proc", str(server_id))
    (status / "clear_refs").write_text("5")

    def memory():
        return int((status / "status").read_text().partition("VmHWM:")[2].split()[0]) * 1024

    row(feature, given, "HTTP", work, memory, peers, rounds)
