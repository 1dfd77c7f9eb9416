"""The sections of a pack file, with their keys, defaults and limits."""

import re
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    Field,
    JsonValue,
    PlainValidator,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from fogbench.engine.commands import ALIASES, ARGUMENTS
from fogbench.engine.scenario import BOTS, SIGNALS
from fogbench.errors import unknown
from fogbench.packs.actors import ActorEntry, WrittenPosition
from fogbench.packs.event_entries import WrittenEvent
from fogbench.packs.generators import GENERATORS, Arena
from fogbench.packs.grammar import WrittenCondition
from fogbench.packs.sections import (
    MAX_NUMBER,
    MAX_SIDE,
    Amount,
    Coordinate,
    OneOrMore,
    PackText,
    Section,
    is_known,
    warn,
)
from fogbench.userfiles.validation import Fault, one_of

MAX_ACTORS = 10_000
MAX_EVENTS = 1_000
MAX_PATCHES = 1_000
MAX_TURNS = 400
MAX_ID = 120
PACK_ID = rf"[a-z0-9][a-z0-9-]{{0,{MAX_ID - 1}}}"
DEFAULT_TOOLS = ["move_units", "attack_unit", "attack_move", "stop"]
REWARD_TERMS = (
    *("outcome", "objective", "combat", "tempo", "survival", "economy"),
    *("format", "exploration", "discovery", "density", "disruption"),
)
CAPABILITIES = ("perception", "reasoning", "action", "adversarial")


def _pack_id(written: str) -> str:
    if not re.fullmatch(PACK_ID, written.lower()):
        raise Fault(f"use up to {MAX_ID} of a-z, 0-9 and hyphens, not {written!r:.80}")
    return written.lower()


def _tools(written: list[str], info: ValidationInfo) -> list[str]:
    """Each tool once, under its own name. The format drops a name that it does not know."""
    tools: list[str] = []
    for index, name in enumerate(name.lower() for name in written):
        if name in ("*", "all"):
            tools += ARGUMENTS
        elif (tool := ALIASES.get(name, name)) and is_known("tool", tool, ARGUMENTS, info, index):
            tools.append(tool)
    return list(dict.fromkeys(tools))


def _map(value: object, info: ValidationInfo) -> str | Arena:
    if isinstance(value, str):
        return value.strip()
    if not isinstance(value, dict):
        raise Fault(f"expected a map's id, a path or a generator, not {value!r:.80}")
    name = str(value.get("generator") or "arena").strip().lower()
    if name not in GENERATORS:
        raise Fault(unknown("generator", name, GENERATORS), "generator")
    return GENERATORS[name].model_validate(value, context=info.context)


Tools = Annotated[list[str], OneOrMore, AfterValidator(_tools)]


class Meta(Section):
    noun = "`meta`"
    inert = ("real_world_meaning", "robotics_analogue", "author", "benchmark_anchor")

    id: Annotated[str, AfterValidator(_pack_id)]
    title: PackText
    capability: Annotated[str, one_of("capability", CAPABILITIES)]
    family: Annotated[PackText, AfterValidator(lambda name: name.lower())] | None = None
    decision: str | None = None
    status: Annotated[str, one_of("status", ("active", "quarantine"))] = "active"
    quarantine_reason: str | None = None


class Levels(Section):
    """The unread levels. Each is read by itself, so that a fault leaves the others playable."""

    noun = "`levels`"

    easy: Any = None
    medium: Any = None
    hard: Any = None


class PackFile(Section):
    noun = "a pack"
    inert = ("configs",)

    meta: Meta
    base: dict[str, Any]
    levels: Levels
    starting_cash: Amount = 0
    reveal_map: bool = False
    reference: list[JsonValue] | None = None
    # These are read with each level's `WorldEntry`, which may displace them.
    base_map: Any = None
    scheduled_events: Any = None
    ore_patches: Any = None
    water_cells: Any = None
    water_rect: Any = None


