"""What the tests of pages share."""

import csv
import io
import os
import shutil
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

import lxml.html
import pytest


def program(name):
    """The path of a program. Without it the test is skipped, except in CI."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if not path and os.environ.get("CI") != "true":
        pytest.skip(f"{name} is not installed")
    assert path, f"CI needs {name}."
    return path


class Page:
    """A page as a browser without scripts has it."""

    def __init__(self, client, address, status=200):
        self.client, self.reply = client, client.get(address)
        assert self.reply.status_code == status, self.reply.text[-1500:]
        self.url = str(self.reply.url)

    def all(self, path):
        return lxml.html.fromstring(self.reply.text).xpath(path)

    def text(self, path="//main"):
        return " ".join(" ".join(each.text_content() for each in self.all(path)).split())

    def follow(self, text, inside="/"):
        """Opens the first link whose text starts so."""
        links = self.all(f"{inside.rstrip('/')}//a")
        link = next(a for a in links if " ".join(a.text_content().split()).startswith(text))
        return self.open(link.get("href"))

    def open(self, href, status=200):
        return Page(self.client, urljoin(self.url, href), status)

    def submit(self, form, changes, status=200):
        """Sends a form as it stands, with some values changed."""
        [form] = self.all(form)
        blank = {field.name: "" for field in form.xpath(".//input[not(@type='checkbox')]")}
        values = blank | {name: form.fields[name] or "" for name in form.xpath(".//select/@name")}
        for name, value in form.form_values():
            values[name] = value
        return self.open(f"{form.action}?{urlencode(values | changes, doseq=True)}", status)

    @property
    def ids(self):
        hrefs = self.all("//*[@id='hits']//h3/a/@href")
        return [parse_qs(urlsplit(href).query)["id"][0] for href in hrefs]

    @property
    def rows(self):
        """All that the page lists, from its download."""
        return csv_rows(self.follow("CSV").reply.text)


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
