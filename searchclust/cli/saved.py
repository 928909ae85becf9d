from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from searchclust.cli import render_saved
from searchclust.cli.flags import LIST_HELP, Command
from searchclust.cli.options import (
    Target,
    grouping_options,
    index_options,
    json_option,
    method_options,
)
from searchclust.cli.render import folder_line
from searchclust.cli.search import filter_option, search
from searchclust.cli.terminal import counted, show, tell, write, write_json
from searchclust.errors import InputError, OptionError

if TYPE_CHECKING:
    from searchclust import Folder
    from searchclust.folders.saved import SavedFolders

_FORMATS = ("json", "summary", "csv", "ris", "bibtex", "html")
_ENDINGS = {".csv": "csv", ".ris": "ris", ".bib": "bibtex", ".html": "html", ".htm": "html"}
_CHOICES = [each for each in search.params if each.name in ("hits", "match", "sort", "within")]


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrder)
def saved() -> None:
    """Keep a search's folders, correct them, file new matches into them, and export them.

    \b
    searchclust saved save review hate speech
    searchclust saved add review "Racial Bias"
    searchclust saved refresh review
    searchclust saved export review review.ris

    A FOLDER is given by its id or its label. Each edit is stored at once, and can be undone.
    """


def _on_saved(name: str | None = None) -> Callable[[Command], click.Command]:
    """A sub-command whose first argument names the saved folders that it is given."""

    def decorate(command: Command) -> click.Command:
        @wraps(command)
        def opened(name: str, target: Target, revision: int | None = None, **values: Any) -> None:
            with target.open() as index:
                folders = index.saved(name)
                folders.revision = revision or folders.revision
                command(folders, **values)

        return saved.command(name)(click.argument("name")(index_options(opened)))

    return decorate


_revision_option = click.option(
    "--revision",
    type=click.IntRange(1),
    metavar="N",
    help="Refuse to overwrite what others have changed since this revision, which show prints.",
)
_ids_argument = click.argument("ids", nargs=-1, required=True, metavar="ID...")


@saved.command("list")
@json_option
@index_options
def list_(as_json: bool, target: Target) -> None:
    """List the names that folders are saved under."""
    with target.open() as index:
        every = [index.saved(name) for name in index.saved_names()]
        if as_json:
            write_json([each.describe() for each in every])
        elif every:
            show(render_saved.overview(every))
        else:
            tell("Nothing is saved yet. Start with `searchclust saved save NAME QUERY`.")


@saved.command(params=list(_CHOICES), epilog=LIST_HELP)
@click.argument("name")
@click.argument("query", nargs=-1)
@filter_option
@json_option
@grouping_options
@index_options
@method_options
def save(
    name: str,
    query: Sequence[str],
    filters: dict[str, Any],
    as_json: bool,
    grouping: dict[str, Any],
    target: Target,
    method: dict[str, Any],
    **choices: Any,
) -> None:
    """Save a search's folders, or with no QUERY the browse tree."""
    if not query and (grouping or choices["within"] or method["options"]):
        raise OptionError("The tree of browse takes only --filter. To choose more, search for '*'.")
    with target.open() as index:
        if query:
            result = index.search(" ".join(query), filters=filters, **choices, **method, **grouping)
        else:
            result = index.browse(filters)
        folders = index.save(name, result)
        write_json(folders.to_dict()) if as_json else show(render_saved.tree(folders))


@_on_saved("show")
@click.option("--folder", metavar="FOLDER", help='List the hits of one folder, or of "other".')
@click.option("--new", "kind", flag_value="new", help="List what the latest refresh brought.")
@click.option("--missing", "kind", flag_value="missing", help="List what has left the index.")
@click.option("--excluded", "kind", flag_value="excluded", help="List what was excluded.")
@json_option
def show_(folders: SavedFolders, folder: str | None, kind: str | None, as_json: bool) -> None:
    """Show the folders with their ids, or list some hits with theirs."""
    if not (folder or kind):
        write_json(folders.to_dict()) if as_json else show(render_saved.tree(folders))
        return
    hits = getattr(folders, kind) if kind else folders.hits
    if folder:
        inside = {hit.id for hit in folders.folder(folder).hits}
        hits = [hit for hit in hits if hit.id in inside]
    write_json([hit.to_dict() for hit in hits]) if as_json else show(
        render_saved.hits(folders, hits)
    )


@_on_saved()
@json_option
def refresh(folders: SavedFolders, as_json: bool) -> None:
    """Run the search again, and file the matches that are new."""
    new = folders.refresh()
    if as_json:
        proposals = list(map(asdict, folders.proposals))
        write_json({"new": [hit.to_dict() for hit in new], "proposals": proposals})
    else:
        show(render_saved.refreshed(folders, new))


@_on_saved()
@click.argument("folder")
@click.argument("label")
@_revision_option
def rename(folders: SavedFolders, folder: str, label: str) -> None:
    """Give a folder another label."""
    id_ = folders.folder(folder).id
    folders.rename(id_, label)
    _show_folders(folders.folder(id_))


