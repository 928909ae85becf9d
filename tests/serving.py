"""Runs `searchclust serve` in a process of its own, on a free loopback port."""

import re
import subprocess
from contextlib import contextmanager

from tests.command import PROGRAM


@contextmanager
def serving(*arguments, **options):
    """Gives the server's address."""
    with server(*arguments, **options) as (address, _):
        yield address


@contextmanager
def server(*arguments, **options):
    """Gives the address and the process, which must stop cleanly, with no traceback in its log."""
    command = [*PROGRAM, "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            addresses = (re.match(r"Serving on (\S+)", line) for line in process.stderr)
            announced = next(filter(None, addresses), None)
            assert announced, "The server ended before it listened."
            yield announced[1], process
        finally:
            process.terminate()
            log = process.stderr.read()
    assert "Traceback" not in log, log
