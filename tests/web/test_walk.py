"""A seeded walk over the links and forms of the pages, in Chromium.

At each step no error appears, a count equals what its link gives, and no choice is lost unless the
step is one that removes it.
"""

import random
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.web.browsing import csv_rows

STEPS = 40
QUERIES = ["survey", "survey OR 调查", "bread crust sugar", "bank OR telesc*", ""]
CONDITIONS = {"filter", "require", "only"}
# Links by their selector, and the parameters that following one may take away or replace.
LINKS = {
    ".side .row a": {"folder"},
    ".tile, .legend a, .hit .chip": {"folder"},
    ".side .all": {"folder"},
    ".facets a.value": set(),
    "[id^=view-]": {"view"},
    "[id^=sort-]": {"sort"},
    ".pager a": set(),
    ".about a": {"folder", "hits", "match"},
}


def choices(page):
    """The address's parameters. A condition is the same whichever parameter holds it."""
    pairs = parse_qsl(urlsplit(page.url).query)
    return {("filter" if name in CONDITIONS else name, value) for name, value in pairs}


def settle(page, act):
    page.evaluate("document.querySelector('main').id = 'old'")
    act()
    expect(page.locator("#main")).to_be_attached()
    page.wait_for_load_state()


def click(page, link):
    """Also works for a link in a closed part of the tree. Gives the count that it showed."""
    count = link.locator(".count")
    promised = int(count.text_content().replace(",", "")) if count.count() else None
    settle(page, lambda: link.dispatch_event("click"))
    return promised


def any_of(page, chance, selector):
    found = page.locator(selector)
    return found.nth(chance.randrange(found.count())) if found.count() else None


def follow_link(page, chance):
    selector = chance.choice(list(LINKS))
    link = any_of(page, chance, selector)
    return link and (LINKS[selector], click(page, link))


def remove_chip(page, chance):
    if chip := any_of(page, chance, ".undo"):
        before = choices(page)
        click(page, chip)
        removed = [name for name, _ in before - choices(page) if name not in ("folder", "page")]
        assert len(removed) <= 1
        return {*removed, "folder"}, None
    return None


def search(page, chance):
    page.locator("#q").fill(chance.choice(QUERIES))
    in_topic = {name for name, _ in choices(page)} & {"q", "folder", "gather"} == {"folder"}
    settle(page, lambda: page.locator("#q").press("Enter"))
    assert not in_topic or "within=" in page.url or "folder=" in page.url
    emptied = {"within"} if not page.locator("#q").input_value() else set()
    return {"q", "folder", "gather"} | emptied, None


def set_option(page, chance):
    name, value = chance.choice([("max_folders", "3"), ("max_folders", ""), ("hits", "50")])
    page.locator("#options summary").click()
    page.locator(f"[name={name}]").fill(value)
    settle(page, page.locator("#apply").click)
    return {name, "folder"}, None


def set_algorithm(page, chance):
    page.locator("#options summary").click()
    value = chance.choice(["", "kmeans", "stc"])
    settle(page, lambda: page.locator("[name=algorithm]").select_option(value))
    page.keyboard.press("Escape")
    return {"algorithm", "folder"}, None


def set_years(page, chance):
    if page.locator("[name=from]:visible").count():
        before = {pair for pair in choices(page) if not pair[1].startswith("year=")}
        page.locator("[name=from]").fill(str(chance.randrange(1998, 2012)))
        settle(page, lambda: page.locator("[name=to]").press("Enter"))
        assert {name for name, _ in before - choices(page)} <= {"page"}
        return {"filter"}, None
    return None


def regroup(page, chance):
    if (box := any_of(page, chance, "[name=pick]:visible")) and page.url.count("gather=") < 3:
        for ticked in page.locator("[name=pick]:checked").all():
            ticked.evaluate("box => box.checked = false")
        box.check()
        promised = int(box.locator("..").locator(".count").text_content())
        settle(page, page.locator("#regroup").click)
        return {"folder"}, promised
    return None


def choose_value(page, chance):
    if more := any_of(page, chance, ".facets .more"):
        click(page, more)
        return {"filter"}, click(page, any_of(page, chance, "a.value"))
    return None


def listed(page):
    """How many hits the page lists, counted in its download. The front page lists none."""
    if not page.locator(".hit").count():
        return None if page.locator(".treemap").count() else 0
    link = page.get_by_role("link", name="CSV", exact=True).evaluate("link => link.href")
    rows = csv_rows(page.request.get(link).text())
    assert page.locator(".hit").count() <= len(rows)
    return len(rows)


@pytest.mark.parametrize(("seed", "start"), [(1, ""), (2, "?q=survey"), (3, "?q=survey&hits=60")])
def test_a_random_walk_keeps_counts_and_choices(visit, seed, start):
    chance, page = random.Random(seed), visit(start, viewport={"width": 1400, "height": 900})
    moves = [follow_link] * 8 + [remove_chip] * 2
    moves += [search, set_option, set_algorithm, set_years, regroup, choose_value]
    steps = counts = 0
    while steps < STEPS:
        move, address, before = chance.choice(moves), page.url, choices(page)
        if not (outcome := move(page, chance)):
            continue
        (may_lose, promised), step = outcome, f"{move.__name__} from {address} to {page.url}"
        assert not page.locator("[role=alert], .changed").count(), step
        assert {name for name, _ in before - choices(page)} <= may_lose | {"page"}, step
        if promised is not None and (count := listed(page)) is not None:
            assert count == promised, step
            counts += 1
        steps += 1
    assert counts >= 5
