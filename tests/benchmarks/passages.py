"""Long documents: how often the right page is found, and the time of searching and of reading."""

import argparse
import os
import tempfile
from itertools import islice
from pathlib import Path
from statistics import median

import searchclust
from searchclust.reading import read_documents
from tests.benchmarks import manuals
from tests.benchmarks.engine import timed
from tests.benchmarks.scale import collection

# Words that many manuals and many abstracts hold.
QUERIES = ["function", "error", "list", "string", "memory", "test", "file", "time", "object"]


def first_passages(index, look_up):
    ids = [hit.id for hit in index.find("*", filters={"file": look_up.file.name}).hits]
    own = next(id_ for id_ in ids if Path(index.get(id_).source).samefile(look_up.file))
    try:
        hits = index.find(look_up.query, filters={"id": own}).hits
    except searchclust.QueryError:
        return []
    return hits[0].passages[:3] if hits else []


def accuracy(index, tuning):
    def count(name, look_ups):
        right = sum(any(map(e.is_answered_by, first_passages(index, e))) for e in look_ups)
        print(f"  {name:<30}{right:>4} of {len(look_ups)}", flush=True)
        return right

    print("The right page is among the first three passages of its document (target: 90%)")
    samples = manuals.look_ups(tuning)
    right = sum(count(kind, sample) for kind, sample in samples.items())
    print(f"  {'All of these':<30}{right:>4} of {sum(map(len, samples.values()))}")
    count("Model-written questions", manuals.questions())


def searching(index, data):
    def labels(searched, query, hits):
        return [folder.label for folder in searched.search(query, hits=hits).folders]

    def whole(searched, query, hits):
        return searched.search(query, hits=hits).to_dict()

    print("A search with folders, over one with as many hits of ACL abstracts (target: 2)")
    with tempfile.TemporaryDirectory() as folder, searchclust.open(folder, create=True) as papers:
        papers.add(islice(collection(data / "collections" / "acl.jsonl.gz"), 10_000))
        pair = index, papers
        sizes = {query: min(len(each.find(query).hits) for each in pair) for query in QUERIES}
        for name, work in ("labelled folders", labels), ("to_dict()", whole):
            asked = [*sizes.items()] * 4
            times = [[timed(work, each, *search)[0] for each in pair] for search in asked]
            long, short = map(median, zip(*times[len(sizes) :], strict=True))  # warm rounds only
            print(f"  {name:<18}{long * 1e3:6.1f} and {short * 1e3:.1f} ms: {long / short:.2f}")


def reading():
    cores, seconds = sorted(os.sched_getaffinity(0)), []
    for count in 1, 2:
        os.sched_setaffinity(0, cores[:count])
        seconds.append(timed(lambda: list(read_documents(manuals.PDFS)))[0])
    os.sched_setaffinity(0, cores)
    one, two = seconds
    print(f"Reading the PDFs on one core and on two (target: 1.6)\n  {one:.1f} and {two:.1f} s:")
    print(f"  {one / two:.2f} times as fast")


def main():
    parts = ["accuracy", "searching", "reading"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--index", help="keep the manuals' index here, for the next run")
    parser.add_argument("--tuning", action="store_true", help="spare the held-out look-ups")
    options = parser.parse_args()
    wanted = options.only or parts
    if "reading" in wanted:
        reading()
    if wanted != ["reading"]:
        with (
            tempfile.TemporaryDirectory() as scratch,
            searchclust.open(options.index or scratch, create=True) as index,
        ):
            index.add_files(manuals.files())
            if "accuracy" in wanted:
                accuracy(index, options.tuning)
            if "searching" in wanted:
                searching(index, options.data)


if __name__ == "__main__":
    main()
