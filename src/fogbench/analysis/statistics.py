"""Means with 95% intervals, for values that come in clusters. docs/results.md gives the method."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

Values = NDArray[np.float64]
Clusters = NDArray[np.intp]  # the number of each value's cluster

TAIL = 0.025


class IntervalEstimate(NamedTuple):
    value: float
    interval: tuple[float, float]


class _Sample(NamedTuple):
    mean: float
    error: float  # the cluster-robust standard error, with the factor G / (G - 1)
    clusters: int
    worst_size: float  # what the sample is worth if the values of each cluster move as one


def _sample(values: Values, clusters: Clusters) -> _Sample:
    """The mean and its error. A lone cluster says nothing of others, so its values are units."""
    if (clusters == clusters[0]).all():
        clusters = np.arange(len(values))
    mean, sizes = float(values.mean()), np.bincount(clusters)
    count, residuals = int(np.count_nonzero(sizes)), np.bincount(clusters, values - mean)
    error = math.sqrt(residuals @ residuals * count / max(count - 1, 1)) / len(values)
    return _Sample(mean, error, count, len(values) ** 2 / float(sizes @ sizes))


def _student(units: int) -> float:
    return float(stdtrit(max(units - 1, 1), 1 - TAIL))


def clopper_pearson(share: float, size: float) -> tuple[float, float]:
    hits, misses = share * size, (1 - share) * size
    low = betaincinv(hits, misses + 1, TAIL) if hits > 0 else 0
    high = betaincinv(hits + 1, misses, 1 - TAIL) if misses > 0 else 1
    return float(low), float(high)


def rate(values: Values, clusters: Clusters) -> IntervalEstimate:
    """Korn and Graubard's interval, for values from 0 to 1."""
    share = float(values.mean())
    return IntervalEstimate(share, clopper_pearson(share, effective_size(values, clusters)))


def effective_size(values: Values, clusters: Clusters) -> float:
    """How many independent wins and losses these values, from 0 to 1, are worth.

    Few wins, or few losses, cannot show how alike a cluster's values are. So the design effect is
    averaged with the worst possible one, which weighs as much as one of the rarer outcome.
    """
    share, error, count, worst_size = _sample(values, clusters)
    total, size = len(values), worst_size
    if count < total and 0 < share < 1:
        seen, worst = total * error**2 / (share * (1 - share)), total / worst_size
        rarer = total * min(share, 1 - share)
        effect = (rarer * max(seen, 1) + worst) / (rarer + 1)
        size = max(total / effect * (_student(total) / _student(count)) ** 2, worst_size)
    return size


def mean(values: Values, clusters: Clusters, bounds: tuple[float, float]) -> IntervalEstimate:
    """The cluster-robust t interval, for scores and differences that lie within `bounds`.

    A few clusters can agree by chance, so the error is at least that of independent values. The
    values can all but agree too, so the interval also allows for the share of other clusters that
    a sample this small could have missed, lying at either bound. That allowance fades as spread
    is seen: one value that differs from the rest by 1, as a win does from losses, halves it.
    """
    value, error, count, worst_size = _sample(values, clusters)
    total, spread = len(values), float(np.square(values - value).sum())
    independent = math.sqrt(spread / max(total - 1, 1) / total)
    margin = _student(count) * max(error, independent)
    missed = clopper_pearson(0, worst_size)[1] / (1 + spread)
    least, most = bounds
    low = value - max(margin, missed * (value - least))
    high = value + max(margin, missed * (most - value))
    return IntervalEstimate(value, (max(low, least), min(high, most)))


def all_among(hits: Values, tries: Values, k: int) -> Values:
    """The chance that k tries, drawn without replacement, are all hits: C(hits, k) / C(tries, k).

    Of wins, this is the unbiased pass^k. Of the other tries, it is 1 - pass@k.
    """
    drawn = np.arange(k)[:, None]
    chances: Values = (np.maximum(hits - drawn, 0) / (tries - drawn)).prod(axis=0)
    return chances
