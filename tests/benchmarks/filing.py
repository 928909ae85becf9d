"""Measures how rightly saved folders file new documents, and how quickly."""

import argparse
import random
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from searchclust.text import Analyzer
from tests.benchmarks.papers import indexed, load

EXAMPLES, DOCUMENTS, NEW_HITS = 5, 2000, 1000


def draw(documents, seed):
    """Some documents without their classes, the class of each, and the examples of each class."""
    sample = random.Random(seed).sample(documents, DOCUMENTS)
    classes = {document["id"]: document["label"] for document in sample}
    examples = defaultdict(list)
    for id_, name in classes.items():
        if len(examples[name]) < EXAMPLES:
            examples[name].append(id_)
    return [{k: v for k, v in each.items() if k != "label"} for each in sample], classes, examples


def by_refresh(sample, examples, *, named=False):
    """Folders are made of the examples alone. The other documents are then indexed."""
    known = {id_ for ids in examples.values() for id_ in ids}
    with indexed([each for each in sample if each["id"] in known]) as index:
        saved = index.save("classes", index.find("*"))
        # By default the labels say nothing, since the rival cannot learn from them.
        labels = {c: c if named else f"#{n}" for n, c in enumerate(examples)}
        names = {saved.add_folder(labels[c], examples[c]).id: c for c in examples}
        index.add([each for each in sample if each["id"] not in known])
        saved.refresh()
        return {hit.id: names[folder.id] for folder in saved.folders for hit in folder.hits}


def with_labels(sample, examples):
    """The same, with each class's name as its folder's label."""
    return by_refresh(sample, examples, named=True)


def by_adding(sample, examples):
    """All documents are saved at once, and each folder gathers its hits as it is added."""
    with indexed(sample) as index:
        saved = index.save("classes", index.find("*", hits="all"))
        names = {saved.add_folder(f"#{n}", examples[c]).id: c for n, c in enumerate(examples)}
        return {hit.id: names[folder.id] for folder in saved.folders for hit in folder.hits}


def by_svm(sample, examples):
    """TF-IDF of all the documents, with Chinese cut into words, and a linear SVM."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.svm import LinearSVC

    texts = [" ".join(Analyzer().words(f"{each['title']}\n{each['text']}")) for each in sample]
    matrix = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(texts)
    rows = {each["id"]: row for row, each in enumerate(sample)}
    known = {id_: name for name, ids in examples.items() for id_ in ids}
    model = LinearSVC().fit(matrix[[rows[id_] for id_ in known]], list(known.values()))
    return dict(zip(rows, model.predict(matrix), strict=True))


def accuracy(data, draws, methods):
    print("Share filed rightly, of the documents that were no examples. Other counts as wrong.")
    for collection in "newsgroups", "zh-sogou":
        documents = load(data, collection)
        for method in methods:
            shares, unfiled = [], []
            for seed in range(draws):
                sample, classes, examples = draw(documents, seed)
                filed = method(sample, examples)
                tested = classes.keys() - {id_ for ids in examples.values() for id_ in ids}
                shares.append(np.mean([filed.get(id_) == classes[id_] for id_ in tested]))
                unfiled.append(np.mean([id_ not in filed for id_ in tested]))
            print(
                f"  {collection:<11} {method.__name__:<11} {np.mean(shares):.3f}"
                f"  ({min(shares):.3f} to {max(shares):.3f})  in Other {np.mean(unfiled):.3f}",
                flush=True,
            )


def speed(data, draws):
    print(f"Seconds for {NEW_HITS:,} new hits of 'translation', after 200 were saved; the median.")
    papers = load(data, "acl")
    with indexed(papers) as index:
        matches = [hit.id for hit in index.find("translation", hits="all").hits]
        random.Random(0).shuffle(matches)
        index.delete(matches[200:])
        saved = index.save("review", index.search("translation"))
        new = set(matches[200 : 200 + NEW_HITS])
        index.add([paper for paper in papers if paper["id"] in new])

        def search():
            return index.search("translation", hits=NEW_HITS)

        def with_sub_folders():
            return [folder.folders for folder in search().folders]

        for work in search, with_sub_folders, saved.refresh:
            times = []
            for _ in range(draws + 1):
                start = time.perf_counter()
                work()
                times.append(time.perf_counter() - start)
                if work == saved.refresh:
                    assert len(saved.new) == NEW_HITS
                    saved.undo()
            print(f"  {work.__name__:<17} {np.median(times[1:]):.3f}", flush=True)


def main():
    methods = {method.__name__: method for method in (by_refresh, with_labels, by_adding, by_svm)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=[*methods, "speed"], action="append")
    parser.add_argument("--draws", type=int, default=5, help="random samples to average over")
    arguments = parser.parse_args()
    wanted = arguments.only or [*methods, "speed"]
    if chosen := [methods[name] for name in wanted if name in methods]:
        accuracy(arguments.data, arguments.draws, chosen)
    if "speed" in wanted:
        speed(arguments.data, arguments.draws)


if __name__ == "__main__":
    main()
