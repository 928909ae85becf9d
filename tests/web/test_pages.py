import csv
import html
import io
import re
import threading
from urllib.parse import urljoin

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import searchclust
from searchclust import Registry
from searchclust.web import pages, served
from tests.plugin_files import HALVES, write_plugin


def ids_on(reply):
    return re.findall(r'<h3[^>]*><a href="document\?id=([^"]+)', reply.raise_for_status().text)


def follow(client, reply, text):
    (address,) = set(re.findall(rf'href="([^"]+)"[^>]*>\s*{re.escape(text)}', reply.text))
    return client.get(urljoin(str(reply.url), html.unescape(address)))


def test_paging_reaches_every_hit_in_order(client, index):
    reply = client.get("/?q=survey")
    seen = ids_on(reply)
    while ">Next<" in reply.text:
        seen += ids_on(reply := follow(client, reply, "Next"))
    assert seen == [hit.id for hit in index.search("survey").hits]


def test_an_open_folder_shows_its_hits_and_why(client, index):
    folder, reply = index.search("survey").folders[1], client.get("/?q=survey&folder=2")
    assert ids_on(reply) == [hit.id for hit in folder.hits[:20]]
    assert f'<mark class="why">{folder.words[0][0]}</mark>' in reply.text
    assert "<mark>Survey</mark>" in reply.text


@pytest.mark.parametrize(("order", "year"), [("newest", 2019), ("oldest", 2000)])
def test_sorting_by_year(client, index, order, year):
    years = [
        index.get(id_).fields["year"] for id_ in ids_on(client.get(f"/?q=survey&sort={order}"))
    ]
    assert years[0] == year
    assert years == sorted(years, reverse=order == "newest")


def test_a_range_of_years_replaces_the_last(client, index):
    reply = client.get("/?q=survey&filter=year=2001&from=2018&to=")
    assert {index.get(id_).fields["year"] for id_ in ids_on(reply)} == {2018, 2019}
    assert len(ids_on(follow(client, reply, "year: 2018.."))) == 20


def test_a_misspelt_query_is_mended(client):
    reply = client.get("/?q=telescpe")
    assert "Nothing matches" in reply.text
    assert ids_on(follow(client, reply, "telescope"))


def test_a_banned_label_is_gone_until_the_ban_is_lifted(client, index):
    shown = f'dir="auto">{index.search("survey").folders[0].label}</span>'
    banned = follow(client, client.get("/?q=survey&folder=1"), "Ban this label")
    assert shown not in banned.text
    assert shown in follow(client, banned, "Banned:").text


@pytest.mark.parametrize("start", ["q=survey", ""])
def test_chosen_folders_are_regrouped_and_again(client, index, start):
    first = index.search("survey") if start else index.browse()
    chosen = {hit.id for folder in first.folders[:2] for hit in folder.hits}
    reply = client.get(f"/?{start}&pick=1&pick=2")
    assert reply.url.params["gather"] == "1,2"
    again = client.get(f"{reply.url}&pick=1")
    kept = [
        {row["id"] for row in csv.DictReader(io.StringIO(follow(client, page, "CSV").text))}
        for page in (reply, again)
    ]
    assert kept[1] < kept[0] == chosen
    assert follow(client, again, "Regrouped").url == reply.url


@pytest.mark.parametrize("start", ["q=survey&", ""])
def test_downloads_hold_the_open_folder(client, index, start):
    folder = (index.search("survey") if start else index.browse()).folders[0]
    reply = client.get(f"/?{start}folder=1")
    records = re.findall(r"ID  - ([^\r\n]+)", follow(client, reply, "RIS").text)
    assert records == [hit.id for hit in folder.hits]
    assert follow(client, reply, "BibTeX").text.count("\n}") == len(records)


def test_two_algorithms_stand_side_by_side(client, index):
    rival = index.search("survey", algorithm="kmeans", options={"k": 2})
    reply = client.get("/?q=survey&algorithm=stc&vs.algorithm=kmeans&vs.kmeans.k=2&folder=vs.2")
    assert ids_on(reply) == [hit.id for hit in rival.folders[1].hits[:20]]
    assert all(text in reply.text for text in ("Folders by stc", "Folders by kmeans", " shared<"))


def test_a_plugin_gets_controls_from_its_schema(connect, location, tmp_path):
    client = connect(location, plugins=Registry([write_plugin(tmp_path, "own", HALVES)]))
    text = client.get('/?q=survey&algorithm=halves&halves.names=["Left"]&stc.k=0').text
    assert re.search(
        r'name="halves.parts"[^>]*placeholder="2" type="number" step="1" min="1"', text
    )
    assert re.search(r'name="halves.order">\s*<option value="">up</option>\s*<option>down', text)
    assert "Into how many parts." in text
    assert ">Left</span>" in text


def test_search_is_offered_while_the_topics_are_built(client, monkeypatch):
    monkeypatch.setattr(pages, "_PATIENCE", 0)
    go = threading.Event()
    monkeypatch.setattr(served, "topic_tree", lambda *_: go.wait(60) and None)
    page = client.get("/").text
    go.set()
    assert all(text in page for text in ("being worked out", 'name="q"'))


@pytest.mark.parametrize("texts", [[], [""], ["one comet", "two comets"], ["same comet"] * 9])
def test_tiny_collections(connect, tmp_path, texts):
    with searchclust.open(tmp_path / "tiny", create=True) as index:
        index.add({"id": str(n), "text": text} for n, text in enumerate(texts))
    client = connect(tmp_path / "tiny")
    home = client.get("/")
    assert len(ids_on(home) or ids_on(client.get("/?folder=1") if texts else home)) == len(texts)
    for view in ("map", "treemap"):
        assert len(ids_on(client.get(f"/?q=comet&view={view}"))) == sum(map(bool, texts))
    assert client.get("/document?id=0").status_code == (200 if texts else 404)


@pytest.mark.parametrize("sent", ["/library/", "/"], ids=["passed on", "stripped"])
def test_below_a_sub_path(connect, location, sent):
    client = connect(location, root_path="library/")
    reply = client.get(f"{sent}?q=survey")
    addresses = re.findall(r'(?:href|src|action)="([^"#]+)"', reply.text)
    local = [urljoin("/library/", each) for each in addresses if "://" not in each]
    assert local
    assert all(each.startswith("/library/") for each in local)
    assert client.get(f"{sent}static/style.css").status_code == 200
    assert client.get("/library?q=survey").url == "http://localhost/library/?q=survey"
    assert "error" in client.get(f"{sent}api/search").json()


NAMES = """q folder page sort view hits filter ban gather pick from to algorithm refine format
    vs.algorithm kmeans.k max_folders place_all""".split()  # noqa: SIM905
VALUES = [
    "survey",
    "1",
    "1.1",
    "other",
    "vs.1",
    "vs.",
    "vs.other",
    "map",
    "treemap",
    "kmeans",
    "csv",
]
ODD = ["-1", "²", "9" * 5000, "[" * 2000, "year=..", "year=1-1..2", "=", "1,", "\0"]


@settings(
    max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(
    st.sampled_from(["/", "/download", "/api/search"]),
    st.sampled_from([[], [("q", "survey")]]),
    st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from(VALUES + ODD)), max_size=4),
)
def test_no_address_breaks_the_server(client, path, start, pairs):
    assert client.get(path, params=start + pairs).status_code in (200, 400, 404)
