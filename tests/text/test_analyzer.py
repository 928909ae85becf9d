import jieba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from searchclust import Document
from searchclust.errors import OptionError
from searchclust.text import Analyzer, Corpus, fold, stem
from searchclust.text.chinese import part_of_speech
from searchclust.text.languages import CODES
from searchclust.text.stopwords import stop_words


def analysed(*texts, **settings):
    return Analyzer(**settings).analyse(Document(text=text) for text in texts)


def whole(corpus):
    return corpus.text(0, len(corpus.tokens))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C++, C# and R", ["C++", "C#", "and", "R"]),
        ("COVID-19 get_window", ["COVID", "19", "get", "window"]),
        ("B&amp;B <b>rooms</b>", ["B", "B", "rooms"]),
        ("我爱北京天安门", ["我", "爱", "北京", "天安门"]),
        ("中國科學院的Machine Learning", ["中國科學院", "的", "Machine", "Learning"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("東京タワー", ["東京", "タワー"]),
        ("a\x00b\x01c\x02d", ["a", "b", "c", "d"]),
    ],
)
def test_words(text, words):
    assert Analyzer().words(text) == words


def test_chinese_is_cut_as_jieba_cuts_it(tmp_path):
    reference = jieba.Tokenizer()
    reference.tmp_dir = str(tmp_path)
    text = "小明硕士毕业于中国科学院计算所后来在日本京都大学研究自然语言处理"
    assert Analyzer().words(text) == reference.lcut(text)
    assert (part_of_speech("图书馆"), part_of_speech("美麗")[0]) == ("n", "n")
    assert part_of_speech("非常") == "d"


def test_a_user_word_stays_whole_in_either_script():
    analyzer = Analyzer(user_words=("大语言模型",))
    assert "大语言模型" not in Analyzer().words("训练大语言模型")
    assert analyzer.words("训练大语言模型") == ["训练", "大语言模型"]
    assert analyzer.words("訓練大語言模型") == ["訓練", "大語言模型"]


@pytest.mark.parametrize(
    ("one", "other"),
    [("Café", "cafe"), ("ＢＥＲＴ", "bert"), ("學院", "学院"), ("Straße", "strasse")],
)
def test_spellings_fold_together(one, other):
    assert fold(one) == other


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "running", "runs"),
        ("de", "Häuser", "Haus"),
        ("fr", "chevaux", "cheval"),
        ("tr", "KİTAPLAR", "kitap"),
        ("en", "книгами", "книга"),
    ],
)
def test_inflections_share_a_stem(language, one, other):
    assert stem(one, language) == stem(other, language)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The houses in the town are not as old as they look."),
        ("en", "rich dads real estate investing"),
        ("en", "cat ate cheese"),
        ("en", "Tour de France"),
        ("de", "Die Häuser in der Stadt sind nicht so alt, wie sie aussehen."),
        ("fr", "Les maisons de la ville ne sont pas aussi vieilles que les nôtres."),
        ("es", "Las casas de la ciudad no son tan viejas como parecen, pero lo serán."),
        ("tr", "Bu evler çok eski değil ve bir süre daha burada kalacak."),
        ("ru", "Дома в этом городе не такие старые, как они выглядят."),
        ("zh", "这座城市的房子并不像 Wikipedia 说的那么旧。"),
        ("ja", "この町の家は見た目ほど古くありません。"),
    ],
)
def test_the_language_is_detected(language, text):
    assert analysed(text).language_codes == [language]


def test_short_hits_take_the_language_of_the_rest_but_indexed_documents_do_not():
    texts = ["Die Häuser sind nicht so alt, wie sie von der Straße aus wirken", "Alte Häuser"]
    assert Analyzer().excerpts(Document(text=text) for text in texts).language_codes == ["de"]
    assert sorted(analysed(*texts).language_codes) == ["de", "en"]


def test_the_language_can_be_stated_by_code_or_name():
    assert analysed("Alte Häuser", language="German").language_codes == ["de"]
    assert Analyzer("zh-TW").language == "zh"
    with pytest.raises(OptionError, match="Unknown language 'Elvish'"):
        Analyzer("Elvish")


def test_every_language_has_stop_words():
    assert [code for code in CODES if not stop_words(code)] == []


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(), max_size=4))
def test_any_text_keeps_its_words_through_joining_and_taking(texts):
    joined = Corpus.concat([analysed(*texts[:2]), analysed(*texts[2:])])
    backwards = joined.take(np.arange(len(texts))[::-1])
    bodies = zip(backwards.bounds[1::3], backwards.bounds[2::3] - 1, strict=True)
    found = [backwards.pieces(start, end)[::2] for start, end in bodies]
    assert found[::-1] == [Analyzer().words(text) for text in texts]


def test_text_is_shown_again_as_written():
    text = "Rice's B&B (est. 1990): 中國的 Machine Learning, get_window!"
    assert whole(analysed(text)) == text


def test_an_excerpt_keeps_the_start_and_the_passage_around_the_query():
    corpus = analysed("Opening words. " + "filler " * 2000 + "two needles here " + "more " * 2000)
    excerpt = corpus.excerpts(np.array([0]), ["needle"])
    assert len(excerpt.tokens) < 400
    assert whole(excerpt).startswith("Opening words.")
    assert " … " in whole(excerpt) and "two needles here" in whole(excerpt)
