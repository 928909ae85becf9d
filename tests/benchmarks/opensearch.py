"""OpenSearch beside a folder index: the time of a search with folders, and the folders' quality.

Time, on the ACL abstracts: the search should take at most the server's own time (the `took` of
its answer) plus twice the folder index's whole time. Quality, on the newsgroups: the mean ARI
over twenty ambiguous words should be within 0.03 of the folder index's.
"""

import argparse
import gzip
import json
import tempfile
from itertools import islice
from pathlib import Path
from statistics import median
from unittest.mock import patch

import searchclust
from searchclust.document import as_document
from searchclust.evaluate import collection_cases, score
from searchclust_index.opensearch.server import Server
from tests.benchmarks.engine import make_queries, timed
from tests.opensearch_nodes import new_locations

WARM_UP_ROUNDS = 3  # the JVM compiles what it runs often


def compare_times(folder, server, documents, rounds):
    for index in folder, server:
        print(f"indexing, {index.info()['backend']}: {timed(index.add, documents)[0]:.1f} s")
    took, search = [], Server.search

    def noting(*arguments, **parameters):
        answer = search(*arguments, **parameters)
        took.append(answer["took"] / 1000)
        return answer

    def measure(query):
        took.clear()
        return timed(folder.search, query)[0], timed(server.search, query)[0], sum(took)

    print(f"{'ms':8}{'Whoosh':>12}{'OpenSearch':>12}{'its server':>12}{'of allowed':>12}")
    with patch.object(Server, "search", noting):
        for kind, queries in make_queries(documents).items():
            rows = list(map(measure, queries * (WARM_UP_ROUNDS + rounds)))[-rounds * len(queries) :]
            share = median(whole / (own + 2 * whoosh) for whoosh, whole, own in rows)
            times = (f"{1000 * median(column):12.1f}" for column in zip(*rows, strict=True))
            print(f"{kind:8}", *times, f"{share:12.2f}", sep="")


def compare_folders(folder, server, documents, queries):
    whoosh, opensearch = (
        score(collection_cases(map(as_document, documents), index, queries=queries)).ari
        for index in (folder, server)
    )
    print(f"ARI: Whoosh {whoosh:.3f}, OpenSearch {opensearch:.3f}, {opensearch - whoosh:+.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--documents", type=int, help="use only this many")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["acl", "newsgroups"])
    options = parser.parse_args()
    queries = json.loads((options.data / "targets.json").read_text())["newsgroups-search"][
        "queries"
    ]
    for name, compare, detail in [
        ("acl", compare_times, options.rounds),
        ("newsgroups", compare_folders, queries),
    ]:
        if options.only in (None, name):
            with gzip.open(options.data / "collections" / f"{name}.jsonl.gz") as lines:
                documents = list(map(json.loads, islice(lines, options.documents)))
            with (
                new_locations() as named,
                tempfile.TemporaryDirectory() as scratch,
                searchclust.open(scratch, create=True) as folder,
                searchclust.open(named(), create=True) as server,
            ):
                compare(folder, server, documents, detail)


if __name__ == "__main__":
    main()
