"""Errors that a user can cause. Each message names the cause in a line or two."""


class SearchclustError(Exception):
    """The base of every error below."""


class InputError(SearchclustError):
    """A document or file cannot be used."""


class OptionError(SearchclustError):
    """An argument, option or name is unknown or out of range."""


class QueryError(SearchclustError):
    """A query cannot be run."""


class LimitError(SearchclustError):
    """Input is past a stated limit."""


class PluginError(SearchclustError):
    """A plugin failed to load, raised, or returned nonsense."""


class NotFoundError(SearchclustError):
    """There is no such index, document or topic."""


class EditConflictError(SearchclustError):
    """An edit would overwrite someone else's work."""


class StorageError(SearchclustError):
    """The index cannot be reached, read or written."""


class DamagedIndexError(StorageError):
    """The stored files are not as they were written."""


class BusyIndexError(StorageError):
    """Another writer holds the index."""
