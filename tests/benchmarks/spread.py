"""How many subtopics the first ten hits cover: python -m tests.benchmarks.spread --data DIR.

It compares the engine's order, `Result.spread` and maximal marginal relevance (Carbonell and
Goldstein 1998) on DIR/topics/ambient.jsonl.gz, whose lists are in a web engine's order.
"""

import argparse
import gzip
import json
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import searchclust

K = 10


def mmr(cosines, balance):
    """Picks the hit with the most `balance × relevance - (1 - balance) × nearest picked cosine`.

    The lists have no scores, so relevance falls evenly from 1 to 0 with the rank.
    """
    relevance, picked = np.linspace(1, 0, len(cosines)), [0]
    while len(picked) < K:
        scores = balance * relevance - (1 - balance) * cosines[picked].max(axis=0)
        scores[picked] = -np.inf
        picked.append(int(scores.argmax()))
    return picked


def orders(topic):
    result = searchclust.cluster(topic["documents"], topic["query"])
    texts = [f"{document['title']} {document['text']}" for document in topic["documents"]]
    tfidf = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(texts)
    spaces = {
        "TF-IDF": (tfidf @ tfidf.T).toarray(),
        "result.vectors": result.vectors @ result.vectors.T,
    }
    yield "the engine's order", range(K)
    yield "spread", [hit.rank for hit in result.spread(K)]
    for name, cosines in spaces.items():
        for balance in 0.3, 0.5, 0.7:
            yield f"MMR on {name}, λ = {balance}", mmr(cosines, balance)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--set", default="ambient")
    arguments = parser.parse_args()
    with gzip.open(arguments.data / "topics" / f"{arguments.set}.jsonl.gz") as lines:
        topics = list(map(json.loads, lines))
    rows = {}
    for topic in topics:
        subtopics = [set(subtopic["documents"]) for subtopic in topic["subtopics"]]
        for name, ranks in orders(topic):
            ids = {topic["documents"][rank]["id"] for rank in ranks}
            covered = sum(bool(ids & subtopic) for subtopic in subtopics)
            rows.setdefault(name, []).append((covered, len(ids & set().union(*subtopics))))
    engine = np.mean(rows["the engine's order"], axis=0)[0]
    print("| Order | Subtopics | Gain | Hits on a subtopic |\n|---|---|---|---|")
    for name, row in rows.items():
        covered, judged = np.mean(row, axis=0)
        print(f"| {name} | {covered:.2f} | {covered / engine - 1:+.0%} | {judged:.1f} |")


if __name__ == "__main__":
    main()
