"""Searching and browsing, as a browser without scripts does it."""

import re
import threading
from urllib.parse import quote_plus, urljoin

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import searchclust
from searchclust import Registry
from searchclust.testing import planted_topics
from searchclust.web import served
from searchclust.web.pages import handlers
from tests.plugin_files import HALVES, write_plugin
from tests.web.browsing import Page

SEARCH, YEARS, FOLDERS = "//form[@id='search']", "//form[@class='range']", "//nav//form"
FACETS, CHIPS = "//aside", "//p[@class='narrowings']"


@pytest.fixture
def at(client):
    return lambda address, status=200: Page(client, address, status)


def open_folder(page, id_):
    return page.open(page.all(f"//a[@id='t-{id_}']/@href")[0])


def regroup(page, *ids):
    ticks = [page.all(f"//a[@id='t-{id_}']/../input/@value")[0] for id_ in ids]
    return page.submit(FOLDERS, {"pick": ticks})


def listed(page):
    return [row["id"] for row in page.rows]


def test_paging_reaches_every_match_even_past_those_grouped(at, index):
    page = at("/?q=survey&hits=30")
    seen = page.ids
    while page.all("//a[@rel='next']"):
        seen += (page := page.follow("Next")).ids
    assert seen == [hit.id for hit in index.find("survey").hits]


def test_an_open_folder_shows_its_hits_and_why(at, index):
    folder, page = index.search("survey").folders[1], at("/?q=survey&folder=2")
    assert page.ids == [hit.id for hit in folder.hits[:20]]
    assert f'<mark class="why">{folder.words[0][0]}</mark>' in page.reply.text
    assert "<mark>Survey</mark>" in page.reply.text


@pytest.mark.parametrize("start", ["q=survey&hits=5", "q=survey&folder=1", "folder=1"])
@pytest.mark.parametrize(("order", "end"), [("Newest", max), ("Oldest", min)])
def test_sorting_is_over_all_that_is_listed(at, start, order, end):
    before = at(f"/?{start}")
    page = before.follow(order)
    years = [row["year"] for row in page.rows if row["year"]]
    assert years == sorted(years, reverse=end is max)
    assert years[0] == end(row["year"] for row in before.rows if row["year"])
    assert listed(page)[: len(page.ids)] == page.ids
    assert page.text("//h1") == before.text("//h1")


@pytest.mark.parametrize(
    "start",
    [
        "q=survey&hits=20",
        "q=survey&filter=authors=Author, A.",
        "q=survey&from=2003&to=2009",
        "q=survey&folder=2",
        "q=survey&pick=1&pick=2",
        "q=bread telescope crust",
        "q=survey&passages=true",
        "folder=1",
        "filter=year=2004",
    ],
)
def test_each_count_is_what_its_link_gives(at, start):
    page = at(f"/?{start}")
    links = (
        page.all("//aside//li[position() < 3]/a") + page.all("//nav//a[span[@class='count']]")[:3]
    )
    assert len(links) > 5
    for link in links:
        if link.get("id") != "t-all" or "q=" in start:
            assert len(page.open(link.get("href")).rows) == int(link[-1].text), link.get("href")


def test_a_range_of_years_stays_in_its_boxes_and_the_next_replaces_it(at):
    page = at("/?q=survey").submit(YEARS, {"from": "2017", "to": "2019"}).follow("2019", FACETS)
    assert {row["year"] for row in page.rows} == {"2019"}
    assert page.all(f"{YEARS}/input[not(@type)]/@value") == ["2017", "2019"]
    page = page.submit(YEARS, {"from": "2018", "to": ""})
    assert {row["year"] for row in page.rows} == {"2018", "2019"}
    assert len(page.follow("Year: from 2018").rows) == 120


def test_narrowing_an_open_folder_keeps_it_and_the_others(at):
    before = at("/?q=survey&folder=2")
    page = before.follow("Author, B.", FACETS)
    assert page.text("//h1") == before.text("//h1")
    assert listed(page) == [row["id"] for row in before.rows if "Author, B." in row["authors"]]
    assert listed(page.follow("Authors: Author, B.")) == listed(before)


