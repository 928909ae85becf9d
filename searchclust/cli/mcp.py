import click

from searchclust.cli.options import Target, index_options
from searchclust.integrations.extras import import_extra


@click.command()
@index_options
def mcp(target: Target) -> None:
    """Serve the index to an agent over standard input and output. It can only read.

    The agent's program starts this command, and speaks the Model Context Protocol to it.
    """
    import_extra("mcp.server.mcpserver", "The agent server", '"mcp>=2"')
    from searchclust.web.agent.server import agent_server

    with target.open() as index:
        agent_server(index).run()
