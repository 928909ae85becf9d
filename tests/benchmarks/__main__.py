"""Every feature through every interface, in one table. Runs on Linux.

A result is timed to the end of `to_dict()`: folders, sub-folders, snippets, reasons and facets.
Each round has other documents or another query, drawn at random from the collections.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import searchclust
from searchclust.reading import read_documents
from searchclust.registry import installed
from tests.benchmarks import engine, table
from tests.benchmarks.features import features
from tests.benchmarks.library import COLLECTIONS, PROGRAM, ROUNDS, Library
from tests.benchmarks.readers import write_samples
from tests.benchmarks.targets import targets

SIZES = (20, 100, 1000, 5000)


def clusterers(library):
    searchclust.cluster(library.sample(500, -1)).to_dict()  # loads the vectors
    for size in SIZES:
        clusterers_at(library, size)


def clusterers_at(library, size):
    queries, lists = library.queries(size), [library.sample(size, n) for n in range(ROUNDS)]
    hits = library.hits(queries, size)
    is_for_all = size == 100 or (size, library.language) == (1000, "English")
    for name in installed().all("clusterers") if is_for_all else ["blend"]:
        sources = {
            "texts": (lists, lambda n, name=name: searchclust.cluster(lists[n], algorithm=name)),
            "hits": (
                hits,
                lambda n, name=name: library.index.search(queries[n], hits=size, algorithm=name),
            ),
        }
        if name != "blend":  # analysing the texts costs every clusterer the same
            del sources["texts"]
        for source, (documents, run) in sources.items():
            peers = {"scikit-learn": partial(library.scikit_learn, documents)}
            given = f"{len(documents[0]):,} {library.language} {source}"
            table.library(name, given, lambda n, run=run: run(n).to_dict(), peers, rounds=3)


def interfaces(library):
    with library.serve() as served:
        for size in 100, 1000:
            interfaces_at(library, size, served.ask, served.id)
        given = library.name
        table.http("browse, first", given, lambda _: served.ask("/api/browse"), served.id, rounds=1)
        table.http("browse", given, lambda _: served.ask("/api/browse"), served.id)
        table.library("browse", given, lambda _: library.index.browse().folders)
        table.cli("browse", given, lambda _: library.command("browse"), rounds=3)


def interfaces_at(library, size, ask, server_id):
    queries, lists = library.queries(size), [library.sample(size, n) for n in range(ROUNDS)]
    files = [library.file(f"list-{n}", documents) for n, documents in enumerate(lists)]
    texts, hits = (f"{len(lists[0]):,} {library.language} {kind}" for kind in ("texts", "hits"))
    table.cli("blend", texts, lambda n: [PROGRAM, "cluster", files[n]], rounds=1)
    table.http("blend", texts, lambda n: ask("/api/cluster", {"documents": lists[n]}), server_id)
    table.http("search page", hits, lambda n: ask(address("/", queries[n], size)), server_id)
    is_for_all = (size, library.language) == (100, "English")
    for name in installed().all("clusterers") if is_for_all else ["blend"]:
        choices = ["--index", library.folder, "--hits", size, "-a", name]
        paths = [address("/api/search", query, size, algorithm=name) for query in queries]
        table.cli(name, hits, lambda n, c=choices: [PROGRAM, "search", queries[n], *c], rounds=1)
        table.http(name, hits, lambda n, paths=paths: ask(paths[n]), server_id)


def address(path, query, hits, **more):
    return f"{path}?{urlencode({'q': query, 'hits': hits, **more})}"


def indexing(library):
    documents, new = library.sample(3000, 0), library.new_folder
    given, file = f"{len(documents):,} {library.language}", library.file("part", documents)
    engines, peers = {}, {}
    if library.language == "English":  # neither peer segments Chinese by itself
        for name, build in ("Whoosh", engine.stock_whoosh), ("tantivy", engine.with_tantivy):
            peers[name] = lambda _, n=name, b=build: engines.update({n: b(new(), documents)})
    table.library("index", given, lambda _: engine.ours(new(), documents), peers, rounds=1)
    table.cli("index", given, lambda _: [PROGRAM, "index", file, "--index", new()], rounds=1)
    search, words = engine.ours(new(), documents), library.words[50:]
    peers = {name: lambda n, run=run: run(words[n]) for name, run in engines.items()}
    table.library("search, no folders", given, lambda n: search(words[n]), peers, rounds=50)

    given, where = library.name, ["--index", library.folder]
    ones = [library.file(f"one-{n}", [{"text": library.words[n]}]) for n in range(ROUNDS)]
    table.library("add one", given, lambda n: library.index.add([{"id": n, "text": words[n]}]))
    table.library("remove one", given, lambda n: library.index.delete([n]))
    table.cli("add one", given, lambda n: [PROGRAM, "index", ones[n], *where], rounds=3)
    table.cli("index, unchanged", given, lambda n: [PROGRAM, "index", ones[n], *where], rounds=3)


def start_up(library):
    if library.language == "English":
        peers = {"import numpy": table.importing("numpy")}
        table.cli("--help", "", lambda _: [PROGRAM, "--help"], peers)


def readers(library):
    if library.language == "English":
        documents = list(read_documents(library.file("records", library.sample(1000, 0))))
        for name, (_, path) in write_samples(library.scratch, documents).items():
            read = partial(read_documents, [path], reader=name)
            table.library(
                f"read {name}", "1,000 records", lambda _, read=read: list(read()), rounds=2
            )


def main():
    # Indexing comes last, since it changes the indexes.
    in_order = targets, clusterers, interfaces, features, start_up, readers, indexing
    parts = {part.__name__: part for part in in_order}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--every", type=int, default=1, help="use only every n-th document")
    options = parser.parse_args()
    table.header()
    with tempfile.TemporaryDirectory() as scratch:
        libraries = [
            Library.load(language, options.data, Path(scratch), options.every)
            for language in COLLECTIONS
        ]
        for name in options.only or parts:
            for library in libraries:
                parts[name](library)


if __name__ == "__main__":
    main()
