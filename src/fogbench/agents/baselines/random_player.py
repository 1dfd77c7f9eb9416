"""The baseline that gives well-formed orders at random."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

from fogbench.agents.baselines.sites import sites_in_sight
from fogbench.engine.commands import ARGUMENTS, SUPERWEAPONS, Command
from fogbench.engine.game import Actor
from fogbench.engine.unit_types import SEATS, UNITS, unlocked, unmet
from fogbench.env.view import View
from fogbench.packs.level import Level
from fogbench.packs.placement import pick

MOST_ORDERS = 3  # in a turn
_FOR_BUILDINGS = ("sell", "repair", "power_down", "set_primary", "set_rally_point")
_SPECIALISTS = {
    "harvest": ("harv",),
    "deploy": ("mcv",),
    "unload": tuple(SEATS),
    "capture_actor": ("e6",),
    "c4_detonate": ("tanya",),
    "infiltrate": ("spy", "thf"),
}

Candidate = TypeVar("Candidate")


class RandomPlayer:
    def __init__(self, level: Level, seed: str) -> None:
        self._level = level
        self._random = Random(seed)

    def __call__(self, view: View) -> list[Command]:
        count = self._pick(range(1, MOST_ORDERS + 1))
        tools = [tool for tool in self._level.tools if ARGUMENTS[tool]]
        possible = [command for tool in tools if (command := self._command(tool, view))]
        return sorted(possible, key=lambda _: self._random.random())[:count]

    def _pick(self, options: Sequence[Candidate]) -> Candidate:
        return pick(self._random, options)

    def _command(self, tool: str, view: View) -> Command | None:
        """A random use of the tool, if there is anything to use it with."""
        left, top, width, height = self._level.terrain.bounds
        cell = (left + self._pick(range(width)), top + self._pick(range(height)))
        if tool == "fire_superweapon":
            kinds = [building.type for building in view.buildings if building.type in SUPERWEAPONS]
            unit = self._pick(view.units).id if view.units else None
            return Command(tool, (), cell, unit, kind=self._pick(kinds)) if kinds else None
        where = cell if "target_x" in ARGUMENTS[tool] else None
        if "item" in ARGUMENTS[tool]:
            if not (items := self._items(tool, view)):
                return None
            item = self._pick(items)
            if where and self._level.is_match:
                where = self._pick(sites_in_sight(UNITS[item], view) or [where])
            return Command(tool, item=item, target_cell=where)
        actors = view.buildings if tool in _FOR_BUILDINGS else view.units
        able = [a.id for a in actors if tool not in _SPECIALISTS or a.type in _SPECIALISTS[tool]]
        if not able:
            return None
        ids = tuple(id for id in able if self._random.random() < 0.5) or (self._pick(able),)
        if "target_id" not in ARGUMENTS[tool]:
            return Command(tool, ids, where, stance=self._pick(range(4)))
        targets = [target.id for target in _targets(tool, view) if target.id not in ids]
        return Command(tool, ids, target_id=self._pick(targets)) if targets else None

    def _items(self, tool: str, view: View) -> list[str]:
        if tool == "cancel_production":
            return [entry.item for entry in view.production]
        if tool == "place_building":
            return [entry.item for entry in view.production if entry.done]
        met = unlocked([building.type for building in view.buildings], self._level.agent.faction)
        return [
            unit.name
            for unit in UNITS.values()
            if unit.role == "buildable" and not unmet(unit, met) and unit.cost <= view.cash
        ]


def _targets(tool: str, view: View) -> list[Actor]:
    match tool:
        case "attack_unit":
            return view.enemies + view.enemy_buildings
        case "guard":
            return view.units
        case "enter_transport":
            return [unit for unit in view.units if unit.type in SEATS]
        case _:
            return view.enemy_buildings
