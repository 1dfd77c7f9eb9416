"""Judging a level's conditions, and putting them in words."""

import operator
from collections.abc import Iterator
from functools import partial
from textwrap import indent
from typing import Any, Literal

from msgspec import Struct

from fogbench.engine.game import Observation
from fogbench.packs.history import History
from fogbench.packs.leaves import LEAVES, Argument
from fogbench.packs.level import Condition, Level

CLOCKS = ("within_ticks", "after_ticks")
ALWAYS_EXACT = ("building_in_region", "enemy_key_buildings_destroyed_in_region")


class Leaf(Struct, frozen=True):
    """How far one part of the win condition has come."""

    name: str
    target: Any  # the leaf's argument; for `then`, its number of clauses
    current: float
    ratio: float
    satisfied: bool


class Referee:
    """Judges one episode, remembering what has been seen, owned and passed."""

    def __init__(self, level: Level, first_obs: Observation) -> None:
        self._level = level
        self._history = History(level, first_obs)
        self.enemies_seen = self._history.enemies_seen
        self.enemy_buildings_seen = self._history.enemy_buildings_seen

    def judge(self, obs: Observation, violations: int) -> Literal["win", "loss"] | None:
        """The outcome, if any. Call once a turn, with the number of forbidden commands so far."""
        self._history.record(obs, violations)
        self._history.judging = True
        won = self.holds(self._level.win)
        lost = not won and self._level.fail is not None and self.holds(self._level.fail)
        self._history.judging = False
        return "win" if won else "loss" if lost else None

    def leaves(self) -> list[Leaf]:
        """The win condition's parts as last judged. `then` is one part, and `not` is left out."""
        return [
            self.leaf(name, argument) for name, argument in _parts(self._level.win) if name != "not"
        ]

    def holds(self, condition: Condition) -> bool:
        [(name, argument)] = condition.items()
        if name == "all_of":
            return all(map(self.holds, argument))
        if name == "any_of":
            return any(map(self.holds, argument))
        if name == "not":
            return not self.holds(argument)
        return self.leaf(name, argument).satisfied

    def leaf(self, name: str, argument: Argument) -> Leaf:
        if name == "then":
            clauses = argument["clauses"]
            passed = self._history.advance(name, argument, clauses, self.holds)
            done = 0 < passed == len(clauses)
            return Leaf(name, len(clauses), passed, float(done), done)
        kind = LEAVES[name]
        current = kind.measure(argument, self._history)
        satisfied = kind.compare(current, kind.goal(argument))
        ratio = float(satisfied)
        if not satisfied and isinstance(argument, int | float):
            low, high = (argument, current) if kind.compare is operator.le else (current, argument)
            ratio = max(0.0, low / high) if high > 0 else 0.0
        return Leaf(name, argument, current, ratio, satisfied)


def _parts(condition: Condition) -> Iterator[tuple[str, Argument]]:
    """The nodes that `all_of` and `any_of` join, however deeply they nest."""
    [(name, argument)] = condition.items()
    if name in ("all_of", "any_of"):
        for child in argument:
            yield from _parts(child)
    else:
        yield name, argument


def is_clock(condition: Condition) -> bool:
    """Whether only the time decides it."""
    return all(
        is_clock(argument) if name == "not" else name in CLOCKS
        for name, argument in _parts(condition)
    )


def win_budget(level: Level) -> int:
    """The ticks against which a win's speed is measured."""
    limits = (argument for name, argument in _parts(level.win) if name == "within_ticks")
    return max(1, min(limits, default=level.max_ticks))


def deadline(level: Level) -> int | None:
    """The last tick that the conditions allow, if they set one. Scheduled events stay a secret."""
    limits = [_last_tick(level.win, True), _last_tick(level.fail, False) if level.fail else None]
    return min((limit for limit in limits if limit is not None), default=None)


def _last_tick(condition: Condition, value: bool) -> int | None:
    """The last tick at which the clock lets `condition` come out as `value`."""
    [(name, argument)] = condition.items()
    if name == "not":
        return _last_tick(argument, not value)
    if name in ("all_of", "any_of"):
        ticks = [_last_tick(child, value) for child in argument]
        limits = [tick for tick in ticks if tick is not None]
        if (name == "all_of") == value:  # every child must come out so
            return min(limits, default=None)
        return max(limits, default=None) if len(limits) == len(ticks) else None
    if name == "within_ticks" and value:
        return int(argument)
    if name == "after_ticks" and not value:
        return int(argument) - 1
    return None


def describe(condition: Condition, objective_coords: str) -> str:
    """`condition` in plain words, as an indented list for the system prompt."""

    def place(region: Argument, relative: bool) -> str:
        centre = f"({region['x']}, {region['y']})"
        if label := region["label"]:
            centre = label if relative else f"{label} at {centre}"
        return f"within {region['radius']:g} cells of {centre}"

    def group(heading: str, children: list[Condition], numbered: bool = False) -> str:
        lines = [heading]
        for number, child in enumerate(children, 1):
            bullet = f"  {number}. " if numbered else "  - "
            lines.append(bullet + indent(words(child), " " * len(bullet)).lstrip())
        return "\n".join(lines)

    def words(node: Condition) -> str:
        [(name, argument)] = node.items()
        if name in ("all_of", "any_of"):
            heading = "all of these hold:" if name == "all_of" else "any of these holds:"
            return group(heading, argument) if len(argument) > 1 else words(argument[0])
        if name == "not":
            return f"it is not true that {words(argument)}"
        if name == "then" and len(argument["clauses"]) == 1:
            return f"at the end of some turn, {words(argument['clauses'][0])}"
        if name == "then":
            heading = "each of these has held at the end of a turn, in this order:"
            return group(heading, argument["clauses"], numbered=True)
        relative = objective_coords == "relative" and name not in ALWAYS_EXACT
        return LEAVES[name].wording(argument, partial(place, relative=relative))

    return words(condition)


def places(node: object, radius: float = 0) -> list[dict[str, Any]]:
    """The regions that a condition asks for. A waypoint may take its sequence's radius."""
    if isinstance(node, dict):
        if node.get("radius") is not None:
            radius = node["radius"]
        if "x" in node:
            return [node | {"radius": radius}]
        node = [value for key, value in node.items() if key != "not"]
    parts = node if isinstance(node, list | tuple) else ()
    return [each for part in parts for each in places(part, radius)]
