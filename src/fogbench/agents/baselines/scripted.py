"""Plays a solution's scripts side by side, from the view alone."""

from collections.abc import Iterator

from msgspec.structs import replace

from fogbench.agents.baselines.memory import Memory, cells_apart
from fogbench.agents.baselines.sites import site_for
from fogbench.engine.commands import ARGUMENTS, Command
from fogbench.engine.game import Actor
from fogbench.engine.unit_types import unit_type, unlocked, unmet
from fogbench.env.view import View
from fogbench.packs.level import Level
from fogbench.packs.solution import Query, Script, ScriptStep

ARRIVED = 2  # cells from its goal at which a unit counts as there
FULL_REPAIR_TICKS = 100
MOVES = ("move_units", "attack_move")
PURSUITS = ("attack_unit", "enter_transport", "capture_actor", "c4_detonate", "infiltrate")
SHOWN_NEXT_TURN = ("deploy", "unload", "place_building")

_SQUAD = Query(find="squad")
_ALL_UNITS = Query(find="own units")
_BASE = Query(find="own buildings")


class ScriptedPlayer:
    def __init__(self, scripts: list[Script], level: Level) -> None:
        self.level = level
        self.memory = Memory(level.terrain.bounds)
        self.enlisted: set[str] = set()
        self.commands: list[Command] = []
        self._runs = [_Run(script, self) for script in scripts]
        self._orders: dict[str, Command] = {}
        self._last_orders: dict[str, Command] = {}
        self._repaired_by: dict[str, float] = {}  # the tick at which each repair should be over

    def __call__(self, view: View) -> list[Command]:
        self.memory.update(view)
        self.commands, self._last_orders, self._orders = [], self._orders, {}
        for unit in view.units:
            last = self._last_orders.get(unit.id)
            if last and last.op in MOVES and last.target_cell and unit.activity == "idle":
                self.memory.out_of_reach.add(last.target_cell)
        for run in self._runs:
            run.take_turn()
        return self.commands

    def reserve(self, units: list[Actor], command: Command) -> list[Actor]:
        """Keep from later orders this turn those units that are still free, and return them."""
        free = [unit for unit in units if unit.id not in self._orders]
        self._orders |= {unit.id: command for unit in free}
        return free

    def order(self, units: list[Actor], command: Command) -> None:
        """Give an order unless it is under way: a repeat would end a repair, or reload for free."""
        if command.op != "set_stance":
            units = self.reserve(units, command)
        fresh = [unit for unit in units if not self._is_under_way(unit, command)]
        if fresh:
            self.commands.append(replace(command, unit_ids=tuple(unit.id for unit in fresh)))
        if command.op == "repair":
            tick = self.memory.view.tick
            self._repaired_by |= {u.id: tick + (1 - u.hp) * FULL_REPAIR_TICKS for u in fresh}

    def _is_under_way(self, unit: Actor, command: Command) -> bool:
        if command.op == "repair":  # timed, since OpenRA-Rust does not report `repairing`
            return self.memory.view.tick < self._repaired_by.get(unit.id, 0)
        return unit.activity != "idle" and self._last_orders.get(unit.id) == command

    def has_halted(self, unit: Actor, command: Command) -> bool:
        """Whether it went as far as it could on this same order."""
        return unit.activity == "idle" and self._last_orders.get(unit.id) == command


