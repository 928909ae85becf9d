"""Editing, filing and exporting. What depends on the backend is in contract/test_saved.py."""

import csv
import gzip
import io
import json
import pickle
import random

import numpy as np
import pytest

import searchclust
from searchclust.errors import (
    DamagedIndexError,
    InputError,
    LimitError,
    NotFoundError,
    OptionError,
)
from searchclust.folders.saved import searching
from searchclust.folders.saved.record import check_links, decode
from searchclust.reading import read_documents
from searchclust.result import walk
from tests.reviews import TOPICS, home, ids, layout, papers


@pytest.fixture
def index(tmp_path):
    with searchclust.open(tmp_path / "index", create=True) as opened:
        yield opened


@pytest.fixture
def saved(index):
    index.add(papers(range(12)))
    return index.save("review", index.search("survey", sub_folders=False))


def topic(name, numbers):
    return {f"{name}-{number}" for number in numbers}


def rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


@pytest.mark.parametrize("algorithm", ["blend", "stc"])  # the folders of stc overlap
def test_saved_folders_are_the_results(index, algorithm):
    index.add(papers(range(30)))
    result = index.search("survey", algorithm=algorithm)
    index.save("评论 / review", result)
    saved = index.saved("评论 / review")
    for mine, theirs in zip(walk(saved.folders), walk(result.folders), strict=True):
        assert (mine.id, mine.label) == (theirs.id, theirs.label)
        assert [hit.id for hit in mine.hits] == [hit.id for hit in theirs.hits]
    assert saved.to_dict().keys() >= result.to_dict().keys()
    assert pickle.loads(pickle.dumps(saved.hits[0])).title == result.hits[0].title
    assert saved.hits[0].snippet == result.hits[0].snippet
    assert saved.hits[0].marks == result.hits[0].marks != []


def test_an_empty_result_can_be_saved_and_filled_later(index):
    saved = index.save("later", index.search("survey"))
    assert saved.to_dict()["hits"] == saved.summary() == []
    saved.add_folder("Bread")
    index.add(papers(range(12)))
    assert len(saved.refresh()) == 48
    assert ids(saved.folder("Bread").hits) == topic("baking", range(12))


def test_passages_are_saved_as_their_documents(index):
    index.add(papers(range(12)))
    saved = index.save("review", index.search("survey", passages=True))
    assert ids(saved.hits) == {each["id"] for each in papers(range(12))}
    assert not saved.missing


def test_a_merged_folders_id_leads_to_its_successor_and_is_not_used_again(saved):
    first, last = saved.folders[0], saved.folders[-1]
    merged = saved.merge([first, last.id], "Both")
    assert (merged.id, ids(merged.hits)) == (first.id, ids(first.hits + last.hits))
    assert saved.folder(last.id).label == "Both"
    added = saved.add_folder("Empty", gather=False).id
    saved.undo()
    assert len({last.id, added, saved.add_folder("Empty", gather=False).id}) == 3


@pytest.mark.parametrize("parts", [None, 2])
def test_splitting_parts_what_was_merged(saved, parts):
    merged = saved.merge([home(saved, "baking-0"), home(saved, "football-0")], "Mixed")
    found = sorted((ids(part.hits) for part in saved.split(merged, parts)), key=min)
    assert found == [topic("baking", range(12)), topic("football", range(12))]
    assert len(saved.folders) == 4


