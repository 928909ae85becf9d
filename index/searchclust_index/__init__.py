"""The built-in backends, and the query language that they share."""
