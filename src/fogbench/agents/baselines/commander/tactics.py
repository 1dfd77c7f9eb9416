"""The orders of one turn of a fight."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import hypot
from random import Random

from fogbench.agents.baselines.commander.knowledge import spot
from fogbench.agents.baselines.commander.matchups import fire, pace
from fogbench.agents.baselines.memory import cells_apart
from fogbench.engine.commands import Command
from fogbench.engine.game import Actor
from fogbench.engine.layout import Bounds
from fogbench.engine.unit_types import unit_type
from fogbench.packs.placement import pick

UNARMED_SHARE = 0.1  # of its price, at which a target that cannot shoot back is valued
OVERKILL_SHARE = 0.3  # of a volley that counts on a doomed foe, since a kill reloads all on it
DELAY_COST = 8  # how much a turn's drive counts against a target

Targets = dict[str, Actor]  # by the attacker's id


def any_targets(units: Sequence[Actor], foes: Sequence[Actor], random: Random) -> Targets:
    return {unit.id: pick(random, foes) for unit in units}


def nearest_targets(units: Sequence[Actor], foes: Sequence[Actor]) -> Targets:
    return {unit.id: min(foes, key=lambda foe: cells_apart(unit, foe)) for unit in units}


def best_targets(units: Sequence[Actor], foes: Sequence[Actor]) -> Targets:
    """For each unit, the foe of which it can destroy the most value, after those before it."""
    kinds = [unit_type(foe.type) for foe in foes]
    left = [foe.hp * kind.hp for foe, kind in zip(foes, kinds, strict=True)]
    values = [  # of a point of health: higher in the wounded, who are sooner silenced
        max(kind.cost, 100) * (1 if kind.weapons else UNARMED_SHARE) / max(1, health)
        for kind, health in zip(kinds, left, strict=True)
    ]
    targets = {}
    for unit in units:
        speed, best, choice, dealt = pace(unit.type) or 0.01, -1.0, 0, 0.0
        for index, foe in enumerate(foes):
            damage, reach = fire(unit.type, foe.type)
            delay = max(0, cells_apart(unit, foe) - reach) / speed
            useful = min(damage, max(left[index], OVERKILL_SHARE * damage))
            if (gain := values[index] * useful / (1 + DELAY_COST * delay * (1 + delay))) > best:
                best, choice, dealt = gain, index, damage * max(0, 1 - delay)
        left[choice] -= dealt
        targets[unit.id] = foes[choice]
    return targets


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