def test_a_nested_folder_gives_its_hits_to_its_parent(saved):
    outer, inner = saved.folders[:2]
    saved.nest(inner, outer)
    assert ids(saved.folder(f"{outer.id}.other").hits) == ids(outer.hits)
    with pytest.raises(OptionError, match="inside itself"):
        saved.nest(outer, inner)
    saved.delete_folder(inner)
    assert ids(saved.folder(outer).hits) == ids(outer.hits + inner.hits)
    saved.delete_folder(outer)
    assert ids(saved.other) == ids(outer.hits + inner.hits)


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_lose_no_hit_and_can_all_be_undone(index, seed):
    index.add(papers(range(25)))
    saved, chance = index.save("review", index.search("survey")), random.Random(seed)
    everything, earlier = ids(saved.hits), {}
    for number in range(30):
        folders = [folder.id for folder in walk(saved.folders)] or ["other"]
        one, other, hits = *chance.choices(folders, k=2), chance.sample(sorted(everything), 3)
        name, *arguments = chance.choice(
            [
                ("rename", one, f"Label {number}"),
                ("move", hits, one),
                ("exclude", hits),
                ("merge", [one, other]),
                ("split", one),
                ("nest", one, other),
                ("nest", one, other),
                ("delete_folder", one),
                ("add_folder", "More", hits),
            ]
        )
        before = earlier[len(saved.history)] = layout(saved)
        try:
            getattr(saved, name)(*arguments)
        except OptionError:
            assert layout(index.saved("review")) == before
        assert ids(saved.hits) | ids(saved.excluded) == everything
    check_links(decode(saved.export().encode()))
    assert len(saved.history) > 10
    while saved.history:
        saved.undo()
        assert layout(saved) == earlier[len(saved.history)]


@pytest.mark.parametrize(
    ("edit", "error", "message"),
    [
        (lambda saved: saved.rename("99", "x"), NotFoundError, "no folder '99'"),
        (lambda saved: saved.rename("other", "x"), OptionError, "Other is not"),
        (lambda saved: saved.rename("1", " "), OptionError, "some text"),
        (lambda saved: saved.rename("1", "a\x1b[2J"), OptionError, "control"),
        (lambda saved: saved.rename("1", "x" * 201), LimitError, "200"),
        (lambda saved: saved.move(["baking-1", "nope"], "1"), NotFoundError, "'nope'"),
        (lambda saved: saved.merge(["1", "1"]), OptionError, "two different"),
        (lambda saved: saved.split("1", 50), OptionError, "2 to 6"),
        (lambda saved: saved.accept("x"), NotFoundError, "proposed"),
        (lambda saved: saved.export("pdf"), OptionError, "bibtex"),
        (lambda saved: saved.undo(), OptionError, "nothing to undo"),
    ],
)
def test_a_bad_edit_names_its_cause_and_changes_nothing(index, saved, edit, error, message):
    with pytest.raises(error, match=message):
        edit(saved)
    assert index.saved("review").revision == 1


@pytest.mark.parametrize(
    ("language", "label"), [("en", "Bread"), ("zh", "面包"), ("en", "面包"), ("en", "Bakery")]
)
def test_a_label_alone_gathers_its_hits(index, language, label):
    index.add(papers(range(12), language=language))
    saved = index.save("review", index.find("*"))
    assert ids(saved.add_folder(label).hits) == topic("baking", range(12))
    assert not saved.add_folder("Symphony").hits


def test_examples_gather_their_like_but_not_what_a_person_placed(index):
    index.add(papers(range(12)))
    saved = index.save("review", index.find("survey"))
    saved.move("baking-5", "other")
    folder = saved.add_folder("A", ["baking-0", "baking-1"])
    assert ids(folder.hits) == topic("baking", range(12)) - {"baking-5"}


@pytest.mark.parametrize(("language", "query"), [("en", "survey"), ("zh", "调查")])
def test_a_refresh_files_only_what_is_new_and_proposes_a_new_subject(index, language, query):
    index.add(papers(range(12), TOPICS[:3], language))
    saved = index.save("review", index.search(query))
    saved.exclude(["baking-0"])
    before = {id_: home(saved, id_).id for id_ in ids(saved.hits)}
    assert saved.refresh() == []
    index.add([*papers(range(12, 20), language=language), "Unrelated text."])
    new = ids(saved.refresh())
    assert new == ids(saved.new) == {each["id"] for each in papers(range(12, 20))}
    assert {id_: home(saved, id_).id for id_ in before} == before
    for name in TOPICS[:3]:
        assert topic(name, range(12, 20)) <= ids(home(saved, f"{name}-1").hits)
    [proposal] = saved.proposals
    assert ids(saved.other) == set(proposal.ids) == topic("banking", range(12, 20))
    assert ids(saved.accept(proposal).hits) == set(proposal.ids)
    assert saved.refresh() == saved.proposals == []