@pytest.mark.parametrize("start", ["q=survey", "q=survey&folder=1", "folder=1"])
def test_the_full_list_finds_values_and_takes_several(at, start):
    before, form = at(f"/?{start}"), "//main//form"
    values = before.follow("Find more", "//details[@id='facet-authors']")
    assert len(values.all("//ul[@class='values']/li")) > 10
    found = values.submit(form, {"find": "OR, b", "value": "Author, A."})
    assert found.all("//main//input[@name='value']/@value") == ["Author, A.", "Author, B."]
    chosen = ["Author, A.", "Author, B."]
    page = found.submit(form, {"value": chosen, "apply": "1"})
    assert set(listed(page)) == {r["id"] for r in before.rows if r["authors"][:10] in chosen}
    again = page.follow("Find more", "//details[@id='facet-authors']")
    assert again.all("//input[@checked]/@value") == ["Author, A.", "Author, B."]
    promised = int(again.all("//a[span='Author, C.']/span[2]")[0].text)
    assert len(again.follow("Author, C.").rows) == promised > 0


def test_an_empty_list_names_the_filter(at):
    page = at("/?q=survey&from=2010&to=2005")
    assert "runs backwards" in page.text()
    assert len(page.follow("Turn it round").rows) == 36
    page = at("/?q=survey&filter=year=2001").submit(SEARCH, {"q": "调查"})
    assert "Year: 2001" in page.text(CHIPS)
    assert "fewer" not in page.text()
    assert page.follow("With no filter").ids


def test_near_matches_are_marked_and_can_be_left_out(at, index):
    result, page = index.search("bread crust sugar"), at("/?q=bread crust sugar")
    assert 0 < result.exact < result.total
    marks = [bool(hit.xpath(".//*[@class='near']")) for hit in page.all("//li[@class='hit']")]
    assert marks == [not hit.exact for hit in result.hits[:20]]
    assert f"; {result.total - result.exact} are near matches" in page.text()
    exact = page.follow("Keep only the exact")
    assert set(listed(exact)) == {hit.id for hit in result.hits if hit.exact}
    assert len(exact.follow("Exact matches only").rows) == result.total


def test_a_misspelt_query_is_mended(at):
    assert at("/?q=telescpe").follow("telescope", "//p[@class='suggestion']").ids


def test_a_word_typed_in_a_topic_is_sought_there(at, index):
    topic = at("/?folder=1")
    page = topic.submit(SEARCH, {"q": "survey OR 调查 OR markup"})
    assert set(listed(page)) == set(listed(topic))
    assert topic.text("//h1") in page.text(CHIPS)
    assert listed(page.submit(SEARCH, {"q": ""})) == listed(topic)
    assert len(page.follow("In the topic").rows) == len(index)


def test_the_advanced_form_writes_a_query(at, index):
    asked = {"all": "survey", "any": "bread, OR telescope", "none": "crust", "author": "writer 3"}
    page = at("/advanced").submit("//main//form", asked | {"from": "2003", "sort": "oldest"})
    query = "survey (bread OR telescope) -crust authors:writer authors:3 year:>=2003"
    assert listed(page) == [hit.id for hit in index.find(query, sort="oldest").hits] != []


def test_a_pasted_text_finds_documents_like_it(client, index):
    text = "Flour & yeast make a </textarea> loaf."
    html = client.post("/similar", data={"text": text}).raise_for_status().text
    ids = re.findall(r'href="document\?id=([^"&]+)', html)
    assert ids == [quote_plus(hit.id) for hit in index.similar(text=text, hits=20).hits] != []
    assert html.count("</textarea>") == 1


def test_a_banned_label_is_gone_until_the_ban_is_lifted(at, index):
    label, labels = index.search("survey").folders[0].label, "//nav//span[@class='label']/text()"
    banned = at("/?q=survey&folder=1").follow("Ban this label")
    assert label not in banned.all(labels)
    assert label in banned.follow("Banned:").all(labels)


