"""The segmenter is saved with the index."""

import pytest

import searchclust
from searchclust.errors import OptionError, PluginError
from tests.command import error_of, run, run_json
from tests.plugin_files import write_plugin

SEGMENTERS = """
from searchclust.plugin import Segmenter

def in_pairs(text):
    return [text[start : start + 2] for start in range(0, len(text), 2)]

@hookimpl
def searchclust_segmenters():
    lossy = lambda text: in_pairs(text.replace("猫", ""))
    return [Segmenter("pairs", lambda _: in_pairs), Segmenter("lossy", lambda _: lossy)]
"""
DOCUMENTS = [{"id": "a", "text": "图书馆里有猫"}, {"id": "b", "text": "A library"}]
USUAL, PAIRS = ["图书馆", "里", "有", "猫"], ["图书", "馆里", "有猫"]


@pytest.fixture
def plugin(tmp_path):
    return write_plugin(tmp_path, "segmenters", SEGMENTERS)


def filled(location, plugin, **settings):
    plugins = searchclust.Registry([plugin])
    index = searchclust.open(location, create=True, plugins=plugins, **settings)
    index.add(DOCUMENTS)
    return index


def stored_words(index):
    corpus = index.store.snapshot().fetch(["a"]).corpus()
    return [word for token in corpus.tokens if (word := corpus.surfaces[token]).isalpha()]


def test_the_choice_is_kept_and_a_change_rebuilds_the_index(location, plugin):
    filled(location, plugin, segmenter="pairs").close()
    with searchclust.open(location, plugins=searchclust.Registry([plugin])) as index:
        assert (index.settings.segmenter, stored_words(index)) == ("pairs", PAIRS)
        assert [hit.id for hit in index.find("图书馆").hits] == ["a"]
        index.configure(segmenter="jieba")
        assert (index.settings.segmenter, stored_words(index)) == ("jieba", USUAL)
        assert not index.info()["needs_reindex"]


@pytest.mark.parametrize(("name", "error"), [("lossy", PluginError), ("absent", OptionError)])
def test_a_segmenter_that_cannot_be_used_changes_nothing(location, plugin, name, error):
    with filled(location, plugin) as index:
        with pytest.raises(error, match=name):
            index.configure(segmenter=name)
        assert (index.settings.segmenter, stored_words(index), len(index)) == (None, USUAL, 2)


def test_an_index_whose_segmenter_is_gone_names_it_and_can_be_given_another(location, plugin):
    filled(location, plugin, segmenter="pairs").close()
    at = "--index", location
    assert "no segmenter 'pairs'" in error_of("search", "图书馆", *at)
    assert "图书馆里有猫" in run("export", *at).stdout
    assert run_json("settings", "--clear", "segmenter", *at)["segmenter"] is None
    assert run_json("search", "图书馆", *at)["exact"] == 1
