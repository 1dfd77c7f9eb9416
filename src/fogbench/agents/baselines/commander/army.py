"""Where a commander's armed units go, and when they fight."""

from random import Random

from fogbench.agents.baselines.commander.knowledge import Knowledge, middle_of, spot
from fogbench.agents.baselines.commander.matchups import armed, pace, worth
from fogbench.agents.baselines.commander.scouting import place_to_scout, richest_ore
from fogbench.agents.baselines.commander.skills import Skills
from fogbench.agents.baselines.commander.tactics import (
    any_targets,
    attacks,
    move,
    nearest_targets,
    stop,
    toward,
)
from fogbench.agents.baselines.memory import cells_apart
from fogbench.engine.commands import Command
from fogbench.engine.game import UNSEEN, Actor
from fogbench.engine.unit_types import unit_type
from fogbench.packs.placement import pick

FIGHT_WITHIN = 12  # cells from a foe, at which a unit joins a fight
ASSAULT_WORTH = 9000  # of an army that leaves the centre to attack the other base
ASSAULT_TURNS = 12  # which must be left, to get there and back
CLOSING_TURNS = 3  # the last ones, in which all stand in the centre
STAND, HUNT = 2, 3  # stances


class Army:
    def __init__(self, skills: Skills, known: Knowledge, random: Random) -> None:
        self._skills, self._known, self._random = skills, known, random
        across, down = pick(random, (-1, 0, 1)), pick(random, (-1, 0, 1))
        self._post = spot(known.centre.x + across, known.centre.y + down)
        self._haste = 1 + 0.3 * random.random()
        self._scouted: Actor | None = None  # where the scout was last sent
        self._stances: dict[str, int] = {}

    def orders(self) -> list[Command]:
        army = [
            unit for unit in armed(self._known.view.units) if unit_type(unit.type).kind != "Ship"
        ]
        if not army:
            return []
        scout, orders = self._scout(army)
        units = [unit for unit in army if unit is not scout]
        commands, hunters = self._lead(units) if units else ([], [])
        others = [unit for unit in army if unit not in hunters]
        stances = self._set_stance(hunters, HUNT) + self._set_stance(others, STAND)
        return stances + orders + commands

    def _lead(self, army: list[Actor]) -> tuple[list[Command], list[Actor]]:
        """The orders for all but the scout, and those who are to hunt."""
        known, view = self._known, self._known.view
        late = [unit for unit in army if self._is_late(unit)]
        units = [unit for unit in army if unit not in late]
        foes = [foe for foe in view.enemies + view.enemy_buildings if _any_near(foe, units)]
        fighters = [unit for unit in units if _any_near(unit, foes)]
        orders = move(late, known.centre, known.bounds) + self._fight(fighters, foes)
        if rest := [unit for unit in units if unit not in fighters]:
            orders += self._march(rest, units, middle_of(foes) if fighters else self._goal(units))
        # On stance 2, a unit whose target steps out of range stands idle for the rest of the turn.
        hunts = self._skills.pursues and armed(foes) and known.turns_left > CLOSING_TURNS
        return orders, fighters if hunts else []

    def _scout(self, units: list[Actor]) -> tuple[Actor | None, list[Command]]:
        """The fastest unit explores, for as long as it is worth finding more ore.

        After that, it keeps in sight the place for any new refinery.
        """
        known, view = self._known, self._known.view
        gathers = view.harvesters or any(building.type == "fact" for building in view.buildings)
        has_time = known.turns_left > known.rules.last_turn / 2
        scout, last = max(units, key=lambda unit: pace(unit.type)), self._scouted
        if not (gathers and has_time) or view.ore.sum() >= self._skills.ore_sought:
            is_needed = self._skills.expands and any(job.item == "proc" for job in view.production)
            field = richest_ore(known) if is_needed else None
            return (scout, move([scout], field, known.bounds)) if field else (None, [])
        if last and view.fog[last.y, last.x] == UNSEEN and scout.activity == "idle":
            known.out_of_reach.add((last.x, last.y))
        self._scouted = place_to_scout(scout, known)
        return (scout, move([scout], self._scouted, known.bounds)) if self._scouted else (None, [])

    def _is_late(self, unit: Actor) -> bool:
        """Whether it must make for the centre now, to be there at the end."""
        known = self._known
        reach = 0.75 * pace(unit.type) * (known.turns_left - 1)
        is_there = known.rules.centre.holds(unit.x, unit.y)
        return not is_there and cells_apart(unit, known.centre) >= reach

    def _fight(self, units: list[Actor], foes: list[Actor]) -> list[Command]:
        known = self._known
        if not units:
            return []
        if known.turns_left == 1:  # a chase would lead out of the centre
            return stop([unit.id for unit in units])
        if "attack_unit" not in known.rules.tools:
            return move(units, middle_of(foes), known.bounds)
        if self._skills.aim == "any":
            return attacks(any_targets(units, armed(foes) or foes, self._random))
        return attacks(nearest_targets(units, armed(foes) or foes))

    def _raiders(self, units: list[Actor]) -> Actor | None:
        """Where enemies threaten the base, if they are worth turning back for."""
        view = self._known.view
        raiders = [foe for foe in armed(view.enemies) if _any_near(foe, view.buildings)]
        return middle_of(raiders) if worth(raiders) > 0.15 * worth(units) else None

    def _goal(self, units: list[Actor]) -> Actor:
        """Raiders at home, else the other base if the army is strong, else the centre."""
        known, view = self._known, self._known.view
        if known.turns_left <= CLOSING_TURNS + 1:
            return known.centre
        if raiders := self._raiders(units):
            return raiders
        if view.buildings and worth(units) >= ASSAULT_WORTH and known.turns_left > ASSAULT_TURNS:
            army, targets = middle_of(units), known.enemy_buildings or [known.across]
            return min(targets, key=lambda target: cells_apart(army, target))
        return self._post

    def _march(self, units: list[Actor], army: list[Actor], goal: Actor) -> list[Command]:
        """Those out in front wait for the main body, so that the army arrives as one."""
        known = self._known
        to_go = {unit.id: cells_apart(unit, goal) for unit in army}
        step = self._haste * min(pace(unit.type) for unit in army)
        line = max(0, sorted(to_go.values())[len(army) * 3 // 5] - step)
        orders, behind, halted = [], [], []
        for unit in units:
            ahead = to_go[unit.id] - line
            if ahead >= pace(unit.type):
                behind.append(unit)
            elif ahead > (1 if line else 2):
                orders += move([unit], toward(unit, goal, ahead), known.bounds)
            elif unit.activity != "idle":
                halted.append(unit.id)
        return [*move(behind, goal, known.bounds), *stop(halted), *orders]

    def _set_stance(self, units: list[Actor], stance: int) -> list[Command]:
        ids = tuple(unit.id for unit in units if self._stances.get(unit.id) != stance)
        self._stances |= dict.fromkeys(ids, stance)
        return [Command("set_stance", ids, stance=stance)] if ids else []


def _any_near(actor: Actor, others: list[Actor], within: int = FIGHT_WITHIN) -> bool:
    return any(cells_apart(actor, other) <= within for other in others)
