"""The pages and the report in Chromium, against a real server."""

import re
from urllib.parse import quote

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from searchclust.web.report import to_html
from tests.serving import serving

SCREENS = [
    "",
    "?folder=1",
    "?q=调查&folder=1",
    "?q=bread crust sugar&view=treemap&filter=year=2001..2015",
    "?q=survey&view=map&vs.algorithm=stc&folder=1",
    "?q=survey&hits=0",
    "?q=survey&filter=year=1066",
    "values?field=authors&was=q%3Dsurvey",
    "advanced",
    "similar",
    "document?id=baking-1&q=bread",
    "docs",
    "x/y",
]


def titles(page):
    return page.locator(".hit h3:visible")


@pytest.mark.parametrize("script", [True, False], ids=["script", "no script"])
def test_search_open_a_folder_and_go_back(visit, index, script):
    page, result = visit(java_script_enabled=script), index.search("survey")
    page.get_by_role("searchbox").fill("survey")
    page.get_by_role("button", name="Search").click()
    expect(titles(page)).to_have_text([hit.title for hit in result.hits[:20]])
    page.locator("#t-2").click()
    expect(titles(page)).to_have_text([hit.title for hit in result.folders[1].hits[:20]])
    page.reload()
    expect(page.locator("h1")).to_have_text(result.folders[1].label)
    page.go_back()
    expect(page.locator("h1")).to_have_text("survey")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Browse the collection")


def test_the_keyboard_is_enough(visit, index):
    page, folder = visit(), index.search("survey").folders[0]
    page.keyboard.type("/survey\n")
    expect(page.locator("h1")).to_have_text("survey")
    for _ in ("Search", "Options", "Advanced", "中文", "All results", "the first folder"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(folder.label)
    expect(page.locator("#t-1")).to_be_focused()
    expect(page.get_by_role("status")).to_contain_text(folder.label)
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    expect(page.locator("#t-all .count")).to_have_text(str(len(folder.hits)))


def test_skip_links_lead_from_a_folder_to_the_next_page(visit):
    page = visit("?q=survey&folder=1")
    page.locator("#t-1").focus()
    for key in ("Tab", "Tab", "Enter", "Tab", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".pager [aria-current]")).to_have_text("2")


def test_ticks_outlast_opening_a_folder(visit):
    page = visit("?q=survey")
    page.locator("#t-2 + input").check()
    page.locator("#t-3").click()
    expect(page.locator("#t-3")).to_have_attribute("aria-current", "true")
    expect(page.locator("#t-2 + input")).to_be_checked()


def test_the_waiting_page_shows_the_topics_without_disturbing_the_reader(visit, site):
    page = visit("docs")
    waiting = page.content().replace('<main id="main"', '<main id="main" data-waiting')
    page.route(site, lambda route: route.fulfill(body=waiting, content_type="text/html"), times=1)
    page.goto(site)
    page.locator("#q").fill("half a wor")
    expect(page.locator("h1")).to_have_text("Browse the collection")
    expect(page.locator("#q")).to_have_value("half a wor")
    expect(page.locator("#q")).to_be_focused()


def test_the_tree_scrolls_to_the_open_topic(visit, index):
    last = index.browse().folders[-1].id
    page = visit(f"?folder={last}", viewport={"width": 390, "height": 740})
    expect(page.locator(f"#t-{last}")).to_be_in_viewport()


def test_a_bad_option_is_shown_when_it_stops_a_search(visit):
    page = visit("?q=survey&algorithm=kmeans")
    page.get_by_text("Options", exact=True).click()
    page.locator("[name='kmeans.k']").fill("-3")
    page.get_by_role("searchbox").click()
    page.keyboard.press("Enter")
    expect(page.locator("[name='kmeans.k']")).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type("2\n")
    expect(page.locator(".about")).to_contain_text("in 2 folders")


def test_a_completion_is_chosen_by_keyboard(visit):
    page = visit()
    page.keyboard.type("/author, b")
    expect(page.locator("#completions span")).to_have_text(["Author, B."])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#t-all .count")).to_have_text("40")


def test_completions_leave_an_input_method_alone(visit, index):
    page, asked = visit(), []
    word = index.get("zh/baking-1").title[:2]
    page.on("request", lambda request: asked.append(request.url))
    page.clock.install()
    page.get_by_role("searchbox").click()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "br", "selectionStart": 2, "selectionEnd": 2})
    page.clock.run_for(1000)
    keyboard.send("Input.insertText", {"text": word})
    expect(page.locator("#completions li").first).to_contain_text(word)
    assert [url.rpartition("=")[2] for url in asked if "api/" in url] == [quote(word)]
    expect(page.get_by_role("searchbox")).to_have_value(word)


