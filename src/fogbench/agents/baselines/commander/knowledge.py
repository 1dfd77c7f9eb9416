"""All that a commander knows: what the system prompt tells any player, and what it has seen."""

from collections.abc import Sequence
from typing import NamedTuple

from fogbench.agents.baselines.memory import Memory
from fogbench.engine.game import VISIBLE, Actor
from fogbench.engine.layout import Bounds
from fogbench.engine.scenario import TICKS_PER_TURN
from fogbench.env.view import View
from fogbench.packs.level import Level
from fogbench.packs.versus import Centre, centre_of

KEPT_TURNS = 3  # for which a unit under fog is taken to be where it was seen


class Rules(NamedTuple):
    """The part of a level that the system prompt gives."""

    bounds: Bounds
    centre: Centre
    last_turn: int
    tools: tuple[str, ...]
    faction: str
    build_speed: float


def rules_of(level: Level) -> Rules:
    return Rules(
        level.terrain.bounds,
        centre_of(level.terrain),
        min(level.max_turns, -(-level.max_ticks // TICKS_PER_TURN)),
        tuple(tool for tool in level.tools if tool not in level.forbidden_tools),
        level.agent.faction,
        level.build_speed,
    )


class Knowledge(Memory):
    def __init__(self, rules: Rules, first: View) -> None:
        super().__init__(rules.bounds)
        self.rules = rules
        self.home = middle_of(first.buildings or first.units or [Actor("", "", 0, 0, 1)])
        self.centre = spot(
            (rules.centre.left + rules.centre.right) // 2,
            (rules.centre.top + rules.centre.bottom) // 2,
        )
        self.types_seen: dict[str, str] = {}  # of every enemy unit so far, by id
        self._sightings: dict[str, tuple[int, Actor]] = {}

    def update(self, view: View) -> None:
        super().update(view)
        self.types_seen |= {enemy.id: enemy.type for enemy in view.enemies}
        self._sightings = {
            id: (turn, enemy)
            for id, (turn, enemy) in self._sightings.items()
            if view.turn - turn <= KEPT_TURNS and view.fog[enemy.y, enemy.x] != VISIBLE
        } | {enemy.id: (view.turn, enemy) for enemy in view.enemies}

    @property
    def turns_left(self) -> int:
        """This one included."""
        return self.rules.last_turn - self.view.turn + 1

    @property
    def hidden_enemies(self) -> list[Actor]:
        """The units that lately went under fog."""
        return [enemy for turn, enemy in self._sightings.values() if turn < self.view.turn]

    @property
    def enemy_buildings(self) -> list[Actor]:
        return list(self._enemy_buildings.values())


def spot(x: float, y: float) -> Actor:
    """A cell as an actor with no id, which is how `Memory` gives one."""
    return Actor("", "", round(x), round(y), hp=1)


def middle_of(actors: Sequence[Actor]) -> Actor:
    return spot(sum(a.x for a in actors) / len(actors), sum(a.y for a in actors) / len(actors))