@pytest.mark.parametrize("place", ["football-0", None])
def test_a_correction_outweighs_the_folder_that_it_was_taken_from(index, place):
    def rye(number):
        text = f"Survey of bread dough from rye sourdough starter, with caraway, batch {number}."
        return {"id": f"rye-{number}", "title": "Rye sourdough bread", "text": text}

    index.add([*papers(range(12)), rye(1)])
    saved, control = (index.save(name, index.search("survey")) for name in ("a", "b"))
    saved.move(["rye-1"], place and home(saved, place))
    index.add([rye(2), *papers(range(12, 15))])
    saved.refresh()
    control.refresh()
    assert home(control, "rye-2") is home(control, "baking-0")
    assert home(saved, "rye-2") is home(saved, place)
    assert home(saved, "baking-13") is home(saved, "baking-0")


def test_of_a_cut_search_only_new_documents_that_rank_as_high_are_new(index):
    def paper(id_, times):
        return {"id": id_, "text": "survey " * times + "filler " * (50 - times)}

    index.add([paper(f"old-{n}", n) for n in range(1, 41)])
    saved = index.save("review", index.find("survey", hits=10))
    index.delete(["old-40", "old-39"])  # so that two old matches rise above the cut
    index.add([paper("strong", 45), paper("weak", 2)])
    assert ids(saved.refresh()) == {"strong"}


def test_an_old_document_that_becomes_a_near_match_is_not_new(index):
    index.add(f"{word} number {n}" for word in ("bread yeast", "yeast oven") for n in range(150))
    saved = index.save("review", index.find("bread yeast oven"))
    index.delete(ids(saved.hits))
    assert index.find("bread yeast oven").hits
    assert saved.refresh() == []


def test_a_paper_that_returns_under_another_id_keeps_its_place(index):
    paper = {"title": "A survey of sourdough starters", "text": "Rye."}
    index.add([{"id": "a", **paper}])
    saved = index.save("review", index.find("survey"))
    saved.add_folder("Mine", ["a"])
    index.add([{"id": "a", "title": "A survey of comets"}, {"id": "b", **paper}])
    assert ids(saved.refresh()) == {"a"}
    assert ids(saved.folder("Mine").hits) == {"b"}


def test_a_refresh_keeps_the_searchs_choices(index):
    index.add(papers(range(12)))
    years = np.arange(2005, 2014)
    index.save("review", index.find("bread goal", match="any", filters={"year": years}))
    index.add(papers(range(12, 20)))
    expected = index.find("bread goal", match="any", filters={"year": [2012, 2013]}).hits
    assert ids(index.saved("review").refresh()) == ids(expected) != set()


def test_a_search_within_a_topic_follows_it_to_its_new_number(index):
    index.add(papers(range(20), TOPICS[:1]) + papers(range(12), TOPICS[1:]))
    saved = index.save("review", index.find("survey", within="1"))
    assert ids(saved.hits) == topic("astronomy", range(20))
    index.add(papers(range(12, 50), ["baking"]) + papers(range(20, 22), ["astronomy"]))
    assert "baking-0" in ids(index.browse().folder("1").hits)
    assert ids(saved.refresh()) == topic("astronomy", range(20, 22))


def test_regrouped_hits_take_in_only_later_documents(index):
    index.add(papers(range(12)))
    saved = index.save("review", index.cluster(topic("baking", range(12)), "survey"))
    index.add(papers([12], ["baking"]))
    assert ids(saved.refresh()) == {"baking-12"}


def test_the_tree_of_topics_takes_in_every_new_document(index, monkeypatch):
    monkeypatch.setattr("searchclust.folders.saved.filing._BATCH", 25)
    monkeypatch.setattr(searching, "MAX_HITS", 10)
    index.add(papers(range(30)))
    saved = index.save("tree", index.browse())
    index.add(papers(range(30, 45)))
    assert len(saved.refresh()) == 60
    for name in TOPICS:
        assert ids(home(saved, f"{name}-0").hits) == topic(name, range(45))


