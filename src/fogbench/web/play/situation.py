"""A turn's briefing, read back into records. Made from its text, they can be no finer."""

import re

from msgspec import Struct

_HEADING = re.compile(r"(?P<side>Your|Enemy) (?P<sort>units|buildings)\b")
_ENTRY = re.compile(
    r"(?P<name>\S+)(?: \((?P<x>\d+),(?P<y>\d+)\))?(?: (?P<health>\d+)%)? ?(?P<doing>.*)"
)
_FIGURE = re.compile(r"([A-Za-z][a-z ]*) ([-\d/%]+)[,.]")
_CELL = re.compile(r"\((\d+),(\d+)\)")
_RECTANGLE = re.compile(r"\((\d+),(\d+)\)(?:-\((\d+),(\d+)\))?")
_GROUND = ("Blocked", "Water", "Ore", "Unexplored")

Rectangle = tuple[int, int, int, int]  # left, top, right and bottom cell


class Listed(Struct, frozen=True, omit_defaults=True):
    """A unit or building. In the modes that use labels it has no cell, and is never an enemy."""

    name: str
    type: str
    own: bool
    building: bool
    health: int  # percent
    doing: str
    cell: tuple[int, int] | None = None
    goal: tuple[int, int] | None = None


class Situation(Struct):
    figures: dict[str, str] = {}  # such as `cash`
    notices: list[str] = []
    actors: list[Listed] = []
    production: list[tuple[str, str]] = []  # each item, and `40%` or `ready`


def situation_in(briefing: str) -> Situation:
    found = Situation()
    heading = None
    for line in briefing.splitlines():
        label, _, rest = line.partition(": ")
        if line.startswith(("Turn ", "Cash ")):
            found.figures |= {name.lower(): value for name, value in _FIGURE.findall(line)}
        elif begun := _HEADING.match(line):
            heading = begun
        elif heading is None:
            found.notices.append(line)
        elif line.startswith(" "):
            found.actors += [_listed(entry, label.strip(), heading) for entry in rest.split("; ")]
        elif label == "Production":
            found.production = re.findall(r"([^ ,]+) ([^ ,]+)", rest)
    return found


def ground_in(briefing: str) -> dict[str, list[Rectangle]]:
    """The rectangles of each kind of ground, which a briefing lists if no minimap goes with it."""
    lines = dict(line.partition(": ")[::2] for line in briefing.splitlines())
    return {
        kind: [
            (int(left), int(top), int(right or left), int(bottom or top))
            for left, top, right, bottom in _RECTANGLE.findall(lines.get(kind, ""))
        ]
        for kind in _GROUND
    }


def _listed(entry: str, type_: str, heading: re.Match[str]) -> Listed:
    parts = _ENTRY.fullmatch(entry)
    assert parts
    goal = _CELL.search(parts["doing"])
    return Listed(
        name=parts["name"],
        type=type_,
        own=heading["side"] == "Your",
        building=heading["sort"] == "buildings",
        health=int(parts["health"] or 100),
        doing=parts["doing"],
        cell=(int(parts["x"]), int(parts["y"])) if parts["x"] else None,
        goal=(int(goal[1]), int(goal[2])) if goal else None,
    )
