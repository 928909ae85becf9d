"""Reads content as a file of a given name."""

from searchclust.reading import Report, read_documents
from tests.sample_files import write


def read(path, content, **options):
    """The documents of a file that has no problems."""
    return list(read_documents([write(path, content)], **options))


def attempt(path, content, **options):
    """The documents of a file, and its problems as one string."""
    report = Report()
    documents = read(path, content, report=report, **options)
    return documents, "\n".join(map(str, report.problems))


def essentials(documents):
    return [(d.title, d.text, d.values("authors"), d.fields.get("year")) for d in documents]
