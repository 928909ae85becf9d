"""Ranking beside bm25s, and beside bm25s with MiniLM: nDCG@10, and the time to index and to ask.

bm25s gets Snowball stems, jieba's words for Chinese, and trigrams for Thai. MiniLM runs on the
English sets alone, and its cosines are added to bm25s's scores, each scaled from 0 to 1. Our index
is written to disk with its documents; the peers' stay in memory.
"""

import argparse
import gzip
import json
import tempfile
from functools import partial
from pathlib import Path
from statistics import mean, median

import bm25s
import numpy as np
import rjieba
import Stemmer

import searchclust
from searchclust.arrays import unit_rows
from searchclust_plugins.encoders.onnx import OnnxModel
from tests.benchmarks.engine import make_queries, timed
from tests.benchmarks.scale import collection, questions

MINILM = "Xenova/all-MiniLM-L6-v2"
LANGUAGES = {"zh": "chinese", "de": "german", "th": "thai"}  # by the start of a set's name
HITS = 10


def tokenizer(language):
    if language == "chinese":
        return lambda texts: [list(filter(str.isalnum, rjieba.cut(t.lower()))) for t in texts]
    if language == "thai":
        return lambda texts: [[t[n : n + 3] for n in range(len(t) - 2)] for t in texts]
    choices = {"stopwords": language, "stemmer": Stemmer.Stemmer(language)}
    return partial(bm25s.tokenize, **choices, return_ids=False, show_progress=False)


def with_bm25s(texts, language):
    """Gives a function from a query to the score of each text."""
    tokenize, model = tokenizer(language), bm25s.BM25()
    model.index(tokenize(texts), show_progress=False)
    return lambda query: model.get_scores(tokenize([query])[0] or [""])


def with_minilm(encode, texts, language):
    by_words, vectors = with_bm25s(texts, language), unit_rows(encode(texts, False))

    def scores(query):
        both = by_words(query), vectors @ encode([query], True)[0]
        return sum((each - each.min()) / (np.ptp(each) or 1) for each in both)

    return scores


def peer(build, language, documents):
    scores = build([f"{d.get('title', '')} {d['text']}" for d in documents], language)
    return lambda query: [documents[n]["id"] for n in np.argsort(-scores(query))[:HITS]]


def ours(scratch, documents):
    index = searchclust.open(tempfile.mkdtemp(dir=scratch), create=True)
    index.add(documents)
    return lambda query: [hit.id for hit in index.find(query, hits=HITS).hits]


def ndcg(ids, grades):
    def gain(values):
        return sum(value / np.log2(rank + 2) for rank, value in enumerate(values[:HITS]))

    return gain([grades.get(id_, 0) for id_ in ids]) / gain(sorted(grades.values(), reverse=True))


def read(path):
    with gzip.open(path) as lines:
        return list(map(json.loads, lines))


def judged_set(folder, scratch, encode, every):
    documents = read(folder / "documents.jsonl.gz")[::every]
    queries = read(folder / "queries.jsonl.gz")[::every]
    language = LANGUAGES.get(folder.name.partition("-")[0], "english")
    engines = {"ours": partial(ours, scratch), "bm25s": partial(peer, with_bm25s, language)}
    if encode and language == "english":
        engines["bm25s + MiniLM"] = partial(peer, partial(with_minilm, encode), language)
    for name, build in engines.items():
        build(documents[:20])(queries[0]["query"])  # loads what it needs
        indexing, search = timed(build, documents)
        seconds, found = zip(*(timed(search, each["query"]) for each in queries), strict=True)
        score = mean(ndcg(ids, each["relevant"]) for ids, each in zip(found, queries, strict=True))
        figures = f"{score:9.3f}{indexing:13.2f}{median(seconds) * 1e3:11.2f}"
        print(f"{folder.name:<13}{name:<16}{figures}", flush=True)


def question_beside_word(data, scratch, every):
    papers = list(collection(data / "collections" / "acl.jsonl.gz"))[::every]
    with searchclust.open(tempfile.mkdtemp(dir=scratch), create=True) as index:
        index.add(papers)

        def search(query):
            return [folder.label for folder in index.search(query).folders]

        pairs = list(zip(make_queries(papers)["term"], questions(papers, 20), strict=False))
        times = [[timed(search, query)[0] for query in pair] for pair in pairs * 4]
        hits = [median(len(index.find(q).hits) for q in kind) for kind in zip(*pairs, strict=True)]
    word, question = map(median, zip(*times[len(pairs) :], strict=True))  # warm rounds only
    print(f"With folders, on {len(papers):,} ACL abstracts: a word takes {word * 1e3:.1f} ms, and")
    print(f"a question of 12 words {question * 1e3:.1f} ms: {question / word:.2f} (target: 2)")
    print(f"They group {hits[0]:.0f} and {hits[1]:.0f} hits.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--every", type=int, default=1, help="use only every n-th of everything")
    parser.add_argument("--no-minilm", action="store_true", help="it takes most of the time")
    options = parser.parse_args()
    encode = None if options.no_minilm else OnnxModel(MINILM, download=True)
    with tempfile.TemporaryDirectory() as scratch:
        question_beside_word(options.data, scratch, options.every)
        print(f"{'':29}{'nDCG@10':>9}{'indexing, s':>13}{'query, ms':>11}")
        for folder in sorted((options.data / "judged").iterdir()):
            judged_set(folder, scratch, encode, options.every)


if __name__ == "__main__":
    main()
