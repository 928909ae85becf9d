"""Solves many small transport problems at once, exactly, by the dual simplex method."""

import numpy as np

from searchclust.arrays import Array

_TOLERANCE = 1e-9  # a flow is negative only below minus this, as sums of weights are rounded
_PIVOTS_PER_WORD = 20  # problems need one or two; the limit only stops a cycle among tied costs


def transport_costs(supply: Array, demand: Array, costs: Array) -> Array:
    """The least cost of moving each row of `supply` onto the same row of `demand`.

    `supply` is problems × n and `demand` is problems × m, with rows that sum to one. `costs` is
    problems × n × m. For each problem the result is the minimum of Σ flow[i, j] · costs[i, j] over
    flows ≥ 0 whose rows sum to `supply` and whose columns sum to `demand`.

    The method keeps a plan that meets every sum at the least cost, but may have negative flows.
    Each pivot replaces the most negative flow, and raises the cost towards the true minimum.
    """
    n, m = costs.shape[1:]
    totals, reduced, flows, inverse = _first_plan(supply, demand, costs)
    unsolved = np.arange(len(costs))
    for _ in range(_PIVOTS_PER_WORD * (n + m)):
        going_on = flows.min(axis=1) < -_TOLERANCE
        if not going_on.all():
            unsolved, reduced, flows, inverse = (
                array[going_on] for array in (unsolved, reduced, flows, inverse)
            )
        if not len(unsolved):
            break
        each, leaving = np.arange(len(unsolved)), flows.argmin(axis=1)
        amount, row = -flows[each, leaving], inverse[each, leaving]
        # A unit sent through cell (i, j) lowers the leaving flow by `effect`: 1, 0 or -1.
        effect = (row[:, :n, None] + row[:, None, n:]).reshape(len(each), n * m)
        entering = np.where(effect < 0, reduced, np.inf).argmin(axis=1)
        price = reduced[each, entering]
        totals[unsolved] += price * amount
        reduced += price[:, None] * effect
        # The same unit lowers every flow of the plan by `column`.
        column = inverse[each, :, entering // m] + inverse[each, :, n + entering % m]
        flows -= amount[:, None] * column
        inverse += column[:, :, None] * row[:, None, :]
        flows[each, leaving], inverse[each, leaving] = amount, -row
    return totals


def _first_plan(supply: Array, demand: Array, costs: Array) -> tuple[Array, Array, Array, Array]:
    """Every target but the first is served by one source, and all that is left goes to the first.

    Returns, for each problem:
    - the plan's cost;
    - the reduced costs (n · m): what a unit through each cell would add to it, never below 0;
    - the flows (n + m): each source's to the first target, an unused 0, then each other target's;
    - the inverse of the basis (n + m × n + m), which turns supply and demand into those flows.
      Its entries are only ever 1, 0 or -1, so it gathers no rounding error.
    """
    count, n, m = costs.shape
    source_prices = costs[:, :, 0]
    extra = costs - source_prices[:, :, None]
    target_prices, serving = extra.min(axis=1), extra.argmin(axis=1)
    totals = (supply * source_prices).sum(axis=1) + (demand * target_prices).sum(axis=1)
    reduced = (extra - target_prices[:, None, :]).reshape(count, n * m)
    inverse = np.tile(np.eye(n + m, dtype=np.int8), (count, 1, 1))
    inverse[np.arange(count)[:, None], serving, n + np.arange(m)] = -1
    inverse[:, :, n] = 0  # the first target's demand follows from the other sums
    flows = np.einsum("pfk,pk->pf", inverse, np.hstack([supply, demand]))
    return totals, reduced, flows, inverse
