import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click
from platformdirs import user_cache_path

from searchclust.cli.options import Target, method_options, plugin_option
from searchclust.cli.output import Output, output_options
from searchclust.cli.terminal import counting, progress, show, styled, table
from searchclust.registry import Registry

if TYPE_CHECKING:
    from searchclust import Index

_AMBIGUOUS = "tree"


@click.command()
@click.argument("query", nargs=-1)
@click.option("--serve", is_flag=True, help="Serve the search page instead.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="The port for --serve.")
@output_options
@plugin_option
@method_options
def demo(
    query: Sequence[str],
    serve: bool,
    port: int,
    output: Output,
    plugins: Registry,
    method: dict[str, Any],
) -> None:
    """Search the documentation of Python, NumPy and SciPy, for "tree" or for a QUERY.

    The first run indexes their docstrings into your cache folder. Nothing is downloaded.
    """
    if serve and plugins.files:
        raise click.UsageError("To serve with a --plugin, use `searchclust serve --index`.")
    target = Target(str(user_cache_path("searchclust") / "demo"), {}, plugins)
    with target.open(create=True) as index:
        _prepare(index)
        if not serve:
            result = index.search(" ".join(query) or _AMBIGUOUS, **method)
            replace(output, hint=False).show(result)
    if serve:
        from searchclust.cli.serve import run_server

        run_server(target.location, port=port)
    elif output.format == "text" and output.folder is None:
        show(["", styled("Try next:", bold=True), *_next_steps(query, target.location)])


def _prepare(index: "Index") -> None:
    if len(index):
        if index.info()["needs_reindex"]:
            index.reindex()
        return
    from searchclust.cli.demo_documents import docstrings

    with progress("Indexing the docstrings of Python, NumPy and SciPy") as advance:
        index.add(counting(docstrings(), advance))


def _next_steps(query: Sequence[str], location: str) -> Iterator[str]:
    program = "searchclust" if shutil.which("searchclust") else _own_command()
    steps = {
        shlex.join(["demo", *query, "--folder", "1"]): "open the first folder",
        "demo window -a stc": "another word, another algorithm",
        "demo --serve": "the same in a browser",
        "index ~/Documents": "your own files; then `search WORD`",
    }
    yield from table(
        [(styled(f"  {program} {s}"), styled(why, dim=True)) for s, why in steps.items()]
    )
    yield styled(f"Other commands use this index with --index {shlex.quote(location)}", dim=True)


def _own_command() -> str:
    """How this program was started, for when it is not on PATH, as after `make demo`."""
    as_module = sys.argv[0].endswith("__main__.py")
    return shlex.join([sys.executable, "-m", "searchclust"] if as_module else sys.argv[:1])
