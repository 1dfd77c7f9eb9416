"""The orders of one turn of a fight."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import hypot
from random import Random
from typing import NamedTuple

import numpy as np

from fogbench.agents.baselines.commander.knowledge import spot
from fogbench.agents.baselines.memory import cells_apart
from fogbench.engine.commands import Command
from fogbench.engine.game import Actor
from fogbench.engine.layout import Bounds
from fogbench.packs.placement import pick

Targets = dict[str, Actor]  # by the attacker's id


class Order(NamedTuple):
    """With neither a target nor a goal, a unit stands."""

    target: Actor | None
    goal: Actor | None
    hunts: bool  # on stance 3


def any_targets(units: Sequence[Actor], foes: Sequence[Actor], random: Random) -> Targets:
    return {unit.id: pick(random, foes) for unit in units}


def nearest_targets(units: Sequence[Actor], foes: Sequence[Actor]) -> Targets:
    return {unit.id: min(foes, key=lambda foe: cells_apart(unit, foe)) for unit in units}


def within(actors: Sequence[Actor], cells: int, others: Sequence[Actor]) -> list[Actor]:
    """Those that are so near to any of the others, nearest first."""
    if not (actors and others):
        return []
    here, there = (np.array([(a.x, a.y) for a in group]) for group in (actors, others))
    gaps = abs(here[:, None] - there).max(axis=2).min(axis=1)
    return [actors[n] for n in gaps.argsort(kind="stable") if gaps[n] <= cells]


def commands_for(units: Sequence[Actor], orders: dict[str, Order], bounds: Bounds) -> list[Command]:
    targets, moves, halted = {}, [], []
    for unit in units:
        target, goal, _ = orders[unit.id]
        if target:
            targets[unit.id] = target
        elif goal and cells_apart(unit, goal):
            moves += move([unit], goal, bounds)
        elif unit.activity != "idle":
            halted.append(unit.id)
    return [*attacks(targets), *stop(halted), *moves]


def stop(ids: Sequence[str]) -> list[Command]:
    return [Command("stop", tuple(ids))] if ids else []


def attacks(targets: Targets) -> list[Command]:
    attackers = defaultdict(list)
    for id, target in targets.items():
        attackers[target.id].append(id)
    return [Command("attack_unit", tuple(ids), target_id=id) for id, ids in attackers.items()]


def toward(start: Actor, goal: Actor, cells: float) -> Actor:
    """The cell so far along the line to the goal, and no further than it. Below 0 is away."""
    share = min(1, cells / (hypot(goal.x - start.x, goal.y - start.y) or 1))
    return spot(start.x + share * (goal.x - start.x), start.y + share * (goal.y - start.y))


def move(units: Iterable[Actor], goal: Actor, bounds: Bounds) -> list[Command]:
    left, top, width, height = bounds
    cell = min(max(goal.x, left), left + width - 1), min(max(goal.y, top), top + height - 1)
    ids = tuple(unit.id for unit in units if (unit.x, unit.y) != cell)
    return [Command("move_units", ids, cell)] if ids else []
