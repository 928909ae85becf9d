"""Two real nodes."""

import pytest

import searchclust
from searchclust.errors import StorageError
from searchclust.testing import planted_topics
from tests.opensearch_nodes import call, cluster


def test_searches_go_on_when_a_node_stops():
    def folders(index):
        result = index.search("*", hits="all")
        return result.total, [(f.label, [hit.id for hit in f.hits]) for f in result.folders]

    with cluster(2) as nodes:
        both = f"{nodes[0].url},{nodes[1].url.removeprefix('http://')}"
        copied = searchclust.open(f"{both}/copied", create=True, backend_options={"shards": 2})
        copied.add(planted_topics(each=60))
        no_replicas = {"number_of_shards": 2, "number_of_replicas": 0}
        call("PUT", f"{nodes[0].url}/bare", {"settings": no_replicas})
        for number in range(20):
            call("PUT", f"{nodes[0].url}/bare/_doc/{number}?refresh", {"text": "otter"})
        bare = searchclust.open(f"{both}/bare")
        health = call("GET", f"{nodes[0].url}/_cluster/health?wait_for_status=green&timeout=90s")
        assert health["active_shards"] == 2 * 3 + 2
        expected = folders(copied)
        assert expected[0] == 240 and len(expected[1]) >= 4 and bare.find("otter").total == 20

        # The harder case: the one that is left cannot elect itself.
        manager = call("GET", f"{nodes[0].url}/_cat/cluster_manager?format=json")[0]["node"]
        nodes[int(manager.removeprefix("node"))].stop()

        assert [folders(copied) for _ in range(3)] == [expected] * 3
        with searchclust.open(f"{both}/copied") as newcomer:
            assert folders(newcomer) == expected
            assert newcomer.info()["learned_from"] == 240
        with pytest.raises(StorageError):  # without a replica, half of it is gone
            bare.find("otter")
