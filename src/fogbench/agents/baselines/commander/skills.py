"""What each commander can do."""

from msgspec import Struct


class Skills(Struct, frozen=True, kw_only=True):
    buildings: tuple[str, ...]  # in order; a type that comes twice is built twice
    harvesters: int  # the most that it wants
    picks_targets: bool = False  # by armour and health, rather than the nearest
    counters: bool = False  # buys what beats the enemies seen, rather than some of everything
    looks_ahead: bool = False  # plays a fight out in its head before it gives orders
    fortifies: bool = False  # puts defences beside its army


SKILLS = {
    "commander-1": Skills(buildings=("powr", "proc", "tent", "barr", "weap"), harvesters=1),
    "commander-2": Skills(
        buildings=("powr", "proc", "tent", "barr", "proc", "weap", "fix"),
        harvesters=3,
        picks_targets=True,
        counters=True,
    ),
    "commander-3": Skills(
        buildings=("powr", "proc", "proc", "tent", "barr", "proc", "weap", "fix", "dome"),
        harvesters=5,
        picks_targets=True,
        counters=True,
        looks_ahead=True,
        fortifies=True,
    ),
}