class _Run:
    """One script under way. Its steps are a generator that pauses until the next turn."""

    def __init__(self, script: Script, player: ScriptedPlayer) -> None:
        self._script = script
        self._player = player
        self._memory = player.memory
        self._squad: set[str] = set()
        self._steps = self._follow(script.steps)

    def take_turn(self) -> None:
        if self._script.squad and not self._squad and not self._enlist(self._script.squad):
            return
        for rule in self._script.always:
            if not rule.test or self._memory.holds(rule.test, self._squad):
                self._give(rule, standing=True)
        next(self._steps, None)

    def _enlist(self, query: Query) -> bool:
        found = self._memory.find(query.model_copy(update={"take": None}), ())
        free = [actor.id for actor in found if actor.id not in self._player.enlisted]
        self._squad.update(free[: query.take])
        self._player.enlisted |= self._squad
        return bool(self._squad)

    def _follow(self, steps: list[ScriptStep]) -> Iterator[None]:
        for step in steps:
            if step.test and not self._memory.holds(step.test, self._squad):
                yield from self._follow(step.otherwise)
            elif step.until:
                while not self._memory.holds(step.until, self._squad):
                    turn = self._memory.view.turn
                    self._give(step)
                    yield from self._follow(step.then)
                    if self._memory.view.turn == turn:
                        yield
            else:
                given = len(self._player.commands)
                while not self._give(step):
                    yield
                    given = len(self._player.commands)
                if any(command.op in SHOWN_NEXT_TURN for command in self._player.commands[given:]):
                    yield
                yield from self._follow(step.then)

    def _give(self, step: ScriptStep, standing: bool = False) -> bool:
        """Give the step's order for this turn, and say whether that finishes it."""
        if step.enlist:
            self._enlist(step.enlist)
        if step.tool is None:
            return True
        if step.tool == "build":
            return self._build(step)
        if "unit_ids" not in ARGUMENTS[step.tool]:
            return self._name_item(step.tool, step)
        units = self._find(step.who or (_SQUAD if self._squad else _ALL_UNITS))
        if step.target is None:
            self._player.order(units, Command(step.tool, stance=step.stance))
            return True
        taken: list[Actor] = []
        finished = True
        for group in [[unit] for unit in units] if step.each else [units]:
            if group and (targets := self._find(step.target, group)):
                taken.append(next((t for t in targets if t not in taken), targets[0]))
                finished &= self._aim(step.tool, group, taken[-1], standing)
        return finished

    def _aim(self, tool: str, units: list[Actor], target: Actor, standing: bool) -> bool:
        cell = (target.x, target.y)
        if "target_id" not in ARGUMENTS[tool]:
            command = Command(tool, target_cell=cell)
        elif target.id and not self._memory.is_remembered(target):
            command = Command(tool, target_id=target.id)
        else:  # a tool can only name an actor in sight, so go and look
            move = next((move for move in MOVES if move in self._player.level.tools), None)
            if move is None:
                return True
            command = Command(move, target_cell=cell)
        if tool in MOVES:
            there = [
                unit
                for unit in units
                if cells_apart(unit, target) <= ARRIVED or self._player.has_halted(unit, command)
            ]
            units = [unit for unit in units if unit not in there]
            if standing:
                self._player.reserve(there, command)
        self._player.order(units, command)
        return not units or tool not in MOVES + PURSUITS

    def _build(self, step: ScriptStep) -> bool:
        view, kind = self._memory.view, unit_type(step.item)
        queued = [entry for entry in view.production if entry.item == step.item]
        if kind.is_building and any(entry.done for entry in queued):
            marks = self._find(step.target or _BASE, view.buildings)
            in_sight = self._player.level.is_match
            site = site_for(kind, marks[0], self._memory, in_sight=in_sight) if marks else None
            if site:
                command = Command("place_building", item=step.item, target_cell=site)
                self._player.commands.append(command)
            return site is not None
        owned = [building.type for building in view.buildings]
        if unmet(kind, unlocked(owned, self._player.level.agent.faction)):
            return False
        self._player.commands += [Command("build", item=step.item)] * (step.count - len(queued))
        return not kind.is_building

    def _name_item(self, tool: str, step: ScriptStep) -> bool:
        if step.target is None:
            self._player.commands.append(Command(tool, item=step.item))
            return True
        for target in self._find(step.target, self._memory.view.buildings)[:1]:
            subject = next((actor.id for actor in self._find(step.who or step.target)), None)
            self._player.commands.append(
                Command(
                    tool,
                    kind=step.item,
                    target_cell=None if step.item == "iron" else (target.x, target.y),
                    target_id=None if step.item == "mslo" else subject or None,
                )
            )
        return True

    def _find(self, query: Query, near: list[Actor] | None = None) -> list[Actor]:
        return self._memory.find(query, self._squad, near or ())
