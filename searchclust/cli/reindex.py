from typing import Any

import click

from searchclust.cli.flags import LIST_HELP
from searchclust.cli.options import Target, analysis_options, index_options
from searchclust.cli.settings import extended
from searchclust.cli.terminal import counted, progress, tell


@click.command(epilog=LIST_HELP)
@analysis_options
@index_options
def reindex(analysis: dict[str, Any], target: Target) -> None:
    """Rebuild the index from its stored documents. The original files are not needed."""
    with target.open() as index:
        with progress("Rebuilding") as advance:
            index.reindex(progress=advance, **extended(index.settings, analysis))
        tell(f"Rebuilt the index of {counted(len(index), 'document')}.")
