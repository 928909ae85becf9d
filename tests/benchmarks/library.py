"""One language's documents, their index, and queries for it."""

import random
import sys
import tempfile
from collections import Counter
from functools import cached_property
from pathlib import Path

import rjieba
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from threadpoolctl import threadpool_limits

import searchclust
from tests.benchmarks.scale import collection, questions
from tests.command import write_jsonl

COLLECTIONS = {"English": ["acl"], "Chinese": ["zh-csl", "zh-sogou"]}
PROGRAM = Path(sys.executable).with_name("searchclust")
ROUNDS = 6


class Library:
    """It keeps every n-th document of the collections, or `only` so many of those."""

    def __init__(self, language, data, scratch, every=1, only=None):
        self.language, self.data, self.scratch, self.every = language, data, scratch, every
        paths = [data / "collections" / f"{name}.jsonl.gz" for name in COLLECTIONS[language]]
        self.documents = [document for path in paths for document in collection(path)][::every]
        if only:
            self.documents = self.sample(only, 0)
        self.name, self.folder = f"{len(self.documents):,} {language}", self.new_folder()
        self.index = searchclust.open(self.folder, create=True)
        self.index.add(self.documents)
        terms = searchclust.Features.of(self.sample(2000, 0))
        counts = Counter(dict(zip(terms.terms, terms.frequencies.tolist(), strict=True)))
        self.words = [word for word, _ in counts.most_common(300) if len(word) > 1]

    @cached_property
    def questions(self):
        return questions(self.documents, ROUNDS)

    def scaled(self, size):
        return max(size // self.every, 2)

    def sample(self, size, number):
        return random.Random(f"{size} {number}").sample(
            self.documents, min(size, len(self.documents))
        )

    def queries(self, size):
        """For each round, words joined by OR until they have enough matches."""
        queries, wanted = [], min(size, len(self.documents) * 0.9)
        for number in range(ROUNDS):
            words, count = random.Random(f"{size} {number}").sample(self.words, 60), 1
            while count < 60 and self._exact_matches(" OR ".join(words[:count])) < wanted:
                count += 1
            queries.append(" OR ".join(words[:count]))
        return queries

    def hits(self, queries, size):
        found = (self.index.find(query, hits=size).hits for query in queries)
        return [[hit.document.to_dict() for hit in hits] for hits in found]

    def new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def file(self, name, documents):
        write_jsonl(path := self.scratch / f"{self.language}-{name}.jsonl", documents)
        return path

    def command(self, *arguments):
        return [PROGRAM, *arguments, "--index", self.folder]

    def scikit_learn(self, lists, number):
        texts = [f"{d['title']} {d['text'][:3000]}" for d in lists[number]]
        if self.language == "Chinese":
            texts = [" ".join(rjieba.cut(text)) for text in texts]
        with threadpool_limits(1):
            matrix = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
            KMeans(min(8, len(texts)), n_init=1, random_state=0).fit(matrix)

    def _exact_matches(self, query):
        return self.index.find(query, hits=1, match="all").total
