"""Where to look next, and where the ore is best."""

import numpy as np
from numpy.typing import NDArray

from fogbench.agents.baselines.commander.knowledge import Knowledge, spot
from fogbench.agents.baselines.commander.matchups import pace
from fogbench.engine.game import UNSEEN, Actor

REACH = 3  # cells on each side of a place that count toward it


def place_to_scout(scout: Actor, known: Knowledge) -> Actor | None:
    """The most unseen ground for the shortest drive, on the home side of the centre."""
    left, top, width, height = known.bounds
    unseen = np.zeros_like(known.view.ore)
    unseen[top : top + height, left : left + width] = True
    unseen &= (known.view.fog == UNSEEN) & (_away(known.home, known) < _away(known.across, known))
    for x, y in known.out_of_reach:
        unseen[max(0, y - REACH) : y + REACH + 1, max(0, x - REACH) : x + REACH + 1] = False
    drive = np.maximum(_away(scout, known), pace(scout.type)) + _away(known.centre, known) / 3
    return _best(unseen * _count_round(unseen) / (1 + drive))


def richest_ore(known: Knowledge) -> Actor | None:
    """The middle of a large field that is near home."""
    ore = known.view.ore & known.ground()
    return _best(ore * _count_round(ore) / (20 + _away(known.home, known)))


def _away(actor: Actor, known: Knowledge) -> NDArray[np.float64]:
    height, width = known.view.fog.shape
    ys, xs = np.ogrid[:height, :width]
    distances: NDArray[np.float64] = np.sqrt((xs - actor.x) ** 2 + (ys - actor.y) ** 2)
    return distances


def _count_round(mask: NDArray[np.bool_]) -> NDArray[np.int64]:
    side = 2 * REACH + 1
    sums = np.pad(mask, (REACH + 1, REACH)).cumsum(0).cumsum(1)
    counts: NDArray[np.int64] = (
        sums[side:, side:] - sums[:-side, side:] - sums[side:, :-side] + sums[:-side, :-side]
    )
    return counts


def _best(scores: NDArray[np.floating]) -> Actor | None:
    y, x = divmod(int(scores.argmax()), scores.shape[1])
    return spot(x, y) if scores[y, x] > 0 else None
