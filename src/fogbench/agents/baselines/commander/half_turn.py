"""Views and orders turned half round, so that a commander plays alike from either side."""

from msgspec.structs import replace

from fogbench.engine.commands import Command
from fogbench.engine.game import Actor
from fogbench.engine.unit_types import unit_type
from fogbench.env.view import View
from fogbench.packs.mirror import opposite


def is_in_far_half(view: View) -> bool:
    """Whether the player's side lies south of the map's middle, or due east of it."""
    height, width = view.fog.shape
    own = [(actor, unit_type(actor.type)) for actor in view.buildings or view.units]
    south = sum(2 * actor.y + kind.height - height for actor, kind in own)
    east = sum(2 * actor.x + kind.width - width for actor, kind in own)
    return (south, east) > (0, 0)


def turned_view(view: View) -> View:
    height, width = view.fog.shape

    def turned(actor: Actor) -> Actor:
        x, y = opposite((actor.x, actor.y), width, height, actor.type)
        target = actor.target and opposite(actor.target, width, height)
        return replace(actor, x=x, y=y, target=target)

    sides = ("units", "buildings", "enemies", "enemy_buildings")
    actors = {name: [*map(turned, getattr(view, name))] for name in sides}
    grids = {name: getattr(view, name)[::-1, ::-1] for name in ("fog", "terrain", "ore")}
    return replace(view, **actors, **grids)


def turned_order(order: Command, width: int, height: int) -> Command:
    if order.target_cell is None:
        return order
    return replace(order, target_cell=opposite(order.target_cell, width, height, order.item))
