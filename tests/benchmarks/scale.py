"""A large index beside one of every tenth of its documents: memory, building, search and adding.

The documents are the collections under --data, and Debian's dict-gcide and dict-wn. Each index is
built and measured in a process of its own.
"""

import argparse
import gzip
import json
import multiprocessing
import random
import resource
import string
import tempfile
from itertools import chain, islice
from pathlib import Path
from statistics import median

import searchclust
from searchclust.text import Analyzer, is_unspaced
from tests.benchmarks.engine import HITS, timed

# Those with too few matches in the tenth are left out.
QUERIES = [
    "water",
    "language",
    "plant",
    "system",
    "model",
    "small",
    "genus",
    "light",
    "系统",
    "中国",
]
DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"


def collection(path):
    with gzip.open(path) as lines:
        for document in map(json.loads, lines):
            yield document | {"id": f"{path.name} {document['id']}"}


def questions(documents, count, length=12):
    """Stand-ins for questions: every other word of a text's opening, so that it is no quotation."""
    found = []
    for document in random.Random(0).sample(documents, min(10 * count, len(documents))):
        words = Analyzer().words(document["text"][:1000].lower())[: 2 * length : 2]
        if len(words) == length:
            found.append(("" if is_unspaced(words[0]) else " ").join(words))
    return found[:count]


def dictionary(listing):
    """A dictd listing has a headword, an offset and a size a line. Headwords may share an entry."""
    data, seen = gzip.decompress(listing.with_suffix(".dict.dz").read_bytes()), set()
    for line in listing.read_text(errors="replace").splitlines():
        word, *place = line.split("\t")
        start, size = (sum(DIGITS.index(d) * 64**n for n, d in enumerate(p[::-1])) for p in place)
        if start not in seen and not word.startswith("00-database"):
            seen.add(start)
            text = data[start : start + size].decode(errors="replace")
            yield {"id": f"{listing.stem} {start}", "title": word, "text": text}


def write_input(path, data, dictionaries, every):
    sources = [
        *map(collection, sorted((data / "collections").glob("*.jsonl.gz"))),
        *(dictionary(dictionaries / f"{name}.index") for name in ("gcide", "wn")),
    ]
    with path.open("w") as file:
        file.writelines(f"{json.dumps(d)}\n" for d in islice(chain(*sources), 0, None, every))


def build(path, folder, every):
    with searchclust.open(folder, create=True) as index, path.open() as lines:
        seconds, _ = timed(index.add, map(json.loads, islice(lines, 0, None, every)))
        return len(index), seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def search_times(indexes, queries, hits, rounds):
    def search(index, query):
        return [folder.label for folder in index.search(query, hits=hits).folders]

    times = [
        [timed(search, index, query)[0] for index in indexes] for query in queries * (rounds + 1)
    ]
    return map(median, zip(*times[len(queries) :], strict=True))  # warm rounds only


def apart(function, *arguments):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--dictionaries", type=Path, default=Path("/usr/share/dictd"))
    parser.add_argument("--every", type=int, default=1, help="use only every n-th document")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        source, *folders = (Path(scratch, name) for name in ("input.jsonl", "tenth", "all"))
        apart(write_input, source, options.data, options.dictionaries, options.every)
        builds = [
            apart(build, source, folder, every)
            for folder, every in zip(folders, (10, 1), strict=True)
        ]
        for size, seconds, memory in builds:
            print(f"{size:,} documents: built in {seconds:.1f} s, with at most {memory:.2f} GiB")
        (_, tenth, _), (_, whole, _) = builds
        print(f"building all / a tenth: {whole / tenth:.1f}")

        indexes, hits = list(map(searchclust.open, folders)), max(HITS // options.every, 2)
        papers = list(collection(options.data / "collections" / "acl.jsonl.gz"))
        for kind, queries in {
            "words": [word for word in QUERIES if indexes[0].find(word).exact >= hits],
            "questions of 12 words (target: 3)": questions(papers, 20),
        }.items():
            small, large = search_times(indexes, queries, hits, options.rounds)
            print(f"up to {hits} hits in folders, {len(queries)} {kind}")
            print(f"  a tenth {small * 1e3:.1f} ms, all {large * 1e3:.1f} ms: {large / small:.2f}")

        adds = [timed(indexes[1].add, [f"One more document, number {n}"])[0] for n in range(20)]
        print(f"adding one: median {median(adds) * 1e3:.0f} ms, slowest {max(adds) * 1e3:.0f} ms")
        print(f"building all / the slowest add: {whole / max(adds):.0f}")


if __name__ == "__main__":
    main()
