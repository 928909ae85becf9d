"""Every feature through every interface, in one table. Runs on Linux.

A result is timed to the end of `to_dict()`: folders, sub-folders, snippets, reasons and facets.
Each round has other documents or another query, drawn at random from the collections.
"""

import argparse
import random
import sys
import tempfile
from collections import Counter
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import rjieba
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from threadpoolctl import threadpool_limits

import searchclust
from searchclust.reading import read_documents
from searchclust.registry import installed
from tests.benchmarks import engine, table
from tests.benchmarks.http_api import send
from tests.benchmarks.readers import write_samples
from tests.benchmarks.scale import collection
from tests.command import write_jsonl
from tests.serving import server

SIZES = (20, 100, 1000, 5000)
COLLECTIONS = {"English": ["acl"], "Chinese": ["zh-csl", "zh-sogou"]}
PROGRAM = Path(sys.executable).with_name("searchclust")
ROUNDS = 6


class Library:
    """One language's documents, their index, and queries for it."""

    def __init__(self, language, data, scratch):
        paths = [data / "collections" / f"{name}.jsonl.gz" for name in COLLECTIONS[language]]
        self.language, self.scratch, self.folder = language, scratch, scratch / language
        self.documents = [document for path in paths for document in collection(path)]
        self.index = searchclust.open(self.folder, create=True)
        self.index.add(self.documents)
        terms = searchclust.Features.of(self.sample(2000, 0))
        counts = Counter(dict(zip(terms.terms, terms.frequencies.tolist(), strict=True)))
        self.words = [word for word, _ in counts.most_common(300) if len(word) > 1]

    def sample(self, size, number):
        return random.Random(f"{size} {number}").sample(
            self.documents, min(size, len(self.documents))
        )

    def queries(self, size):
        """For each round, words joined by OR until they have enough matches."""
        queries, wanted = [], min(size, len(self.documents) * 0.9)
        for number in range(ROUNDS):
            words, count = random.Random(f"{size} {number}").sample(self.words, 60), 1
            while count < 60 and self.index.find(" OR ".join(words[:count]), hits=1).total < wanted:
                count += 1
            queries.append(" OR ".join(words[:count]))
        return queries

    def file(self, name, documents):
        write_jsonl(path := self.scratch / f"{self.language}-{name}.jsonl", documents)
        return path

    def scikit_learn(self, lists, number):
        texts = [f"{d['title']} {d['text'][:3000]}" for d in lists[number]]
        if self.language == "Chinese":
            texts = [" ".join(rjieba.cut(text)) for text in texts]
        with threadpool_limits(1):
            matrix = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
            KMeans(8, n_init=1, random_state=0).fit(matrix)


def clusterers(library):
    searchclust.cluster(library.sample(500, -1)).to_dict()  # loads the vectors
    for size in SIZES:
        clusterers_at(library, size)


def clusterers_at(library, size):
    queries, lists = library.queries(size), [library.sample(size, n) for n in range(ROUNDS)]
    hits = [[h.document.to_dict() for h in library.index.find(q, hits=size).hits] for q in queries]
    for name in installed().all("clusterers"):
        sources = {
            "texts": (lists, lambda n, name=name: searchclust.cluster(lists[n], algorithm=name)),
            "hits": (
                hits,
                lambda n, name=name: library.index.search(queries[n], hits=size, algorithm=name),
            ),
        }
        for source, (documents, run) in sources.items():
            peers = {"scikit-learn": partial(library.scikit_learn, documents)}
            given = f"{len(documents[0]):,} {library.language} {source}"
            table.library(name, given, lambda n, run=run: run(n).to_dict(), peers, rounds=3)


def interfaces(library):
    with server("--index", library.folder) as (url, process):

        def ask(path, body=None):
            with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
                status, reply = send(connection, path, body)
            assert status == 200, reply

        for size in SIZES:
            interfaces_at(library, size, ask, process.pid)
        given, where = f"{len(library.documents):,} {library.language}", ["--index", library.folder]
        table.http("browse, first", given, lambda _: ask("/api/browse"), process.pid, rounds=1)
        table.http("browse", given, lambda _: ask("/api/browse"), process.pid)
        table.library("browse", given, lambda _: library.index.browse().folders)
        table.cli("browse", given, lambda _: [PROGRAM, "browse", *where])


def interfaces_at(library, size, ask, server_id):
    queries, lists = library.queries(size), [library.sample(size, n) for n in range(ROUNDS)]
    files = [library.file(f"list-{n}", documents) for n, documents in enumerate(lists)]
    texts, hits = (f"{len(lists[0]):,} {library.language} {kind}" for kind in ("texts", "hits"))
    table.cli("blend", texts, lambda n: [PROGRAM, "cluster", files[n]], rounds=3)
    table.http("blend", texts, lambda n: ask("/api/cluster", {"documents": lists[n]}), server_id)
    table.http("search page", hits, lambda n: ask(address("/", queries[n], size)), server_id)
    for name in installed().all("clusterers") if size == 100 else ["blend"]:
        choices = ["--index", library.folder, "--hits", size, "-a", name]
        paths = [address("/api/search", query, size, algorithm=name) for query in queries]
        table.cli(name, hits, lambda n, c=choices: [PROGRAM, "search", queries[n], *c], rounds=3)
        table.http(name, hits, lambda n, paths=paths: ask(paths[n]), server_id)


def address(path, query, hits, **more):
    return f"{path}?{urlencode({'q': query, 'hits': hits, **more})}"


def indexing(library):
    documents, new = library.sample(3000, 0), partial(tempfile.mkdtemp, dir=library.scratch)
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

    given, where = f"{len(library.documents):,} {library.language}", ["--index", library.folder]
    ones = [library.file(f"one-{n}", [{"text": library.words[n]}]) for n in range(ROUNDS)]
    table.library("add one", given, lambda n: library.index.add([{"id": n, "text": words[n]}]))
    table.library("remove one", given, lambda n: library.index.delete([n]))
    table.cli("add one", given, lambda n: [PROGRAM, "index", ones[n], *where])
    table.cli("index, unchanged", given, lambda n: [PROGRAM, "index", ones[n], *where])


def start_up(library):
    def importing(module):
        return {
            f"import {module}": table.process(lambda _: [sys.executable, "-c", f"import {module}"])
        }

    table.cli("--help", "", lambda _: [PROGRAM, "--help"], importing("numpy"))
    given, where = f"{len(library.documents):,} {library.language}", ["--index", library.folder]
    peers = importing("scipy.cluster.hierarchy")
    table.cli("search", given, lambda n: [PROGRAM, "search", library.words[n], *where], peers)


def readers(library):
    if library.language == "English":
        documents = list(read_documents(library.file("records", library.sample(1000, 0))))
        for name, (_, path) in write_samples(library.scratch, documents).items():
            read = partial(read_documents, [path], reader=name)
            table.library(f"read {name}", "1,000 records", lambda _, read=read: list(read()))


def main():
    parts = {part.__name__: part for part in (clusterers, interfaces, start_up, readers, indexing)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    table.header()
    with tempfile.TemporaryDirectory() as scratch:
        libraries = [Library(language, options.data, Path(scratch)) for language in COLLECTIONS]
        for name in options.only or parts:
            for library in libraries:
                parts[name](library)


if __name__ == "__main__":
    main()
