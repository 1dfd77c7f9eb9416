"""The picture that a person plays on, and what lies under a click or a drag."""

from math import floor, hypot

import numpy as np
from msgspec import Struct

from fogbench.engine.game import FOGGED, UNSEEN, Actor
from fogbench.engine.scenario import BLOCKED, OPEN, WATER
from fogbench.engine.unit_types import unit_type
from fogbench.env import drawing
from fogbench.env.environment import Environment
from fogbench.env.minimap import layout_of
from fogbench.web.play.situation import ground_in

_COLOURS = {  # in the order of painting: a box round what is unexplored holds known ground too
    "Unexplored": 2 * OPEN + 1,
    "Blocked": 2 * BLOCKED,
    "Water": 2 * WATER,
    "Ore": drawing.ORE,
}


class Frame(Struct, frozen=True):
    """Where the map lies in the picture."""

    width: int  # cells
    height: int
    left: int = 0  # pixels
    top: int = 0
    scale: int = 1  # pixels to a cell


class Found(Struct, frozen=True):
    own: list[str]
    enemies: list[str]
    ore: bool = False


def frame_of(env: Environment) -> Frame:
    terrain = env.level.terrain
    if not env.mode.uses_labels:
        return Frame(terrain.width, terrain.height)
    layout = layout_of(terrain, tagged=True)
    return Frame(terrain.width, terrain.height, layout.area.x, layout.area.y, layout.scale)


def picture(env: Environment) -> bytes:
    """A PNG: the model's own minimap if it must read positions there, else a pixel a cell."""
    return env.png() if env.mode.uses_labels else drawing.png(_ground(env))


def under_click(env: Environment, x: float, y: float, reach: float) -> Found:
    """The units on the nearest cell within `reach` cells of a point, else the building there."""
    view = env.view

    def distance(unit: Actor) -> float:
        return hypot(unit.x + 0.5 - x, unit.y + 0.5 - y)

    units = view.units + view.enemies
    nearest = min([reach, *map(distance, units)])
    hit = [unit for unit in units if distance(unit) <= nearest] or [
        each for each in view.buildings + view.enemy_buildings if _overlaps(each, x, y, x, y)
    ]
    ground = _ground(env)
    on_map = 0 <= y < ground.shape[0] and 0 <= x < ground.shape[1]
    ore = on_map and int(ground[floor(y), floor(x)]) in (drawing.ORE, drawing.ORE + 1)
    own = {actor.id for actor in view.units + view.buildings}
    return Found(
        own=sorted(view.names[actor.id] for actor in hit if actor.id in own),
        enemies=sorted(view.names[actor.id] for actor in hit if actor.id not in own),
        ore=ore,
    )


def under_drag(env: Environment, left: float, top: float, right: float, bottom: float) -> Found:
    """The player's units in a box, else its buildings there."""
    units, buildings = (
        [env.view.names[each.id] for each in actors if _overlaps(each, left, top, right, bottom)]
        for actors in (env.view.units, env.view.buildings)
    )
    return Found(units or buildings, [])


def _overlaps(actor: Actor, left: float, top: float, right: float, bottom: float) -> bool:
    kind = unit_type(actor.type)
    across = actor.x <= right and left < actor.x + kind.width
    return across and actor.y <= bottom and top < actor.y + kind.height


def _ground(env: Environment) -> drawing.Canvas:
    """Each cell's colour: as on the minimap if one is sent, else as the briefing lists it."""
    view = env.view
    if env.mode.sends_image:
        cells = np.where(view.ore, np.uint8(drawing.ORE), view.terrain * np.uint8(2))
        cells += view.fog == FOGGED
        cells[view.fog == UNSEEN] = drawing.UNEXPLORED
        return cells
    cells = np.full_like(view.fog, drawing.UNEXPLORED)
    x, y, width, height = env.level.terrain.bounds
    cells[y : y + height, x : x + width] = 2 * OPEN
    listed = ground_in(env.briefing())
    for kind, colour in _COLOURS.items():
        for left, top, right, bottom in listed[kind]:
            cells[top : bottom + 1, left : right + 1] = colour
    return cells
