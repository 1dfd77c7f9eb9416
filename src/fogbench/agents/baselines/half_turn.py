"""Views and orders turned half round, so that a player plays alike from either side."""

from collections.abc import Callable

from msgspec.structs import replace

from fogbench.engine.commands import Command
from fogbench.engine.game import Actor
from fogbench.engine.unit_types import unit_type
from fogbench.env.view import View
from fogbench.packs.level import Level
from fogbench.packs.mirror import opposite

Decide = Callable[[View], list[Command]]


class FromNearHalf:
    """Shows a player each game as if its side lay in the map's northern half.

    The player is made on the first turn, from the level and the view as it is shown them.
    """

    def __init__(self, make: Callable[[Level, View], Decide], level: Level) -> None:
        self._make, self._level = make, level
        self._decide: Decide | None = None
        self._is_turned = False

    def __call__(self, view: View) -> list[Command]:
        if self._decide is None:
            self._is_turned = _is_in_far_half(view)
        shown = _turned_view(view) if self._is_turned else view
        if self._decide is None:
            level = _with_turned_bounds(self._level) if self._is_turned else self._level
            self._decide = self._make(level, shown)
        orders = self._decide(shown)
        return [_turned_order(order, view) for order in orders] if self._is_turned else orders


def _with_turned_bounds(level: Level) -> Level:
    terrain, (x, y, across, down) = level.terrain, level.terrain.bounds
    bounds = (terrain.width - x - across, terrain.height - y - down, across, down)
    return replace(level, terrain=replace(terrain, bounds=bounds))


def _is_in_far_half(view: View) -> bool:
    """Whether the player's side lies south of the map's middle, or due east of it."""
    height, width = view.fog.shape
    own = [(actor, unit_type(actor.type)) for actor in view.buildings or view.units]
    south = sum(2 * actor.y + kind.height - height for actor, kind in own)
    east = sum(2 * actor.x + kind.width - width for actor, kind in own)
    return (south, east) > (0, 0)


def _turned_view(view: View) -> View:
    height, width = view.fog.shape

    def turned(actor: Actor) -> Actor:
        x, y = opposite((actor.x, actor.y), width, height, actor.type)
        target = actor.target and opposite(actor.target, width, height)
        return replace(actor, x=x, y=y, target=target)

    sides = ("units", "buildings", "enemies", "enemy_buildings")
    actors = {name: [*map(turned, getattr(view, name))] for name in sides}
    grids = {name: getattr(view, name)[::-1, ::-1] for name in ("fog", "terrain", "ore")}
    return replace(view, **actors, **grids)


def _turned_order(order: Command, view: View) -> Command:
    height, width = view.fog.shape
    if order.target_cell is None:
        return order
    return replace(order, target_cell=opposite(order.target_cell, width, height, order.item))
