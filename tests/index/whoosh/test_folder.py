"""Folders that are damaged, foreign, hostile, read-only or from the future."""

import errno
import os
import pickle
import shutil
from pathlib import Path

import pytest
from whoosh import fields
from whoosh.index import create_in, open_dir

import searchclust
from searchclust.errors import DamagedIndexError, NotFoundError, StorageError
from searchclust.features import Collection
from searchclust_index.whoosh import folder as folder_module
from searchclust_index.whoosh.codec import ArraySegment
from searchclust_index.whoosh.folder import IndexFolder
from tests.command import error_of
from tests.index.samples import file_names, sample


def everything(folder):
    with searchclust.open(folder) as index:
        snapshot = index.store.snapshot()
        result = index.find(
            'otter OR "the river" OR s* OR author:b OR author:a*', hits=20
        ).to_dict()
        learned = {name: array.tobytes() for name, array in vars(snapshot.collection).items()}
        return result, list(index), index.get("d7"), snapshot.note("files"), learned


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    with searchclust.open(folder, create=True) as index:
        index.add(sample(Collection.LEAST))
        with index.store.writer() as writer:
            writer.set_note("files", b"listing" * 20)
    return folder


@pytest.fixture
def copy(whole, folder):
    return shutil.copytree(whole, folder)


