"""Starts real OpenSearch nodes on loopback, from what `.ci/install-opensearch` installed.

`SEARCHCLUST_OPENSEARCH_VERSION` chooses between 2.19 and 3.5.
"""

import atexit
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
import uuid
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import pytest

VERSION = os.environ.get("SEARCHCLUST_OPENSEARCH_VERSION") or "2.19"
_STEM = (
    os.environ.get("SEARCHCLUST_OPENSEARCH_PREFIX")
    or f"/var/tmp/searchclust-opensearch-{os.getuid()}"
)
PREFIX = Path(f"{_STEM}-{VERSION}")
_HOME = PREFIX / "libexec" / "opensearch"
_NOBODY = 65534
_START_SECONDS = 300
_JVM_OPTIONS = """\
-Xms512m
-Xmx512m
-XX:+UseSerialGC
-Djava.io.tmpdir=${OPENSEARCH_TMPDIR}
"""
# OpenSearch 2 confines itself with Java's security manager, and 3 with an agent.
if VERSION.startswith("2."):
    _JVM_OPTIONS += """\
-Djava.security.manager=allow
-Djava.util.concurrent.ForkJoinPool.common.threadFactory=\
org.opensearch.secure_sm.SecuredForkJoinWorkerThreadFactory
"""
else:
    _JVM_OPTIONS += f"-javaagent:{_HOME}/agent/opensearch-agent.jar\n"


def call(method, url, body=None):
    """One plain request, as someone else's program would make it."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(request, timeout=120) as response:
        return json.load(response)


def free_ports(count):
    with ExitStack() as stack:
        servers = (socket.create_server(("127.0.0.1", 0)) for _ in range(count))
        return [stack.enter_context(server).getsockname()[1] for server in servers]


class Node:
    def __init__(self, folder, settings):
        self.url, self._output = f"http://127.0.0.1:{settings['http.port']}", folder / "output"
        shutil.copytree(_HOME / "config", folder / "config")
        (folder / "config" / "jvm.options").write_text(_JVM_OPTIONS)
        settings = settings | {"path.data": folder / "data", "path.logs": folder / "logs"}
        environment = {
            "PATH": os.environ["PATH"],
            "OPENSEARCH_JAVA_HOME": str(PREFIX / "lib" / "jvm"),
            "OPENSEARCH_PATH_CONF": str(folder / "config"),
            "OPENSEARCH_TMPDIR": str(folder),
        }
        account = {}
        if os.getuid() == 0:  # OpenSearch refuses to run as root
            account = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
            for path in [folder, *folder.rglob("*")]:
                os.chown(path, _NOBODY, _NOBODY)
        with self._output.open("wb") as output:
            self.process = subprocess.Popen(
                [_HOME / "bin" / "opensearch", *(f"-E{k}={v}" for k, v in settings.items())],
                cwd=folder,
                env=environment,
                stdout=output,
                stderr=subprocess.STDOUT,
                **account,
            )

    def wait_for(self, nodes):
        deadline = time.monotonic() + _START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                return call("GET", f"{self.url}/_cluster/health?wait_for_nodes={nodes}")
            time.sleep(0.5)
        raise RuntimeError(f"OpenSearch did not start:\n{self._output.read_text()[-3000:]}")

    def stop(self):
        self.process.kill()  # the start script has replaced itself with the JVM
        self.process.wait()


@contextmanager
def cluster(size=1):
    """Nodes that know only each other. Outside CI, the test is skipped if none can start."""
    if not (PREFIX / "installed").exists():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"OpenSearch {VERSION} is not installed: run .ci/install-opensearch {VERSION}")
    ports, names = free_ports(2 * size), [f"node{number}" for number in range(size)]
    shared = {
        "cluster.name": uuid.uuid4().hex,
        "network.host": "127.0.0.1",
        "discovery.seed_hosts": ",".join(f"127.0.0.1:{port}" for port in ports[size:]),
        "cluster.initial_cluster_manager_nodes": ",".join(names),
        "cluster.routing.allocation.disk.threshold_enabled": "false",
    }
    with ExitStack() as stack:
        nodes = []
        for name, http, transport in zip(names, ports[:size], ports[size:], strict=True):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="opensearch-")))
            own = {"node.name": name, "http.port": http, "transport.port": transport}
            nodes.append(Node(folder, shared | own))
            stack.callback(nodes[-1].stop)
        for node in nodes:
            node.wait_for(size)
        yield nodes


@cache
def shared_server():
    """The URL of one node for the whole run, or of the one in `SEARCHCLUST_TEST_OPENSEARCH`."""
    if running := os.environ.get("SEARCHCLUST_TEST_OPENSEARCH"):
        return running
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(cluster())[0].url


@contextmanager
def new_locations():
    """Gives a function from a name to the URL of an index that is deleted afterwards."""
    prefix = f"{shared_server()}/test-{uuid.uuid4().hex}"
    try:
        yield lambda name="index": f"{prefix}-{name}"
    finally:
        call("DELETE", f"{prefix}*")
