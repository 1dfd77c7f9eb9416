"""A two-player level: how each seat is told it, and where a match on time is decided."""

from typing import NamedTuple

from msgspec.structs import replace

from fogbench.engine.scenario import Owner, Placement, Scenario, Terrain
from fogbench.engine.unit_types import unit_type
from fogbench.packs.level import BY_MATCH, Level
from fogbench.packs.mirror import other_side

CENTRE_REACH = 4  # cells on each side of the map's middle


class Centre(NamedTuple):
    """The box that decides a match which runs out of time. Turned half round, it is itself."""

    left: int
    top: int
    right: int
    bottom: int

    def holds(self, x: int, y: int) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


def centre_of(terrain: Terrain) -> Centre:
    left, top = (max(0, side // 2 - CENTRE_REACH) for side in (terrain.width, terrain.height))
    return Centre(left, top, terrain.width - 1 - left, terrain.height - 1 - top)


def seat_level(level: Level, owner: Owner) -> Level:
    """The level with this seat as its agent, and the rule of a match in place of its conditions."""
    if owner == "enemy":
        squads = tuple(map(other_side, level.squads))
        level = replace(level, agent=level.enemy, enemy=level.agent, squads=squads)
    return replace(level, win=BY_MATCH, fail=None, interrupts=(), bot=None)


def seat_number(level: Level) -> int:
    """Which seat a `seat_level` is: 0 if its agent has the side that the pack lists first."""
    return int(next(squad.owner for squad in level.squads if squad.owner != "neutral") == "enemy")


def match_scenario(level: Level, seed: int) -> Scenario:
    """The game that `seed` picks, in which either side can be wiped out."""
    scenario = level.scenario(seed)
    return replace(
        scenario,
        actors=tuple(_within(scenario.terrain, actor) for actor in scenario.actors),
        agent=replace(scenario.agent, can_be_beaten=True),
        enemy=replace(scenario.enemy, can_be_beaten=True),
    )


def _within(terrain: Terrain, actor: Placement) -> Placement:
    """Move in a building that overhangs the map, as some of OpenRA-Bench's do."""
    unit = unit_type(actor.type)
    x, y = min(actor.x, terrain.width - unit.width), min(actor.y, terrain.height - unit.height)
    return replace(actor, x=x, y=y)
