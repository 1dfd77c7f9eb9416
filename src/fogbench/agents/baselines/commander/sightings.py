"""The enemy army that a commander reckons with, seen or not."""

from collections import Counter

import numpy as np
from msgspec.structs import replace

from fogbench.agents.baselines.commander.knowledge import Knowledge, middle_of
from fogbench.agents.baselines.commander.matchups import armed
from fogbench.agents.baselines.commander.scouting import distances_from
from fogbench.agents.baselines.commander.tactics import toward
from fogbench.agents.baselines.memory import cells_apart
from fogbench.engine.game import VISIBLE, Actor
from fogbench.engine.scenario import BLOCKED
from fogbench.engine.unit_types import unit_type

FRESH_TURNS = 3  # for which a unit is thought to be where it was seen
FRONT = 12  # cells from the centre, within which the enemy is thought to have matched our units
BEHIND = 3  # cells beyond those in sight, where the rest are thought to be
MOST_UNSEEN = 20


class Sightings:
    def __init__(self, known: Knowledge) -> None:
        self._known = known
        self._last: dict[str, tuple[int, Actor]] = {}  # the turn, for each that may be alive
        self._fielded: dict[str, str] = {}  # the types of our own that have reached the front
        self._kills = self._unnamed_kills = 0
        self._health: dict[str, float] = {}  # of our own, a turn ago
        self.under_fire = False  # in the last turn

    def update(self) -> None:
        """Note who is in sight. New kills are put down to the weakest of those who have gone."""
        known, view = self._known, self._known.view
        self._last |= {foe.id: (view.turn, foe) for foe in armed(view.enemies)}
        gone = [foe for turn, foe in self._last.values() if turn == view.turn - 1]
        gone.sort(key=lambda foe: (self._is_hidden(foe), foe.hp * unit_type(foe.type).hp))
        kills, self._kills = view.kills - self._kills, view.kills
        for foe in gone[:kills]:
            del self._last[foe.id]
        self._unnamed_kills += max(0, kills - len(gone))
        health = {unit.id: unit.hp for unit in armed(view.units)}
        self.under_fire = any(health.get(id, 0) < hp for id, hp in self._health.items())
        self._health = health
        front = (u for u in armed(view.units) if cells_apart(u, known.centre) <= FRONT)
        self._fielded |= {unit.id: unit.type for unit in front}

    def unseen(self) -> list[Actor]:
        """Where they were lately seen, or else in the fog behind those in sight."""
        known, view = self._known, self._known.view
        placed: list[Actor] = []
        lost = self._never_seen()
        for turn, foe in self._last.values():
            if turn < view.turn:
                is_there = view.turn - turn <= FRESH_TURNS and self._is_hidden(foe)
                (placed if is_there else lost).append(foe)
        located = armed(view.enemies) + placed
        behind = toward(middle_of(located or [known.centre]), known.across, BEHIND)
        hidden = np.flatnonzero((view.fog != VISIBLE) & (view.terrain != BLOCKED))
        nearest = hidden[distances_from(behind, known).flat[hidden].argsort(kind="stable")]
        cells = (divmod(cell, view.fog.shape[1]) for cell in nearest[:MOST_UNSEEN].tolist())
        lost.sort(key=lambda foe: -unit_type(foe.type).hp)
        return placed + [replace(foe, x=x, y=y) for foe, (y, x) in zip(lost, cells, strict=False)]

    def _never_seen(self) -> list[Actor]:
        """Units like our own, until the enemy has fielded as much as we have."""
        ours = Counter(self._fielded.values())
        theirs = Counter(
            name for name in self._known.types_seen.values() if unit_type(name).weapons
        )
        lacking, names = _cost(ours) - _cost(theirs), []
        for name in sorted((ours - theirs).elements(), key=lambda name: unit_type(name).cost):
            if lacking > 0:
                names.append(name)
                lacking -= unit_type(name).cost
        return [Actor("", name, 0, 0, hp=1) for name in names[self._unnamed_kills :]]

    def _is_hidden(self, foe: Actor) -> bool:
        return bool(self._known.view.fog[foe.y, foe.x] != VISIBLE)


def _cost(types: Counter[str]) -> int:
    return sum(unit_type(name).cost * count for name, count in types.items())