KINDS = ["*.toc", "MAIN_*.arr"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_changed_byte_is_reported_or_harmless(whole, copy, kind):
    [file], expected, reported = copy.glob(kind), everything(whole), 0
    data = file.read_bytes()
    for place in [*range(0, len(data), len(data) // 25), len(data) - 1]:
        file.unlink()
        file.write_bytes(data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :])
        try:
            assert everything(copy) == expected
        except DamagedIndexError:
            reported += 1
    assert reported > 15


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("share", [None, 0, 0.5])
def test_a_missing_or_shortened_file_is_reported(copy, kind, share):
    [file] = copy.glob(kind)
    file.unlink() if share is None else os.truncate(file, int(file.stat().st_size * share))
    before = sorted(copy.iterdir())
    with pytest.raises(DamagedIndexError, match="is damaged"):
        searchclust.open(copy, create=True).find("otter")
    assert sorted(copy.iterdir()) == before


def spoil(file, how):
    data = file.read_bytes()
    file.unlink()
    if how != "deleted":
        file.write_bytes(
            data[: len(data) // 2] if how == "cut" else bytes([data[0] ^ 1]) + data[1:]
        )


@pytest.mark.parametrize("how", ["deleted", "cut", "changed"])
def test_what_was_learned_is_learned_again_if_it_is_lost(whole, copy, how):
    spoil(*copy.glob("learned_*"), how)
    assert everything(copy) == everything(whole)
    index = searchclust.open(copy)
    assert index.info()["learned_from"] == 0
    index.delete(["unknown"])
    assert index.info()["learned_from"] == Collection.LEAST


@pytest.mark.parametrize("how", ["deleted", "cut", "changed"])
def test_a_lost_note_stops_neither_export_nor_reindex(whole, copy, how):
    spoil(*copy.glob("note_*"), how)
    index = searchclust.open(copy)
    assert index.store.snapshot().note("files") is None
    index.reindex()
    assert everything(copy)[:3] == everything(whole)[:3]
    assert not list(copy.glob("note_*"))


@pytest.mark.parametrize(("how", "lost"), [("deleted", 200), ("changed", 1)])
def test_intact_documents_can_be_exported_from_a_damaged_index(copy, tmp_path, how, lost):
    [first] = copy.glob("MAIN_*.arr")
    searchclust.open(copy).add([{"id": "later", "text": "walrus"}])
    spoil(first, how)
    message = error_of("export", tmp_path / "saved.jsonl", "--index", copy)
    assert f"{lost} of its 201 documents cannot be read" in message
    assert len((tmp_path / "saved.jsonl").read_text().splitlines()) == 201 - lost
    with pytest.raises(DamagedIndexError):  # it would lose them for good
        searchclust.open(copy).reindex()


def test_reindexing_repairs_all_but_the_stored_documents(whole, copy):
    [file] = copy.glob("MAIN_*.arr")
    data = bytearray(file.read_bytes())
    data[len(data) // 2 : -len(data) // 4] = bytes(len(data[len(data) // 2 : -len(data) // 4]))
    file.write_bytes(data)
    with pytest.raises(DamagedIndexError):
        everything(copy)
    searchclust.open(copy).reindex()
    assert everything(copy)[:4] == everything(whole)[:4]


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def recommit(path, segments=None):
    """Write the next table of contents, with a right checksum."""
    folder = IndexFolder(path)
    manifest, own = folder.read(folder.generation())
    folder.commit(folder.generation() + 1, manifest, own if segments is None else segments(own))


@pytest.mark.parametrize("version", [-111, -110])
def test_a_table_of_contents_runs_no_code(copy, tmp_path, monkeypatch, version):
    """Whoosh has separate code to read the older version, -110."""
    folder, sprung = IndexFolder(copy), tmp_path / "sprung"
    manifest, _ = folder.read(folder.generation())
    with monkeypatch.context() as patch:
        patch.setattr("whoosh.index._CURRENT_TOC_VERSION", version)
        folder.commit(99, manifest, [Trap(sprung)])
    with pytest.raises(DamagedIndexError, match="it names"):
        searchclust.open(copy)
    assert not sprung.exists()
    pickle.loads(pickle.dumps(Trap(sprung)))
    assert sprung.exists()


def test_the_pickled_schema_is_never_loaded(whole, copy, tmp_path, monkeypatch):
    schema = fields.Schema(text=fields.TEXT)
    schema["text"].trap = Trap(tmp_path / "sprung")
    with monkeypatch.context() as patch:
        patch.setattr(folder_module, "SCHEMA", schema)
        recommit(copy)
    assert everything(copy) == everything(whole)
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(
    "change", [{"segid": "../../other"}, {"size": 10**12}, {"deleted": [10**6]}, {"deleted": [-1]}]
)
def test_nonsense_in_a_table_of_contents_is_damage(copy, change):
    def changed(segments):
        own = {name: getattr(segments[0], name) for name in ("segid", "size", "deleted")}
        return [ArraySegment(**own | change)]

    recommit(copy, changed)
    with pytest.raises(DamagedIndexError):
        searchclust.open(copy).find("otter")


def test_nothing_is_written_through_a_link(index, folder, tmp_path):
    other = tmp_path / "other"
    other.write_text("precious")
    (folder / "_MAIN_1.toc.new").symlink_to(other)
    index.add(["otter"])
    (folder / "MAIN_WRITELOCK").unlink(missing_ok=True)
    (folder / "MAIN_WRITELOCK").symlink_to(other)
    with pytest.raises(DamagedIndexError, match="is a link"):
        index.add(["river"])
    assert other.read_text() == "precious"


def test_a_newer_format_is_refused(copy):
    folder = IndexFolder(copy)
    manifest, segments = folder.read(folder.generation())
    manifest.format += 1
    folder.commit(folder.generation() + 1, manifest, segments)
    with pytest.raises(StorageError, match=r"has format 3.*Upgrade"):
        searchclust.open(copy, create=True)


def test_creating_never_empties_an_index(whole, copy):
    searchclust.open(copy, create=True).close()
    assert everything(copy) == everything(whole)


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("precious")
    with pytest.raises(StorageError, match=r"holds other files, such as thesis\.txt"):
        searchclust.open(tmp_path, create=True)
    with pytest.raises(StorageError, match="is a file"):
        searchclust.open(tmp_path / "thesis.txt", create=True)
    with pytest.raises(NotFoundError, match="no index"):
        searchclust.open(tmp_path / "nowhere")
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.txt"]


def test_files_put_beside_an_index_are_kept(index, folder):
    (folder / "note_to_self.arr").write_text("precious")
    index.add(["otter"])
    assert (folder / "note_to_self.arr").exists()


def test_another_programs_whoosh_index_is_left_alone(tmp_path):
    with create_in(str(tmp_path), fields.Schema(text=fields.TEXT)).writer() as writer:
        writer.add_document(text="otter")
    with pytest.raises(StorageError, match="another program"):
        searchclust.open(tmp_path, create=True)
    assert open_dir(str(tmp_path)).doc_count() == 1


@pytest.fixture
def read_only(copy, monkeypatch):
    """Permissions do not hold root back, so for root the refusal is acted out."""

    def guarded(function, writes):
        def call(path, mode="r", *rest, **keywords):
            if Path(path).parent == copy and writes(mode):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            return function(path, mode, *rest, **keywords)

        return call

    if os.geteuid() == 0:
        monkeypatch.setattr(os, "open", guarded(os.open, lambda flags: flags & os.O_WRONLY))
        monkeypatch.setattr(Path, "open", guarded(Path.open, lambda mode: "r" not in mode))
    for path in [*copy.iterdir(), copy]:
        path.chmod(0o555)
    yield copy
    copy.chmod(0o755)


def test_a_read_only_index_can_be_searched(whole, read_only):
    assert everything(read_only) == everything(whole)
    with searchclust.open(read_only, create=True) as index:
        assert index.store.snapshot().cached("browse", lambda: b"tree") == b"tree"
        with pytest.raises(StorageError, match=r"Cannot write to the index.*Permission denied"):
            index.add(["otter"])
    assert file_names(read_only) == file_names(whole)


def test_a_cached_value_lasts_until_the_index_changes(index, folder):
    def cached(content):
        return searchclust.open(folder).store.snapshot().cached("browse", lambda: content)

    assert cached(b"first") == cached(b"second") == b"first"
    index.delete(["unknown"])
    assert cached(b"second") == b"first"
    index.add(["otter"])
    assert not list(folder.glob("cache_*"))
    assert cached(b"third") == b"third"
    next(folder.glob("cache_*")).write_bytes(b"damaged")
    assert cached(b"fourth") == cached(b"fifth") == b"fourth"


def test_an_open_index_follows_a_folder_that_was_made_anew(index, folder):
    index.add(["otter"])
    assert len(index) == 1
    shutil.rmtree(folder)
    with pytest.raises(StorageError):
        len(index)
    searchclust.open(folder, create=True).add(["river", "bank"])
    assert len(index) == 2
