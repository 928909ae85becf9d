"""The main paths in Firefox, and behind nginx under a sub-path."""

import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from marionette_driver import Wait
from marionette_driver.errors import JavascriptException
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

from tests.serving import serving
from tests.web.browsing import csv_rows, program

NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    {temporary}
    server {{
        listen 127.0.0.1:{port};
        location /catalogue/ {{
            proxy_pass http://{upstream};
            proxy_set_header Host $http_host;
        }}
    }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def nginx(folder, upstream):
    """Gives the address at which it passes requests on."""
    port = free_port()
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    settings = NGINX.format(port=port, upstream=upstream, temporary=temporary)
    (folder / "nginx.conf").write_text(settings)
    command = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            while not (folder / "nginx.pid").exists():  # it is written once nginx listens
                assert process.poll() is None
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/catalogue/"
        finally:
            process.terminate()


def take_the_main_paths(page, index):
    folder = index.search("survey").folders[1]
    expect(page.locator("h1")).to_have_text("Browse the collection")
    page.locator("#q").press_sequentially("author, b")
    expect(page.locator("#completions span")).to_have_text(["Author, B."])
    page.locator("#q").fill("survey")
    page.locator("#q").press("Enter")
    expect(page.locator("h1")).to_have_text("survey")
    page.locator("#view-treemap").click()
    page.locator(".tile").nth(1).click()
    expect(page.locator(".hit h3")).to_have_text([hit.title for hit in folder.hits[:20]])

    page.locator("#facet-authors .more").click()
    page.get_by_label("Author, B.").check()
    page.locator("#choose").click()
    expect(page.locator(".undo")).to_have_text("Authors: Author, B.")
    file = page.evaluate("fetch(document.querySelector('.downloads a').href).then(r => r.text())")
    wanted = [hit.id for hit in folder.hits if "Author, B." in hit.fields["authors"]]
    assert [row["id"] for row in csv_rows(file)] == wanted

    page.locator("#t-2 + input").check()
    page.locator("#regroup").click()
    expect(page.locator(".undo").last).to_have_text("Regrouped")
    page.locator(".hit h3 a").first.click()
    expect(page.locator("#match")).to_have_text("Survey")
    page.locator("#language-zh").click()
    expect(page.locator("#go")).to_have_text("搜索")
    page.locator("#topic a").first.click()
    expect(page.locator("#t-all .label")).to_have_text("全部文献")


@pytest.fixture
def firefox(tmp_path):
    """Playwright drives only its own build of Firefox, so this one takes Mozilla's driver."""
    options = {"headless": True, "port": free_port(), "gecko_log": str(tmp_path / "log")}
    driver = Marionette(bin=program("firefox-esr"), workspace=str(tmp_path), **options)
    try:
        driver.start_session()
        driver.set_window_rect(width=1400, height=900)
        yield driver
    finally:
        driver.cleanup()


def test_in_firefox(firefox, site, index):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def shows(selector, text):
        script = "return document.querySelector(arguments[0])?.textContent"
        waiting = Wait(firefox, 60, ignored_exceptions=JavascriptException)
        waiting.until(lambda _: firefox.execute_script(script, [selector]) == text, message=text)

    folder = index.search("survey").folders[1]
    firefox.navigate(site)
    find("#q").send_keys("author, b")
    shows("#completions span", "Author, B.")
    find("#completions span").click()
    shows("#t-all .count", "40")

    firefox.navigate(f"{site}?q=survey&view=treemap")
    find("foreignObject:nth-child(2) .tile").click()
    shows("h1", folder.label)
    find("#facet-authors a.value").click()
    shows(".undo", f"Authors: {folder.facets['authors'][0][0]}")
    find("#view-map").click()
    shows("#view-map[aria-current]", "Map")
    assert (
        len(firefox.find_elements("css selector", "circle:not(.faint)"))
        == (folder.facets["authors"][0][1])
    )
    find("#t-2 + input").click()
    find("#regroup").click()
    shows(".undo:last-child", "Regrouped")
    find(".hit h3 a").click()
    shows("#match", "Survey")
    find("#language-zh").click()
    shows("#go", "搜索")


@pytest.mark.parametrize("ending", ["", "/"], ids=["passed on", "stripped"])
def test_behind_nginx(visit, location, index, tmp_path, ending):
    program("nginx")
    with (
        serving("--index", location, "--root-path", "/catalogue") as served,
        nginx(tmp_path, urlsplit(served).netloc + ending) as site,
        visit(site=site, viewport={"width": 1400, "height": 900}) as page,
    ):
        take_the_main_paths(page, index)
