"""Opens an index on a server: one of ours, a new one, or someone else's."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from searchclust import Registry
from searchclust.backend import Store
from searchclust.errors import NotFoundError, OptionError, StorageError
from searchclust.options import parse_options
from searchclust_index.manifest import FORMAT
from searchclust_index.opensearch import layout, state
from searchclust_index.opensearch.address import Address, ServerOptions
from searchclust_index.opensearch.foreign import ForeignStore
from searchclust_index.opensearch.lease import Lease
from searchclust_index.opensearch.packing import CommonForms
from searchclust_index.opensearch.server import ConflictError, Json, Server
from searchclust_index.opensearch.shelf import ServerShelf
from searchclust_index.opensearch.snapshot import ServerSnapshot
from searchclust_index.opensearch.state import ServerManifest, SideIndex
from searchclust_index.opensearch.writer import ServerWriter


def open_store(location: str, create: bool, given: Mapping[str, Any], plugins: Registry) -> Store:
    options, address = parse_options(ServerOptions, given, "OpenSearch"), Address.parse(location)
    server = Server(address, options.timeout)
    try:
        if create and not _describe(server, address.name):
            _create(SideIndex(server, address.name), options)
        if not (found := _describe(server, address.name)):
            raise NotFoundError(f"There is no index at {server.location}.")
        if layout.RECORD not in found["fields"]:
            return ForeignStore(server, address.name, found, options)
        if len(found["indices"]) > 1:
            raise OptionError(f"{server.location} names several indexes. Name one.")
        if options.title or options.text or options.url:
            raise OptionError(f"searchclust built {server.location}: its fields need no mapping.")
        return ServerStore(
            SideIndex(server, found["indices"][0]), plugins
        )  # the name may be an alias
    except BaseException:
        server.close()
        raise


class ServerStore:
    def __init__(self, state: SideIndex, plugins: Registry) -> None:
        self._state, self._server, self._plugins = state, state.server, plugins
        self.shelf = ServerShelf(state)
        self._latest = ServerSnapshot(state, state.manifest(), plugins)
        if self._latest.manifest.format < FORMAT:
            # A user who may only read, or who finds another writer at work, searches it as it is.
            with suppress(StorageError), self.writer():
                pass

    def snapshot(self) -> ServerSnapshot:
        manifest, latest = self._state.manifest(), self._latest
        if manifest.version != latest.version:
            self._latest = latest = ServerSnapshot(self._state, manifest, self._plugins, latest)
        return latest

    @contextmanager
    def writer(self) -> Iterator[ServerWriter]:
        # Else a write would make a deleted index anew, or go into another of the same name.
        if not _has_field(self._server, self._state.index, layout.RECORD):
            raise NotFoundError(f"The index at {self._server.location} has been deleted.")
        try:
            with Lease(self._state) as lease, tempfile.TemporaryFile() as spool:
                writer = ServerWriter(self.snapshot(), lease, spool)
                if writer.before.manifest.format < FORMAT:
                    self._migrate(lease)
                    writer = ServerWriter(self.snapshot(), lease, spool)
                elif writer.before.manifest.unfinished:  # take stock of what a dead writer sent
                    writer.commit()
                    writer = ServerWriter(self.snapshot(), lease, spool)
                yield writer
                writer.commit()
        except OSError as error:
            cause = error.strerror or error
            raise StorageError(f"Cannot write to {self._server.location}: {cause}.") from error

    def _migrate(self, lease: Lease) -> None:
        """Sends every document again under its own id. The format's number changes last."""
        index = self._state.index
        self._server.request("PUT", index, "_settings", body=layout.SETTINGS)
        self._server.request("PUT", index, "_mapping", body=layout.MAPPING)
        with tempfile.TemporaryFile() as spool:
            writer = ServerWriter(self.snapshot(), lease, spool)
            writer.configure(writer.before.settings, rebuild=True)
            writer.commit()

    def close(self) -> None:
        self._server.close()


def _describe(server: Server, name: str) -> Json | None:
    """The indexes behind a name, and their fields. Unlike a mapping, any reader may ask for it."""
    found = server.request("GET", name, "_field_caps", fields="*", ignore=404)
    if found.get("status") == 404:
        return None
    if not {"indices", "fields"} <= found.keys():
        raise server.not_opensearch_error()
    if found["indices"]:
        return found
    if "*" not in name:
        raise server.partial("none of the index's shards answered")
    return None


def _has_field(server: Server, name: str, field: str) -> bool:
    found = _describe(server, name)
    return found is not None and field in found["fields"]


def _create(new: SideIndex, options: ServerOptions) -> None:
    """The documents' index comes last, so that whoever finds it finds its settings too."""
    server = new.server
    if new.index != new.index.lower() or {"*", ","} & set(new.index):
        raise OptionError(f"A new index's name must be in lower case, without * or ,: {new.index}.")
    copies: Json = {"number_of_replicas": options.replicas}
    if options.replicas is None:
        copies = {"auto_expand_replicas": "0-1"}
    with suppress(ConflictError):  # left by a deleted index, or just made by another process
        body = {"settings": {"number_of_shards": 1, **copies}, "mappings": state.MAPPING}
        server.request("PUT", new.name, body=body)
    server.request("GET", "_cluster", "health", new.name, wait_for_status="yellow")
    if not _has_field(server, new.name, state.MARK):
        raise StorageError(f"Cannot create {server.location}: the index {new.name} is in the way.")
    with Lease(new):
        if not _describe(server, new.index):
            new.save(ServerManifest.first())
            new.save_common_forms(CommonForms.first())
            # Searches see a run's changes together, when its writer refreshes the index.
            settings = {"number_of_shards": options.shards, "refresh_interval": -1, **copies}
            body = {"settings": settings | layout.SETTINGS, "mappings": layout.MAPPING}
            server.request("PUT", new.index, body=body)
