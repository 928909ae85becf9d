from pathlib import Path

import click

from searchclust.cli.options import Target, index_options
from searchclust.cli.terminal import counted, counting, json_text, progress, tell, write
from searchclust.errors import DamagedIndexError, InputError


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@index_options
def export(file: Path | None, target: Target) -> None:
    """Write every document as JSON Lines, to a new FILE or to standard output.

    `searchclust index` reads them back, so this moves a collection to another index.
    """
    with target.open() as index:
        lines = (json_text(document.to_dict()) + "\n" for document in index)
        if file is None or file == Path("-"):
            for line in lines:
                write(line)
            return
        if file.exists():
            raise InputError(f"The file {file} exists already.")
        stream = file.open("x", encoding="utf-8", newline="\n")
        try:
            with stream, progress("Exporting") as advance:
                written = sum(bool(stream.write(line)) for line in counting(lines, advance))
        except DamagedIndexError as error:
            raise DamagedIndexError(f"{error} The others are in {file}.") from None
        except BaseException:
            file.unlink()  # a part must not pass for the whole
            raise
    tell(f"Wrote {counted(written, 'document')} to {file}.")
