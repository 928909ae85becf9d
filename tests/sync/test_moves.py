import shutil

import pytest

import searchclust
from searchclust import Document
from searchclust.formats import to_ris
from searchclust.sync import sync
from searchclust.sync.identity import identity_of
from tests.sample_files import write

TABLE = "Code,Blurb,Other\nq1,first,a longer cell that a guess would take for the text\n"
COLUMNS = {"id": "Code", "text": "Blurb"}


def index_files(location, *paths, **options):
    """The texts by id, after one run."""
    with searchclust.open(location, create=True) as index:
        sync(index.store, paths, **options)
        return {document.id: document.text for document in index}


def make(folder, *names):
    return [write(folder / f"{name}.txt", name) for name in names]


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_folder_is_moved_or_copied_with_its_index(tmp_path, carry):
    p, q = tmp_path / "p", tmp_path / "q"
    make(p / "docs", "edited", "deleted")
    make(p / "other", "elsewhere")
    index_files(p / "index", p / "docs", p / "other")
    carry(p, q)
    write(q / "docs/edited.txt", "new")
    (q / "docs/deleted.txt").unlink()
    expected = {"edited.txt": "new", "elsewhere.txt": "elsewhere"}
    assert index_files(q / "index", q / "docs") == expected
    assert index_files(q / "index", q / "other") == expected
    with searchclust.open(q / "index") as index:
        assert index.get("elsewhere.txt").source == str(q / "other/elsewhere.txt")


def test_a_folder_is_moved_away_from_its_index(tmp_path):
    make(tmp_path / "p", "same", "edited", "a", "b", "c")
    index_files(tmp_path / "index", tmp_path / "p", tmp_path / "p/a.txt")
    moved = (tmp_path / "p").rename(tmp_path / "q")
    write(moved / "edited.txt", "new")
    for name in "abc":
        (moved / f"{name}.txt").unlink()
    assert index_files(tmp_path / "index", moved) == {"same.txt": "same", "edited.txt": "new"}


@pytest.mark.parametrize("given", ["", "edited.txt"])
def test_a_path_is_known_after_a_move_even_if_no_file_is_unchanged(tmp_path, given):
    if not identity_of(str(tmp_path)):
        pytest.skip("this file system keeps no time of creation")
    make(tmp_path / "p", "edited", "deleted")
    index_files(tmp_path / "index", tmp_path / "p" / given)
    folder = (tmp_path / "p").rename(tmp_path / "q")
    (folder / "deleted.txt").unlink()
    path = write(folder / "edited.txt", "new").rename(folder / "renamed.txt")
    assert index_files(tmp_path / "index", path if given else folder) == {"renamed.txt": "new"}


def test_a_copy_of_one_file_does_not_make_an_unmounted_folder_a_moved_one(tmp_path):
    make(tmp_path / "disk", "a", "b", "c")
    make(tmp_path / "home", "a")
    index_files(tmp_path / "index", tmp_path / "disk")
    shutil.rmtree(tmp_path / "disk")
    assert sorted(index_files(tmp_path / "index", tmp_path / "home").values()) == ["a", "b", "c"]
    assert index_files(tmp_path / "index", prune=True) == {"a.txt": "a"}


def test_downloads_that_are_deleted_once_indexed_add_up(tmp_path):
    for numbers in (1, 2, 3), (3, 4, 5):
        papers = [Document(f"p{n}", f"Paper {n}", f"Abstract {n}") for n in numbers]
        path = write(tmp_path / f"download{numbers[0]}/export.ris", to_ris(papers))
        texts = index_files(tmp_path / "index", path)
        shutil.rmtree(path.parent)  # so that the next one may get the same inodes
    assert len(texts) == 5


@pytest.mark.parametrize("edited", [False, True])
def test_a_file_that_was_given_by_name_is_renamed(tmp_path, edited):
    table = "id,text\n1,one\n2,two\n3,three\n"
    index_files(tmp_path / "index", write(tmp_path / "a.csv", table))
    (tmp_path / "a.csv").unlink()
    write(tmp_path / "b.csv", "id,text\n1,one\n2,new\n" if edited else table)
    texts = index_files(tmp_path / "index", tmp_path / "b.csv")
    assert texts == index_files(tmp_path / "fresh", tmp_path / "b.csv")


@pytest.mark.parametrize("given", ["docs", "docs/current", "docs/current/a.txt"])
def test_a_link_is_pointed_at_a_new_version(tmp_path, given):
    make(tmp_path / "v1", "a", "dropped")
    write(tmp_path / "v2/a.txt", "new")
    link = tmp_path / "docs/current"
    link.parent.mkdir()
    link.symlink_to(tmp_path / "v1")
    assert "a" in index_files(tmp_path / "index", tmp_path / given, follow_links=True).values()
    index_files(tmp_path / "index", link / "a.txt")
    link.unlink()
    link.symlink_to(tmp_path / "v2")
    assert list(index_files(tmp_path / "index", tmp_path / given).values()) == ["new"]


def test_columns_are_remembered_through_edits_and_moves_until_forgotten(tmp_path):
    index, folder = tmp_path / "index", tmp_path / "d"
    write(folder / "a.csv", TABLE)
    index_files(index, folder, columns=COLUMNS)
    write(folder / "a.csv", TABLE + "q2,second,another long cell that is not the text\n")
    write(folder / "like.csv", TABLE.replace("q1", "q3"))
    write(folder / "unlike.csv", "id,text\nown,guessed\n")
    expected = {"q1": "first", "q2": "second", "q3": "first", "own": "guessed"}
    assert index_files(index, folder) == expected
    folder = folder.rename(tmp_path / "e")
    assert index_files(index, folder) == expected
    assert index_files(index, folder, columns={}) == index_files(tmp_path / "fresh", folder)


def test_the_columns_of_one_file_outlast_its_folder_s_runs_and_a_rename(tmp_path):
    index, path = tmp_path / "index", write(tmp_path / "d/a.csv", TABLE)
    index_files(index, path, columns=COLUMNS)
    assert index_files(index, path.parent) == {"q1": "first"}
    assert index_files(index, path.rename(path.with_name("b.csv"))) == {"q1": "first"}
