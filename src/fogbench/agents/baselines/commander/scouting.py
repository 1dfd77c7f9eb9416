"""Where to look next, and where the ore is best."""

import numpy as np
from numpy.typing import NDArray

from fogbench.agents.baselines.commander.knowledge import Knowledge, spot
from fogbench.agents.baselines.commander.matchups import pace
from fogbench.engine.game import UNSEEN, Actor

REACH = 3  # cells on each side of a place that count toward it
SHORT_DRIVE = 8  # cells


def place_to_scout(scout: Actor, known: Knowledge) -> Actor | None:
    """The most unseen ground for the shortest drive, on the home side of the centre."""
    left, top, width, height = known.bounds
    unseen = np.zeros_like(known.view.ore)
    unseen[top : top + height, left : left + width] = True
    unseen &= (known.view.fog == UNSEEN) & (
        distances_from(known.home, known) < distances_from(known.across, known)
    )
    for x, y in known.out_of_reach:
        unseen[max(0, y - REACH) : y + REACH + 1, max(0, x - REACH) : x + REACH + 1] = False
    drive = (
        np.maximum(distances_from(scout, known), pace(scout.type))
        + distances_from(known.centre, known) / 3
    )
    return best_cell(unseen * _count_round(unseen) / (1 + drive))


def richest_ore(known: Knowledge) -> Actor | None:
    """The middle of a large field that is near home."""
    ore = known.view.ore & known.ground()
    return best_cell(ore * _count_round(ore) / (20 + distances_from(known.home, known)))


def ore_near(building: Actor, known: Knowledge) -> int:
    """How many cells of ore are within a short drive."""
    return int(known.view.ore[distances_from(building, known) <= SHORT_DRIVE].sum())


def distances_from(actor: Actor, known: Knowledge) -> NDArray[np.float64]:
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


def best_cell(scores: NDArray[np.floating]) -> Actor | None:
    y, x = divmod(int(scores.argmax()), scores.shape[1])
    return spot(x, y) if scores[y, x] > 0 else None
