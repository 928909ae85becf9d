"""The rows that have a target, which is a ratio to a peer in the same run."""

import csv
import random
import sys
from functools import partial

from tests.benchmarks import engine, table
from tests.benchmarks.library import PROGRAM

TINY_FILES, COLUMNS, ROWS = 20_000, 200, 5000
GROUP_ALL = (
    "import searchclust, sys; searchclust.open(sys.argv[1]).search('*', hits='all').to_dict()"
)


def targets(library):
    start_up(library)
    if library.language == "English":
        thousand_hits(library)
        indexing_texts(library)
        grouping_all(library)
        tiny_files(library)
        wide_table(library)


def start_up(library):
    peers = {"import scipy.cluster.hierarchy": table.importing("scipy.cluster.hierarchy")}
    for name, queries in ("a word", library.words[50:]), ("a question", library.questions):
        table.cli(
            f"{name} (target 2)",
            library.name,
            lambda n, queries=queries: library.command("search", queries[n]),
            peers,
        )


def thousand_hits(library):
    queries = library.queries(1000)

    def search(number):
        return library.index.search(queries[number], hits=1000).to_dict()

    peers = {"scikit-learn": partial(library.scikit_learn, library.hits(queries, 1000))}
    for work in search, *peers.values():
        work(-1)  # both load what they need
    table.library("to_dict (target 1.5)", "1,000 English hits", search, peers)


def indexing_texts(library):
    texts = [{name: d[name] for name in ("id", "title", "text")} for d in library.documents]
    peers = {"tantivy": lambda _: engine.with_tantivy(library.new_folder(), texts)}

    def index(_):
        engine.ours(library.new_folder(), texts)

    table.row("index (target 2.5)", library.name, "library", index, None, peers, rounds=1)


def grouping_all(library):
    command = [sys.executable, "-c", GROUP_ALL, library.folder]
    table.cli("group all (target 600 MB)", library.name, lambda _: command, rounds=1)


def tiny_files(library):
    folder, records = library.new_folder(), []
    for number, document in enumerate(library.sample(library.scaled(TINY_FILES), 0)):
        (folder / f"{number}.txt").write_text(document["title"])
        records.append({"id": f"{number}.txt", "text": document["title"]})
    _beside_json_lines(library, f"{len(records):,} tiny files", folder, records)


def wide_table(library):
    """Beside the title and text, half the columns hold words and half hold numbers."""
    chance, records = random.Random(0), []
    for document in library.sample(library.scaled(ROWS), 0):
        record = {name: document[name] for name in ("id", "title", "text")}
        for column in range(COLUMNS - len(record)):
            value = chance.choice(library.words) if column % 2 else chance.randrange(1000)
            record[f"column{column}"] = value
        records.append(record)
    path = library.new_folder() / "wide.csv"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, records[0])
        writer.writeheader()
        writer.writerows(records)
    _beside_json_lines(library, f"CSV, {COLUMNS} × {len(records):,}", path, records)


def _beside_json_lines(library, given, path, records):
    def indexing(source):
        return lambda _: [PROGRAM, "index", source, "--index", library.new_folder()]

    peers = {"JSON Lines": table.process(indexing(library.file("same", records)))}
    table.cli("index (target 3)", given, indexing(path), peers, rounds=1)
