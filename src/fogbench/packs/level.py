"""One playable level. It is self-contained, since runs store it and audits replay from it."""

import hashlib
from typing import Any, Literal

import msgspec
from msgspec import Struct

from fogbench.engine.scenario import (
    DestroyActors,
    OrePatch,
    Scenario,
    ShortenDeadline,
    Side,
    SpawnActors,
    Terrain,
)
from fogbench.packs.placement import Squad, Wave, opening, reinforcements

LEVELS = ("easy", "medium", "hard")
RUNGS = tuple(f"rung{number}" for number in range(1, 9))  # a ladder's levels

# A condition in normal form: one key, which is a composite or a leaf, with defaults filled in.
Condition = dict[str, Any]
ObjectiveCoords = Literal["exact", "relative"]
BY_MATCH: Condition = {"any_of": []}  # it never holds: the rule of a match decides instead

# Fields that change neither play nor the prompt, so that editing them costs no replay.
_NOTES = ("pack_id", "name", "title", "capability", "family", "harder", "reward", "reference")


class Level(Struct, frozen=True, kw_only=True):
    pack_id: str
    name: str
    title: str
    capability: str
    family: str
    description: str
    max_turns: int
    max_ticks: int
    tools: tuple[str, ...]
    forbidden_tools: tuple[str, ...] = ()
    interrupts: tuple[str, ...] = ()
    objective_coords: ObjectiveCoords = "exact"
    win: Condition
    fail: Condition | None = None
    reward: dict[str, float] = msgspec.field(default_factory=dict)
    reference: list[Any] | None = None
    harder: str | None = None
    terrain: Terrain
    agent: Side = Side()
    enemy: Side = Side()
    bot: str | None = None
    squads: tuple[Squad, ...]
    ore_patches: tuple[OrePatch, ...] = ()
    events: tuple[Wave | DestroyActors | ShortenDeadline, ...] = ()
    reveal_map: bool = False
    build_speed: float = 1.0
    # If either is set, this level only stands for those that seeds draw.
    template: str | None = None  # the JSON of a pack with a `draw`
    ladder_version: int = 0

    @property
    def has_two_seats(self) -> bool:
        """Whether a run with `opponents` plays it as a match."""
        return self.capability == "adversarial"

    @property
    def is_match(self) -> bool:
        """Whether it has no conditions of its own, and so cannot be played alone."""
        return self.win == BY_MATCH

    def scenario(self, seed: int) -> Scenario:
        """The game that `seed` picks: its spawn group, with every `randomize` drawn."""
        actors, mines = opening(self.squads, self.terrain, seed)
        events = tuple(
            SpawnActors(event.tick, reinforcements(event, self.terrain, f"{seed}/{index}"))
            if isinstance(event, Wave)
            else event
            for index, event in enumerate(self.events)
        )
        return Scenario(
            terrain=self.terrain,
            actors=actors,
            agent=self.agent,
            enemy=self.enemy,
            bot=self.bot,
            ore_patches=self.ore_patches,
            mines=mines,
            events=events,
            reveal_map=self.reveal_map,
            build_speed=self.build_speed,
            max_ticks=self.max_ticks,
        )

    def digest(self) -> str:
        """A hash of all that changes play or the prompt, and of nothing else."""
        fields = msgspec.structs.asdict(self)
        played = {name: value for name, value in fields.items() if name not in _NOTES}
        if template := played.pop("template"):
            played["template"] = _without_notes(msgspec.json.decode(template))
        if not self.ladder_version:
            del played["ladder_version"]
        return hashlib.sha256(msgspec.json.encode(played, order="deterministic")).hexdigest()


def _without_notes(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    kept = (key for key in data if key not in ("meta", "tags", "harder", "reward", "reference"))
    return [(key, _without_notes(data[key])) for key in kept]  # the order of draws matters


class Skipped(Struct, frozen=True):
    pack: str  # its id, or its file's stem if that cannot be read
    level: str | None  # None for the whole pack
    cause: str

    @property
    def note(self) -> str:
        return f"Skipped {self.pack}, {self.level or 'every level'}: {self.cause}"