def test_stepping_brings_each_match_into_view(visit, shelf):
    phone = {"width": 390, "height": 740}
    with serving("--index", shelf) as site, visit("?q=heron+eel", site, viewport=phone) as page:
        titles(page).get_by_role("link").first.click()
        for step in ("Match 2 of 5", "Match 3 of 5", "Match 4 of 5", "Match 5 of 5"):
            if not step.startswith("Match 2"):
                page.get_by_role("link", name="Next match").click()
            expect(page.locator("#match-count")).to_have_text(step)
            expect(page.locator("#match")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("width", "colours", "locale"), [(390, "dark", "zh"), (1400, "light", "en")]
)
def test_axe_finds_no_serious_fault(visit, width, colours, locale):
    size = {"width": width, "height": 800}
    page = visit(viewport=size, color_scheme=colours, locale=locale)
    for address in SCREENS:
        page.goto(f"./{address}")
        faults = Axe().run(page, options={"preload": False}).response["violations"]
        serious = [fault for fault in faults if fault["impact"] in ("serious", "critical")]
        assert [(address, fault["id"], fault["nodes"][0]["html"]) for fault in serious] == []


def test_pictures_are_clickable(visit, index):
    page, result = visit("?q=survey&view=treemap"), index.search("survey")
    page.locator(".tile").first.click()
    expect(page.locator("h1")).to_have_text(result.folders[0].label)
    page.get_by_role("link", name="Map", exact=True).click()
    expect(page.locator("circle:not(.faint)")).to_have_count(len(result.folders[0].hits))
    page.locator(".map text").nth(1).click()
    expect(page).not_to_have_url(re.compile("folder=1"))
    page.locator("circle").last.click()
    expect(page.locator("h1")).to_have_text(result.hits[-1].title)


def test_the_picker_brings_an_algorithms_options(visit):
    page = visit("?q=survey")
    page.get_by_text("Options", exact=True).click()
    page.locator("[name=algorithm]:visible").select_option("kmeans")
    page.locator("[name='kmeans.k']:visible").fill("2")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".about")).to_contain_text("in 2 folders")


def test_a_facet_narrows_and_an_error_can_be_left(visit):
    page = visit("?q=survey")
    page.get_by_role("link", name="Author, B.").click()
    expect(page.locator("#t-all .count")).to_have_text("40")
    page.get_by_role("searchbox").fill("x " * 20_000)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("limit")
    page.go_back()
    expect(page.locator("#t-all .count")).to_have_text("40")


@pytest.mark.parametrize("colours", ["light", "dark"])
def test_nothing_overflows_a_phone(visit, colours):
    page = visit(viewport={"width": 360, "height": 740}, color_scheme=colours)
    for address in SCREENS:
        page.goto(f"./{address}")
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_markup_stays_text_even_with_no_policy(visit, index, tmp_path):
    report = tmp_path / "report.html"
    report.write_text(to_html(index.search("markup")), encoding="utf-8")
    document = visit("?q=markup", bypass_csp=True)
    titles(document).get_by_role("link").click()
    expect(document.locator("h1")).to_contain_text("<script>")
    others = (visit(address, bypass_csp=True) for address in ("?q=markup", report.as_uri()))
    for page in (document, *others):
        expect(page.locator("main")).to_contain_text("<script>window.ran=1</script>")
        assert page.evaluate("window.ran") is None
        expect(page.locator("img, [href^=javascript]")).to_have_count(0)


def test_the_report_opens_folders_by_itself(visit, index, tmp_path):
    result, report = index.search("survey", algorithm="ahc"), tmp_path / "report.html"
    report.write_text(to_html(result), encoding="utf-8")
    page = visit(report.as_uri(), java_script_enabled=False)
    expect(titles(page)).to_have_count(len(result.hits))
    for folder in (result.folders[1], result.folders[0].folders[0]):
        page.locator(f".chip[href='#f{folder.id}']:visible").first.click()
        expect(titles(page)).to_have_text([hit.title for hit in folder.hits])
        expect(page.locator(".opened h2:visible")).to_have_text(folder.label)
        page.go_back()
