"""The best orders for a fight that a commander can find, by trying them in its forecast."""

from collections.abc import Iterator, Sequence
from functools import cache
from math import hypot
from typing import NamedTuple

import numpy as np

from fogbench.agents.baselines.commander import forecast
from fogbench.agents.baselines.commander.forecast import CHARGE, HOLD, MOVE, NOBODY, STRIKE, Table
from fogbench.agents.baselines.commander.knowledge import Knowledge, spot
from fogbench.agents.baselines.commander.matchups import armed, fire, pace
from fogbench.agents.baselines.commander.tactics import Order, toward
from fogbench.agents.baselines.memory import cells_apart
from fogbench.engine.game import UNSEEN, Actor
from fogbench.engine.unit_types import unit_type

HORIZON = 3  # turns
EFFORT = 1400  # trials times fighters, which bounds the time that a turn takes
ALIVE_SHARE = 0.3  # of its value, which a unit keeps until it dies
UNARMED_SHARE = 0.2  # of its price, at which a target that cannot shoot back is valued
DEFENCE_SHARE = 0.8  # likewise, one that cannot move
CAUTION = 0.6  # the weight of the worse of the enemy's two replies
WHIM = 0.015  # the share of the army's value that a change of plan must gain
THREAT = 0.7  # the share of a foe's menace that is the harm it can do, and not its price
HURT = 0.5  # the health below which units form a squad of their own


class Choice(NamedTuple):
    """What one unit is to try."""

    tactic: int
    favourite: int = NOBODY
    goal_x: int = 0
    goal_y: int = 0


