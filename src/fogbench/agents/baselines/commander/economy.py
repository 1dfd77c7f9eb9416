"""What a commander harvests, builds and buys."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from fogbench.agents.baselines.commander.knowledge import Knowledge, spot
from fogbench.agents.baselines.commander.matchups import armed, strength_for_price
from fogbench.agents.baselines.commander.skills import Skills
from fogbench.agents.baselines.memory import cells_apart, cells_of
from fogbench.agents.baselines.sites import site_for
from fogbench.engine.commands import Command
from fogbench.engine.game import Actor
from fogbench.engine.scenario import TICKS_PER_TURN
from fogbench.engine.unit_types import PRODUCERS, unit_type, unlocked, unmet
from fogbench.packs.placement import pick

FIGHTERS = {
    "Vehicle": ("jeep", "1tnk", "2tnk", "arty", "apc", "ftrk", "3tnk"),
    "Infantry": ("e1", "e3"),
}
DEFENCES = ("gun", "pbox", "ftur", "tsla")
USUAL_ENEMY = {"e1": 4, "e3": 1, "jeep": 1, "1tnk": 1, "2tnk": 1}  # what it expects, unseen
PAYBACK_TURNS = 12  # with fewer left, nothing is spent on the economy
ORE_PER_HARVESTER = 8  # known cells


class Economy:
    def __init__(self, skills: Skills, known: Knowledge, random: Random) -> None:
        self._skills, self._known, self._random = skills, known, random
        self._cash = 0.0  # not yet promised to anything
        self._unlocked: set[str] = set()

    def orders(self) -> list[Command]:
        known, view = self._known, self._known.view
        orders = [*self._deploy(), *self._harvest()]
        if "build" in known.rules.tools:
            owed = sum(unit_type(job.item).cost * (1 - job.progress) for job in view.production)
            self._cash = view.cash + view.resources - owed
            owned = [building.type for building in view.buildings]
            self._unlocked = unlocked(owned, known.rules.faction)
            if "place_building" in known.rules.tools:
                orders += [*self._place(), *self._construct()]
            orders += self._train()
        return orders

    def _deploy(self) -> Iterator[Command]:
        view = self._known.view
        mcvs = [unit.id for unit in view.units if unit.type == "mcv"]
        if mcvs and not any(building.type == "fact" for building in view.buildings):
            yield Command("deploy", (mcvs[0],))

    def _harvest(self) -> Iterator[Command]:
        for unit in self._known.view.units:
            if unit.type == "harv" and unit.activity == "idle" and (ore := self._ore_near(unit)):
                yield Command("harvest", (unit.id,), (ore.x, ore.y))

    def _ore_near(self, actor: Actor) -> Actor | None:
        cells = (spot(*cell) for cell in cells_of(self._known.view.ore))
        return min(cells, key=lambda cell: cells_apart(cell, actor), default=None)

    def _place(self) -> Iterator[Command]:
        """One building a turn, since the next must see where it stands."""
        known, view = self._known, self._known.view
        for job in view.production:
            if job.done and (kind := unit_type(job.item)).is_building:
                near = known.home
                if kind.name == "proc":
                    near = self._ore_near(known.home) or near
                elif kind.weapons and (army := armed(view.units)):
                    near = min(army, key=lambda unit: cells_apart(unit, known.centre))
                if site := site_for(kind, near, known):
                    yield Command("place_building", item=job.item, target_cell=site)
                    return

    def _construct(self) -> Iterator[Command]:
        known, view = self._known, self._known.view
        busy = {unit_type(job.item).queue for job in view.production if not job.done}
        owned = Counter([b.type for b in view.buildings] + [job.item for job in view.production])
        if not owned["fact"]:
            return
        if "Building" not in busy and known.turns_left > PAYBACK_TURNS:
            wanted = list(self._missing(owned))
            waiting = sum(unit_type(job.item).power for job in view.production)
            if view.power_provided + waiting < view.power_drained:
                wanted.insert(0, "powr")
            if wanted:
                yield self._buy(wanted[0])
        fortifies = self._skills.fortifies and known.types_seen and known.turns_left > 3
        may_buy = "Defense" not in busy and self._cash > 0
        if fortifies and may_buy and (choice := self._choose(DEFENCES)):
            yield self._buy(choice)

    def _missing(self, owned: Counter[str]) -> Iterator[str]:
        wanted: Counter[str] = Counter()
        for name in self._skills.buildings:
            wanted[name] += 1
            if wanted[name] <= owned[name] or not self._can_build(name):
                continue
            if name != "proc" or not owned["proc"] or self._needs_harvester():
                yield name

    def _needs_harvester(self) -> bool:
        view = self._known.view
        count = view.harvesters + sum(job.item in ("harv", "proc") for job in view.production)
        most = min(self._skills.harvesters, int(view.ore.sum()) // ORE_PER_HARVESTER)
        return count < most and self._known.turns_left > PAYBACK_TURNS

    def _train(self) -> Iterator[Command]:
        """Keep each queue busy until the next turn, as far as cash goes."""
        known, view = self._known, self._known.view
        ticks = dict.fromkeys(FIGHTERS, 0.0)  # of work that each queue still has room for
        for queue in ticks:
            producers = sum(building.type in PRODUCERS[queue] for building in view.buildings)
            jobs = [job for job in view.production if unit_type(job.item).queue == queue]
            queued = sum(unit_type(job.item).build_ticks * (1 - job.progress) for job in jobs)
            ticks[queue] = min(TICKS_PER_TURN * producers * known.rules.build_speed, 3000) - queued
        if ticks["Vehicle"] > 0 and self._can_build("harv") and self._needs_harvester():
            ticks["Vehicle"] -= unit_type("harv").build_ticks
            yield self._buy("harv")
        while self._cash > 0:
            on_offer = [name for queue in ticks if ticks[queue] > 0 for name in FIGHTERS[queue]]
            if not (choice := self._choose(tuple(on_offer))):
                return
            ticks[unit_type(choice).queue] -= unit_type(choice).build_ticks
            yield self._buy(choice)

    def _choose(self, names: tuple[str, ...]) -> str | None:
        if not (options := [name for name in names if self._can_build(name)]):
            return None
        if not self._skills.counters:
            return pick(self._random, options)
        enemies = Counter(USUAL_ENEMY) + Counter(self._known.types_seen.values())
        del enemies["harv"], enemies["mcv"]
        luck = self._random.random
        return max(options, key=lambda name: strength_for_price(name, enemies) * (0.5 + luck()))

    def _can_build(self, name: str) -> bool:
        return not unmet(unit_type(name), self._unlocked)

    def _buy(self, name: str) -> Command:
        self._cash -= unit_type(name).cost
        return Command("build", item=name)