@pytest.mark.parametrize("start", ["q=survey", ""])
def test_chosen_folders_are_regrouped_and_again(at, index, start):
    first = index.search("survey") if start else index.browse()
    page = regroup(at(f"/?{start}"), 1, 2)
    again = regroup(page, 1)
    chosen = {hit.id for folder in first.folders[:2] for hit in folder.hits}
    assert set(listed(again)) < set(listed(page)) == chosen
    assert again.follow("Regrouped").url == page.url


def test_a_regrouping_outlasts_other_choices(at):
    page = regroup(at("/?q=survey&algorithm=stc&ban=bread"), 1, 2)
    changes = [{"algorithm": ""}, {"algorithm": "kmeans"}, {"hits": "5"}, {"max_folders": "1"}]
    for changed in [page.follow("Banned:"), *(page.submit(SEARCH, each) for each in changes)]:
        assert changed.url != page.url
        assert listed(changed) == listed(page)
        assert "changed" not in changed.text()
    assert not page.submit(SEARCH, {"q": "bank"}).all("//a[text()='Regrouped']")


@pytest.mark.parametrize("query", ["bread AND crust", "telesc* year:2001..2015"])
def test_regrouping_marks_the_same_words(at, query):
    def marks(page):
        hits = page.all("//li[@class='hit']")
        marked = (hit.xpath(".//mark[not(@class)]/text()") for hit in hits)
        return dict(zip(page.ids, marked, strict=True))

    page = at(f"/?q={query}&algorithm=kmeans&kmeans.k=2")
    assert marks(regroup(page, 1, 2)).items() <= marks(page).items()


@pytest.mark.parametrize("start", ["q=survey&", "q=survey&algorithm=lingo&sort=newest&", ""])
def test_downloads_are_the_open_folder_as_it_is_shown(at, start):
    page = at(f"/?{start}folder=1")
    ids = listed(page)
    assert ids[:20] == page.ids
    assert len(set(ids)) == len(ids) == int(page.all("//a[@id='t-1']/span[2]")[0].text)
    assert re.findall(r"ID  - ([^\r\n]+)", page.follow("RIS").reply.text) == ids
    assert page.follow("BibTeX").reply.text.count("\n}") == len(ids)
    report = page.follow("HTML")
    assert len(report.all("//ol/li")) == len(ids)
    assert "best" not in report.text("//p[@class='about']")
    assert page.text("//h1").split()[0].strip(",") in report.reply.headers["content-disposition"]


class TestWhenTheIndexChanges:
    @pytest.fixture
    def changing(self, connect, tmp_path):
        with searchclust.open(tmp_path / "changing", create=True) as index:
            index.add({**d, "text": f"{d['text']} Survey."} for d in planted_topics())
            yield index, connect(tmp_path / "changing")

    @pytest.mark.parametrize("start", ["/?q=survey", "/"])
    def test_a_link_opens_its_own_folder_or_says_why_not(self, changing, start):
        index, client = changing
        page = Page(client, start)
        first, last = (open_folder(page, id_) for id_ in (1, 4))
        ticked = regroup(page, 1)
        index.delete(first.ids)
        moved = page.open(last.url)
        assert set(moved.ids) == set(last.ids)
        assert moved.all("//a[@aria-current and starts-with(@id, 't-')]/@id") != ["t-4"]
        for gone in (first, ticked):
            assert "no longer there" in page.open(gone.url).text()
        index.delete(last.ids[:1])
        assert "has changed" in page.open(moved.url).text()

    def test_a_download_is_not_of_another_list(self, changing):
        index, client = changing
        page = Page(client, "/?q=survey")
        index.add(["One more survey."])
        refused = page.follow("CSV")
        assert "Nothing was downloaded" in refused.text()
        assert len(refused.rows) == len(index)


@pytest.mark.parametrize("view", ["treemap", "map"])
def test_two_algorithms_stand_side_by_side(at, index, view):
    rival = index.search("survey", algorithm="kmeans", options={"k": 2})
    page = at(f"/?q=survey&algorithm=stc&vs.algorithm=kmeans&vs.kmeans.k=2&folder=vs.2&view={view}")
    assert page.ids == [hit.id for hit in rival.folders[1].hits[:20]]
    assert "shared" in page.text("//nav[@aria-label='Folders by stc']")
    assert "Folders by kmeans" in page.text(f"//figure[@class='{view}']")
    drawn = page.all(f"//figure[@class='{view}']//a/@href[contains(., 'folder=')]")
    assert drawn
    assert all("folder=vs." in href for href in drawn)


