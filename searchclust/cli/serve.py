import secrets
from collections.abc import Sequence

import click
from click.core import ParameterSource

from searchclust.cli.options import Target, index_options
from searchclust.cli.terminal import tell
from searchclust.errors import NotFoundError

_HOST, _PORT = "127.0.0.1", 8000


@click.command()
@click.option("--host", default=_HOST, show_default=True, help="0.0.0.0 lets other machines in.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=_PORT, show_default=True, help="0: any free."
)
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    default=1,
    show_default=True,
    help="Processes, to use more cores.",
)
@click.option("--title", default="searchclust", help="The name at the top of every page.")
@click.option("--root-path", default="", metavar="PATH", help="Serve below a proxy's sub-path.")
@click.option(
    "--allow-host",
    "allowed_hosts",
    multiple=True,
    metavar="NAME",
    help="Also answer to this Host header, such as a proxy's public name.",
)
@click.option(
    "--allow-labeller",
    "labellers",
    multiple=True,
    metavar="NAME",
    help="Let visitors choose this labeller, such as llm, at your expense.",
)
@click.option(
    "--edit", is_flag=True, help="Print a secret link whose holder may edit saved folders."
)
@index_options
def serve(
    host: str,
    port: int,
    workers: int,
    title: str,
    root_path: str,
    allowed_hosts: Sequence[str],
    labellers: Sequence[str],
    edit: bool,
    target: Target,
) -> None:
    """Serve the search page, the JSON API and Carrot2's endpoints. It only reads, unless --edit."""
    from searchclust.web.server import Site, run

    for name in labellers:
        target.plugins.get("labellers", name)  # an unknown name is an error now, not for a visitor
    try:
        target.open().close()
    except NotFoundError as error:
        source = click.get_current_context().get_parameter_source("location")
        if source is ParameterSource.COMMANDLINE:
            raise
        tell(f"{error} Until there is one, only posted documents can be clustered.")
    secret = secrets.token_urlsafe(24) if edit else None
    site = Site(
        target.location,
        target.backend_options,
        target.plugins.files,
        title,
        root_path,
        labellers,
        secret,
    )

    def announce(url: str) -> None:
        _announce(url)
        if secret:
            tell(f"To edit, open {url}edit?key={secret} (keep it secret)")

    run(site, host, port, workers=workers, allowed_hosts=allowed_hosts, announce=announce)


def run_server(location: str, host: str = _HOST, port: int = _PORT) -> None:
    from searchclust.web.server import Site, run

    run(Site(location), host, port, announce=_announce)


def _announce(url: str) -> None:
    tell(f"Serving on {url} (Ctrl-C stops it)")
