"""What each commander can do."""

from typing import Literal

from msgspec import Struct


class Skills(Struct, frozen=True, kw_only=True):
    aim: Literal["any", "nearest", "best"]  # which foe each unit is told to attack
    pursues: bool = False  # fights on stance 3
    keeps_ranks: bool = False  # armour in front, and no charge until half can reach the foe
    buildings: tuple[str, ...]  # in order; it passes over those that it cannot build
    harvesters: int  # the most that it wants
    ore_sought: int = 40  # cells that it must know of before it stops scouting
    expands: bool = False  # puts refineries in the middle of the ore
    misjudgment: float | None = None  # of what beats the enemies seen; None buys at random
    reserve: int = 0  # cash that it never spends on units
    fortifies: bool = False  # puts defences beside its army, with cash to spare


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
        aim="best",
        pursues=True,
        keeps_ranks=True,
        buildings=("powr", "proc", "tent", "barr", "proc", "proc", "weap", "proc", "fix"),
        harvesters=4,
        ore_sought=70,
        expands=True,
        misjudgment=0.15,
        fortifies=True,
    ),
}
