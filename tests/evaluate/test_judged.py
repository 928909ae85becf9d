import gzip

import pytest

from searchclust.errors import InputError
from searchclust.evaluate import read_qrels, read_queries

QUERIES = {"1": "query id of otters, seals", "2": "AT&T 图书馆"}
CLASSIC = """<top>
<num> Number: 1
<title> Topic: query id of
otters, seals

<desc> Description:
Which swim at < 5 knots?
<narr> Narrative: Any.
</top>
<TOP><NUM>2</NUM><EN-title>AT&T 图书馆</EN-title><EN-desc>Where?</EN-desc></TOP>
"""
QUERY_FILES = {
    "classic": CLASSIC,
    "xml": '<?xml version="1.0"?>\n<topics task="x"><topic number="1"><query>query id of otters, '
    'seals</query></topic><topic number="2"><query>AT&amp;T 图书馆</query></topic></topics>',
    "beir": '{"_id": "1", "text": "query id of otters, seals", "metadata": {}}\n\n'
    '{"_id": 2, "text": "AT&T 图书馆"}\n',
    "json list": '[{"qid": 1, "query": "query id of otters, seals"},\n'
    '{"qid": 2, "query": "AT&T 图书馆"}]',
    "json object": '{\n"1": "query id of otters, seals",\n"2": "AT&T 图书馆"}',
    "tsv": "1\tquery id of otters, seals\n2\tAT&T 图书馆\n",
    "spaces": "# my queries\n1 query id of otters, seals\n2  AT&T 图书馆",
    "colons": "1:query id of otters, seals\n2:AT&T 图书馆",
    "csv": 'My queries,,\nQuery,Note,ID\n"query id of\notters, seals",x,1\n,,\nAT&T 图书馆,,2\n',
    "unquoted csv": "1,query id of otters, seals\n2,AT&T 图书馆\n",
}
QRELS = {"1": {"a": 2, "007": 0}, "2": {"a": -1}}
QREL_FILES = {
    "trec": "1 0 a 2\n1  Q0\t007 0 \n\n2 4.5 a -1\n1 0 a 2\n",
    "trec with tabs": "1\t0\ta\t2\n1\t0\t007\t0\n2\t0\ta\t-1\n",
    "beir": "query-id\tcorpus-id\tscore\n1\ta\t2\n1\t007\t0\n2\ta\t-1\n",
    "no header": "1 a 2\n1 007 0\n2 a -1",
    "data frame": ",doc_id,query_id,relevance\n0,a,1,2.0\n1,007,1,0.0\n2,a,2,-1.0\n",
    "semicolons": '"1";"a";2;;\n"1";"007";0;;\n"2";"a";-1;;\n',
    "json": '{"1": {"a": 2, "007": 0}, "2": {"a": -1}}',
    "jsonl": '{"query-id": 1, "corpus-id": "a", "score": 2}\n'
    '{"query-id": 1, "corpus-id": "007", "score": 0}\n'
    '{"query-id": 2, "corpus-id": "a", "score": "-1"}',
}
SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def file(tmp_path):
    def write(text, saved="plain"):
        (tmp_path / "file").write_bytes(SAVED[saved](text))
        return tmp_path / "file"

    return write


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", QUERY_FILES)
def test_queries(file, form, saved):
    assert read_queries(file(QUERY_FILES[form], saved)) == QUERIES


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", QREL_FILES)
def test_qrels(file, form, saved):
    assert read_qrels(file(QREL_FILES[form], saved)) == QRELS


def test_another_part_of_a_topic(file):
    assert read_queries(file(CLASSIC), "description") == {
        "1": "Which swim at < 5 knots?",
        "2": "Where?",
    }
    with pytest.raises(InputError, match="topic 2 has no narrative"):
        read_queries(file(CLASSIC), "narrative")


def test_a_quote_left_open_stays_in_its_query(file):
    assert read_queries(file('1\t"sea otter\n2\tseal')) == {"1": '"sea otter', "2": "seal"}


def test_a_document_s_id_may_hold_spaces(file):
    assert read_qrels(file("1\tmy paper.pdf\t1")) == {"1": {"my paper.pdf": 1}}


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_queries, "", "holds no queries"),
        (read_queries, "1\totter\n1\tseal", "line 2 gives the id '1' to a second query"),
        (read_queries, "otter\nseal", "line 1 should hold an id and a query"),
        (read_queries, '{"_id": 1, "text": "a"}\n{"_id": 2}', "line 2 should have a key"),
        (read_queries, '{"_id": 1, "text": "a"}\n{"_id"', "line 2"),
        (read_qrels, "1 0 a yes", "line 1 has the grade 'yes'"),
        (read_qrels, "1 0 a 1\n1 0 a 2", "line 2 gives 'a' a second grade"),
        (read_qrels, "1 Q0 a 1 7.5 bm25", "run file"),
    ],
)
def test_bad_input_is_named(file, read, text, cause):
    with pytest.raises(InputError, match=f"file: .*{cause}"):
        read(file(text))