class LevelEntry(Section):
    noun = "a level"

    description: PackText
    overrides: dict[str, Any] = Field(default_factory=dict)
    win_condition: WrittenCondition = None  # only an `adversarial` pack may leave it out
    fail_condition: WrittenCondition = None
    max_turns: Annotated[int, Field(ge=1, le=MAX_TURNS)] = 40
    starting_cash: Amount | None = None
    objective_coords: Annotated[Any, one_of("objective_coords", ("exact", "relative"))] = "exact"
    forbidden_tools: Tools = Field(default_factory=list)
    reference: list[JsonValue] | None = None
    harder: str | None = None


class PlayerEntry(Section):
    noun = "`agent`"
    inert = ("bot_type",)

    faction: Annotated[str, one_of("faction", ("allies", "soviet", "random"))] = "random"
    cash: Amount = 0


class Enemy(PlayerEntry):
    noun = "`enemy`, whose bot is set by `bot_type`"

    bot_type: Annotated[str, one_of("bot", BOTS)] | None = None

    @field_validator("bot_type", mode="before")
    @classmethod
    def _blank_is_none(cls, value: object) -> object:
        return value or None


class Termination(Section):
    noun = "`termination`"

    max_ticks: Amount = 5000
    max_time: Annotated[float, Field(ge=0, le=MAX_NUMBER / 25)] | None = None
    agent_units_killed: bool = True
    enemy_units_killed: bool = True

    @property
    def last_tick(self) -> int:
        return max(1, self.max_ticks if self.max_time is None else int(25 * self.max_time))


class Patch(Section):
    noun = "an ore patch"

    x: Coordinate
    y: Coordinate
    amount: Amount
    radius: Annotated[int, Field(ge=0, le=MAX_SIDE)] = 3


class WorldEntry(Section):
    """`base`, with a level's `overrides` merged in."""

    noun = "`base` or `overrides`"
    inert = ("name", "planning", "difficulty", "tags", "reward_calibration", "spawn_mcvs")

    description: str | None = None
    base_map: Annotated[str | Arena, PlainValidator(_map)] = "rush-hour-arena"
    actors: Annotated[list[ActorEntry], Field(max_length=MAX_ACTORS, fail_fast=True), OneOrMore]
    mirror: bool = False
    agent: PlayerEntry = PlayerEntry()
    enemy: Enemy = Enemy()
    tools: Tools = Field(default_factory=list, validate_default=True)
    interrupts: dict[str, bool] = Field(default_factory=dict)
    termination: Termination = Termination()
    reward: dict[str, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)
    build_speed_multiplier: Annotated[float, Field(ge=0.001, le=1000)] = 1.0
    scheduled_events: Annotated[
        tuple[WrittenEvent, ...], Field(max_length=MAX_EVENTS, fail_fast=True), OneOrMore
    ] = ()
    ore_patches: Annotated[tuple[Patch, ...], Field(max_length=MAX_PATCHES), OneOrMore] = ()
    water_cells: tuple[WrittenPosition, ...] = ()
    water_rect: tuple[Coordinate, Coordinate, Amount, Amount] | None = None

    @field_validator("tools", mode="wrap")
    @classmethod
    def _offer(cls, written: Any, read: ValidatorFunctionWrapHandler) -> list[str]:
        """The tools on offer: always `observe`, and `surrender` only as one of `all`."""
        tools = read(written) if written else DEFAULT_TOOLS
        if len(tools) < len(ARGUMENTS):
            tools = [tool for tool in tools if tool != "surrender"]
        return list(dict.fromkeys([*tools, "observe"]))

    @field_validator("interrupts")
    @classmethod
    def _warn_of_unknown(cls, value: dict[str, bool], info: ValidationInfo) -> dict[str, bool]:
        for name in value:
            if name not in SIGNALS:
                warn(info, f"the unknown interrupt {name!r:.80} is dropped")
        return value

    @field_validator("reward", mode="before")
    @classmethod
    def _drop_unknown(cls, weights: object, info: ValidationInfo) -> object:
        if not isinstance(weights, dict):
            return weights
        return {
            term: weight
            for term, weight in weights.items()
            if is_known("reward term", term, REWARD_TERMS, info, term)
        }
