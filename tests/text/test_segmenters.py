import tempfile

import pytest

from searchclust import Registry, hookimpl
from searchclust.errors import OptionError, PluginError
from searchclust.plugin import SCRIPTS, Segmenter
from searchclust.testing import planted_topics
from searchclust.text import Analyzer


def in_pairs(text):
    return [text[start : start + 2] for start in range(0, len(text), 2)]


def analyzer_with(cut, user_words=(), **fields):
    class Plugin:
        @hookimpl
        def searchclust_segmenters(self):
            return [Segmenter("own", lambda user_words: cut, **fields)]

    plugins = Registry()
    plugins.register(Plugin())
    return Analyzer(None, user_words, "own", plugins)


@pytest.mark.parametrize("user_words", [(), ("大語言模型", "望远镜观测")])
def test_jieba_and_its_port_cut_alike(user_words, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    text = " ".join(document["text"] for document in planted_topics("zh")) + "訓練大語言模型"
    words = Analyzer(None, user_words, "jieba").words(text)
    assert words == Analyzer(None, user_words).words(text)
    assert (words[-1] == "大語言模型") == bool(user_words)
    assert capfd.readouterr() == ("", "") and not list(tmp_path.iterdir())


def test_the_scripts_that_a_segmenter_leaves_are_cut_as_usual():
    thai = analyzer_with(in_pairs, scripts=("Thai",))
    words = thai.words("กขคงจ图书馆管理 library データベース ລາວ")
    assert words == ["กข", "คง", "จ", "图书馆", "管理", "library", "データベース", "ລາວ"]


@pytest.mark.parametrize(
    ("script", "letter"), list(zip(SCRIPTS, "字あア한กລမក", strict=True)), ids=SCRIPTS
)
def test_each_script_can_be_claimed(script, letter):
    assert analyzer_with(in_pairs, scripts=[script]).words(letter * 3) == [letter * 2, letter]


def test_a_japanese_segmenter_sees_kanji_and_kana_together_and_as_written():
    seen = []
    japanese = analyzer_with(
        lambda text: seen.append(text) or [text], scripts=("Han", "Hiragana", "Katakana")
    )
    japanese.words("東京のホテル、駅 near 한국")
    assert seen == ["東京のホテル", "駅"]


def test_a_simplified_segmenter_cuts_traditional_text_without_changing_it():
    seen = []
    chinese = analyzer_with(lambda text: seen.append(text) or in_pairs(text), simplified=True)
    assert chinese.words("學習語言") == ["學習", "語言"]
    assert seen == ["学习语言"]


@pytest.mark.parametrize(
    ("cut", "cause"),
    [
        (lambda text: [text[1:]], r"cut '图书馆' into \['书馆'\]\. It must keep"),
        (lambda text: [text[:2], text[1:]], "must keep every character"),
        (lambda text: [text[::-1]], "must keep every character"),
        (lambda text: [(text, "n")], "failed: TypeError"),
        (lambda text: None, "failed: TypeError"),
        (lambda text: 1 / 0, r"ZeroDivisionError.*test_segmenters\.py, line"),
    ],
)
def test_a_faulty_segmenter_is_named(cut, cause):
    with pytest.raises(PluginError, match=f"Segmenter own .*{cause}"):
        analyzer_with(cut).words("图书馆")


@pytest.mark.parametrize("scripts", [(), "Thai", ("Klingon",)])
def test_unknown_scripts_are_refused(scripts):
    with pytest.raises(PluginError, match="scripts of own must be"):
        Segmenter("own", len, scripts)


def test_a_missing_segmenter_is_named():
    with pytest.raises(OptionError, match=r"no segmenter 'mecab'\. Choose from jieba, rjieba"):
        Analyzer(segmenter="mecab").words("東京")


def test_naming_the_default_changes_nothing():
    assert Analyzer(segmenter="rjieba") == Analyzer()
