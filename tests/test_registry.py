import subprocess
import sys

import pytest

import searchclust
from searchclust import Clusterer, Registry, hookimpl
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
    assert index.store == ("echo://x", False, {"a": 1}, plugins)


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


def test_two_entry_points_may_name_one_module(site):
    install_plugin(site, "halves", HALVES)
    with (site / "halves-1.dist-info" / "entry_points.txt").open("a") as entries:
        entries.write(f"again = halves_{site.name}\n")
    plugins = Registry()
    assert "halves" in plugins.all("clusterers") and not plugins.failures


def test_an_object_can_be_registered_and_a_refused_one_leaves_no_trace():
    class Plugin:
        name = "stc"

        @hookimpl
        def searchclust_clusterers(self):
            return [Clusterer(self.name, len)]

    plugins, plugin = Registry(), Plugin()
    with pytest.raises(PluginError, match="Plugin Plugin failed to load: the name 'stc' is taken"):
        plugins.register(plugin)
    plugin.name = "mine"
    plugins.register(plugin)
    assert plugins.get("clusterers", "mine").cluster is len
    assert plugins.objects == [plugin]


def test_what_plugins_build_on_loads_no_machinery():
    script = "import sys, searchclust.plugin, searchclust.backend; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    ours = {name.split(".")[1] for name in loaded if name.startswith("searchclust.")}
    assert ours <= {"plugin", "backend", "document", "errors", "options", "settings"}
    assert "numpy" not in loaded
