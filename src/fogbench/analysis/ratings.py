"""Bradley-Terry ratings on the Elo scale, from the results of matches."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

MEAN = 1000  # of the anchors, or of everyone if there is none
ELO = 400 / np.log(10)  # points for each unit of log-odds
PRIOR_SPREAD = 800 / ELO  # wide, and only there to keep an unbeaten player finite
Z = 1.96


class Game(NamedTuple):
    first: str
    second: str
    points: float  # the first's: 1, 0.5 or 0


class Estimate(NamedTuple):
    rating: float
    low: float
    high: float


def ratings(games: Iterable[Game], anchors: Sequence[str] = ()) -> dict[str, Estimate]:
    """Each player's rating, with a 95% interval. Neither names nor order make a difference."""
    games = [game for game in games if game.first != game.second]
    players = sorted({name for game in games for name in game[:2]})
    if not players:
        return {}
    place = {name: number for number, name in enumerate(players)}
    points = np.zeros((len(players), len(players)))
    for first, second, won in games:
        points[place[first], place[second]] += won
        points[place[second], place[first]] += 1 - won
    strengths, covariance = _fit(points)
    weights = np.array([name in anchors for name in players], float)
    weights = weights / weights.sum() if weights.any() else np.full(len(players), 1 / len(players))
    centred = np.eye(len(players)) - weights
    margins = Z * ELO * np.sqrt(np.diag(centred @ covariance @ centred.T).clip(0))
    rated = MEAN + ELO * centred @ strengths
    return {
        name: Estimate(*(round(float(rating + shift), 1) for shift in (0, -margin, margin)))
        for name, rating, margin in zip(players, rated, margins, strict=True)
    }


def _fit(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest strengths and their covariance, by Newton's method in bounded steps."""
    played, strengths = points + points.T, np.zeros(len(points))
    prior = np.eye(len(points)) / PRIOR_SPREAD**2
    for _ in range(200):
        chances = 1 / (1 + np.exp(strengths - strengths[:, None]))
        slope = (points - played * chances).sum(axis=1) - prior @ strengths
        shared = played * chances * chances.T
        curvature = np.diag(shared.sum(axis=1)) - shared + prior
        step = np.linalg.solve(curvature, slope)
        strengths += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    return strengths, np.linalg.inv(curvature)
