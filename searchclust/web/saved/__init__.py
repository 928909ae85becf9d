"""Saved folders over HTTP and on the page. Editors see them all, and others what is published."""
