"""The pages and the report in Chromium, against a real server."""

import os
import re
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from searchclust.web.report import to_html
from tests.serving import serving

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium")
    if not path and os.environ.get("CI") != "true":
        pytest.skip("chromium is not on PATH")
    assert path, "CI needs chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def site(location):
    with serving("--index", location) as address:
        yield address


@pytest.fixture
def visit(browser, site):
    """Opens a page. A script's error, a broken policy or a request to elsewhere fails the test."""
    faults = []
    with ExitStack() as stack:

        def visit(address="", **options):
            page = stack.enter_context(browser.new_context(base_url=site, **options)).new_page()
            page.on("pageerror", faults.append)
            page.on("console", lambda m: "status of 4" in m.text or faults.append(m.text))
            page.on("request", lambda r: r.url.startswith((site, "file:")) or faults.append(r.url))
            page.goto(address or site)
            return page

        yield visit
    assert not faults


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
    for _ in ("Search", "Options", "All results", "the first folder"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(folder.label)
    expect(page.locator("#t-1")).to_be_focused()
    expect(page.get_by_role("status")).to_contain_text(folder.label)
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    expect(page.locator("#t-all .count")).to_have_text(str(len(folder.hits)))


def test_pictures_are_clickable(visit, index):
    page, result = visit("?q=survey&view=treemap"), index.search("survey")
    page.locator(".tile").first.click()
    expect(page.locator("h1")).to_have_text(result.folders[0].label)
    page.get_by_role("link", name="Map", exact=True).click()
    expect(page.locator("circle:not(.faint)")).to_have_count(len(result.folders[0].hits))
    page.locator(".map text").nth(1).click()
    expect(page).not_to_have_url(re.compile("folder=1"))
    page.locator("circle").last.dispatch_event("click")
    expect(page.locator("h1")).to_have_text(result.hits[-1].title)


def test_the_picker_brings_an_algorithms_options(visit):
    page = visit("?q=survey")
    page.get_by_text("Options").click()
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
    for address in ("", "?q=调查&folder=1", "?q=survey&view=map&vs.algorithm=stc", "docs", "x/y"):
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
        expect(page.locator("main h2:visible")).to_have_text(folder.label)
        page.go_back()
