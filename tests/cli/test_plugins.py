import pytest

from searchclust.registry import installed
from tests.command import error_of, run, run_json
from tests.plugin_files import HALVES, RAISING, install_plugin, write_plugin


@pytest.fixture
def halves(tmp_path):
    return "--plugin", write_plugin(tmp_path, "halves", HALVES)


@pytest.fixture
def broken(tmp_path, monkeypatch):
    install_plugin(tmp_path, "broken", "import no_such_library")
    monkeypatch.syspath_prepend(tmp_path)
    installed.cache_clear()
    yield
    installed.cache_clear()


def test_every_kind_is_listed(halves):
    listed, text = run_json("plugins", *halves), run("plugins", *halves).stdout
    expected = {"clusterers": "halves", "refiners": "reorganize", "readers": "csv"}
    for kind, name in (expected | {"backends": "whoosh"}).items():
        assert name in [item["name"] for item in listed[kind]]
        assert f"\n  {name} " in text
    assert listed["failures"] == []


def test_a_plugin_s_options_are_explained_with_no_further_code(halves):
    for arguments in [
        ("plugins", "show", "halves", *halves),
        ("plugins", *halves, "show", "halves"),
        ("search", "--help", "-a", "halves", *halves),
        ("cluster", *halves, "-a", "halves", "-h"),
    ]:
        text = " ".join(run(*arguments).stdout.split())
        assert "parts=2 Into how many parts. [>= 1]" in text
        assert "order=up Which way to count. [down, up]" in text


def test_a_plugin_s_options_are_converted_and_checked(halves, library):
    search = "search", "survey", *halves, "-a", "halves"
    result = run_json(*search, "-o", "parts=3", "-o", 'names=["Red", "Green", "Blue"]')
    assert sorted(folder["label"] for folder in result["folders"]) == ["Blue", "Green", "Red"]
    assert "parts of halves" in error_of(*search, "-o", "parts=0")


def test_a_plugin_that_raises_is_named_with_its_line(tmp_path, library):
    file = write_plugin(tmp_path, "mine", RAISING)
    assert error_of("search", "survey", "--plugin", file, "-a", "raising") == (
        "Error: Plugin raising raised ZeroDivisionError: division by zero (mine.py, line 7)\n"
    )


def test_a_broken_plugin_is_named_and_takes_nothing_else_down(broken, library, tmp_path):
    outcome = run("search", "survey")
    assert outcome.stdout and not outcome.stderr
    assert "no_such_library" in error_of("search", "survey", "-a", "broken")
    assert "no_such_library" in run("plugins").stdout.partition("Failed to load")[2]
    (tmp_path / "a.txt").write_text("comet")
    assert "Plugin broken failed to load" in run("index", "a.txt").stderr


@pytest.mark.parametrize(
    ("name", "cause"), [("stc", "taken"), ("my plugin!", "cannot name"), ("mine", "not empty")]
)
def test_new_refuses_a_bad_name_or_a_folder_in_use(tmp_path, name, cause):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/README.md").write_text("mine")
    assert cause in error_of("plugins", "new", name)
    assert [path.read_text() for path in tmp_path.rglob("*.*")] == ["mine"]


def test_a_labeller_s_options_are_shown_under_its_name(tmp_path):
    run("plugins", "new", "heaviest", "--kind", "labeller")
    plugin = "--plugin", "heaviest/searchclust_heaviest.py"
    assert "heaviest.words=2" in run("plugins", "show", "heaviest", *plugin).stdout
