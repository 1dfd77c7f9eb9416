"""What the unit table says of a fight between two types."""

from collections.abc import Iterable
from functools import cache
from math import ceil

from fogbench.engine.game import Actor
from fogbench.engine.scenario import CELL, TICKS_PER_TURN
from fogbench.engine.unit_types import unit_type

MOWING = 2  # times its figure, for a gun that kills infantry with each burst


@cache
def fire(attacker: str, target: str) -> tuple[int, int]:
    """The damage in a turn that opens with an attack order, and the range."""
    victim = unit_type(target)
    weapon = unit_type(attacker).weapon_against(victim.armour)
    if weapon is None or (weapon.projectile_speed and victim.kind in ("Aircraft", "Ship")):
        return 0, 0
    volleys = ceil(TICKS_PER_TURN / (weapon.reload + weapon.burst))
    return volleys * weapon.burst * weapon.hit(victim.armour), weapon.range


@cache
def pace(name: str) -> float:
    """Cells in a turn."""
    return unit_type(name).speed * TICKS_PER_TURN / CELL


def armed(actors: Iterable[Actor]) -> list[Actor]:
    return [actor for actor in actors if unit_type(actor.type).weapons]


def worth(actors: Iterable[Actor]) -> float:
    """As the rule of a match counts it."""
    return sum(unit_type(actor.type).cost * actor.hp for actor in actors)


def strength_for_price(name: str, enemies: dict[str, int]) -> float:
    """Damage dealt times turns survived, over the price squared: Lanchester's square law."""
    kind = unit_type(name)
    health = sum(unit_type(enemy).hp * count for enemy, count in enemies.items())
    turns_to_kill = sum(
        unit_type(enemy).hp * count / max(1, _fire_at_many(name, enemy))
        for enemy, count in enemies.items()
    )
    taken = sum(_fire_at_many(enemy, name) * count for enemy, count in enemies.items())
    return health / turns_to_kill * kind.hp / max(1, taken) / max(1, kind.cost) ** 2


def _fire_at_many(attacker: str, target: str) -> int:
    """A kill reloads, so a gun that kills with one burst goes straight on to the next."""
    victim = unit_type(target)
    weapon = unit_type(attacker).weapon_against(victim.armour)
    mows = weapon and weapon.burst > 2 and weapon.burst * weapon.hit(victim.armour) >= victim.hp
    return fire(attacker, target)[0] * (MOWING if mows else 1)
