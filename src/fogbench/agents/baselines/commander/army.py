"""Where a commander's armed units go, and when they fight."""

from random import Random

from fogbench.agents.baselines.commander.knowledge import Knowledge, middle_of, spot
from fogbench.agents.baselines.commander.lookahead import best_orders
from fogbench.agents.baselines.commander.matchups import armed, pace, worth
from fogbench.agents.baselines.commander.skills import Skills
from fogbench.agents.baselines.commander.tactics import (
    attacks,
    best_targets,
    move,
    nearest_targets,
    toward,
)
from fogbench.agents.baselines.memory import cells_apart
from fogbench.engine.commands import Command
from fogbench.engine.game import Actor
from fogbench.engine.unit_types import unit_type
from fogbench.packs.placement import pick
from fogbench.packs.solution import Query

FIGHT_WITHIN = 12  # cells from a foe, at which a unit joins a fight
ARRIVED = 3  # cells from its goal
ENOUGH_ORE = 30  # known cells, below which a scout looks for more
ASSAULT_WORTH = 9000  # of an army that leaves the centre to attack the other base

_UNEXPLORED = Query(find="unexplored", take=1)


class Army:
    def __init__(self, skills: Skills, known: Knowledge, random: Random) -> None:
        self._skills, self._known = skills, known
        shifts = (-1, 0, 1)
        self._post = spot(
            known.centre.x + pick(random, shifts), known.centre.y + pick(random, shifts)
        )
        self._haste = 0.8 + 0.3 * random.random()
        self._scouted: Actor | None = None  # where the scout was last sent

    def orders(self) -> list[Command]:
        known, view = self._known, self._known.view
        units = [unit for unit in armed(view.units) if unit_type(unit.type).kind != "Ship"]
        if not units:
            return []
        scout, orders = self._scout(units)
        units = [unit for unit in units if unit is not scout]
        late = [unit for unit in units if self._must_make_for_centre(unit)]
        units = [unit for unit in units if unit not in late]
        orders += move(late, known.centre, known.bounds)
        foes = [f for f in view.enemies + view.enemy_buildings if _any_within(f, units)]
        fighters = [unit for unit in units if _any_within(unit, foes)]
        if fighters:
            orders += self._fight(fighters, foes)
        if rest := [unit for unit in units if unit not in fighters]:
            if fighters:
                orders += move(rest, middle_of(fighters), known.bounds)
            else:
                orders += self._march(rest, self._goal(rest))
        return orders

    def _scout(self, units: list[Actor]) -> tuple[Actor | None, list[Command]]:
        """The fastest unit explores outward from home while harvesters are short of known ore."""
        known, view = self._known, self._known.view
        gathers = view.harvesters and known.turns_left > known.rules.last_turn / 3
        if not gathers or view.ore.sum() >= ENOUGH_ORE * self._skills.harvesters**0.5:
            return None, []
        scout = max(units, key=lambda unit: pace(unit.type))
        if self._scouted and scout.activity == "idle":
            known.out_of_reach.add((self._scouted.x, self._scouted.y))
        if not (found := known.find(_UNEXPLORED, (), [known.home, scout])):
            return None, []
        self._scouted = found[0]
        return scout, move([scout], toward(scout, found[0], 99), known.bounds)

    def _must_make_for_centre(self, unit: Actor) -> bool:
        known = self._known
        if known.rules.centre.holds(unit.x, unit.y):
            return False
        away = cells_apart(unit, known.centre)
        if self._skills.looks_ahead and away <= 8 and known.view.enemies:
            return False
        return away >= 0.75 * pace(unit.type) * (known.turns_left - 1)

    def _fight(self, units: list[Actor], foes: list[Actor]) -> list[Command]:
        known = self._known
        if "attack_unit" not in known.rules.tools:
            return move(units, middle_of(foes), known.bounds)
        if self._skills.looks_ahead and armed(foes):
            return best_orders(units, foes, known)
        if known.turns_left == 1:  # a chase would lead out of the centre
            return []
        if self._skills.picks_targets:
            return attacks(best_targets(units, foes))
        return attacks(nearest_targets(units, armed(foes) or foes))

    def _goal(self, units: list[Actor]) -> Actor:
        """Raiders at home, else the other base if the army is strong, else the centre."""
        known, view = self._known, self._known.view
        if known.turns_left <= 4:
            return self._post
        raiders = [foe for foe in armed(view.enemies) if _any_within(foe, view.buildings)]
        if worth(raiders) > 0.15 * worth(units):
            return middle_of(raiders)
        if view.buildings and worth(units) >= ASSAULT_WORTH and known.turns_left > 12:
            across = spot(2 * known.centre.x - known.home.x, 2 * known.centre.y - known.home.y)
            army = middle_of(units)
            return min(known.enemy_buildings, key=lambda b: cells_apart(army, b), default=across)
        return self._post

    def _march(self, units: list[Actor], goal: Actor) -> list[Command]:
        """Those out in front wait for the main body, so that the army arrives as one."""
        known = self._known
        moving = [unit for unit in units if cells_apart(unit, goal) > ARRIVED]
        if not moving:
            return []
        distances = sorted(cells_apart(unit, goal) for unit in units)
        step = self._haste * min(pace(unit.type) for unit in units)
        line = distances[len(distances) * 2 // 3] - step
        orders, behind = [], []
        for unit in moving:
            ahead = cells_apart(unit, goal) - line
            if line <= ARRIVED or ahead >= pace(unit.type):
                behind.append(unit)
            elif ahead >= 1:
                orders += move([unit], toward(unit, goal, ahead), known.bounds)
            elif unit.activity != "idle":
                orders.append(Command("stop", (unit.id,)))
        return orders + move(behind, goal, known.bounds)


def _any_within(actor: Actor, others: list[Actor]) -> bool:
    return any(cells_apart(actor, other) <= FIGHT_WITHIN for other in others)
