"""What HTTP adds to a search, and whether answers stay right under load and updates.

The API keeps no results, so every search is uncached. An answer under load is right if it equals
the library's for a state of the index that was current at some time during the request.
"""

import argparse
import gc
import json
import random
import re
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urlsplit

import msgspec
from xxhash import xxh3_128_hexdigest as digest

import searchclust
from searchclust.reading import read_documents
from searchclust.text.stopwords import stop_words
from searchclust.web.served import ServedSnapshot
from tests.serving import serving

CLIENTS, UPDATES, QUERIES = 16, 20, 100


def send(connection, path, body=None, headers=None):
    connection.request("POST" if body else "GET", path, body and json.dumps(body), headers or {})
    reply = connection.getresponse()
    return reply.status, reply.read()


def overhead(index, address, queries):
    """The two take turns on each query, after a round that warms both."""
    gc.freeze()  # or collecting among this script's own documents would slow the library
    connection = HTTPConnection(address)
    calls = {
        "library": lambda query: msgspec.json.encode(index.search(query).to_dict()),
        "http": lambda query: send(connection, f"/api/search?{urlencode({'q': query})}")[1],
    }
    seconds = {name: [] for name in calls}
    for number, query in enumerate(queries * 2):
        answers = set()
        for name in sorted(calls, reverse=number % 2):
            started = time.perf_counter()
            answers.add(calls[name](query))
            seconds[name].append(time.perf_counter() - started)
        assert len(answers) == 1, query
    library, http = (times[len(queries) :] for times in seconds.values())
    ratio = median(theirs / ours for ours, theirs in zip(library, http, strict=True))
    print(f"search: library {median(library) * 1000:.1f} ms, HTTP {median(http) * 1000:.1f} ms")
    print(f"HTTP over library: median {ratio:.2f}, total {sum(http) / sum(library):.2f}")


def make_request(chance, words, lasting):
    """A path, a body, what to compare in the reply, and how the library gives that."""
    kind, query = chance.random(), " OR ".join(chance.sample(words, chance.randint(1, 2)))
    chosen = chance.sample(lasting, 40)
    if kind < 0.6:
        algorithm = chance.choice(["blend", "blend", "stc", "lingo", "kmeans"])
        choices = {"hits": chance.choice([30, 100, 200, 400]), "algorithm": algorithm}
        path = f"/api/search?{urlencode({'q': query, **choices})}"
        return path, None, digest, lambda index: answer(index.search(query, **choices))
    if kind < 0.7:
        body = {"documents": [document.to_dict() for document in chosen]}
        return "/api/cluster", body, digest, lambda _: answer(searchclust.cluster(chosen))
    if kind < 0.8:
        ids = [document.id for document in chosen]
        return "/api/cluster", {"ids": ids}, digest, lambda index: answer(index.cluster(ids))
    if kind < 0.89:
        path = f"/api/document?{urlencode({'id': chosen[0].id, 'similar': 5})}"
        return (
            path,
            None,
            lambda reply: json.loads(reply)["similar"],
            lambda index: [hit.to_dict() for hit in index.similar(chosen[0].id, 5).hits],
        )
    if kind < 0.998:
        return (
            f"/?{urlencode({'q': query})}",
            None,
            lambda reply: re.findall(r'<h3[^>]*><a href="document\?([^"&]+)', reply.decode()),
            lambda index: [urlencode({"id": hit.id}) for hit in index.find(query, hits=20).hits],
        )
    return "/api/browse", None, lambda reply: json.loads(reply)["total"], len


def answer(result):
    return digest(msgspec.json.encode(result.to_dict()))


def under_load(index, address, requests, batches):
    states, writing = [index.store.snapshot()], threading.Lock()
    turns = {n * len(requests) // UPDATES for n in range(UPDATES)}

    def ask(number):
        if number in turns:
            with writing:  # one commit: new documents in, and some of the last batch out
                with index.store.writer() as writer:
                    writer.add(batches[len(states) - 1])
                    writer.delete(document.id for document in batches[len(states) - 2][:5])
                states.append(index.store.snapshot())
        path, body, extract, _ = requests[number]
        first, connection = len(states) - 1, HTTPConnection(address)
        try:
            status, reply = send(connection, path, body)
        except (OSError, HTTPException):
            status = None
        finally:
            connection.close()
        # The state after the last one listed may have been committed, though not yet listed.
        return (extract(reply), slice(first, len(states) + 1)) if status == 200 else None

    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as clients:
        outcomes = list(clients.map(ask, range(len(requests))))
    rate = len(requests) / (time.perf_counter() - started)
    indexes = [ServedSnapshot(state, index.plugins).index for state in states]
    wrong = [
        path
        for (path, _, _, expected), outcome in zip(requests, outcomes, strict=True)
        if outcome and not any(expected(each) == outcome[0] for each in indexes[outcome[1]])
    ]
    print(f"{CLIENTS} clients, {len(requests):,} requests, {UPDATES} updates, {rate:.0f} a second")
    print(f"errors {outcomes.count(None)}, wrong answers {len(wrong)}", *wrong[:5], sep="\n")
    return outcomes.count(None) + len(wrong)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--documents", type=int, help="use only this many")
    parser.add_argument("--requests", type=int, default=5000)
    parser.add_argument("--workers", type=int, default=1)
    given, chance = parser.parse_args(), random.Random(0)
    documents = list(read_documents(given.data / "collections" / "acl.jsonl.gz"))
    documents = chance.sample(documents, given.documents or len(documents))
    late, lasting = documents[: 20 * UPDATES], documents[20 * UPDATES :]
    titles = Counter(word for d in documents for word in re.findall("[a-z]{4,}", d.title.lower()))
    words = [word for word, _ in titles.most_common(400) if word not in stop_words("en")]
    requests = [make_request(chance, words, lasting) for _ in range(given.requests)]
    with tempfile.TemporaryDirectory() as folder, searchclust.open(folder, create=True) as index:
        index.add(lasting)
        with serving("--index", folder, "--workers", given.workers) as url:
            address = urlsplit(url).netloc
            overhead(index, address, words[:QUERIES])
            faults = under_load(
                index, address, requests, [late[n::UPDATES] for n in range(UPDATES)]
            )
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
