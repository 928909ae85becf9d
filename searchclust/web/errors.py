"""What a client is told when a request fails."""

import logging
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from searchclust.errors import (
    EditConflictError,
    NotFoundError,
    PluginError,
    SearchclustError,
    StorageError,
)

_log = logging.getLogger("uvicorn.error")


class NoIndexError(NotFoundError):
    """The server has nothing to search."""

    def __init__(self) -> None:
        super().__init__("This server has no index yet. Make one with: searchclust index PATH")


class Failure(NamedTuple):
    status: int
    message: str

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        """A fault on the server's side is described in its log alone, since that may name paths."""
        match error:
            case HTTPException():
                return cls(error.status_code, error.detail)
            case NotFoundError():
                return cls(404, str(error))
            case EditConflictError():
                return cls(409, str(error))
            case StorageError():
                _log.error(error)
                return cls(503, "The index cannot be read. The server's log has the cause.")
            case PluginError():
                _log.error(error)
                name = str(error).split()[1]
                return cls(500, f"Plugin {name} failed. The server's log has the cause.")
            case SearchclustError():
                return cls(400, str(error))
            case ClientDisconnect():
                return cls(400, "The request was cut off.")
            case RecursionError():
                return cls(400, "The request is nested too deeply.")
        return cls(500, "The server failed. Its log has the cause.")
