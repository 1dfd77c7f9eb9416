"""Targets that show for a moment, so that each unit near one does a known amount of damage."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from fogbench.engine.commands import Command
from fogbench.engine.game import Actor
from fogbench.engine.scenario import Position
from fogbench.engine.unit_types import UNITS
from fogbench.ladders.integer_programs import Bound
from fogbench.packs.placement import pick

WINDOW = 30  # ticks for which a target stays
NEAR = 2  # cells, from which every type's volley lands within the window
# In a window. Other types fire once.
SHOTS = {"1tnk": 2, "jeep": 5, "3tnk": 2, "4tnk": 2, "ctnk": 2, "ftrk": 3}


class Target(NamedTuple):
    type: str
    cell: Position
    health: int
    tick: int  # at which its window ends

    @property
    def armour(self) -> str:
        return UNITS[self.type].armour

    def __str__(self) -> str:
        return f"{self.type} ({self.cell[0]},{self.cell[1]}) {self.armour} {self.health}"


def targets_in(text: str, tick: int) -> list[Target]:
    """The targets that a description lists."""
    found = re.findall(r"(\w+) \((\d+),(\d+)\) [a-z]+ (\d+)", text)
    return [Target(name, (int(x), int(y)), int(health), tick) for name, x, y, health in found]


def volley(unit: str, armour: str) -> int:
    return max(weapon.hit(armour) for weapon in UNITS[unit].weapons) * SHOTS.get(unit, 1)


def volley_rules(units: Iterable[str], armours: Sequence[str]) -> str:
    rows = (f"{unit} {'/'.join(str(volley(unit, a)) for a in armours)}" for unit in sorted(units))
    return (
        f"A target shows on its rock for the last {WINDOW} ticks only, and does not fire. Each "
        f"unit of yours that stands within {NEAR} cells by then fires one volley at it, unordered; "
        "units sent to the rock stop beside it. The target dies if the volleys add up to its "
        f"health. One volley's exact damage to {'/'.join(armours)} armour: {', '.join(rows)}."
    )


def unit_values(units: Iterable[str], rates: Mapping[str, float]) -> dict[str, float]:
    """What each type is worth at its best, given the worth of a point of damage to each armour."""
    return {unit: max(rate * volley(unit, a) for a, rate in rates.items()) for unit in units}


def draw_squad(
    random: Random, values: Mapping[str, float], armour: str, rate: float, size: int
) -> list[str]:
    """Units that are at or near their best against an armour."""
    fit = {unit: rate * volley(unit, armour) / value for unit, value in values.items()}
    suited = [unit for unit in fit if fit[unit] >= 0.9 * max(fit.values())]
    return [pick(random, suited) for _ in range(size)]


def health_for(name: str, damage: float) -> int:
    """The most health, in whole percent, that an actor can have and die of this damage."""
    step = UNITS[name].hp // 100
    return step * max(1, min(100, int(damage // step)))


def appearance(target: Target) -> dict[str, Any]:
    """The event that brings a target."""
    percent = 100 * target.health // UNITS[target.type].hp
    actor = {"type": target.type, "owner": "enemy", "position": [*target.cell], "health": percent}
    return {"tick": target.tick - WINDOW, "type": "spawn_actors", "actors": [actor | {"stance": 0}]}


def camp(force: Iterable[str], centre: Position) -> list[dict[str, Any]]:
    """Units on every other cell, so that none is shut in. The first 41 lie within 4 cells."""
    offsets = [(x, y) for y in range(-7, 8) for x in range(-7, 8) if (x + y) % 2 == 0]
    offsets.sort(key=lambda offset: max(map(abs, offset)))
    units = sorted(force)
    return [
        {"type": unit, "position": [centre[0] + x, centre[1] + y], "stance": 2}
        for unit, (x, y) in zip(units, offsets[: len(units)], strict=True)
    ]


def shares(
    force: Counter[str], targets: Sequence[Target]
) -> tuple[dict[Hashable, int], list[Bound]]:
    """The counts of each type at each target, and the bounds that keep them within the force."""
    limits: dict[Hashable, int] = {(u, target): force[u] for u in force for target in targets}
    return limits, [Bound({(u, target): 1 for target in targets}, most=force[u]) for u in force]


def damage_to(target: Target, force: Iterable[str]) -> dict[Hashable, float]:
    """The share of a target's health that one unit of each type takes."""
    return {(unit, target): volley(unit, target.armour) / target.health for unit in force}


def dispatch(
    units: Sequence[Actor], targets: Iterable[Target], counts: Mapping[Hashable, int]
) -> list[Command]:
    """Orders that send each target its counts."""
    free, orders = list(units), []
    for target in targets:
        squad: list[Actor] = []
        for name in dict.fromkeys(unit.type for unit in free):
            squad += [unit for unit in free if unit.type == name][: counts.get((name, target), 0)]
        free = [unit for unit in free if unit not in squad]
        if squad:
            orders.append(Command("move_units", tuple(unit.id for unit in squad), target.cell))
    return orders
