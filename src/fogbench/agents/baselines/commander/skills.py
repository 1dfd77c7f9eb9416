"""What each commander can do."""

from typing import Literal

from msgspec import Struct


class Skills(Struct, frozen=True, kw_only=True):
    aim: Literal["any", "nearest", "planned"]  # how it picks targets; planned is by forecast
    pursues: bool = False  # fights on stance 3
    buildings: tuple[str, ...]  # in order; it passes over those that it cannot build
    harvesters: int  # the most that it wants
    ore_sought: int = 40  # cells that it must know of before it stops scouting
    expands: bool = False  # puts refineries in the middle of the ore
    invests: bool = False  # buys refineries before units, and moves them on to fresh ore
    misjudgment: float | None = None  # of what beats the enemies seen; None buys at random
    tastes: dict[str, float] = {}  # corrections to the strength that it works out for a type
    reserve: int = 0  # cash that it never spends on units
    fortifies: bool = False  # holds defences ready, to put beside enemies


SKILLS = {
    "commander-1": Skills(
        aim="any", buildings=("powr", "proc", "tent", "barr", "weap"), harvesters=1, reserve=2500
    ),
    "commander-2": Skills(
        aim="nearest",
        pursues=True,
        buildings=("powr", "proc", "tent", "barr", "weap", "proc"),
        harvesters=2,
        ore_sought=70,
        expands=True,
        misjudgment=0.5,
        reserve=800,
    ),
    "commander-3": Skills(
        aim="planned",
        buildings=("powr", "proc", "tent", "barr", "proc", "proc", "weap", "fix"),
        harvesters=3,
        invests=True,
        ore_sought=70,
        expands=True,
        misjudgment=0.15,
        tastes={"1tnk": 0.4, "2tnk": 1.5},
        fortifies=True,
    ),
}
