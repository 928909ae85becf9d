import numpy as np
import pytest
from scipy.optimize import linprog

from searchclust_plugins.numerics.transport import transport_costs


def optimum(supply, demand, costs):
    n, m = costs.shape
    sums = np.vstack([np.kron(np.eye(n), np.ones(m)), np.kron(np.ones(n), np.eye(m))])
    return linprog(costs.ravel(), A_eq=sums, b_eq=np.append(supply, demand)).fun


def masses(chance, size, tied):
    """Twenty rows that sum to one, with some zeros, as a short hit's padding is."""
    weights = np.ones((20, size)) if tied else chance.random((20, size))
    weights *= np.arange(size) < chance.integers(1, size + 1, (20, 1))
    return weights / weights.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("tied", [False, True], ids=["distinct", "tied"])
@pytest.mark.parametrize(("n", "m"), [(1, 1), (1, 5), (5, 1), (3, 7), (20, 20)])
def test_the_cost_is_the_optimum_of_the_linear_programme(n, m, tied):
    chance = np.random.default_rng(0)
    costs = chance.integers(0, 3, (20, n, m)).astype(float) if tied else chance.random((20, n, m))
    problems = masses(chance, n, tied), masses(chance, m, tied), costs
    assert transport_costs(*problems) == pytest.approx(list(map(optimum, *problems)), abs=1e-7)
