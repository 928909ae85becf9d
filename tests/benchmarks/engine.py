"""Indexing and top-200 search with documents, beside stock Whoosh and tantivy.

Each engine indexes title and text with English stems, and stores whole documents. Ours also
learns its vectors and indexes the metadata, so the first row leaves the metadata out for all.
Queries are made of the titles' commonest words.
"""

import argparse
import gzip
import json
import random
import re
import tempfile
import time
from collections import Counter
from itertools import islice, pairwise
from pathlib import Path
from statistics import median

import tantivy
from whoosh import analysis, fields, qparser
from whoosh.index import create_in

import searchclust
from searchclust.text.stopwords import stop_words

HITS = 200
QUERIES = 20  # of each kind


def ours(folder, documents):
    index = searchclust.open(folder, create=True)
    index.add(documents)
    return lambda query: [hit.document for hit in index.find(query, hits=HITS).hits]


def stock_whoosh(folder, documents):
    text = fields.TEXT(analysis.StemmingAnalyzer(), stored=True)
    schema = fields.Schema(id=fields.ID(stored=True), title=text, text=text, rest=fields.STORED)
    index = create_in(folder, schema)
    with index.writer(limitmb=512) as writer:
        for document in documents:
            writer.add_document(**_columns(document))
    searcher = index.searcher()
    parser = qparser.MultifieldParser(["title", "text"], schema, {"title": 2})
    return lambda query: [hit.fields() for hit in searcher.search(parser.parse(query), limit=HITS)]


def with_tantivy(folder, documents):
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("id", stored=True, tokenizer_name="raw")
    for name in ("title", "text"):
        schema.add_text_field(name, stored=True, tokenizer_name="en_stem")
    schema.add_bytes_field("rest", stored=True, indexed=False)
    index = tantivy.Index(schema.build(), str(folder))
    writer = index.writer(512_000_000, num_threads=1)
    for document in documents:
        writer.add_document(tantivy.Document(**_columns(document)))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def search(query):
        parsed = index.parse_query(query, ["title", "text"], field_boosts={"title": 2.0})
        return [searcher.doc(at).to_dict() for _, at in searcher.search(parsed, HITS).hits]

    return search


def _columns(document):
    own = {name: document[name] for name in ("id", "title", "text")}
    rest = {name: value for name, value in document.items() if name not in own}
    return own | {"rest": json.dumps(rest).encode()}


def make_queries(documents):
    stop, chance = stop_words("en"), random.Random(0)
    titles = [re.findall(r"[a-z]+", document["title"].lower()) for document in documents]
    words = Counter(
        word for title in titles for word in title if len(word) > 3 and word not in stop
    )
    pairs = Counter(
        pair for title in titles for pair in pairwise(title) if all(map(words.get, pair))
    )
    common = [word for word, _ in words.most_common(100)]

    def joined(operator, count):
        return [operator.join(chance.sample(common, count)) for _ in range(QUERIES)]

    return {
        "term": chance.sample(common, QUERIES),
        "2 OR": joined(" OR ", 2),
        "2 AND": joined(" AND ", 2),
        "8 OR": joined(" OR ", 8),
        "phrase": [f'"{first} {second}"' for (first, second), _ in pairs.most_common(QUERIES)],
    }


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def row(name, own, stock, rust, unit):
    times = "".join(f"{seconds / unit:12.2f}" for seconds in (own, stock, rust))
    print(f"{name:14}{times}{stock / own:16.1f}{own / rust:16.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--documents", type=int, help="use only this many")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with gzip.open(options.data / "collections" / "acl.jsonl.gz") as lines:
        documents = list(map(json.loads, islice(lines, options.documents)))
    print(f"{len(documents):,} documents; medians over {QUERIES} queries, after one to warm up")
    print(
        " " * 14,
        *(f"{name:>11}" for name in ("ours", "Whoosh", "tantivy")),
        "  Whoosh / ours  ours / tantivy",
    )
    with tempfile.TemporaryDirectory() as scratch:
        bare = [{name: d[name] for name in ("id", "title", "text")} for d in documents]
        for name, given in ("text alone, s", bare), ("indexing, s", documents):
            builds = [
                timed(build, tempfile.mkdtemp(dir=scratch), given)
                for build in (ours, stock_whoosh, with_tantivy)
            ]
            seconds, engines = zip(*builds, strict=True)
            row(name, *seconds, unit=1)
        for kind, queries in make_queries(documents).items():
            times = {search: [] for search in engines}
            for search in engines:
                search(queries[0])
            for query in queries * options.rounds:
                for search in engines:  # in turn, so that a busy moment hits all alike
                    times[search].append(timed(search, query)[0])
            row(f"{kind}, ms", *map(median, times.values()), unit=1e-3)


if __name__ == "__main__":
    main()