class Battle:
    def __init__(self, known: Knowledge, units: Sequence[Actor], foes: Sequence[Actor]) -> None:
        """`units` includes defences, and `foes` those that are only thought to be there."""
        self._known, self._units, self._foes = known, units, foes
        self._kinds = sorted({actor.type for actor in (*units, *foes)})
        self._guns = np.array(
            [[_gun(one, other) for other in self._kinds] for one in self._kinds], forecast.GUN
        )
        self._fighters = self._table()
        self._taken = (~known.ground() & (known.view.fog != UNSEEN)).astype(np.int32)
        np.add.at(self._taken, (self._fighters["y"], self._fighters["x"]), 1)
        self._centre = np.array(known.rules.centre, np.int32)

    def orders(self, marches: dict[str, Actor], bound: set[str]) -> dict[str, Order]:
        """Each unit's order. It keeps to its march if it is `bound` to, or nothing is better."""
        plan = [_going(unit, marches.get(unit.id, unit)) for unit in self._units]
        free = [n for n, u in enumerate(self._units) if pace(u.type) and u.id not in bound]
        best, whim = self._score(plan), WHIM * self._fighters["value"][: len(plan)].sum()
        trials = EFFORT // len(self._fighters)
        for change in self._changes(free):
            if (trial := [change.get(n, old) for n, old in enumerate(plan)]) == plan:
                continue
            if (score := self._score(trial)) > best + whim:
                plan, best = trial, score
            if (trials := trials - 1) <= 0:
                break
        ordered = self._played(plan, HOLD, turns=0)
        return {
            unit.id: self._order(row)
            for unit, row in zip(self._units, ordered, strict=False)
            if pace(unit.type)
        }

    def _changes(self, free: list[int]) -> Iterator[dict[int, Choice]]:
        """New choices to try: for the whole army, and then for each squad.

        Falling back is not among them. It only puts losses off beyond the horizon.
        """
        squads: dict[tuple[str, bool], list[int]] = {}
        for n in free:
            squads.setdefault((self._units[n].type, self._units[n].hp < HURT), []).append(n)
        by_value = sorted(squads.values(), key=lambda ns: -self._fighters["value"][ns].sum())
        for squad in (free, *by_value):
            for tactic in (HOLD, CHARGE, STRIKE):
                yield dict.fromkeys(squad, Choice(tactic))
        in_sight = {foe.type for foe in armed(self._known.view.enemies)}
        for squad in by_value:
            yield {n: self._closing_in(self._units[n]) for n in squad}
            for kind, name in enumerate(self._kinds):
                if name in in_sight:
                    yield dict.fromkeys(squad, Choice(STRIKE, kind))

    def _closing_in(self, unit: Actor) -> Choice:
        """To where it can just see or shoot the nearest foe."""
        kind, foe = unit_type(unit.type), min(self._foes, key=lambda foe: cells_apart(unit, foe))
        gap = hypot(foe.x - unit.x, foe.y - unit.y) - max(kind.sight, kind.auto_range) + 0.5
        return _going(unit, toward(unit, foe, gap))

    def _score(self, plan: list[Choice]) -> float:
        """How far ahead the plan leaves us, whether the enemy stands or comes on."""
        turns = min(HORIZON, self._known.turns_left)
        worse, better = sorted(self._lead(self._played(plan, r, turns)) for r in (HOLD, CHARGE))
        return CAUTION * worse + (1 - CAUTION) * better

    def _played(self, plan: list[Choice], reply: int, turns: int) -> Table:
        fighters, left = self._fighters.copy(), self._known.turns_left
        fighters["tactic"] = reply
        for name, column in zip(Choice._fields, zip(*plan, strict=True), strict=True):
            fighters[name][: len(plan)] = column
        hits = np.zeros((forecast.LONGEST_FLIGHT, len(fighters)), np.int32)
        forecast.play(fighters, self._guns, self._taken.copy(), hits, self._centre, turns, left)
        return fighters

    def _lead(self, fighters: Table) -> int:
        """Our value less theirs: by the rule of a match, if its end is within the horizon."""
        hp, x, y = fighters["hp"], fighters["x"], fighters["y"]
        shares = hp / fighters["max_hp"]
        if self._known.turns_left > HORIZON:
            shares += ALIVE_SHARE * ((hp > 0) - shares)
        else:  # the enemy is trusted to reach the centre
            left, top, right, bottom = self._known.rules.centre
            is_there = (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
            counts = (fighters["speed"] > 0) & (fighters["reach"] > 0)
            shares *= counts & (is_there | (fighters["side"] == forecast.THEIRS))
        values = (shares * fighters["value"]).astype(int)
        return int(values[: len(self._units)].sum() - values[len(self._units) :].sum())

    def _table(self) -> Table:
        actors, view = [*self._units, *self._foes], self._known.view
        kinds = [unit_type(actor.type) for actor in actors]
        in_sight = {foe.id for foe in view.enemies + view.enemy_buildings}
        columns = {
            "side": [forecast.OURS] * len(self._units) + [forecast.THEIRS] * len(self._foes),
            "kind": [self._kinds.index(actor.type) for actor in actors],
            "x": [actor.x for actor in actors],
            "y": [actor.y for actor in actors],
            "hp": [max(1, a.hp * kind.hp) for a, kind in zip(actors, kinds, strict=True)],
            "max_hp": [kind.hp for kind in kinds],
            "value": [_value(kind.name) for kind in kinds],
            "speed": [kind.speed for kind in kinds],
            "sight": [kind.sight for kind in kinds],
            "reach": [kind.auto_range for kind in kinds],
            "favourite": NOBODY,
            "seen": [actor.id in in_sight for actor in actors],
        }
        fighters = np.zeros(len(actors), forecast.FIGHTER)
        for name, column in columns.items():
            fighters[name] = column
        self._size_up(fighters[: len(self._units), None], fighters[len(self._units) :])
        return fighters

    def _size_up(self, ours: Table, theirs: Table) -> None:
        """Note which of ours, a column, are seen, and how much each of theirs is to be feared."""
        squared = (ours["x"] - theirs["x"]) ** 2 + (ours["y"] - theirs["y"]) ** 2
        ours["seen"] = (squared <= theirs["sight"] ** 2).any(axis=1, keepdims=True)
        damage = self._guns["per_turn"][theirs["kind"], ours["kind"]].astype(np.int64)
        harm = (damage * ours["value"] // ours["max_hp"]).sum(axis=0)
        as_price = harm * theirs["value"].sum() / max(1, harm.sum())
        ours["menace"] = ours["value"]
        theirs["menace"] = THREAT * as_price + (1 - THREAT) * theirs["value"]

    def _order(self, row: forecast.Row) -> Order:
        hunts = bool(row["tactic"] == CHARGE)
        if row["activity"] == forecast.ATTACKING:
            return Order(self._foes[row["target"] - len(self._units)], None, hunts)
        if row["activity"] == forecast.MOVING:
            return Order(None, spot(int(row["goal_x"]), int(row["goal_y"])), hunts)
        return Order(None, None, hunts)


def _going(unit: Actor, goal: Actor) -> Choice:
    return Choice(MOVE, NOBODY, goal.x, goal.y) if cells_apart(unit, goal) else Choice(HOLD)


@cache
def _value(name: str) -> float:
    kind = unit_type(name)
    share = UNARMED_SHARE if not kind.weapons else DEFENCE_SHARE if kind.is_building else 1
    return share * max(kind.cost, 100)


@cache
def _gun(shooter: str, target: str) -> tuple[int, ...]:
    """A row of `forecast.GUN`."""
    armour, (per_turn, reach) = unit_type(target).armour, fire(shooter, target)
    if not (per_turn and (weapon := unit_type(shooter).weapon_against(armour))):
        return 0, 0, 0, 0, 0, 0
    return weapon.hit(armour), reach, weapon.reload, weapon.burst, weapon.projectile_speed, per_turn
