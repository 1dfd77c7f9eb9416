"""Chooses how each type of unit fights, by playing the next turns out with what has been seen."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from fogbench.agents.baselines.commander.knowledge import Knowledge, middle_of
from fogbench.agents.baselines.commander.matchups import armed, fire, pace, worth
from fogbench.agents.baselines.commander.tactics import attacks, best_targets, move, toward
from fogbench.agents.baselines.memory import cells_apart
from fogbench.engine.commands import Command
from fogbench.engine.game import Actor, Observation
from fogbench.engine.scenario import FIRST_ID, OPEN, Owner, Placement, Scenario, Terrain
from fogbench.engine.unit_types import unit_type
from fogbench.env.view import UNKNOWN

TURNS_AHEAD = 3
MANOEUVRES = ("attack", "hold", "fall back", "close in")

Plan = dict[str, str]  # a manoeuvre for each type


def best_orders(units: Sequence[Actor], foes: Sequence[Actor], known: Knowledge) -> list[Command]:
    """Tries each manoeuvre for the whole army, then each change to it for one type."""
    fight = _Fight(units, foes, known)
    types = list(dict.fromkeys(unit.type for unit in units))
    plan = max((dict.fromkeys(types, each) for each in MANOEUVRES), key=fight.outcome)
    for name in types:
        plan = max([plan, *(plan | {name: each} for each in MANOEUVRES)], key=fight.outcome)
    return fight.orders(plan)


class _Fight:
    def __init__(self, units: Sequence[Actor], foes: Sequence[Actor], known: Knowledge) -> None:
        self._units, self._foes, self._known = units, foes, known
        self._targets = best_targets(units, foes)
        self._outcomes: dict[tuple[str, ...], float] = {}
        view = known.view
        own = [*units, *armed(view.buildings)]
        hostile = [*foes, *armed(known.hidden_enemies)]
        self._ids = {actor.id: str(id) for id, actor in enumerate(own + hostile, FIRST_ID)}
        self._reply = self._renumbered(attacks(best_targets(armed(hostile), own)))
        cells = np.where(view.terrain == UNKNOWN, np.uint8(OPEN), view.terrain)
        height, width = cells.shape
        self._scenario = Scenario(
            Terrain(width, height, known.bounds, cells.tobytes()),
            (*_placed(own, "agent", width, height), *_placed(hostile, "enemy", width, height)),
        )

    def orders(self, plan: Plan) -> list[Command]:
        orders: list[Command] = []
        targets, bounds = {}, self._known.bounds
        threat = middle_of(armed(self._foes) or self._foes)
        for unit in self._units:
            manoeuvre = plan[unit.type]
            if manoeuvre == "attack":
                targets[unit.id] = self._targets[unit.id]
            elif manoeuvre == "fall back":
                orders += move([unit], toward(unit, threat, -pace(unit.type)), bounds)
            elif manoeuvre == "close in":
                orders += move([unit], self._known.centre, bounds)
            elif near := [
                f for f in self._foes if cells_apart(unit, f) <= fire(unit.type, f.type)[1]
            ]:
                chosen = self._targets[unit.id]
                targets |= {unit.id: chosen} if chosen in near else best_targets([unit], near)
            else:
                orders.append(Command("stop", (unit.id,)))
        return orders + attacks(targets)

    def outcome(self, plan: Plan) -> float:
        """How far ahead the plan leaves its side, if both then simply attack."""
        key = tuple(plan.values())
        if key not in self._outcomes:
            self._outcomes[key] = self._play(plan)
        return self._outcomes[key]

    def _play(self, plan: Plan) -> float:
        from fogbench.engine.embedded import EmbeddedGame

        game = EmbeddedGame(replace(self._scenario, reveal_map=True), two_seats=True)
        orders, reply = self._renumbered(self.orders(plan)), self._reply
        turns = max(1, min(TURNS_AHEAD, self._known.turns_left))
        for turn in range(1, turns + 1):
            seen = game.step_seats({"agent": orders, "enemy": reply})["agent"].obs
            own, hostile = seen.units + seen.buildings, seen.enemies + seen.enemy_buildings
            if turn == turns or not (own and hostile):
                break
            orders = attacks(best_targets(armed(own), hostile))
            reply = attacks(best_targets(armed(hostile), own))
        return self._lead(seen, at_end=turn >= self._known.turns_left)

    def _lead(self, seen: Observation, at_end: bool) -> float:
        lead = _value(seen.units + seen.buildings) - _value(seen.enemies + seen.enemy_buildings)
        if not at_end:
            return lead
        centre = self._known.rules.centre
        own, hostile = (
            worth(unit for unit in armed(side) if centre.holds(unit.x, unit.y))
            for side in (seen.units, seen.enemies)
        )
        return own - hostile + 0.1 * lead

    def _renumbered(self, orders: list[Command]) -> list[Command]:
        ids = self._ids
        return [
            replace(
                order,
                unit_ids=tuple(ids[id] for id in order.unit_ids),
                target_id=order.target_id and ids[order.target_id],
            )
            for order in orders
        ]


def _placed(actors: Sequence[Actor], owner: Owner, width: int, height: int) -> list[Placement]:
    return [
        Placement(
            a.type,
            owner,
            min(max(a.x, 0), width - unit_type(a.type).width),
            min(max(a.y, 0), height - unit_type(a.type).height),
            health=round(100 * a.hp),
        )
        for a in actors
    ]


def _value(actors: Sequence[Actor]) -> float:
    """A wounded unit fires as hard as a whole one, so it keeps more than its share of value."""
    return sum(
        unit_type(a.type).cost * a.hp**0.5 * (1 if unit_type(a.type).weapons else 0.3)
        for a in actors
    )
