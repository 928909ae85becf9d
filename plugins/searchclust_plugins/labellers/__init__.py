"""The built-in labellers."""
