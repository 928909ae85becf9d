"""Each way to search, and each thing to do with a result, in a small index and in a large one."""

import shutil
from itertools import count
from urllib.parse import urlencode

import pandas

import searchclust
from tests.benchmarks import table
from tests.benchmarks.library import PROGRAM, ROUNDS
from tests.index.whoosh import stored_format

SMALL, PAGES = 300, 100  # documents in the small index, and in each book that is made of them
OTHER_LANGUAGE = {
    "English": ["机器翻译", "情感分析", "语音识别", "问答系统", "语言模型", "文本摘要"],
    "Chinese": ["football", "university", "stock market", "medicine", "tourism", "software"],
}


def features(library):
    is_english = library.language == "English"
    small = [library.with_documents(library.sample(SMALL, 0))] if is_english else []
    for each in *small, library:
        each.index.browse()  # `within` and completions need the tree of topics
        with each.serve() as served:
            searches(each, served)
            look_ups(each, served)
            saved_folders(each, served)
        results(each)
    books(library)
    migration(library)


def through_all(name, library, served, call, path, arguments=None):
    """`call`, `path` and the CLI's `arguments`, if it has the feature, take a round's number."""
    table.library(name, library.name, call, rounds=3)
    if arguments and library.language == "English":  # Chinese only adds its start-up
        table.cli(name, library.name, lambda n: library.command(*arguments(n)), rounds=1)
    table.http(name, library.name, lambda n: served.ask(*path(n)), served.id, rounds=3)


def search(name, library, served, queries, **choices):
    flags = [f"--{key}" if value is True else f"--{key}={value}" for key, value in choices.items()]
    in_url = {key: str(value).lower() for key, value in choices.items()}
    through_all(
        name,
        library,
        served,
        lambda n: library.index.search(queries[n], **choices).to_dict(),
        lambda n: [f"/api/search?{urlencode({'q': queries[n], **in_url})}"],
        lambda n: ["search", queries[n], *flags],
    )


def searches(library, served):
    words = library.words[20:]
    seldom_together = [" ".join(words[100 + n :: 40]) for n in range(ROUNDS)]
    search("question", library, served, library.questions)
    search("near matches", library, served, seldom_together)
    search("other language", library, served, OTHER_LANGUAGE[library.language])
    search("newest first", library, served, words, sort="newest")
    search("within a topic", library, served, words, within="1")


def look_ups(library, served):
    index, words = library.index, library.words[20:]
    texts = [document["text"][:1000] for document in library.sample(ROUNDS, 0)]
    through_all(
        "similar to a text",
        library,
        served,
        lambda n: index.similar(text=texts[n]).to_dict(),
        lambda n: ["/api/similar", {"text": texts[n]}],
        lambda n: ["similar", f"--text={texts[n]}"],
    )
    through_all(
        "completions",
        library,
        served,
        lambda n: index.complete(words[n][:4]),
        lambda n: [f"/api/complete?{urlencode({'q': words[n][:4]})}"],
    )
    field = "authors" if library.language == "English" else "label"
    through_all(
        "a facet's values",
        library,
        served,
        lambda n: index.find(words[n]).facet(field),
        lambda n: [f"/api/values?{urlencode({'q': words[n], 'field': field})}"],
        lambda n: ["search", words[n], "--facet", field],
    )


def saved_folders(library, served):
    index, words, names = library.index, library.words, map("review {}".format, count())
    through_all(
        "save folders",
        library,
        served,
        lambda n: index.save(next(names), index.search(words[n])),
        lambda n: ["/api/saved", {"name": next(names), "q": words[n]}],
        lambda n: ["saved", "save", next(names), words[n]],
    )
    name = "review 0"
    through_all(
        "open saved folders",
        library,
        served,
        lambda _: index.saved(name).to_dict(),
        lambda _: [f"/api/saved/folders?{urlencode({'name': name})}"],
        lambda _: ["saved", "show", name],
    )
    through_all(
        "refresh, nothing new",
        library,
        served,
        lambda _: index.saved(name).refresh(),
        lambda _: ["/api/saved/edit", {"name": name, "action": "refresh"}],
        lambda _: ["saved", "refresh", name],
    )
    table.library(
        "add a saved folder", library.name, lambda n: index.saved(name).add_folder(words[50 + n])
    )


def results(library):
    size = min(len(library.documents) // 3, 1000)
    given, queries = f"{size:,} {library.language} hits", library.queries(size)
    frames = [pandas.DataFrame(library.sample(size, n)) for n in range(ROUNDS)]

    def spread(number):
        return library.index.search(queries[number], hits=size).spread(10)

    def frame(number):
        return searchclust.cluster(frames[number]).to_frame()

    table.library("search and spread", given, spread, rounds=3)
    table.library("frame in, frame out", f"{size:,} {library.language} rows", frame, rounds=3)


def books(library):
    """Each page of a book is one of the documents."""
    pages, bound = library.sample(30 * PAGES, 0), []
    for first in range(0, len(pages), PAGES):
        text, anchors = "", []
        for number, page in enumerate(pages[first : first + PAGES], 1):
            anchors.append({"start": len(text), "page": number, "heading": page["title"] or None})
            text += f"{page['title']}\n\n{page['text']}\n\n"
        bound.append({"id": f"book {first}", "title": "Papers", "text": text, "anchors": anchors})
    for some in bound[:1], bound:
        shelf = library.with_documents(some, f"{library.language} books")
        with shelf.serve() as served:
            search("best passages", shelf, served, library.words)
            search("passages as hits", shelf, served, library.words, passages=True)


def migration(library):
    """A migration rebuilds the index from its documents, so a rebuild stands in for a large one."""

    def old_index():
        shutil.unpack_archive(stored_format.HERE / "format-1.zip", folder := library.new_folder())
        return folder

    if library.language == "English":
        given = "a small index"
        table.library("open format 1", given, lambda _: searchclust.open(old_index()).find("otter"))
        table.cli(
            "open format 1",
            given,
            lambda _: [PROGRAM, "search", "otter", "-i", old_index()],
            rounds=1,
        )
        table.cli("rebuild", library.name, lambda _: library.command("reindex"), rounds=1)
