"""The check that every segmenter should pass."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from searchclust.errors import PluginError
from searchclust.plugin import Segmenter
from searchclust.registry import installed
from searchclust.testing.conformance import run_trials
from searchclust.text.unspaced import cut_runs

# Several words in each script, with no space between them.
_SAMPLES = {
    "Han": "图书馆管理研究",
    "Hiragana": "わたしはほんをよみます",
    "Katakana": "コンピューターネットワークシステム",
    "Hangul": "도서관에서책을읽습니다",
    "Thai": "ฉันอ่านหนังสือที่ห้องสมุด",
    "Lao": "ຂ້ອຍອ່ານປຶ້ມຢູ່ເຮືອນ",
    "Myanmar": "ကျွန်တော်စာအုပ်ဖတ်တယ်",
    "Khmer": "ខ្ញុំអានសៀវភៅនៅផ្ទះ",
}
# Characters that segmenters tend to drop, or to replace with a commoner form.
_UNUSUAL = {"Han": "圖書館𠮷々〇", "Katakana": "ｺﾝﾋﾟｭｰﾀｰ", "Thai": "น้ำทํางานต่างๆ"}
_THREADS = 4


def check_segmenter(segmenter: Segmenter | str, *, takes_user_words: bool = True) -> None:
    """Raise a `ConformanceError` that lists each way in which a segmenter misbehaves.

    In each of its scripts it must keep every character of short, long and unusual text. It must
    divide a sentence, in the same way on every call and thread, and keep a user's word whole.
    """
    if isinstance(segmenter, str):
        segmenter = installed().get("segmenters", segmenter)
    assert isinstance(segmenter, Segmenter)
    samples = [_SAMPLES[script] for script in segmenter.scripts]
    runs = {
        "single characters": list("".join(samples)),
        "a long run": [samples[0] * 500],
        "its scripts together": ["".join(samples)],
        "unusual characters": [_UNUSUAL[s] for s in segmenter.scripts if s in _UNUSUAL],
    }
    trials = {
        name: partial(cut_runs, texts, (), segmenter) for name, texts in runs.items() if texts
    }
    checks = {"a sentence": _divides, "repeated calls": _repeats}
    if takes_user_words:
        checks["a user word"] = _keeps_user_word
    run_trials(
        segmenter.name,
        {**trials, **{name: partial(check, segmenter, samples) for name, check in checks.items()}},
    )


def _divides(segmenter: Segmenter, samples: list[str]) -> None:
    if all(len(words) == 1 for words in cut_runs(samples, (), segmenter)):
        raise PluginError(f"it leaves {samples[0]!r} as one word.")


def _repeats(segmenter: Segmenter, samples: list[str]) -> None:
    runs = [sample[start:] for sample in samples for start in range(len(sample))] * 20
    first = cut_runs(runs, (), segmenter)
    with ThreadPoolExecutor(_THREADS) as pool:
        later = list(pool.map(lambda _: cut_runs(runs, (), segmenter), range(_THREADS)))
    if any(cuts != first for cuts in later):
        raise PluginError("it cuts the same text in different ways; threads may share `cut`.")


def _keeps_user_word(segmenter: Segmenter, samples: list[str]) -> None:
    word = samples[0]
    if cut_runs([word], (word,), segmenter) != [[word]]:
        raise PluginError(
            f"it divides {word!r}. If it cannot help it, pass takes_user_words=False."
        )
