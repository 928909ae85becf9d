"""Repeats each paper's experiment on the nearest public data, and prints the outcomes."""

import argparse
import random
import re
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse.linalg import norm

import searchclust
from searchclust.evaluate import best_match, score, topic_cases
from searchclust.reading import read_documents
from searchclust_plugins.clusterers import kmeans, lsi
from tests.topics import INVESTING

WORDS_ALONE = {"meaning": 0}


def load(data, name):
    documents = read_documents([data / "collections" / f"{name}.jsonl.gz"])
    return [document.to_dict() for document in documents]


@contextmanager
def indexed(documents):
    with TemporaryDirectory() as folder, searchclust.open(folder, create=True) as index:
        index.add(documents)
        yield index


def classes(result):
    """The ids of the hits of each class, by its name."""
    by_label = defaultdict(set)
    for hit in result.hits:
        by_label[hit.document.to_dict()["label"]].add(hit.id)
    return dict(sorted(by_label.items()))


def folders(result):
    return [{hit.id for hit in folder.hits} for folder in result.folders]


def match(result):
    scores = best_match(list(classes(result).values()), folders(result))
    return {**scores._asdict(), "folders": len(result.folders)}


def accuracy(result):
    """The share of hits filed rightly, when classes and folders are paired one to one."""
    shared = np.array([[len(c & f) for f in folders(result)] for c in classes(result).values()])
    right = shared[linear_sum_assignment(shared, maximize=True)].sum()
    return {"accuracy": right / len(result.hits), "folders": len(result.folders)}


def report(name, rows):
    means = (f"{key} {np.mean([row[key] for row in rows]):.3f}" for key in rows[0])
    print(f"  {name:<42}", "  ".join(means), flush=True)


def samples(documents, size, draws):
    return [random.Random(seed).sample(documents, size) for seed in range(draws)]


def htbc(data, draws):
    """HTBC against K-means, AHC and STC: 100 hits of Chinese news for each query."""
    queries = ["中国", "世界", "认识", "发展", "问题", "工作", "国家", "生活", "活动", "影响"]
    methods = {"htbc": {}, "kmeans": WORDS_ALONE, "ahc": WORDS_ALONE, "stc": {}}
    with indexed(load(data, "zh-sogou")) as index:
        for name, options in methods.items():
            run = {"hits": 100, "algorithm": name, "options": options}
            report(name, [match(index.search(query, **run)) for query in queries[: 2 * draws]])


def four_sciences(data, _):
    """K-means with k=4 on TF-IDF of every post in the four sci.* newsgroups."""
    posts = [post for post in load(data, "newsgroups") if post["label"].startswith("sci.")]
    unsampled = replace(kmeans.searchclust_clusterers()[0], max_hits=len(posts))
    result = searchclust.cluster(posts, algorithm=unsampled, options={"k": 4, **WORDS_ALONE})
    report(f"{len(posts)} posts", [accuracy(result)])
    for name, ids in classes(result).items():
        report(name, [best_match([ids], folders(result))._asdict()])


def nine_titles(*_):
    """LSI of nine book titles, unweighted, in three dimensions."""
    plain = {"local_weight": "tf", "global_weight": "none", "normalize": False}
    options = lsi.LsiOptions(dimensions=3, grouping="signs", **plain)
    features = searchclust.Features.of(INVESTING)
    _, values, terms = lsi.decompose(lsi.term_matrix(features, options), 3)
    print("  singular values", values.round(2))
    print("  book", terms[features.terms.index("book")].round(2))
    print("  groups", [(group.members + 1).tolist() for group in lsi.cluster(features, options)])


def word_movers(data, draws):
    """WMD with k=5 on 349 subject lines from five newsgroups."""
    five = {"comp.graphics", "rec.autos", "sci.med", "soc.religion.christian", "talk.politics.guns"}
    posts = [post for post in load(data, "newsgroups") if post["label"] in five]
    distinct = {post["title"].removeprefix("Re: "): post for post in posts}
    drawn = samples(list(distinct.values()), 349, draws)
    chapter = {"k": 5, "vectors": "word2vec", "sharing": 0, "min_words": 1}

    def alone(options):
        run = {"algorithm": "wmd", "options": options, "fields": ["title"]}
        return [match(searchclust.cluster(sample, **run)) for sample in drawn]

    report("the chapter's, trained on the lines", alone(chapter))
    with indexed(posts) as index:
        run = {"algorithm": "wmd", "options": chapter, "fields": ["title"]}
        results = [index.cluster([post["id"] for post in sample], **run) for sample in drawn]
        report("the chapter's, trained on the whole posts", list(map(match, results)))
    report("defaults", alone({"k": 5}))


