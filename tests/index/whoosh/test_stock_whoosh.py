"""Holds the array engine to stock Whoosh, and lets stock Whoosh read our index."""

import random
import subprocess
import sys

import pytest
from whoosh import analysis, fields, qparser, query
from whoosh.filedb.filestore import RamStorage
from whoosh.index import open_dir

import searchclust
from searchclust.query import parse
from searchclust.query.tree import BOOSTS
from searchclust.text import Analyzer, fold, stem
from tests.index.samples import WORDS, sample

# Stock Whoosh lets a phrase run from one keyword into the next, so each document has one.
DOCUMENTS = [each | {"keywords": [" ".join(each["keywords"])]} for each in sample(150)]


def ranking(index, text):
    """The engine's own scores, before the core ranks plain words by relevance."""
    snapshot = index.store.snapshot()
    found = snapshot.search(parse(text, snapshot.analyzer, snapshot.fields), len(DOCUMENTS))
    return list(zip(found.ids, found.scores, strict=True))


class OurTokens(analysis.Tokenizer):
    def __init__(self, normalise):
        self.normalise = normalise

    def __call__(self, value, tokenize=True, **_):
        for place, word in enumerate(Analyzer().words(value) if tokenize else [value]):
            yield analysis.Token(text=self.normalise(word), pos=place, startchar=0, endchar=0)


def stock_search(normalise):
    """Stock Whoosh's unlimited search over the same words, as a function."""
    sections = {name: fields.TEXT(OurTokens(normalise)) for name in BOOSTS}
    schema = fields.Schema(id=fields.STORED, year=fields.NUMERIC, **sections)
    stock = RamStorage().create_index(schema)
    with stock.writer() as writer:
        for document in DOCUMENTS:
            own = {name: document[name] for name in ("id", "year", "title", "text")}
            writer.add_document(**own, keywords="; ".join(document["keywords"]))
    parser = qparser.MultifieldParser(list(BOOSTS), schema)
    parser.add_plugin(qparser.FuzzyTermPlugin())

    def search(text):
        with stock.searcher() as searcher:
            return {
                hit["id"]: hit.score
                for hit in searcher.search(boosted(parser.parse(text)), limit=None)
            }

    return search


def boosted(node):
    """A section's boost holds whether or not the query names the section."""
    if isinstance(node, query.Term | query.Phrase):
        return node.with_boost(node.boost * BOOSTS.get(node.fieldname, 1))
    return node.apply(boosted)


@pytest.fixture(scope="module")
def by_stems():
    return stock_search(stem)


@pytest.fixture(scope="module")
def by_spellings():
    return stock_search(fold)


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    with searchclust.open(tmp_path_factory.mktemp("index"), create=True, language="en") as index:
        index.add(DOCUMENTS)
        yield index


def queries(shape):
    distinct = sorted({stem(word): word for word in WORDS}.values())
    chance = random.Random(shape)
    return [shape.format(*chance.sample(distinct, 4)) for _ in range(12)]


@pytest.mark.parametrize(
    "shape",
    [
        "{}",
        "{} {}",
        "{} AND {} AND {}",
        "{} OR {} OR {} OR {}",
        "({} OR {}) ({} OR {})",
        "{} ANDMAYBE {}",
        "{} OR {}^3",
        '"{} {}"',
        '"the {}" OR {}',
        '"{} {}"~4',
        "title:{}",
        "text:({} {}) OR keywords:{}",
    ],
)
def test_ids_and_scores_are_those_of_stock_whoosh(ours, by_stems, shape):
    expected = {text: by_stems(text) for text in queries(shape)}
    assert any(expected.values())
    for text, scores in expected.items():
        found = ranking(ours, text)
        assert dict(found) == pytest.approx(scores), text
        assert [score for _, score in found] == pytest.approx(sorted(scores.values())[::-1])


def test_not_leaves_the_scores_alone(ours, by_stems):
    """Whoosh adds one to every score for a NOT, and its ANDNOT may let the first document by."""
    for text in queries("{} NOT {}"):
        expected = {id_: score - 1 for id_, score in by_stems(text).items()}
        assert dict(ranking(ours, text)) == pytest.approx(expected), text
        assert ranking(ours, text.replace("NOT", "ANDNOT")) == ranking(ours, text)


@pytest.mark.parametrize(
    "text",
    [
        "ri*",
        "*ing",
        "s?a*",
        "title:p*s",
        "plane~",
        "strong~2",
        "title:[oil TO play]",
        "year:{2016 TO 2018]",
    ],
)
def test_patterns_match_what_they_do_in_stock_whoosh(ours, by_spellings, text):
    assert set(dict(ranking(ours, text))) == set(by_spellings(text)) != set()


def test_stock_whoosh_ranks_our_index_as_we_do(index, folder):
    index.add(DOCUMENTS[:100])
    index.add(DOCUMENTS[100:])
    stock = open_dir(str(folder))
    with stock.searcher() as searcher:
        for text in (
            "text:rivers",
            "text:otter AND text:fish",
            "text:oil OR text:bow",
            "text:none",
        ):
            parsed, expected = (
                qparser.QueryParser("text", stock.schema).parse(text),
                ranking(index, text),
            )
            hits = searcher.search(parsed, limit=None)
            assert {hit["id"]: hit.score for hit in hits} == pytest.approx(dict(expected))
            best = [hit.score for hit in searcher.search(parsed, limit=5)]
            assert best == pytest.approx([score for _, score in expected[:5]])


def test_stock_whoosh_reads_live_documents_only(index, folder):
    index.add({"id": str(n), "title": "Otters", "year": n} for n in range(5))
    index.delete(["1"])
    with open_dir(str(folder)).searcher() as searcher:
        hits = searcher.search(query.Term("title", "otter"))
        assert [(hit["title"], hit["fields"]["year"]) for hit in hits] == [
            ("Otters", n) for n in (0, 2, 3, 4)
        ]
        assert searcher.doc_count() == len(list(searcher.documents())) == 4


def test_compiling_whoosh_warns_of_nothing(tmp_path):
    def warnings(program, cache):
        command = [sys.executable, "-X", f"pycache_prefix={tmp_path / cache}", "-c", program]
        return subprocess.run(command, capture_output=True, text=True, check=True).stderr

    assert "SyntaxWarning" in warnings("import whoosh.codec.whoosh3", "alone")
    assert not warnings("import searchclust, whoosh.codec.whoosh3", "ours")
