from collections.abc import Sequence

import click

from searchclust.cli.options import Target, index_options
from searchclust.cli.terminal import counted, tell
from searchclust.errors import NotFoundError


@click.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@index_options
def remove(ids: Sequence[str], target: Target) -> None:
    """Remove documents from the index by their ids. Their files are not touched."""
    with target.open() as index:
        removed = set(index.delete(ids))
    if removed:
        tell(f"Removed {counted(len(removed), 'document')}.")
    if unknown := [repr(id_) for id_ in ids if id_ not in removed]:
        raise NotFoundError(f"The index has no document {', '.join(unknown)}.")
