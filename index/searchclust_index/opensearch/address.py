"""Where an index is, who we are to its server, and what else a user may say about it."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote, unquote, urlsplit

from msgspec import Meta

from searchclust.errors import OptionError
from searchclust.options import Options, about

_VARIABLE = "SEARCHCLUST_OPENSEARCH_"
_INDEX_NAME = re.compile(r'[^-_+.\s\\/?"<>|#:][^\s\\/?"<>|#:]*')


class ServerOptions(Options, frozen=True):
    timeout: Annotated[float, about("Seconds to wait for each answer.", gt=0, le=86_400)] = 60
    shards: Annotated[int, about("The primary shards of a new index.", ge=1)] = 1
    replicas: Annotated[
        Annotated[int, Meta(ge=0)] | None,
        about("Copies of a new index; else one, if there is a node for it."),
    ] = None
    title: Annotated[str | None, about("The title's field in someone else's index.")] = None
    text: Annotated[str | None, about("Its fields of running text, with commas between.")] = None
    url: Annotated[str | None, about("Its field with each document's address.")] = None


@dataclass(frozen=True)
class Address:
    """`scheme://[user:password@]host[:port][,host[:port]…][/prefix]/name`, taken apart."""

    location: str  # without credentials, so fit to show
    nodes: list[dict[str, Any]]
    name: str
    credentials: str | None = field(repr=False)

    @classmethod
    def parse(cls, given: str) -> "Address":
        scheme, _, rest = given.strip().rstrip("/").partition("://")
        # Cut at the last "@" before all else: an unescaped password may hold any character.
        login, _, rest = rest.rpartition("@")
        hosts, _, path = rest.partition("/")
        prefix, _, name = path.rpartition("/")
        scheme, name = scheme.lower(), unquote(name)
        try:
            nodes = [_node(scheme, host, prefix) for host in hosts.split(",")]
        except ValueError:
            nodes = []
        if not nodes or not _INDEX_NAME.fullmatch(name):
            raise OptionError("Give an OpenSearch index as http://host:9200/name.")
        return cls(f"{scheme}://{rest}", nodes, name, unquote(login) or _credentials())


def certificate_file() -> str | None:
    """The authorities to trust in place of the usual ones."""
    path = os.environ.get(f"{_VARIABLE}CA_FILE")
    if path and not Path(path).is_file():
        raise OptionError(f"{_VARIABLE}CA_FILE names no file: {path}.")
    return path or None


def _node(scheme: str, host: str, prefix: str) -> dict[str, Any]:
    parts, secure = urlsplit(f"//{host}"), scheme == "https"
    if not parts.hostname:
        raise ValueError(host)
    port, prefix = parts.port or (443 if secure else 80), quote(unquote(prefix))
    return {"host": parts.hostname, "port": port, "use_ssl": secure, "url_prefix": prefix}


def _credentials() -> str | None:
    """As "user:password"."""
    user, password = (os.environ.get(_VARIABLE + name) for name in ("USER", "PASSWORD"))
    if path := os.environ.get(f"{_VARIABLE}PASSWORD_FILE"):
        try:
            password = Path(path).read_text(encoding="utf-8-sig").rstrip("\r\n")
        except (OSError, UnicodeError):
            # Not even the path is shown: it may be the password, set in the wrong variable.
            raise OptionError(f"{_VARIABLE}PASSWORD_FILE names no readable text file.") from None
    if bool(user) != bool(password):
        raise OptionError(f"Set {_VARIABLE}USER together with {_VARIABLE}PASSWORD or its _FILE.")
    return f"{user}:{password}" if user else None
