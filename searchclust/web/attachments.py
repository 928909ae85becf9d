"""Replies that a browser saves as files."""

import re
from urllib.parse import quote

from starlette.responses import Response

# The ending of each format's files, and its media type.
_FORMATS = {
    "csv": ("csv", "text/csv"),
    "ris": ("ris", "application/x-research-info-systems; charset=utf-8"),
    "bibtex": ("bib", "application/x-bibtex; charset=utf-8"),
    "html": ("html", "text/html"),
    "json": ("json", "application/json"),
}
_LONGEST_NAME = 60


def attachment(content: str, name: str, format_: str) -> Response:
    """A reply that the browser saves under a name made of the words of `name`."""
    ending, media_type = _FORMATS[format_]
    stem = "-".join(re.findall(r"[^\W_]+", name))[:_LONGEST_NAME] or "results"
    plain = stem if stem.isascii() else "results"  # for clients that do not read filename*
    names = f"filename=\"{plain}.{ending}\"; filename*=utf-8''{quote(stem)}.{ending}"
    return Response(content, 200, {"content-disposition": f"attachment; {names}"}, media_type)