def test_a_plugin_gets_controls_from_its_schema(connect, location, tmp_path):
    client = connect(location, plugins=Registry([write_plugin(tmp_path, "own", HALVES)]))
    page = Page(client, '/?q=survey&algorithm=halves&halves.names=["Left"]&stc.k=0')
    [parts] = page.all("//input[@name='halves.parts']")
    assert [parts.get(name) for name in ("placeholder", "type", "min")] == ["2", "number", "1"]
    assert page.all("//select[@name='halves.order']/option/text()") == ["up", "down"]
    assert "Into how many parts." in page.text(SEARCH)
    assert "Left" in page.text("//nav")


@pytest.mark.parametrize("choice", ["ahc.meaning=.5", "ahc.k=04", "hits=050", "hits=all"])
def test_numbers_are_read_as_people_write_them(at, choice):
    page = at(f"/?q=survey&algorithm=ahc&{choice}")
    assert choice in page.submit(SEARCH, {"q": "bread"}).url


@pytest.mark.parametrize("choice", ["kmeans.k=-3", "kmeans.k=2.5", "max_folders=0", "hits=many"])
def test_a_bad_number_is_pointed_at_and_the_query_is_kept(at, choice):
    page = at(f"/?q=survey&algorithm=kmeans&{choice}", 400)
    assert "takes a whole number, at least 1" in page.text()
    assert page.all("//details[@open]//input[@aria-invalid]/@name") == [choice.partition("=")[0]]
    assert page.submit(SEARCH, {choice.partition("=")[0]: "3"}).text("//h1") == "survey"


def test_no_folders_are_explained(at):
    assert "There are no folders" in at("/?q=survey&algorithm=dbscan&dbscan.radius=.0001").text()


def test_search_is_offered_while_the_topics_are_built(at, monkeypatch):
    monkeypatch.setattr(handlers, "_PATIENCE", 0)
    go = threading.Event()
    monkeypatch.setattr(served, "topic_tree", lambda *_: go.wait(60) and None)
    page = at("/")
    found = page.submit(SEARCH, {"q": "survey"})
    go.set()
    assert "being worked out" in page.text()
    assert page.all("//meta[@http-equiv='refresh']")
    assert found.ids


@pytest.mark.parametrize("texts", [[], [""], ["one comet", "two comets"], ["same comet"] * 9])
def test_tiny_collections(connect, tmp_path, texts):
    with searchclust.open(tmp_path / "tiny", create=True) as index:
        index.add({"id": str(n), "text": text} for n, text in enumerate(texts))
    client = connect(tmp_path / "tiny")
    home = Page(client, "/")
    assert len(home.ids or (home.open("?folder=1") if texts else home).ids) == len(texts)
    for view in ("map", "treemap"):
        assert len(home.open(f"?q=comet&view={view}").ids) == sum(map(bool, texts))
    home.open("document?id=0&q=comet", 200 if texts else 404)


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
    vs.algorithm kmeans.k max_folders place_all was only require within match passages field
    value find id at all lang""".split()  # noqa: SIM905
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
ODD = [
    "-1",
    "²",
    "9" * 5000,
    "[" * 2000,
    "year=..",
    "year=1-1..2",
    "=",
    "1,",
    "\0",
    "1~",
    "1e3",
    "nan",
]
ODD += ["year=[]", "year=[{}]", "year=2001..x", "1;hits=x", "q=survey&gather=9", "self=1"]


@settings(
    max_examples=400, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(
    st.sampled_from(["/", "/", "/download", "/values", "/advanced", "/document", "/api/search"]),
    st.sampled_from([[], [("q", "survey")]]),
    st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from(VALUES + ODD)), max_size=4),
)
def test_no_address_breaks_the_server(client, path, start, pairs):
    assert client.get(path, params=start + pairs).status_code in (200, 400, 404)
