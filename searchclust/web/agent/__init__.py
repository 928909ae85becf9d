"""A read-only server for agents, on the Model Context Protocol."""
