"""The tutorial works as written, and the references for plugins and commands are complete."""

import dataclasses
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest

from searchclust import Features, Group, Registry, plugin, testing
from searchclust.cli import COMMANDS, main
from searchclust.features import Collection, Phrases, Tokens
from searchclust.registry.kinds import HOOKS, KINDS
from searchclust.scaffold import FIRST_COMMANDS
from tests.command import run

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
needs_bash = pytest.mark.skipif(not shutil.which("bash"), reason="the steps are for a shell")


def page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


def manual():
    return "\n".join(page(path.stem) for path in sorted(DOCS.glob("*.md")))


def members(kind):
    names = {*vars(kind), *(field.name for field in dataclasses.fields(kind))}
    return {name for name in names if not name.startswith("_")}


def documented(kind):
    """The names in the first column of the table that is headed by a class."""
    rows = manual().partition(f"\n| `{kind.__name__}` |")[2].partition("\n\n")[0]
    cells = re.findall(r"^\| (.*?) \|", rows, re.MULTILINE)
    return set(re.findall(r"`(\w+)", " ".join(cells)))


def shell(script, folder):
    """Run commands, with `pip install` kept to `folder` and off the network."""
    site, python = folder / "site", Path(sys.executable)
    offline = f"--quiet --no-index --no-deps --no-build-isolation --target {shlex.quote(str(site))}"
    prelude = f'pip() {{ python -m pip "$@" {offline}; }}\n'
    path = os.pathsep.join([str(python.parent), os.environ["PATH"]])
    env = os.environ | {"PATH": path, "PYTHONPATH": str(site)}
    command = ["bash", "-euc", prelude + script]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_every_hook_has_a_section_and_the_registry_knows_it():
    hooks = {name for name, value in vars(plugin).items() if hasattr(value, "searchclust_spec")}
    assert hooks == set(HOOKS)
    assert set(re.findall(r"^#+ `(searchclust_\w+)`", manual(), re.MULTILINE)) == hooks


@pytest.mark.parametrize("hook", HOOKS)
def test_some_test_writes_a_plugin_for_every_hook(hook):
    tests = (path.read_text(encoding="utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    assert any(f"def {hook}(" in source for source in tests)


def test_the_public_modules_are_those_that_the_linter_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    *_, contract = project["tool"]["importlinter"]["contracts"]
    allowed = {line.removeprefix("** -> ") for line in contract["ignored_imports"]}
    section = page("plugins").partition("## Public modules")[2].partition("\n## ")[0]
    listed = re.findall(r"`([\w.]+)`", "".join(re.findall(r"^\| .*? \|", section, re.MULTILINE)))
    assert {f"searchclust.{name}" for name in listed} == allowed


@pytest.mark.parametrize("kind", [Features, Group, *KINDS.values()])
def test_every_member_is_documented(kind):
    assert documented(kind) == members(kind)


@pytest.mark.parametrize("kind", [Phrases, Tokens, Collection])
def test_every_documented_member_exists(kind):
    assert set() < documented(kind) <= members(kind)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_flag_is_documented(name):
    assert re.search(rf"^\| `{name}\b", page("cli"), re.MULTILINE)
    command = main.get_command(click.Context(main), name)
    flags = {
        (p.secondary_opts or p.opts)[-1] for p in command.params if isinstance(p, click.Option)
    }
    assert flags <= set(re.findall(r"--[a-z-]+", manual()))


@needs_bash
def test_the_tutorial_from_an_empty_folder_to_a_score(tmp_path):
    outputs = []
    blocks = re.findall(r"(?:`(\S+)`:\n\n)?```(\w+)\n(.*?)```", page("tutorial"), re.DOTALL)
    for file, language, text in blocks:
        if language == "python":
            (tmp_path / file).write_text(text)
        else:
            outputs.append(shell(text, tmp_path))
    _, tried, packaged, scored = outputs
    for claim in "in 4 folders (leaders)", "closeness=0.15", "Other (24)":
        assert claim in tried
    assert "2 passed" in packaged
    assert float(re.search(r"^leaders(?: +(\S+)){4}", scored, re.MULTILINE)[1]) > 0.9


@needs_bash
@pytest.mark.parametrize("kind", FIRST_COMMANDS)
def test_a_new_plugin_passes_its_tests_and_installs_as_it_is(tmp_path, kind):
    run("plugins", "new", tmp_path / "searchclust-my-own", "--kind", kind)
    assert "2 passed" in shell("pytest searchclust-my-own", tmp_path)
    script = "pip install ./searchclust-my-own; searchclust plugins --format json"
    listed = json.loads(shell(script, tmp_path))
    assert "my-own" in [item["name"] for item in listed[f"{kind}s"]]


@pytest.mark.parametrize("kind", [kind for kind in FIRST_COMMANDS if kind != "clusterer"])
def test_a_hook_s_example_conforms(tmp_path, kind):
    """The clusterer's example is the tutorial."""
    section = re.split(r"\n##+ ", manual().partition(f"# `searchclust_{kind}s`")[2])[0]
    example = re.search(r"```python\n(.*?)```", section, re.DOTALL)[1]
    (tmp_path / "example.py").write_text(example, encoding="utf-8")
    offered = Registry([tmp_path / "example.py"]).all(f"{kind}s")
    (name,) = offered.keys() - Registry().all(f"{kind}s").keys()
    getattr(testing, f"check_{kind}")(offered[name])
