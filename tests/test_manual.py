"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import click
import pytest

from searchclust.cli import main

ROOT = Path(__file__).parents[1]
PAGES = {path.stem: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(page, language):
    text = PAGES[page].read_text(encoding="utf-8")
    return [
        code for kind, code in re.findall(r"```(\w*)\n(.*?)```", text, re.S) if kind in language
    ]


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    path = PAGES[page]
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        target = path.parent / (file or path.name)
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*\]\(docs/(.*)\.md\)", PAGES["README"].read_text("utf-8"), re.M)
    assert {*listed, "README"} == set(PAGES)


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README", "Luxury Cars ['2', '3']"),
        ("library", "1 Owls hunt at night."),
        ("folders", "Video"),
    ],
)
def test_python_examples(page, printed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, ["python"])), {})
    assert printed in capsys.readouterr().out


@pytest.mark.parametrize("page", ["README", "cli", "web", "opensearch"])
def test_commands_exist_and_take_the_options_shown(page):
    script = "".join(blocks(page, ["sh", ""])).replace("\\\n", " ")
    lines = re.findall(r"^searchclust (.*?)(?: [>|] .*)?$", script, re.MULTILINE)
    assert lines
    for name, *arguments in (shlex.split(line, comments=True) for line in lines):
        command = main.get_command(click.Context(main), name)
        command.make_parser(click.Context(command)).parse_args(arguments)
