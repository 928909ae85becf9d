"""Made-up documents on a few clear topics."""

import random
from typing import Literal

# Every document has its topic's first two words, some of the rest, and some common words.
_TOPICS = {
    "en": {
        "astronomy": "space telescope planet orbit galaxy comet nebula asteroid eclipse moon",
        "baking": "bread dough flour yeast oven butter crust pastry sugar loaf",
        "football": "football league goal striker referee stadium penalty coach tournament fans",
        "banking": "bank loan mortgage credit deposit savings debt lender payment currency",
    },
    "zh": {
        "astronomy": "天文 望远镜 行星 轨道 星系 彗星 星云 恒星 宇宙 月球",
        "baking": "面包 面团 面粉 酵母 烤箱 黄油 蛋糕 奶油 饼干 甜点",
        "football": "足球 联赛 进球 前锋 裁判 球场 点球 教练 球队 球迷",
        "banking": "银行 贷款 利率 信用 存款 储蓄 债务 抵押 账户 货币",
    },
}
_COMMON = {
    "en": "report week city guide story question season history example change local plan",
    "zh": "报告 本周 城市 指南 故事 问题 季节 历史 例子 变化 当地 计划",
}
_SENTENCES = {
    "en": ("{} {} and {}", "The {} {} has a {} and a {}. A {} of the {} is in the {} with a {}."),
    "zh": ("{}{}与{}", "{}{}有{}和{}。{}的{}在{}与{}之间。"),
}


def planted_topics(
    language: Literal["en", "zh"] = "en", *, each: int = 12, seed: int = 0
) -> list[dict[str, str]]:
    """`each` documents on each of four topics, shuffled. A document's "label" is its topic."""
    chance, (title, text) = random.Random(seed), _SENTENCES[language]
    documents = []
    for label, vocabulary in _TOPICS[language].items():
        first, second, *rest = vocabulary.split()
        for number in range(each):
            words = chance.sample(rest, 5) + chance.sample(_COMMON[language].split(), 1)
            heading = title.format(first, second, words[0]).capitalize()
            body = text.format(first, second, *chance.sample(words, len(words)))
            documents.append(
                {"id": f"{label}-{number}", "title": heading, "text": body, "label": label}
            )
    return chance.sample(documents, len(documents))
