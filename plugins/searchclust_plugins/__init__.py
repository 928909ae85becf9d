"""The built-in clusterers, refiners and readers."""
