"""Where a built-in player puts a new building."""

import numpy as np
from numpy.typing import NDArray

from fogbench.agents.baselines.memory import Memory, cells_of
from fogbench.engine.game import UNSEEN, VISIBLE, Actor
from fogbench.engine.scenario import WATER, Position
from fogbench.engine.unit_types import PRODUCERS, UnitType
from fogbench.env.view import View


def site_for(
    kind: UnitType, near: Actor, memory: Memory, *, in_sight: bool, on_ore: bool = False
) -> Position | None:
    """The closest place that fits. A match allows only those `in_sight`."""
    shipyard = kind.name in PRODUCERS["Ship"]
    sites = _shore_sites(kind, memory) if shipyard else _land_sites(kind, near, memory, on_ore)
    if in_sight:
        allowed = set(sites_in_sight(kind, memory.view))
        sites = [site for site in sites if site in allowed]
    return min(sites, key=lambda c: (c[0] - near.x) ** 2 + (c[1] - near.y) ** 2, default=None)


def sites_in_sight(kind: UnitType, view: View) -> list[Position]:
    return _corners(view.fog == VISIBLE, kind.width, kind.height)


def _shore_sites(kind: UnitType, memory: Memory) -> list[Position]:
    """Places that touch water, since ships can be launched from no others."""
    water = memory.view.terrain == WATER
    return [
        (x, y)
        for x, y in _corners(memory.ground(), kind.width, kind.height)
        if water[max(y - 1, 0) : y + kind.height + 1, max(x - 1, 0) : x + kind.width + 1].any()
    ]


def _land_sites(kind: UnitType, near: Actor, memory: Memory, on_ore: bool) -> list[Position]:
    """Places with nothing known to touch them: seen ones first, unless `near` is unseen."""
    view, ground = memory.view, memory.ground()
    free = (ground | (view.fog == UNSEEN)) & (on_ore | ~view.ore)
    for unit in view.units + view.enemies:
        free[unit.y, unit.x] = False
    left, top, width, height = memory.bounds
    playable = free[top : top + height, left : left + width]
    padded = _corners(playable, kind.width + 2, kind.height + 2)
    roomy = [(left + x + 1, top + y + 1) for x, y in padded]
    if (near.x, near.y) in cells_of(view.fog == UNSEEN):
        return roomy
    seen = set(_corners(ground, kind.width, kind.height))
    return [cell for cell in roomy if cell in seen] or roomy


def _corners(mask: NDArray[np.bool_], width: int, height: int) -> list[Position]:
    """The top-left cell of every rectangle of this size that the mask fills."""
    windows = np.lib.stride_tricks.sliding_window_view(mask, (height, width))
    return cells_of(np.asarray(windows.all(axis=(2, 3))))