def test_the_summary_has_a_row_for_each_folder(saved):
    saved.rename(home(saved, "baking-0"), "=Bread")
    saved.move(["football-3"], None)
    by_label = {row.label: row for row in saved.summary()}
    assert (len(by_label), by_label["Other"].count) == (5, 1)
    row = by_label["=Bread"]
    assert (row.count, row.years) == (12, "2000–2011")
    assert {"bread", "dough"} <= set(row.words)
    assert len({paper.id for paper in row.typical} & topic("baking", range(12))) == 3
    assert "'=Bread" in [each["label"] for each in rows(saved.export("summary"))]


@pytest.mark.parametrize(("format", "ending"), [("ris", "ris"), ("bibtex", "bib")])
def test_each_reference_has_its_folders_as_keywords(index, tmp_path, format, ending):
    index.add(
        [
            {**each, "keywords": ["own"], "url": f"https://x.org/{each['id']}"}
            for each in papers(range(12))
        ]
    )
    saved = index.save("review", index.search("survey"))
    outer = home(saved, "baking-0")
    saved.add_folder("Rye, 黑麦 & more", ["baking-0"], parent=outer, gather=False)
    saved.exclude(["baking-1"])
    path = tmp_path / f"review.{ending}"
    path.write_text(saved.export(format), encoding="utf-8")
    keywords = {
        each.url[14:]: each.values("keywords") for each in read_documents([path], merge=False)
    }
    assert keywords.keys() == ids(saved.hits)
    assert keywords["baking-0"] == ["own", outer.label, "Rye, 黑麦 & more"]


def test_the_table_and_the_report_show_missing_hits(index, saved):
    saved.nest("1", "2")
    saved.rename("1", "<b>Inner")
    index.delete(["baking-0"])
    by_id = {row["id"]: row for row in rows(saved.export("csv"))}
    assert len(by_id) == 48
    assert "Missing from the index" in by_id["baking-0"]["keywords"]
    assert len(rows(saved.export("csv", folder="1"))) == 12
    report = saved.export("html")
    assert "&lt;b&gt;Inner" in report
    assert "Missing from the index" in report


def test_an_import_finds_papers_that_have_other_ids(tmp_path):
    titled = [
        {**each, "title": f"{each['title']}, part {each['id']}"} for each in papers(range(12))
    ]
    with searchclust.open(tmp_path / "one", create=True) as one:
        one.add(titled)
        saved = one.save("review", one.search("survey"))
        saved.move(["baking-0"], home(saved, "football-0"))
        (tmp_path / "review.json").write_text(saved.export(), encoding="utf-16")
    with searchclust.open(tmp_path / "other", create=True) as other:
        other.add({**each, "id": f"x/{each['id']}"} for each in titled)
        copy = other.import_saved(tmp_path / "review.json", "copy")
        assert copy.missing == copy.refresh() == []
        assert home(copy, "x/baking-0") is home(copy, "x/football-0")
        copy.undo()
        assert home(copy, "x/baking-0") is home(copy, "x/baking-1")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda file: file.update(format=2), "format 2"),
        (lambda file: file.pop("kind"), "other JSON"),
        (lambda file: file["folders"].pop("1"), "folder 1"),
        (lambda file: file["folders"]["1"].update(parent="1"), "16 levels"),
        (lambda file: file["folders"].update({"<x>": {"label": "x"}}), "folders"),
    ],
)
def test_a_bad_file_is_refused(index, saved, change, message):
    file = json.loads(saved.export())
    change(file)
    with pytest.raises((InputError, LimitError), match=message):
        index.import_saved(json.dumps(file).encode(), "copy")
    assert index.saved_names() == ["review"]


def test_the_stored_file_can_be_imported_and_shows_damage(index, saved, tmp_path):
    [file] = (tmp_path / "index" / "saved").glob("folders-*")
    assert json.loads(gzip.decompress(file.read_bytes()))["format"] == 1
    assert layout(index.import_saved(file, "copy")) == layout(saved)
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(DamagedIndexError, match=file.name):
        index.saved("review")
    assert layout(index.saved("copy")) == layout(saved)
