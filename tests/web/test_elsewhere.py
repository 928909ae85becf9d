"""The main paths in Firefox, and behind nginx under a sub-path."""

import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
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


@contextmanager
def nginx(folder, upstream):
    """Gives the address at which it passes requests on."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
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


def test_in_firefox(playwright, site, index):
    path = program("firefox-esr")
    # Playwright drives a Firefox that is not its own through WebDriver BiDi.
    with playwright.firefox.launch(executable_path=path, channel="moz-firefox") as firefox:
        media = dict.fromkeys(
            ("color_scheme", "reduced_motion", "forced_colors", "contrast"), "null"
        )
        page = firefox.new_page(viewport={"width": 1400, "height": 900}, **media)
        page.goto(site)
        take_the_main_paths(page, index)


@pytest.mark.parametrize("ending", ["", "/"], ids=["passed on", "stripped"])
def test_behind_nginx(visit, location, index, tmp_path, ending):
    program("nginx")
    with (
        serving("--index", location, "--root-path", "/catalogue") as served,
        nginx(tmp_path, urlsplit(served).netloc + ending) as site,
    ):
        take_the_main_paths(visit(site=site, viewport={"width": 1400, "height": 900}), index)
