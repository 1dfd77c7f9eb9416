"""An army that forms up at the near edge of the centre, and fights when it foresees a gain."""

from random import Random

from fogbench.agents.baselines.commander.army import Army
from fogbench.agents.baselines.commander.battle import Battle
from fogbench.agents.baselines.commander.formation import places_in_line
from fogbench.agents.baselines.commander.knowledge import Knowledge
from fogbench.agents.baselines.commander.matchups import armed, pace
from fogbench.agents.baselines.commander.sightings import Sightings
from fogbench.agents.baselines.commander.skills import Skills
from fogbench.agents.baselines.commander.tactics import Order, commands_for, toward, within
from fogbench.engine.commands import Command
from fogbench.engine.game import Actor

STANDOFF = 3.5  # cells from the middle of the centre to the front rank
CONTACT = 12  # cells from a foe in sight, at which the army begins to plan
BATTLE_WITHIN = 15  # cells from a foe, at which a unit is part of the forecast
MOST_A_SIDE = 40  # in the forecast
SURE_PACE = 0.6  # the share of its pace that a unit keeps up round bends and rocks
DECIDING_TURNS = 2  # the last ones, in which all stand in the centre
PUSH_TURNS, PUSH_CELLS = 4, 2  # when and how far the line steps up, if it has killed nothing


class PlanningArmy(Army):
    def __init__(self, skills: Skills, known: Knowledge, random: Random) -> None:
        super().__init__(skills, known, random)
        self._sightings = Sightings(known)
        self._post = toward(known.centre, known.home, STANDOFF + random.uniform(-0.5, 0.5))

    def orders(self) -> list[Command]:
        self._sightings.update()
        return super().orders()

    def _lead(self, units: list[Actor]) -> tuple[list[Command], list[Actor]]:
        known, view = self._known, self._known.view
        is_deciding = known.turns_left <= DECIDING_TURNS
        late = {unit.id for unit in units if self._is_late(unit)}
        due = {unit.id for unit in units} if is_deciding else late
        places = places_in_line(units, self._goal(units), due, known)
        orders = {id: Order(None, place, hunts=False) for id, place in places.items()}

        in_sight = within(view.enemies + view.enemy_buildings, CONTACT, units)
        in_contact = in_sight or self._sightings.under_fire or is_deciding
        if in_contact and "attack_unit" in known.rules.tools:
            foes = view.enemies + known.enemy_buildings + self._sightings.unseen()
            if foes := within(foes, BATTLE_WITHIN, units)[:MOST_A_SIDE]:
                ours = within(units + armed(view.buildings), BATTLE_WITHIN, foes)[:MOST_A_SIDE]
                orders |= Battle(known, ours, foes).orders(places, late)
        return commands_for(units, orders, known.bounds), [u for u in units if orders[u.id].hunts]

    def _goal(self, units: list[Actor]) -> Actor:
        """Raiders at home, else its post, from which it steps up if a draw is near."""
        known = self._known
        if known.turns_left <= PUSH_TURNS and not known.view.kills:
            return toward(self._post, known.centre, PUSH_CELLS)
        return self._raiders(units) or self._post

    def _is_late(self, unit: Actor) -> bool:
        left, top, right, bottom = self._known.rules.centre
        to_go = max(left - unit.x, unit.x - right, top - unit.y, unit.y - bottom)
        return to_go > 0 and to_go + 1 > SURE_PACE * pace(unit.type) * (self._known.turns_left - 1)
