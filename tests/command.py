"""Runs the `searchclust` command: in this process, in its own, or on a terminal."""

import json
import os
import subprocess
import sys

from click.testing import CliRunner

from searchclust.cli import main

PROGRAM = [sys.executable, "-m", "searchclust"]


def run(*arguments, status=0, **options):
    """The outcome of a command that must end with `status`, and raise nothing."""
    outcome = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
    assert outcome.exit_code == status, outcome.output
    return outcome


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--format", "json", **options).stdout)


def error_of(*arguments, status=1, **options):
    """The message of a command that must fail and print no results."""
    outcome = run(*arguments, status=status, **options)
    assert not outcome.stdout
    return outcome.stderr


def on_terminal(*arguments, columns=60, **environment):
    """All that a command sends to a pseudo-terminal."""
    import pty

    ours, theirs = pty.openpty()
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    env = inherited | {"COLUMNS": str(columns), "TERM": "xterm", "PYTHONUTF8": "1"} | environment
    sent = b""
    with subprocess.Popen([*PROGRAM, *arguments], stdout=theirs, stderr=theirs, env=env) as process:
        os.close(theirs)
        try:
            while block := os.read(ours, 1 << 16):
                sent += block
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    assert process.returncode == 0, sent
    return sent.decode().replace("\r\n", "\n")


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path
