"""A model's height on a ladder: the rung at which its chance of winning falls to a half.

It is the Spearman-Karber estimate, a half plus the sum of the rungs' win rates, which assumes no
slope and is finite for a model that wins or loses everything.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean

import numpy as np

from fogbench.analysis.summary_schema import Height, who
from fogbench.packs.level import RUNGS
from fogbench.records.run import Run
from fogbench.records.stats import Stats

OVERALL = "overall"
LOWEST, HIGHEST = 0.5, len(RUNGS) + 0.5
Z = 1.96

Wins = Mapping[int, list[float]]  # by rung, the share won of each seed's cells


def heights(run: Run, cells: Iterable[Stats]) -> list[Height]:
    """A row for each model on each ladder, and one for the mean of its ladders."""
    won: dict[tuple[str, str], dict[tuple[int, int], list[bool]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for stats in cells:
        if (cell := stats.cell).level in RUNGS:
            game = RUNGS.index(cell.level) + 1, cell.seed
            won[cell.model, cell.pack][game].append(stats.outcome == "win")
    rows = []
    for model, endpoint in run.models.items():
        own = {pack: won[model, pack] for name, pack in sorted(won) if name == model}
        estimates = {pack: np.array(estimate(_by_rung(games))) for pack, games in own.items()}
        counts = {pack: sum(map(len, games.values())) for pack, games in own.items()}
        if own:
            mean = np.mean(list(estimates.values()), axis=0)
            mean[3] /= len(own)  # the variance of a mean
            estimates[OVERALL], counts[OVERALL] = mean, sum(counts.values())
        for pack, (height, low, high, variance) in estimates.items():
            margin = Z * variance**0.5
            ends = max(LOWEST, low - margin), min(HIGHEST, high + margin)
            rows.append(
                Height(
                    **who(endpoint),
                    pack=pack,
                    cells=counts[pack],
                    height=round(float(height), 3),
                    height_ci=(round(float(ends[0]), 3), round(float(ends[1]), 3)),
                )
            )
    return rows


def estimate(wins: Wins) -> tuple[float, float, float, float]:
    """The height; the least and most that the rungs not played allow; and its variance.

    A rung that was not played is taken to lie on the line between its neighbours.
    """
    played, every = sorted(wins), np.arange(1, len(RUNGS) + 1)
    places, rates = (
        [0, *played, len(RUNGS) + 1],
        np.array([1, *(fmean(wins[r]) for r in played), 0]),
    )
    above, below = (
        rates[np.searchsorted(places, every)],
        rates[np.searchsorted(places, every, "right") - 1],
    )
    variance = 0.0
    for place, rung in enumerate(played, 1):
        weight = np.interp(every, places, np.eye(len(places))[place]).sum()
        seeds = len(wins[rung])
        smoothed = (sum(wins[rung]) + 0.5) / (seeds + 1)  # a few wins in a row prove no certainty
        variance += weight**2 * smoothed * (1 - smoothed) / seeds
    least, most = np.minimum(above, below).sum(), np.maximum(above, below).sum()
    return LOWEST + np.interp(every, places, rates).sum(), LOWEST + least, LOWEST + most, variance


def _by_rung(games: Mapping[tuple[int, int], list[bool]]) -> Wins:
    """Repeats and fog modes of one seed are one game, so they count as one trial."""
    wins = defaultdict(list)
    for (rung, _), outcomes in games.items():
        wins[rung].append(fmean(outcomes))
    return wins
