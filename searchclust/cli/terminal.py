"""Writes to a terminal or a pipe. Text from users and documents passes through `plain`."""

import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import Any, TypeVar

import click

# Controls, which a terminal would obey; marks that reverse the text after them; surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSAFE_IN_DATA = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UNESCAPED_IN_JSON = re.compile("[\x7f-\x9f]")
# What precedes the host of a URL, or of one that was taken for a path and lost a slash.
_CREDENTIALS = re.compile(r"(?<=:/)(/?)[^\s/]*:\S*@|(?<=://)[^\s/]+@")
_SPINNER_COLUMNS = 20  # yaspin raises an error in a terminal much narrower than this
T = TypeVar("T")


def plain(text: str) -> str:
    """One line that a terminal can only display, of the same length."""
    return _UNSAFE.sub(" ", text)


def styled(text: str, **style: Any) -> str:
    """Text that is safe to show, in a style of `click.style` if a terminal is to show it."""
    wanted = style and text and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return click.style(plain(text), **style) if wanted else plain(text)


def cells(text: str) -> int:
    """The columns that a line takes up: two for a Chinese character, none for a style."""
    bare = click.unstyle(text)
    return len(bare) if bare.isascii() else sum(map(_width, bare))


def _width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):  # accents and invisible marks
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def fitted(text: str, used: int, lines: int = 1) -> str:
    """Text cut to fit after `used` columns of a terminal. A pipe gets it whole."""
    text, room = plain(text), lines * max(shutil.get_terminal_size().columns - used, 10)
    if not sys.stdout.isatty() or cells(text[: 2 * room]) <= room:
        return text
    ends = accumulate(map(_width, text[: 2 * room]))
    return text[: sum(end < room for end in ends)].rstrip() + "…"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def table(rows: Sequence[Sequence[str]], *, numbers: bool = False) -> Iterator[str]:
    """Aligned lines of cells that are already `styled`. `numbers` follow the first column."""
    widths = [max(map(cells, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - cells(cell)) for cell, width in zip(row, widths, strict=True)]
        pairs = enumerate(zip(row, gaps, strict=True))
        yield "  ".join(gap + cell if numbers and n else cell + gap for n, (cell, gap) in pairs)


def show(lines: Iterable[str]) -> None:
    """Print lines that are already `styled` to standard output."""
    text, encoding = "\n".join(line.rstrip() for line in lines), sys.stdout.encoding or "utf-8"
    click.echo(text.encode(encoding, "replace").decode(encoding))


def tell(message: str) -> None:
    """Print a line that is no part of the results to standard error, less any URL's password."""
    click.echo(plain(_CREDENTIALS.sub(r"\1", message)), err=True)


def write(data: str) -> None:
    """Print a file's content: as it is and in UTF-8, unless it would control a terminal."""
    if sys.stdout.isatty():
        data = _UNSAFE_IN_DATA.sub(" ", data)
    click.echo(data.encode(errors="replace"), nl=False)


def json_text(value: Any, indent: int = -1) -> str:
    """JSON with every control character escaped, on one line unless there is an `indent`."""
    import msgspec

    data = msgspec.json.format(msgspec.json.encode(value, enc_hook=str), indent=indent).decode()
    return _UNESCAPED_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", data)


def write_json(value: Any) -> None:
    write(json_text(value, 2 if sys.stdout.isatty() else -1) + "\n")


@contextmanager
def progress(activity: str, noun: str = "document") -> Iterator[Callable[[int], None]]:
    """Show on a terminal that work goes on. Call the function with the number done so far."""
    if not sys.stderr.isatty() or shutil.get_terminal_size().columns < _SPINNER_COLUMNS:
        yield lambda done: None
        return
    from yaspin import yaspin

    with yaspin(text=activity, timer=" {}", stream=sys.stderr) as spinner:
        yield lambda done: setattr(spinner, "text", f"{activity}: {counted(done, noun)}")


def counting(items: Iterable[T], advance: Callable[[int], None]) -> Iterator[T]:
    """The items, with `progress` told of each."""
    for done, item in enumerate(items, 1):
        advance(done)
        yield item