def lf(data, draws):
    """LF against K-means on 1,000 Chinese news texts of six classes."""
    news = load(data, "zh-sogou")
    six = sorted({text["label"] for text in news})[:6]
    drawn = samples([text for text in news if text["label"] in six], 1000, draws)
    methods = {
        "kmeans, k=6": ("kmeans", {"k": 6, **WORDS_ALONE}),
        "lsa-fcm": ("lsa-fcm", {}),
        "lsa-fcm, k=6": ("lsa-fcm", {"k": 6}),
        "lsa-fcm, k=6, exponent 1.05": ("lsa-fcm", {"k": 6, "exponent": 1.05}),
    }
    for name, (algorithm, options) in methods.items():
        results = (searchclust.cluster(s, algorithm=algorithm, options=options) for s in drawn)
        report(name, list(map(match, results)))


def tca(data, _):
    """TCA on sentences of Chinese news, in two or three classes that a keyword defines."""
    words, found = ("股票", "比赛", "医院"), defaultdict(dict)
    for text in load(data, "zh-sogou"):
        for sentence in re.split(r"[。！？\n]", text["text"]):
            held = [word for word in words if word in sentence]
            if len(held) == 1 and 15 <= len(sentence) <= 80:
                found[held[0]][sentence] = {"id": sentence, "text": sentence, "label": held[0]}
    texts = {word: list(found[word].values())[:200] for word in words}
    scenes = [*combinations(words, 2), words]
    paper = {"vectors": "word2vec", "sharing": 0, "parsimony": 0}
    methods = {
        "tca, the paper's settings": ("tca", paper, False),
        "tca, the paper's settings, k given": ("tca", paper, True),
        "tca, defaults": ("tca", {}, False),
        "tca, defaults, k given": ("tca", {}, True),
        "plain mixture, k given": ("tca", {"similarity_weight": 0}, True),
        "kmeans, k given": ("kmeans", WORDS_ALONE, True),
    }
    for name, (algorithm, options, told) in methods.items():
        rows = []
        for scene in scenes:
            hits = [text for word in scene for text in texts[word]]
            given = {**options, "k": len(scene)} if told else options
            result = searchclust.cluster(hits, algorithm=algorithm, options=given)
            rows.append({**accuracy(result), "right k": len(result.folders) == len(scene)})
        report(name, rows)


def reorganization(data, draws):
    """K-means and SOM with k=10, before and after reorganising: Chinese news of ten classes."""
    news = load(data, "zh-sogou")
    for size in (500, 1000):
        drawn = samples(news, size, draws)
        spaces = [searchclust.Features.of(sample).tfidf for sample in drawn]
        for algorithm in ("kmeans", "som"):
            for refine in (None, "reorganize"):
                run = {"algorithm": algorithm, "refine": refine}
                results = [
                    searchclust.cluster(sample, options={"k": 10, **WORDS_ALONE}, **run)
                    for sample in drawn
                ]
                rows = [
                    {**match(result), "density": density(result, space)}
                    for result, space in zip(results, spaces, strict=True)
                ]
                report(f"{size} texts, {algorithm}, {'after' if refine else 'before'}", rows)


def density(result, tfidf):
    """The mean cosine of the filed hits with their folder's centre."""
    members = [tfidf[[hit.rank for hit in folder.hits]] for folder in result.folders]
    lengths = sum(np.linalg.norm(rows.sum(axis=0)) for rows in members)
    return lengths / sum(norm(rows, axis=1).sum() for rows in members)


def defaults(data, _):
    """The adjusted Rand index of each algorithm as it comes, on each set of labelled topics."""
    sets = {p.name.split(".")[0]: list(topic_cases(p)) for p in sorted(data.glob("topics/*"))}
    for name in sorted(searchclust.Registry().all("clusterers")):
        report(name, [{key: score(cases, algorithm=name).ari for key, cases in sets.items()}])


EXPERIMENTS = [htbc, four_sciences, nine_titles, word_movers, lf, tca, reorganization, defaults]


def main():
    by_name = {experiment.__name__: experiment for experiment in EXPERIMENTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=by_name, action="append")
    parser.add_argument("--draws", type=int, default=5, help="random samples to average over")
    arguments = parser.parse_args()
    for name in arguments.only or by_name:
        print(by_name[name].__doc__)
        by_name[name](arguments.data, arguments.draws)


if __name__ == "__main__":
    main()
