"""Saved folders over HTTP, on the page, and in a browser."""

import re
from urllib.parse import urlencode

import msgspec
import pytest
from playwright.sync_api import expect

import searchclust
from searchclust.web.saved import schemas
from tests.reviews import TOPICS, home, ids, papers
from tests.serving import server
from tests.web.browsing import Page
from tests.web.conftest import SCRIPT

SECRET = "only-for-these-tests"
BEARER = {"authorization": f"Bearer {SECRET}"}
RENAME = {"name": "review", "revision": 1, "action": "rename", "folder": "1", "label": "Mine"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def own(path):
    """An index with the saved folders "review"."""
    with searchclust.open(path, create=True) as index:
        index.add(papers(range(12), TOPICS[:3]))
        index.save("review", index.search("survey"))
        yield index


@pytest.fixture
def reader(connect, own, path):
    return connect(path, edit_secret=SECRET)


@pytest.fixture
def editor(connect, own, path):
    client = connect(path, edit_secret=SECRET)
    assert SECRET not in str(client.get(f"/edit?key={SECRET}").url)
    return client


def token_of(editor):
    return Page(editor, "/saved").all("//input[@name='token']/@value")[0]


def test_a_server_only_reads_by_default(connect, own, path):
    client = connect(path)
    for key in "", "None":
        assert client.get(f"/edit?key={key}").status_code == 403
        headers = {"authorization": f"Bearer {key}".strip()}
        assert client.post("/api/saved/edit", json=RENAME, headers=headers).status_code == 403
    assert client.post("/saved?name=review", data=RENAME).status_code == 403
    assert "Save these" not in client.get("/?q=survey").text


@pytest.mark.parametrize(
    "address",
    ["/saved", "/api/saved/folders", "/api/saved/summary", "/api/saved/export"],
)
def test_a_reader_cannot_tell_unpublished_folders_from_none(reader, own, address):
    own.save("tree", own.browse()).publish()
    private, absent = (reader.get(address, params={"name": name}) for name in ("review", "absent"))
    assert private.status_code == absent.status_code == 404
    assert private.text == absent.text.replace("absent", "review")
    assert [each["name"] for each in reader.get("/api/saved").json()["saved"]] == ["tree"]


def test_an_edit_needs_the_secret_and_this_sites_own_page(reader, editor, own):
    form = RENAME | {"token": token_of(editor)}
    refused = [
        reader.get("/edit?key=wrong"),
        reader.post("/api/saved/edit", json=RENAME, headers={"authorization": "Bearer wrong"}),
        reader.post("/saved?name=review", data=form),
        editor.post("/api/saved/edit", json=RENAME),  # a cookie is not enough
        editor.post("/saved?name=review", data=RENAME),
        editor.post("/saved?name=review", data=form, headers={"sec-fetch-site": "same-site"}),
        editor.post("/saved?name=review", data=form, headers={"origin": "https://example.org"}),
    ]
    assert [reply.status_code for reply in refused] == [403] * len(refused)
    assert own.saved("review").revision == 1
    reply = editor.post("/saved?name=review", data=form, headers={"origin": "http://localhost"})
    assert "Renamed a folder to “Mine”" in reply.text


def test_a_program_saves_edits_refreshes_and_imports(reader, own):
    def post(path, status=200, **body):
        reply = reader.post(f"/api/saved{path}", json=body, headers=BEARER)
        assert reply.status_code == status, reply.text
        return reply.json()

    def get(path, **asked):
        return reader.get(f"/api/saved/{path}", params={"name": "b"} | asked, headers=BEARER)

    msgspec.convert(post("", name="b", q="survey", filters={"year": "2003.."}), schemas.SavedInfo)
    added = post("/edit", name="b", revision=1, action="add", label="Mine", ids=["baking-3"])
    assert "revision" in post("/edit", 400, name="b", action="delete", folder="1")["error"]
    post("/edit", 409, name="b", revision=1, action="exclude", ids=["baking-3"])
    own.add(papers([12], ["baking"]))
    assert post("/edit", name="b", action="refresh")["new"] == ["baking-12"]
    data = get("folders").json()
    assert data.keys() == schemas.SavedData.__annotations__.keys()
    assert (data["total"], data["folders"][-1]["id"]) == (28, added["folders"][0])
    assert get("summary").json()["rows"][-1]["label"] == "Mine"
    assert "KW  - Mine" in get("export", format="ris").text
    assert post("/import", file=get("export").json(), name="c")["hits"] == 28


def test_the_published_tree_is_the_home_page_and_takes_in_new_documents(reader, own):
    saved = own.save("Our shelves", own.browse())
    bread = home(saved, "baking-0").id
    saved.rename(bread, SCRIPT)
    saved.exclude(["baking-1"])
    saved.publish()
    own.add(papers([12], ["baking"]))
    own.delete(["baking-2"])
    front = Page(reader, "/")
    assert front.text("//h1") == "Our shelves"
    assert not front.all("//form[@method='post'] | //img")
    expected = {f"baking-{number}" for number in (0, *range(3, 13))}
    folder = front.follow(SCRIPT, "//nav")
    assert set(folder.ids) == {row["id"] for row in folder.rows} == expected
    assert folder.submit("//form[@action='saved']", {"find": "year:2003"}).ids == ["baking-3"]
    asked = urlencode({"name": saved.name})
    assert not re.search(r'baking-[12]"', reader.get(f"/api/saved/folders?{asked}").text)
    assert reader.get(f"/api/saved/export?{asked}").status_code == 403
    assert own.saved(saved.name).revision == saved.revision
    saved.unpublish()
    assert Page(reader, "/").text("//h1") == "Browse the collection"


def test_a_clash_is_shown_with_what_was_typed(editor, own):
    form = RENAME | {"token": token_of(editor)}
    own.saved("review").rename("1", "Theirs")
    reply = editor.post("/saved?name=review&folder=1", data=form, headers={"accept-language": "zh"})
    assert reply.status_code == 409
    assert "其他人刚刚修改了分组“Theirs”" in reply.text
    assert 'value="Mine"' in reply.text


def test_an_address_outlasts_a_merge(editor, own):
    own.saved("review").merge(["1", "3"], "Both")
    assert Page(editor, "/saved?name=review&folder=3").text("//h1") == "Both"


def test_the_page_saves_topics_and_says_if_a_name_is_taken(editor, own):
    form = {"token": token_of(editor), "action": "save", "was": "filter=year%3D2003"}
    assert "already saved" in editor.post("/saved", data=form | {"name": "review"}).text
    editor.post("/saved", data=form | {"name": "2003"})
    own.add(papers([3, 4], ["banking"]))
    assert ids(own.saved("2003").refresh()) == {"banking-3"}


@pytest.fixture
def editing(own, path, visit):
    """A browser that has followed the secret link."""
    with server("--index", path, "--edit") as (address, process):
        link = re.search(r"http\S+", process.stderr.readline())[0]
        page = visit(link, address)
        yield page
        page.close()  # before the server stops, or a late request would fail


def test_a_review_in_a_browser(editing, own):
    page, done = editing, editing.locator("#done")
    page.goto("./?q=survey")
    page.get_by_text("Save these folders").click()
    page.get_by_label("Name").fill("mine")
    page.keyboard.press("Enter")
    expect(done).to_contain_text("Saved.")

    first = page.locator(".editable input").first.get_attribute("value")
    page.locator(".editable").first.drag_to(page.locator("#t-other"))
    expect(done).to_have_text("Hits moved: 1")
    assert ids(own.saved("mine").other) == {first}
    page.locator("#t-2").drag_to(page.locator("#t-1"))
    expect(done).to_contain_text("Moved “")
    assert [folder.id for folder in own.saved("mine").folder("1").folders] == ["2"]
    page.keyboard.press("Control+z")
    expect(done).to_have_text("Undone.")

    for key in "j", "j", "x", "j", "x", "m", "End", "Enter":
        page.keyboard.press(key)
    expect(done).to_have_text("Hits moved: 2")
    expect(page.locator(".editable input:focus")).to_have_count(1)
    assert len(own.saved("mine").other) == 3
    page.keyboard.press("Delete")
    expect(done).to_have_text("Hits excluded: 1")

    own.add(papers(range(12, 18)))
    page.get_by_role("button", name="Refresh").click()
    expect(done).to_have_text("New hits filed: 24")
    page.get_by_role("button", name="Make this folder").click()
    page.get_by_text("Edit this folder").click()
    page.locator("#edit-folder").get_by_label("Label").fill("Money")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Money")
    with page.expect_download() as download:
        page.get_by_role("link", name="RIS", exact=True).click()
    assert download.value.path().read_text(encoding="utf-8").count("KW  - Money") == 6


def test_a_browser_imports_a_file_and_adds_a_folder_from_ticked_hits(editing, own, tmp_path):
    page, file = editing, tmp_path / "review.json"
    file.write_text(own.saved("review").export(), encoding="utf-8")
    page.get_by_label("Exported JSON file").set_input_files(file)
    page.get_by_label("Name").fill("copy")
    page.get_by_role("button", name="Import").click()
    expect(page.locator("h1")).to_have_text("copy")
    example = page.locator(".editable input").first.get_attribute("value")
    page.locator(".editable input").first.check()
    page.get_by_text("New folder").click()
    page.get_by_label("Bring in no other hits").check()
    page.get_by_label("Label").fill("Mine")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Mine")
    assert ids(own.saved("copy").folder("Mine").hits) == {example}