@_on_saved()
@click.argument("folder")
@_ids_argument
@_revision_option
def move(folders: SavedFolders, folder: str, ids: Sequence[str]) -> None:
    """Put documents in a folder, or in "other"."""
    folders.move(ids, folder)
    _show_folders(folders.folder(folder))


@_on_saved()
@_ids_argument
@_revision_option
def exclude(folders: SavedFolders, ids: Sequence[str]) -> None:
    """Take documents out, so that no refresh brings them back."""
    folders.exclude(ids)
    tell(f"Excluded {counted(len(set(ids)), 'hit')}.")


@_on_saved()
@click.argument("label")
@click.argument("examples", nargs=-1, metavar="[ID]...")
@click.option("--parent", metavar="FOLDER", help="Make it a sub-folder of this one.")
@click.option("--gather/--no-gather", default=True, help="Bring in the hits that fit it.")
@_revision_option
def add(folders: SavedFolders, label: str, examples: Sequence[str], **how: Any) -> None:
    """Add a folder, from its label alone or with examples."""
    folder = folders.add_folder(label, examples, **how)
    _show_folders(folder)
    show(render_saved.titles(folders, folder.hits))


@_on_saved()
@click.argument("label")
@_revision_option
def accept(folders: SavedFolders, label: str) -> None:
    """Make the folder that was proposed with this label."""
    _show_folders(folders.accept(label))


@_on_saved()
@click.argument("names", nargs=-1, required=True, metavar="FOLDER...")
@click.option("--label", help="A label for the merged folder.")
@_revision_option
def merge(folders: SavedFolders, names: Sequence[str], label: str | None) -> None:
    """Merge folders into the first of them."""
    _show_folders(folders.merge(names, label))


@_on_saved()
@click.argument("folder")
@click.option("--parts", type=int, metavar="N", help="Group its hits afresh into this many.")
@_revision_option
def split(folders: SavedFolders, folder: str, parts: int | None) -> None:
    """Replace a folder by its sub-folders, or by groups of its hits."""
    _show_folders(*folders.split(folder, parts))


@_on_saved()
@click.argument("folder")
@click.argument("parent", required=False)
@_revision_option
def nest(folders: SavedFolders, folder: str, parent: str | None) -> None:
    """Put a folder inside another, or else on the top level."""
    folders.nest(folder, parent)
    _show_folders(folders.folder(parent or folder))


@_on_saved()
@click.argument("folder")
@_revision_option
def delete(folders: SavedFolders, folder: str) -> None:
    """Delete a folder. Its hits fall to its parent, or to Other."""
    folders.delete_folder(folder)
    tell(f"Deleted the folder “{folders.history[-1][1]}”.")


@_on_saved()
@_revision_option
def undo(folders: SavedFolders) -> None:
    """Take back the latest edit or refresh."""
    steps = folders.history
    folders.undo()
    tell("Undid: {} ({}).".format(*steps[-1]))


@_on_saved()
@json_option
def summary(folders: SavedFolders, as_json: bool) -> None:
    """Give each folder's count, years, words and typical papers."""
    rows = folders.summary()
    write_json(list(map(asdict, rows))) if as_json else show(render_saved.summary(rows))


@_on_saved()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--format",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="summary is a CSV table of the folders.  [default: by FILE's ending, else json]",
)
@click.option("--folder", metavar="FOLDER", help="Only this folder's hits.")
def export(
    folders: SavedFolders, file: Path | None, format: str | None, folder: str | None
) -> None:
    """Write to a new FILE or to standard output; as JSON, for import."""
    format = format or _ENDINGS.get(file.suffix.lower() if file else "", "json")
    content = folders.export(format, folder)
    if file is None or file == Path("-"):
        write(content)
        return
    if file.exists():
        raise InputError(f"The file {file} exists already.")
    stream = file.open("xb")
    try:
        with stream:
            stream.write(content.encode(errors="replace"))
    except BaseException:
        file.unlink()  # a part must not pass for the whole
        raise
    tell(f"Wrote {file}.")


@saved.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--name", help="Save it under this name, not its own.")
@index_options
def import_(file: Any, name: str | None, target: Target) -> None:
    """Save the folders of a FILE that export wrote as JSON."""
    with target.open() as index:
        show(render_saved.tree(index.import_saved(file.read(), name)))


@_on_saved()
def publish(folders: SavedFolders) -> None:
    """Make the folders the home page of serve, for all to read."""
    folders.publish()
    tell(f"“{folders.name}” is now the home page.")


@_on_saved()
def unpublish(folders: SavedFolders) -> None:
    """Take the folders off the home page."""
    folders.unpublish()
    tell(f"“{folders.name}” is not published.")


@_on_saved()
@click.option("--yes", is_flag=True, help="Do not ask.")
@_revision_option
def remove(folders: SavedFolders, yes: bool) -> None:
    """Remove saved folders for good. The documents stay."""
    if not yes:
        click.confirm("This cannot be undone. Remove them?", abort=True, err=True)
    folders.remove()
    tell(f"Removed “{folders.name}”.")


def _show_folders(*folders: Folder) -> None:
    show(folder_line(each.id, each.label, len(each.hits)) for each in folders)
