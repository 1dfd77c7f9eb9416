"""Bradley-Terry ratings on the Elo scale, with 95% intervals. docs/results.md gives the method."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from fogbench.analysis.statistics import Values, effective_size

ANCHORS = {"builtin/commander-1": 1000, "builtin/commander-2": 1300, "builtin/commander-3": 1755}
UNANCHORED_MEAN = 1000
ELO = 400 / np.log(10)  # points for each unit of log-odds
ANCHOR_SPREAD = 100  # the standard deviation of an anchor's prior
SPREAD = 1000  # that of anyone else's, which is only there to keep an unbeaten player finite
Z = 1.96


class Match(NamedTuple):
    first: str
    second: str
    points: float  # the first's: 1, 0.5 or 0
    terrain: Hashable  # the matches that share it may go alike


class Estimate(NamedTuple):
    rating: float
    low: float
    high: float


class _Posterior(NamedTuple):
    """The chance of any strengths, which are in log-odds, given the results."""

    points: Values  # that each row's player took from each column's
    means: Values  # of the prior
    precisions: Values

    def at(self, strengths: Values) -> tuple[Values, Values, Values]:
        """For each row of strengths: the log density, its slope, and its inverse curvature."""
        leads, off = strengths[:, :, None] - strengths[:, None, :], strengths - self.means
        played, chances = self.points + self.points.T, expit(leads)
        density = (self.points * log_expit(leads)).sum((1, 2)) - off**2 @ self.precisions / 2
        slope = (self.points - played * chances).sum(2) - self.precisions * off
        shared = played * chances * (1 - chances)
        own = (shared.sum(2) + self.precisions)[:, :, None] * np.eye(len(self.means))
        return density, slope, np.linalg.inv(own - shared)

    def mode(self) -> Values:
        nowhere = np.zeros((1, len(self.means)))
        return self.furthest(self.means[None], nowhere, np.array([np.inf]))

    def furthest(self, start: Values, directions: Values, floors: Values) -> Values:
        """The strengths that lie furthest in each direction with a log density of its floor.

        This is Venzon and Moolgavkar's form of Newton's method, in ever shorter steps. A floor
        that is out of reach leads to the mode.
        """
        strengths = np.repeat(start, len(directions), axis=0)
        for turn in range(500):
            density, slope, inverse = self.at(strengths)
            up, out = (np.einsum("kij,kj->ki", inverse, each) for each in (slope, directions))
            spare = (2 * (density - floors) + (slope * up).sum(1)).clip(0)
            steps = up + out * np.sqrt(spare / (directions * out).sum(1).clip(1e-12))[:, None]
            lengths = np.abs(steps).max(axis=1, keepdims=True)
            strengths += steps / np.maximum(1, lengths * (0.5 + turn / 20))
            if lengths.max() < 1e-7:
                break
        return strengths


def ratings(matches: Iterable[Match], anchors: Mapping[str, float]) -> list[dict[str, Estimate]]:
    """The ratings of each group of players that chains of matches connect, without self-play."""
    between_two = [match for match in matches if match.first != match.second]
    return [
        _rated(sorted(group), [match for match in between_two if match.first in group], anchors)
        for group in _groups(between_two)
    ]


def _groups(matches: list[Match]) -> list[set[str]]:
    groups: list[set[str]] = []
    for pair in {match[:2] for match in matches}:
        joined = set(pair).union(*(group for group in groups if not group.isdisjoint(pair)))
        groups = [joined, *(group for group in groups if group.isdisjoint(pair))]
    return sorted(groups, key=lambda group: (-len(group), min(group)))


def _rated(
    players: list[str], matches: list[Match], anchors: Mapping[str, float]
) -> dict[str, Estimate]:
    anchored = np.array([name in anchors for name in players])
    centre = np.mean([anchors[name] for name in players if name in anchors] or [UNANCHORED_MEAN])
    means = np.array([anchors.get(name, centre) - centre for name in players]) / ELO
    precisions = (ELO / np.where(anchored, ANCHOR_SPREAD, SPREAD)) ** 2
    held = anchored if anchored.any() else ~anchored  # those whose mean is `centre`
    contrasts = np.eye(len(players)) - held / held.sum()

    points, worth = _points(players, matches)
    rated = contrasts @ _Posterior(points.sum(0), means, precisions).mode()[0]
    lows, highs = _intervals(points * worth, means, precisions, contrasts)
    ends = np.array([rated, np.minimum(lows, rated), np.maximum(highs, rated)])
    shown = (centre + ELO * ends.T).round(1).tolist()
    return {name: Estimate(*own) for name, own in zip(players, shown, strict=True)}


def _points(players: list[str], matches: list[Match]) -> tuple[Values, Values]:
    """Points by terrain, player and opponent; and what one match of each pair is worth.

    It is worth 1 if the pair's matches are independent, and less if those of a terrain go alike.
    """
    place = {name: number for number, name in enumerate(players)}
    terrains = {each: n for n, each in enumerate(dict.fromkeys(m.terrain for m in matches))}
    by_pair = defaultdict(list)
    for first, second, won, terrain in matches:
        a, b = place[first], place[second]
        by_pair[min(a, b), max(a, b)].append((won if a < b else 1 - won, terrains[terrain]))
    points = np.zeros((len(terrains), len(players), len(players)))
    worth = np.zeros(points.shape[1:])
    for (a, b), results in by_pair.items():
        shares, where = map(np.array, zip(*results, strict=True))
        points[:, a, b] = np.bincount(where, shares, len(terrains))
        points[:, b, a] = np.bincount(where, 1 - shares, len(terrains))
        size = effective_size(shares, where) if np.ptp(where) else 1
        worth[a, b] = worth[b, a] = size / len(results)
    return points, worth


def _intervals(points: Values, means: Values, precisions: Values, contrasts: Values) -> Values:
    """The low and high ends of each contrast's profile likelihood interval.

    A terrain may suit a player against every opponent. Where the cluster-robust variance shows
    that, the interval is widened to match, as Rao and Scott do.
    """
    posterior = _Posterior(points.sum(0), means, precisions)
    mode = posterior.mode()
    peak, _, (covariance,) = posterior.at(mode)
    expected = (points + points.transpose(0, 2, 1)) * expit(mode.T - mode)
    pulls = (points - expected).sum(2) @ covariance @ contrasts.T  # of each terrain on each
    robust = len(pulls) * pulls.var(axis=0, ddof=1) if len(pulls) > 1 else 0
    plain = np.diag(contrasts @ covariance @ contrasts.T).clip(1e-12)
    floors = peak - Z**2 / 2 * np.maximum(1, robust / plain)
    ends = posterior.furthest(mode, np.vstack([-contrasts, contrasts]), np.tile(floors, 2))
    both: Values = (ends.reshape(2, *contrasts.shape) * contrasts).sum(2)
    return both
