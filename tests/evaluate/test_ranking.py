import random

import pytest
import pytrec_eval

from searchclust.evaluate import ranking_measures

TREC_NAMES = "ndcg_cut_10", "map", "recall_100", "recip_rank", "P_10"


@pytest.mark.parametrize("seed", range(40))
def test_the_measures_are_those_of_trec_eval(seed):
    chance, ids = random.Random(seed), [f"d{number}" for number in range(60)]
    ranked = chance.sample(ids, chance.randint(1, 40))
    grades = {id_: chance.randint(-1, 3) for id_ in chance.sample(ids, chance.randint(1, 30))}
    run = {"q": {id_: -float(rank) for rank, id_ in enumerate(ranked)}}
    expected = pytrec_eval.RelevanceEvaluator({"q": grades}, set(TREC_NAMES)).evaluate(run)["q"]
    assert ranking_measures(ranked, grades) == pytest.approx([expected[n] for n in TREC_NAMES])
