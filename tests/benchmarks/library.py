"""One language's documents, their index, and queries for it."""

import random
import re
import sys
import tempfile
from collections import Counter
from contextlib import closing, contextmanager
from functools import cached_property
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import rjieba
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from threadpoolctl import threadpool_limits

import searchclust
from tests.benchmarks.http_api import send
from tests.benchmarks.scale import collection, questions
from tests.command import write_jsonl
from tests.serving import server

COLLECTIONS = {"English": ["acl"], "Chinese": ["zh-csl", "zh-sogou"]}
PROGRAM = Path(sys.executable).with_name("searchclust")
ROUNDS = 6


class Served:
    """A running server, and the id of its process."""

    def __init__(self, url, process):
        self._address, self.id = urlsplit(url).netloc, process.pid
        # The link for editing is the next thing that the server prints.
        key = next(filter(None, (re.search(r"key=(\S+)", line) for line in process.stderr)))[1]
        self._headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}

    def ask(self, path, body=None):
        with closing(HTTPConnection(self._address)) as connection:
            status, reply = send(connection, path, body, self._headers)
        assert status < 300, reply


class Library:
    """`every` says that the documents are only every n-th of the collections."""

    def __init__(self, language, documents, scratch, every=1, kind=None):
        self.language, self.documents = language, documents
        self.scratch, self.every = scratch, every
        self.name, self.folder = f"{len(documents):,} {kind or language}", self.new_folder()
        self.index = searchclust.open(self.folder, create=True)
        self.index.add(documents)

    @classmethod
    def load(cls, language, data, scratch, every=1):
        paths = [data / "collections" / f"{name}.jsonl.gz" for name in COLLECTIONS[language]]
        documents = [document for path in paths for document in collection(path)]
        return cls(language, documents[::every], scratch, every)

    def with_documents(self, documents, kind=None):
        return Library(self.language, documents, self.scratch, self.every, kind)

    @contextmanager
    def serve(self):
        with server("--index", self.folder, "--edit") as started:
            yield Served(*started)

    @cached_property
    def words(self):
        """The commonest first."""
        terms = searchclust.Features.of(self.sample(2000, 0))
        counts = Counter(dict(zip(terms.terms, terms.frequencies.tolist(), strict=True)))
        return [word for word, _ in counts.most_common(300) if len(word) > 1]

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
