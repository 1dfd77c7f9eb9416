"""What a commander harvests, builds and buys."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from fogbench.agents.baselines.commander.defences import place_defences, repair_defences
from fogbench.agents.baselines.commander.knowledge import Knowledge, spot
from fogbench.agents.baselines.commander.matchups import strength_for_price
from fogbench.agents.baselines.commander.refineries import Refineries
from fogbench.agents.baselines.commander.skills import Skills
from fogbench.agents.baselines.memory import cells_apart, cells_of
from fogbench.agents.baselines.sites import site_for
from fogbench.engine.commands import Command
from fogbench.engine.scenario import TICKS_PER_TURN
from fogbench.engine.unit_types import PRODUCERS, unit_type, unlocked, unmet
from fogbench.packs.placement import pick

FIGHTERS = {
    "Vehicle": ("jeep", "1tnk", "2tnk", "arty", "apc", "ftrk", "3tnk"),
    "Infantry": ("e1", "e3"),
}
DEFENCES = ("gun", "pbox", "ftur", "tsla")
LUXURIES = ("weap", "fix")  # built only with cash to spare
USUAL_ENEMY = {"e1": 4, "e3": 1, "jeep": 1, "1tnk": 1, "2tnk": 1}  # added to those seen
PAYBACK_TURNS = 12  # with fewer left, nothing is spent on the base
ORE_PER_HARVESTER = 8  # known cells
MOST_HELD = 4  # defences that are ready or on order
MOST_QUEUED = 3000  # ticks of work in one queue


class Economy:
    def __init__(self, skills: Skills, known: Knowledge, random: Random) -> None:
        self._skills, self._known, self._random = skills, known, random
        self._cash = 0.0  # not yet promised to anything
        self._unlocked: set[str] = set()
        self._refineries = Refineries(skills, known)

    def orders(self) -> list[Command]:
        rules, view = self._known.rules, self._known.view
        may_place = "place_building" in rules.tools
        placing = self._place() if may_place else []
        owed = sum(unit_type(job.item).cost * (1 - job.progress) for job in view.production)
        self._cash = view.cash + view.resources - owed
        standing = [each.type for each in view.buildings] + [order.item for order in placing]
        self._unlocked = unlocked(standing, rules.faction)
        building = [*self._construct()] if may_place and "fact" in standing else []
        if self._skills.fortifies:
            placing += [*place_defences(self._known), *repair_defences(self._known)]
        gathering = [*self._harvest(), *self._refineries.sell_spent()]
        return [*self._deploy(), *gathering, *placing, *building, *self._train()]

    def _deploy(self) -> Iterator[Command]:
        view = self._known.view
        mcvs = [unit.id for unit in view.units if unit.type == "mcv"]
        if mcvs and not any(building.type == "fact" for building in view.buildings):
            yield Command("deploy", (mcvs[0],))

    def _harvest(self) -> Iterator[Command]:
        view = self._known.view
        for unit in view.units:
            if unit.type == "harv" and unit.activity == "idle" and view.ore.any():
                cell = min(cells_of(view.ore), key=lambda cell: cells_apart(spot(*cell), unit))
                yield Command("harvest", (unit.id,), cell)

    def _place(self) -> list[Command]:
        """One building a turn, since the next must see where it stands."""
        known, view = self._known, self._known.view
        for job in view.production:
            if job.done and (kind := unit_type(job.item)).is_building and not kind.weapons:
                if kind.name == "proc":
                    site = self._refineries.site()
                else:
                    site = site_for(kind, known.home, known, in_sight=True)
                if site:
                    return [Command("place_building", item=job.item, target_cell=site)]
        return []

    def _construct(self) -> Iterator[Command]:
        known, view = self._known, self._known.view
        if self._room("Building") > 0 and known.turns_left > PAYBACK_TURNS:
            coming = sum(unit_type(job.item).power for job in view.production)
            is_short = view.power_provided + coming < view.power_drained
            if self._has_no_income() and self._can_build("proc"):
                yield self._buy("proc")
            elif name := "powr" if is_short else next(self._missing(), None):
                yield self._buy(name)
        is_saving = self._skills.invests and known.turns_left > PAYBACK_TURNS
        if is_saving and "proc" in self._missing():
            self._cash -= unit_type("proc").cost
        if self._wants_defence() and (name := self._choose(DEFENCES)):
            yield self._buy(name)

    def _wants_defence(self) -> bool:
        view = self._known.view
        is_rich = view.harvesters >= self._skills.harvesters and self._cash > 0
        held = sum(job.item in DEFENCES for job in view.production)
        has_room = held < MOST_HELD and self._room("Defense") > 0
        return self._skills.fortifies and self._known.turns_left > 3 and is_rich and has_room

    def _has_no_income(self) -> bool:
        """Whether ore is known, yet every harvester is lost or stuck and no other is coming."""
        view = self._known.view
        working = any(unit.activity == "harvesting" for unit in view.units)
        coming = any(job.item == "proc" for job in view.production)
        return not (working or coming) and view.ore.sum() >= ORE_PER_HARVESTER

    def _missing(self) -> Iterator[str]:
        """The buildings of its list that it lacks, and can use now."""
        view = self._known.view
        owned = Counter([b.type for b in view.buildings] + [job.item for job in view.production])
        refineries = min(self._skills.harvesters, max(1, view.ore.sum() // ORE_PER_HARVESTER))
        if self._skills.invests and view.ore.any():  # it counts on finding more, and sells some
            refineries = self._skills.harvesters
            owned["proc"] = view.harvesters + sum(job.item == "proc" for job in view.production)
        wanted: Counter[str] = Counter()
        for name in self._skills.buildings:
            wanted[name] += 1
            if wanted[name] <= owned[name] or not self._can_build(name):
                continue
            if name == "proc" and owned[name] >= refineries:
                continue
            is_luxury = name in LUXURIES and not self._skills.invests
            if not is_luxury or self._cash > 1.5 * unit_type(name).cost:
                yield name

    def _train(self) -> Iterator[Command]:
        """Keep each queue busy until the next turn, as far as cash goes."""
        room = {queue: self._room(queue) for queue in FIGHTERS}
        while self._cash > self._skills.reserve:
            on_offer = [name for queue in room if room[queue] > 0 for name in FIGHTERS[queue]]
            if not (name := self._choose(on_offer)):
                return
            room[unit_type(name).queue] -= unit_type(name).build_ticks
            yield self._buy(name)

    def _room(self, queue: str) -> float:
        """The ticks of work that a queue lacks, to be busy until the next turn."""
        view, producers = self._known.view, PRODUCERS.get(queue)
        lines = sum(each.type in producers for each in view.buildings) if producers else 1
        jobs = ((unit_type(job.item), job.progress) for job in view.production)
        queued = sum(kind.build_ticks * (1 - done) for kind, done in jobs if kind.queue == queue)
        return min(TICKS_PER_TURN * lines * self._known.rules.build_speed, MOST_QUEUED) - queued

    def _choose(self, names: Sequence[str]) -> str | None:
        if not (options := [name for name in names if self._can_build(name)]):
            return None
        if (error := self._skills.misjudgment) is None:
            return pick(self._random, options)
        seen = (name for name in self._known.types_seen.values() if unit_type(name).weapons)
        enemies = Counter(USUAL_ENEMY) + Counter(seen)

        def judged(name: str) -> float:
            strength = strength_for_price(name, enemies) * self._skills.tastes.get(name, 1)
            return strength * (1 + error * self._random.uniform(-1, 1))

        return max(options, key=judged)

    def _can_build(self, name: str) -> bool:
        return not unmet(unit_type(name), self._unlocked)

    def _buy(self, name: str) -> Command:
        self._cash -= unit_type(name).cost
        return Command("build", item=name)
