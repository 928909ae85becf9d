"""The `searchclust` command. Each sub-command is a module, imported only when it is run."""

import atexit
import gc
import os
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from searchclust.cli.terminal import tell
from searchclust.errors import SearchclustError

COMMANDS = {
    "demo": "Try it out on the documentation of Python, NumPy and SciPy.",
    "index": "Add files and folders to the index, or bring it up to date.",
    "search": "Search the index and group the hits into folders.",
    "similar": "List the documents most like one, or like a text.",
    "cluster": "Group the documents in files, with no index.",
    "browse": "Show the whole collection as a tree of topics.",
    "saved": "Keep folders, correct and refresh them, publish and export them.",
    "serve": "Serve the search page and the HTTP API.",
    "mcp": "Serve the index to an agent, by the Model Context Protocol.",
    "info": "Describe the index.",
    "settings": "Show or change the words and language saved with the index.",
    "remove": "Remove documents by id.",
    "export": "Write every document as JSON Lines.",
    "reindex": "Rebuild the index from its stored documents.",
    "evaluate": "Score folders on labelled documents, or ranking on judged queries.",
    "plugins": "List algorithms, readers and other plugins, or start one.",
}
_INTERRUPTED = 130  # what a shell reports for Ctrl-C


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def main(self, *args: Any, **kwargs: Any) -> NoReturn:
        """Run, and turn whatever a user can cause into a message and an exit status."""
        _start_quickly()
        # The commands show this as a note of the result.
        warnings.filterwarnings("ignore", "The query was answered without the encoder")
        try:
            sys.exit(super().main(*args, **{**kwargs, "standalone_mode": False}))
        except click.exceptions.NoArgsIsHelpError as error:
            click.echo(error.format_message())
            sys.exit(0)
        except click.UsageError as error:
            path = error.ctx.command_path if error.ctx else "searchclust"
            _fail(f"{error.format_message()}\nTry '{path} --help'.", error.exit_code)
        except click.ClickException as error:
            _fail(error.format_message(), error.exit_code)
        except (SearchclustError, OSError) as error:
            _fail(str(error))
        except UnicodeEncodeError:  # Python passes undecodable arguments on as surrogates
            _fail(
                f"An argument is not text in this system's encoding, {sys.getfilesystemencoding()}."
            )
        except MemoryError:
            _fail("There is not enough memory.")
        except click.Abort:
            tell("Interrupted.")
            sys.exit(_INTERRUPTED)


def _start_quickly() -> None:
    """Most of a search's time goes on imports, and each of these saves a twentieth of it."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # spares a last collection
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")  # idle threads stop spinning sooner


def _fail(message: str, status: int = 1) -> NoReturn:
    for line in f"Error: {message}".split("\n"):
        tell(line)
    try:
        sys.stdout.flush()
    except OSError:  # as on a full disk; left open, it would fail again as Python exits
        with suppress(OSError):
            sys.stdout.close()
    sys.exit(status)


@click.group("searchclust", _Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="searchclust", message="searchclust %(version)s")
def main() -> None:
    """A search engine that answers a query with labelled topic folders."""
