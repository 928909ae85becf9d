import sys

import pytest

import searchclust
from searchclust import Registry
from searchclust.errors import OptionError, PluginError
from searchclust.reading import read_documents
from searchclust.testing import planted_topics
from tests.plugin_files import HALVES, install_plugin, write_plugin

HOOK = "@hookimpl\ndef searchclust_clusterers():\n    return "
EVERY_HOOK = """
from searchclust.backend import Backend
from searchclust.reading import Reader

@hookimpl
def searchclust_clusterers():
    return [Clusterer("pairs", lambda features, _: [Group([0, 1]), Group([2, 3])])]

@hookimpl
def searchclust_refiners():
    return [Refiner("first", lambda groups, space, _: groups[:1])]

@hookimpl
def searchclust_readers():
    return [Reader("shout", lambda file: [file.document("", file.text().upper())], (".shout",))]

@hookimpl
def searchclust_backends():
    return [Backend("echo", lambda *arguments: arguments, ("echo",))]
"""
BROKEN = {
    "def (": "SyntaxError",
    "import no_such_library": r"No module named 'no_such_library' \(\w+\.py, line 4\)",
    "raise SystemExit(3)": "SystemExit",
    "def searchclust_clusterers(): return []": "@hookimpl must mark",
    "@hookimpl\ndef searchclust_clusterer(): return []": "@hookimpl must mark",
    "@hookimpl\ndef searchclust_clusterers(extra): return []": "extra",
    HOOK + "1 / 0": "ZeroDivisionError",
    HOOK + "None": "list of Clusterer, not None",
    HOOK + "Clusterer('one', len)": "list of Clusterer",
    HOOK + "[len]": "list of Clusterer",
    HOOK + "[Clusterer(len, 'swapped')]": "must be text",
    HOOK + "[Clusterer('one', len), Clusterer('one', len)]": "same name",
    HOOK + "[Clusterer('one', len), Clusterer('stc', len)]": "'stc' is taken",
    HOOK + "[Clusterer('one', len, dict)]": "subclass of Options",
    "class O(Options):\n    k: int\n" + HOOK + "[Clusterer('one', len, O)]": "argument 'k'",
    "class O(Options):\n    k: complex = 1\n" + HOOK + "[Clusterer('one', len, O)]": "complex",
}


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


def test_every_hook_serves_from_a_single_file(tmp_path):
    plugins = Registry([write_plugin(tmp_path, "mine", EVERY_HOOK)])
    for refine, folders in (None, 2), ("first", 1):
        result = searchclust.cluster(
            planted_topics(each=2), algorithm="pairs", refine=refine, plugins=plugins
        )
        assert len(result.folders) == folders
    (tmp_path / "a.shout").write_text("hello")
    assert [d.text for d in read_documents([tmp_path / "a.shout"], plugins=plugins)] == ["HELLO"]
    index = searchclust.open("echo://x", plugins=plugins, backend_options={"a": 1})
    assert index.store == ("echo://x", False, {"a": 1})


def test_a_file_belongs_to_its_own_registry(tmp_path):
    file = write_plugin(tmp_path, "mine", HALVES)
    assert "halves" in Registry([file, file]).all("clusterers")
    assert "halves" not in Registry().all("clusterers")


@pytest.mark.parametrize(("source", "cause"), BROKEN.items())
def test_a_broken_file_is_named_with_its_cause(tmp_path, source, cause):
    with pytest.raises(PluginError, match=rf"Plugin \S*mine.py failed to load: .*{cause}"):
        Registry([write_plugin(tmp_path, "mine", source)])


@pytest.mark.parametrize("source", BROKEN)
def test_a_broken_installed_plugin_takes_nothing_else_down(site, source):
    install_plugin(site, "broken", source)
    install_plugin(site, "halves", HALVES)
    plugins = Registry()
    described = plugins.describe()
    names = {item["name"] for item in described["clusterers"]}
    assert {"halves", "stc"} <= names and "one" not in names
    assert [failure["name"] for failure in described["failures"]] == ["broken"]
    with pytest.raises(PluginError, match="Plugin broken failed to load"):
        plugins.get("clusterers", "broken")
    with pytest.raises(OptionError, match="Failed to load: broken"):
        plugins.get("clusterers", "one")


def test_an_entry_point_of_the_wanted_name_is_loaded_alone(site):
    install_plugin(site, "halves", HALVES)
    install_plugin(site, "unwanted", HOOK + "[]")
    assert Registry().get("clusterers", "halves").summary == "Deals the hits out."
    assert f"unwanted_{site.name}" not in sys.modules


def test_an_entry_point_may_have_another_name(site):
    install_plugin(site, "bundle", HALVES)
    assert Registry().get("clusterers", "halves").name == "halves"


def test_a_built_in_keeps_its_name(site):
    install_plugin(site, "aaa", HOOK + "[Clusterer('stc', len)]", entry="stc")
    plugins = Registry()
    assert plugins.get("clusterers", "stc").cluster is not len
    assert "taken" in plugins.failures["stc"]


def test_names_of_different_kinds_do_not_clash(tmp_path):
    plugins = Registry([write_plugin(tmp_path, "mine", HOOK + "[Clusterer('text', len)]")])
    assert plugins.get("clusterers", "text").cluster is len
    assert ".txt" in plugins.get("readers", "text").suffixes
