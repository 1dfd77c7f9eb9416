"""The small interface that every engine offers."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from fogbench.engine.commands import Command
from fogbench.engine.scenario import FRAMES_PER_TURN, Position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

UNSEEN, FOGGED, VISIBLE = 0, 1, 2


class Actor(Struct, frozen=True, gc=False):
    id: str
    type: str
    x: int
    y: int
    hp: float  # share of full health
    activity: str | None = None  # own units only
    target: Position | None = None  # where it is going or shooting; this may lie under fog
    target_id: str | None = None  # whom it is attacking; likewise
    is_primary: bool = False  # this and the next two: own buildings only
    powered_down: bool = False
    repairing: bool = False
    out_of_ore: bool = False  # an own harvester that is `harvesting`, but finds nothing to dig


class QueueItem(Struct, frozen=True, gc=False):
    item: str
    progress: float
    done: bool


class Observation(Struct, frozen=True):
    """A snapshot for one seat. Lists run by rising id; grids are indexed [y, x].

    What ignores fog does so only in a game with one seat.
    """

    tick: int
    cash: int
    resources: int  # ore that is not yet cash
    resource_capacity: int
    power_provided: int
    power_drained: int
    harvesters: int
    kills: int
    units_lost: int  # own units that died, passengers included
    explored_percent: float
    units: list[Actor]
    buildings: list[Actor]
    enemies: list[Actor]  # visible now
    enemy_buildings: list[Actor]  # visible now, or spied
    razed: list[Actor]  # every enemy building destroyed or captured so far, seen or not
    production: list[QueueItem]
    fog: NDArray[np.uint8]  # UNSEEN, FOGGED or VISIBLE
    passable: NDArray[np.bool_]  # for ground units; ignores fog, and buildings block
    ore: NDArray[np.uint8]  # bales; ignores fog


class Step(Struct, frozen=True):
    obs: Observation
    warnings: list[str]  # one for each order that was refused or came to nothing, with its reason
    interrupt: str | None  # such as `enemy_unit_spotted: id 1016`
    frames: int
    done: bool


class Game(Protocol):
    """A game under way. It is made from a `Scenario`, and has then played its first frame."""

    def observe(self) -> Observation: ...

    def observe_without_fog(self) -> Observation:
        """The whole board from the first seat, for onlookers. The game itself keeps its fog."""
        ...

    def step(
        self,
        commands: Sequence[Command],
        frames: int = FRAMES_PER_TURN,
        signals: Collection[str] = (),
    ) -> Step:
        """Give the orders and play on. With `signals`, stop at the first that fires."""
        ...
