"""All that a commander knows: what the system prompt tells any player, and what it has seen."""

from collections.abc import Sequence
from typing import NamedTuple

from fogbench.agents.baselines.memory import Memory
from fogbench.engine.game import Actor
from fogbench.engine.layout import Bounds
from fogbench.engine.scenario import TICKS_PER_TURN
from fogbench.env.view import View
from fogbench.packs.level import Level
from fogbench.packs.mirror import opposite
from fogbench.packs.versus import Centre, centre_of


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
        self.home = home_of(first)
        self.centre = spot(
            (rules.centre.left + rules.centre.right) // 2,
            (rules.centre.top + rules.centre.bottom) // 2,
        )
        height, width = first.fog.shape
        self.across = spot(*opposite((self.home.x, self.home.y), width, height))  # from home
        self.types_seen: dict[str, str] = {}  # of every enemy unit so far, by id

    def update(self, view: View) -> None:
        super().update(view)
        self.types_seen |= {enemy.id: enemy.type for enemy in view.enemies}

    @property
    def turns_left(self) -> int:
        """This one included."""
        return self.rules.last_turn - self.view.turn + 1

    @property
    def enemy_buildings(self) -> list[Actor]:
        return list(self._enemy_buildings.values())


def spot(x: float, y: float) -> Actor:
    """A cell as an actor with no id, which is how `Memory` gives one."""
    return Actor("", "", round(x), round(y), hp=1)


def home_of(first: View) -> Actor:
    return middle_of(first.buildings or first.units or [spot(0, 0)])


def middle_of(actors: Sequence[Actor]) -> Actor:
    return spot(sum(a.x for a in actors) / len(actors), sum(a.y for a in actors) / len(actors))
