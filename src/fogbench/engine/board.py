"""A game's world, with the little that only Python keeps, and the making of actors."""

from copy import deepcopy
from typing import Any, Self

import numpy as np

from fogbench.engine.copying import copy_world
from fogbench.engine.scenario import (
    BOTS,
    OPEN,
    Owner,
    Placement,
    Position,
    Scenario,
    Side,
    SpawnActors,
)
from fogbench.engine.sim import native
from fogbench.engine.sim.production import NORMAL_PACE
from fogbench.engine.sim.seats import turned
from fogbench.engine.sim.world import (
    AGENT,
    ENEMY,
    LONGEST_SIDE,
    NOBODY,
    Body,
    Table,
    empty_world,
    extended,
)
from fogbench.engine.unit_tables import GUNS, UNBORN, body_of
from fogbench.errors import InputError, unknown

OWNERS = {"agent": AGENT, "enemy": ENEMY}
OWNER_NAMES: tuple[Owner, Owner] = ("agent", "enemy")
MOST_CASH, FASTEST_BUILD = 2**62, 10_000  # past any use, and safe from overflow
RICHEST_PATCH = 12  # bales a cell
MINE_BALES, MINE_RADIUS = 50, 5


class Board:
    """A game's state. Adding an actor may move the table, so fetch any `Body` again after that."""

    def __init__(self, scenario: Scenario, two_seats: bool = False) -> None:
        terrain = scenario.terrain
        self.scenario, self.two_seats = scenario, two_seats
        self.seats = [AGENT]  # the owners that give orders; a second one's sense is -1
        if two_seats:  # by the first actor, not by name, so that swapping owners changes nothing
            first = OWNERS[scenario.actors[0].owner] if scenario.actors else AGENT
            self.seats = [first, 1 - first]
        _check(self)
        self.world = empty_world(terrain.width, terrain.height, GUNS, len(self.seats))
        self.types: list[str] = []  # by actor
        self.rally_points: dict[int, Position] = {}
        self.warnings: list[list[str]] = [[], []]  # by owner
        self.deadline = scenario.max_ticks
        self.surrendered: set[int] = set()

        # While a turn's orders are given.
        self.issuer = AGENT  # whose they are
        self.seats_promised: dict[int, set[int]] = {}  # by transport
        self.missiles: list[tuple[int, Position]] = []  # each one's owner and target

        cells = np.frombuffer(terrain.cells, np.uint8)
        self.world.ground["terrain"] = cells.reshape(terrain.height, terrain.width)
        self.world.players["cash"] = [min(max(side.cash, 0), MOST_CASH) for side in self.sides]
        self.world.now.bot = BOTS.index(scenario.bot) if scenario.bot and not two_seats else NOBODY
        self.world.now.fogged = two_seats and not scenario.reveal_map
        self.world.now.build_speed = round(min(scenario.build_speed, FASTEST_BUILD) * NORMAL_PACE)
        self._next_rows: dict[int, int] = {}
        self._lay_patches()
        for placement in scenario.actors:
            self.add(placement)
        self._lay_mines()
        if two_seats:
            self._next_rows = {seat: len(self.types) + n for n, seat in enumerate(self.seats)}
            self.ore_as_seen = np.array([self.world.ground["ore"]] * 2, np.uint8)  # by owner

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.scenario.agent, self.scenario.enemy

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        memo[id(self.world)] = copy_world(self.world)
        vars(twin).update(deepcopy(vars(self), memo))
        return twin

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Unpickled tables may be views of the pickle's buffers."""
        vars(self).update(state, world=copy_world(state["world"]))

    def add(self, placement: Placement, rows_blocked: int | None = None) -> Body:
        """Make an actor. A building blocks its whole rectangle, or only the rows asked for."""
        owner = OWNERS[placement.owner]
        index = self._take_row(owner)
        self.world.actors[index], self.types[index] = body_of(placement.type), placement.type
        actor: Body = self.world.actors[index]
        actor.index, actor.owner = index, owner
        actor.x, actor.y = placement.x, placement.y
        if owner in self.seats[1:]:
            actor.sense = -1
            actor.facing = turned(actor, actor.facing)
            actor.x, actor.y = actor.x + actor.width - 1, actor.y + actor.height - 1
        actor.stance = min(max(placement.stance, 0), 3)
        actor.hp = max(1, actor.max_hp * min(max(placement.health, 1), 100) // 100)
        if rows_blocked:
            height, actor.height = actor.height, rows_blocked
        native.occupy(self.world, actor)
        if rows_blocked:
            actor.height = height
        return actor

    def _take_row(self, owner: int) -> int:
        """A row for a new actor.

        Two seats each take every other one, or its own ids would tell a seat what the other builds.
        """
        index = self._next_rows.get(owner, len(self.types))
        if self._next_rows:
            self._next_rows[owner] += 2
        if (extra := index + 1 - len(self.types)) > 0:
            actors, routes = extended(self.world.actors, extra), extended(self.world.routes, extra)
            if extra > 1:
                actors[-extra:] = UNBORN
            self.world = self.world._replace(actors=actors, routes=routes)
            self.types += [""] * extra
        return index

    def has_room_for(self, name: str, x: int, y: int) -> bool:
        """Whether the cell where an actor would stand is on the map: with two seats, any corner."""
        terrain, body = self.scenario.terrain, body_of(name)
        width, height = (int(body.width), int(body.height)) if self.two_seats else (1, 1)
        return 0 <= x <= terrain.width - width and 0 <= y <= terrain.height - height

    def owned(self, owner: int) -> Table:
        """Which actors are on the map and this owner's."""
        mask: Table = self.world.actors["present"] & (self.world.actors["owner"] == owner)
        return mask

    def of_types(self, owner: int, *types: str) -> list[Body]:
        """An owner's actors of these types, oldest first."""
        indices = np.flatnonzero(self.owned(owner)).tolist()
        return [self.world.actors[index] for index in indices if self.types[index] in types]

    def passable(self) -> Table:
        mask: Table = (self.world.ground["terrain"] == OPEN) & ~self.world.ground["built"]
        return mask

    def _lay_patches(self) -> None:
        ore = self.world.ground["ore"]
        for patch in self.scenario.ore_patches:
            cells = self._open_disc(patch.x, patch.y, patch.radius)
            bales = -(-patch.amount // max(int(cells.sum()), 1))
            bales = min(max(bales, 1), RICHEST_PATCH)
            ore[cells] = np.minimum(ore[cells] + bales, RICHEST_PATCH)

    def _lay_mines(self) -> None:
        for x, y in self.scenario.mines:
            cells = self._open_disc(x, y, MINE_RADIUS) & ~self._open_disc(x, y, 0)
            self.world.ground["ore"][cells] = MINE_BALES

    def _open_disc(self, x: int, y: int, radius: int) -> Table:
        terrain = self.scenario.terrain
        ys, xs = np.ogrid[0.0 : terrain.height, 0.0 : terrain.width]
        cells: Table = self.passable() & ((xs - x) ** 2 + (ys - y) ** 2 <= radius**2)
        return cells


def _check(board: Board) -> None:
    """Check whatever compiled code takes on trust, since that checks no index."""
    scenario = board.scenario
    width, height = scenario.terrain.width, scenario.terrain.height
    if max(width, height) > LONGEST_SIDE:
        raise InputError(f"the map is {width}x{height}; the most is {LONGEST_SIDE} cells a side")
    if not scenario.build_speed > 0:
        raise InputError(f"the build speed is {scenario.build_speed}; it must be above 0")
    if scenario.bot and scenario.bot not in BOTS:
        raise unknown("bot", scenario.bot, BOTS)
    waves = [event.actors for event in scenario.events if isinstance(event, SpawnActors)]
    for actors in (scenario.actors, *waves):
        for actor in actors:
            if not board.has_room_for(actor.type, actor.x, actor.y):
                raise InputError(
                    f"the {actor.owner}'s {actor.type} at ({actor.x}, {actor.y}) "
                    f"is off the {width}x{height} map"
                )
