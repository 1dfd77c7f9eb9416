"""Where each unit of an army stands: in a wide line, so that all can shoot at once."""

from collections.abc import Collection, Sequence
from math import hypot

import numpy as np

from fogbench.agents.baselines.commander.knowledge import Knowledge, spot
from fogbench.agents.baselines.memory import cells_apart
from fogbench.engine.game import UNSEEN, Actor
from fogbench.engine.unit_types import unit_type

FLATNESS = 5  # cells along the line that are as good as one out of it
INERTIA = 1.5  # cells by which a place must be better than the one that a unit has
BARRED = 1000
INFANTRY_DEPTH, ARTILLERY_DEPTH = 1, 4  # cells behind the front rank
ARTILLERY_RANGE = 9


def places_in_line(
    units: Sequence[Actor], post: Actor, due: Collection[str], known: Knowledge
) -> dict[str, Actor]:
    """A cell for each, since a shell hurts all in one. Those `due` get one in the centre."""
    free = known.ground() | (known.view.fog == UNSEEN)
    left, top, right, bottom = known.rules.centre
    in_centre = np.zeros_like(free)
    in_centre[top : bottom + 1, left : right + 1] = True

    east, south = known.centre.x - known.home.x, known.centre.y - known.home.y
    span, (ys, xs) = hypot(east, south) or 1, np.indices(free.shape)
    ahead = ((xs - post.x) * east + (ys - post.y) * south) / span
    aside = ((xs - post.x) * south - (ys - post.y) * east) / span
    off_rank = {
        depth: np.sqrt((FLATNESS * (ahead + depth)) ** 2 + aside**2)
        for depth in {_depth(unit) for unit in units}
    }

    places = {}
    for unit in sorted(units, key=lambda unit: (_depth(unit), cells_apart(unit, post))):
        costs = off_rank[_depth(unit)] + BARRED * ~(free & in_centre if unit.id in due else free)
        costs[unit.y, unit.x] -= INERTIA
        y, x = divmod(int(costs.argmin()), costs.shape[1])
        free[y, x], places[unit.id] = False, spot(x, y)
    return places


def _depth(unit: Actor) -> int:
    kind = unit_type(unit.type)
    if kind.auto_range >= ARTILLERY_RANGE:
        return ARTILLERY_DEPTH
    return INFANTRY_DEPTH if kind.kind == "Infantry" else 0
