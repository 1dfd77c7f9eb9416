"""A pack's `mirror`: a twin for everything, turned half round the map's middle."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from fogbench.engine.layout import spread
from fogbench.engine.scenario import BLOCKED, OrePatch, Position, Scenario, Terrain
from fogbench.engine.unit_types import unit_type
from fogbench.packs.placement import Squad
from fogbench.userfiles.validation import Fault

_OTHER = {"agent": "enemy", "enemy": "agent"}


def opposite(cell: Position, width: int, height: int, type: str = "") -> Position:
    """Where half a turn takes a cell, or the top-left cell of an actor of this type."""
    unit = unit_type(type)
    return width - unit.width - cell[0], height - unit.height - cell[1]


def other_side(squad: Squad) -> Squad:
    return replace(squad, owner=_OTHER.get(squad.owner, squad.owner))


def mirrored_terrain(terrain: Terrain) -> Terrain:
    """Each cell is blocked if it or its twin is, else water if either is."""
    twins = zip(terrain.cells, reversed(terrain.cells), strict=True)
    return replace(terrain, cells=bytes(BLOCKED if BLOCKED in two else max(two) for two in twins))


def mirrored_ore(patches: Sequence[OrePatch], terrain: Terrain) -> tuple[OrePatch, ...]:
    cells = (opposite((patch.x, patch.y), terrain.width, terrain.height) for patch in patches)
    return *patches, *(replace(p, x=x, y=y) for p, (x, y) in zip(patches, cells, strict=True))


def mirrored_squads(squads: Sequence[Squad], terrain: Terrain) -> tuple[Squad, ...]:
    """The actors one by one, then their twins in the same order, which breaks ties in play."""
    singles = list(_one_by_one(squads, terrain))
    size = terrain.width, terrain.height
    twins = (replace(s, position=opposite(s.position, *size, s.types[0])) for s in singles)
    return *singles, *map(other_side, twins)


def is_symmetric(scenario: Scenario) -> bool:
    """Whether half a turn changes nothing of a game's start but who owns what."""
    size = scenario.terrain.width, scenario.terrain.height
    actors = {(a.type, a.owner, (a.x, a.y), a.stance, a.health) for a in scenario.actors}
    ore = {((patch.x, patch.y), patch.amount, patch.radius) for patch in scenario.ore_patches}
    return (
        scenario.terrain.cells == scenario.terrain.cells[::-1]
        and scenario.agent == scenario.enemy
        and actors == {(t, _OTHER[o], opposite(at, *size, t), s, h) for t, o, at, s, h in actors}
        and ore == {(opposite(at, *size), amount, radius) for at, amount, radius in ore}
        and all(opposite(at, *size) in scenario.mines for at in scenario.mines)
    )


def _one_by_one(squads: Sequence[Squad], terrain: Terrain) -> Iterator[Squad]:
    """Copies spread from the top left, so they get their cells before they are turned."""
    taken: dict[int | None, set[Position]] = {}  # by spawn group
    for index, squad in enumerate(squads):
        least, most = squad.health
        if squad.scatter or len(squad.types) > 1 or len(squad.stances) > 1 or least < most:
            cause = "with `mirror`, use `draw` instead, so that both sides get the same"
            raise Fault(cause, "actors", index, "randomize")
        in_group = taken.setdefault(squad.spawn_point, set())
        for cell in spread(squad.position, squad.count, in_group, terrain.bounds):
            yield replace(squad, position=cell, count=1)
