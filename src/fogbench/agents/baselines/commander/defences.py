"""Defences, which a commander holds ready until enemies come, and then keeps in repair."""

from collections.abc import Iterator

import numpy as np

from fogbench.agents.baselines.commander.knowledge import Knowledge, middle_of
from fogbench.agents.baselines.commander.matchups import armed, fire
from fogbench.agents.baselines.commander.scouting import best_cell, distances_from
from fogbench.engine.commands import Command
from fogbench.engine.game import VISIBLE
from fogbench.engine.unit_types import unit_type

LEAST_PREY = 1000  # the price of the enemies in range, for which a defence is placed
EXPOSURE = 0.5  # how much an enemy counts for less, if it can shoot back without moving


def place_defences(known: Knowledge) -> Iterator[Command]:
    view = known.view
    ready = [unit_type(job.item) for job in view.production if job.done]
    if not (ready and view.enemies):
        return
    free = known.ground() & (view.fog == VISIBLE)
    for unit in view.units + view.enemies:
        free[unit.y, unit.x] = False
    ys, xs = np.indices(free.shape)
    from_army = distances_from(middle_of(armed(view.units) or [known.home]), known)
    for kind in (kind for kind in ready if kind.weapons):
        prey = np.zeros(free.shape)
        for foe in view.enemies:
            gaps = np.maximum(abs(xs - foe.x), abs(ys - foe.y))
            in_range = gaps <= fire(kind.name, foe.type)[1]
            exposed = gaps <= fire(foe.type, kind.name)[1]
            prey += unit_type(foe.type).cost * in_range * (1 - EXPOSURE * exposed)
        is_worth_it = prey >= (LEAST_PREY if known.turns_left > 2 else 1)
        if cell := best_cell(free * is_worth_it * prey / (10 + from_army)):
            free[cell.y, cell.x] = False
            yield Command("place_building", item=kind.name, target_cell=(cell.x, cell.y))


def repair_defences(known: Knowledge) -> list[Command]:
    hurt = tuple(b.id for b in armed(known.view.buildings) if b.hp < 1 and not b.repairing)
    return [Command("repair", hurt)] if hurt else []
