"""The web pages, the HTTP API and the HTML report."""
