"""Runs the application on a socket, in one process or several."""

import ipaddress
import socket
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

import searchclust
from searchclust.errors import OptionError
from searchclust.registry import Registry
from searchclust.web.app import LOOPBACK_HOSTS, create_app

_GRACE = 3  # seconds for the requests under way, at shutdown
_LONGEST_HEAD = 1 << 19  # bytes. The longest query, in Chinese, is 90 kB in an address.


@dataclass(frozen=True)
class Site:
    """What to serve. Each worker process gets a copy, and makes its application from it."""

    location: str
    backend_options: Mapping[str, Any] = field(default_factory=dict)
    plugin_files: Sequence[Path] = ()
    title: str = "searchclust"
    root_path: str = ""
    labellers: Sequence[str] = ()
    edit_secret: str | None = None

    def app(self, hosts: Sequence[str]) -> ASGIApp:
        plugins = Registry(self.plugin_files)
        open_index = partial(
            searchclust.open, self.location, plugins=plugins, backend_options=self.backend_options
        )
        return create_app(
            open_index,
            plugins=plugins,
            title=self.title,
            hosts=hosts,
            root_path=self.root_path,
            labellers=self.labellers,
            edit_secret=self.edit_secret,
        )


def run(
    site: Site,
    host: str,
    port: int,
    *,
    workers: int = 1,
    allowed_hosts: Sequence[str] = (),
    announce: Callable[[str], None],
) -> None:
    """Serve until interrupted. `announce` gets the address; port 0 stands for any free one."""
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        name = f"[{host}]" if ":" in host else host
        checked = allowed_hosts or ipaddress.ip_address(address).is_loopback
        hosts = [*LOOPBACK_HOSTS, name, *allowed_hosts] if checked else []
        config = uvicorn.Config(
            partial(site.app, hosts),
            factory=True,
            workers=workers,
            log_level="warning",
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_GRACE,
            h11_max_incomplete_event_size=_LONGEST_HEAD,
        )
        announce(f"http://{name}:{port}/{site.root_path.strip('/')}".rstrip("/") + "/")
        with suppress(KeyboardInterrupt):
            if workers > 1:
                Multiprocess(config, sockets=[listener]).run()
            else:
                uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise OptionError(f"Cannot listen on {host}, port {port}: {cause}.") from None
    # Connections inherit this. Without it, a reply on a kept one waits for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
