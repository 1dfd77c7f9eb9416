"""The system prompt: the mission, the rules that matter for it, and tables of unit types."""

import re
from functools import cache

from jinja2 import StrictUndefined, Template
from jinja2.sandbox import SandboxedEnvironment

from fogbench.engine.scenario import TICKS_PER_TURN
from fogbench.engine.unit_types import (
    PRODUCERS,
    UNITS,
    UnitType,
    ever_buildable,
    unit_type,
    unlocked,
    unmet,
)
from fogbench.env.modes import FogMode
from fogbench.env.prompt_files import roster, template_text
from fogbench.env.unit_table import BOT_RELOADS, moving_fire, title, unarmed_buildings, unit_row
from fogbench.packs.conditions import describe
from fogbench.packs.level import Level
from fogbench.packs.versus import centre_of, seat_number

BUILD_TICKS_PER_100 = 60


def system_prompt(
    level: Level, mode: FogMode, may_wait: bool = False, template: str | None = None
) -> str:
    """The prompt for a level. A user's `template` gets our variables, and our text as `default`."""
    own_types = _own_types(level)
    buildable = _buildable(level, own_types) if "build" in level.tools else []
    centre = centre_of(level.terrain) if level.is_match else None
    win = "" if centre else describe(level.win, level.objective_coords)
    fail = level.fail and describe(level.fail, level.objective_coords)
    named = [word for word in re.findall(r"\w+", f"{level.description} {win}") if word in UNITS]
    listed = map(unit_type, [*roster()["standard"], *own_types, *named])
    types = dict.fromkeys([*listed, *buildable])
    buildings = [unit for unit in [*map(unit_type, own_types), *buildable] if unit.is_building]
    meets = {each.name: {each.name, *(gift.name for gift in each.provides)} for each in buildings}
    variables = {
        "may_wait": may_wait,
        "level": level,
        "mode": mode,
        "tools": level.tools,
        "win": win,
        "fail": fail,
        "centre": centre,
        "is_turned": level.is_match and seat_number(level) == 1,
        "ticks_per_turn": TICKS_PER_TURN,
        "ticks_per_100": BUILD_TICKS_PER_100 / level.build_speed,
        "own_types": own_types,
        "can_build": bool(buildable),
        "units": [unit_row(u, level.bot) for u in types if u.weapons or not u.is_building],
        "enemy_reloads": level.bot in BOT_RELOADS,
        "moving_fire": moving_fire(types),
        "unarmed_buildings": unarmed_buildings(types),
        "costs": ", ".join(f"{u.name} {u.cost}" for u in types if u.weapons and not u.is_building),
        "tech": [_tech_row(unit, meets) for unit in buildable],
    }
    default = _compiled(template_text()).render(variables)
    return default if template is None else _compiled(template).render(variables, default=default)


@cache
def _compiled(template: str) -> Template:
    """In a sandbox, since an audit renders a template that came with the run."""
    return SandboxedEnvironment(trim_blocks=True, undefined=StrictUndefined).from_string(template)


def _own_types(level: Level) -> list[str]:
    """Every type that the agent may start with, whatever the seed."""
    return sorted({name for each in level.squads if each.owner == "agent" for name in each.types})


def _buildable(level: Level, own_types: list[str]) -> list[UnitType]:
    """What these tools and this start can lead to, cheapest first within each queue."""
    owned = {name for name in own_types if unit_type(name).is_building}
    if "mcv" in own_types and "deploy" in level.tools:
        owned.add("fact")
    if "place_building" in level.tools:
        found = ever_buildable(level.agent.faction, owned)
        owned |= {unit.name for unit in found}
    else:
        met = unlocked(owned, level.agent.faction)
        units = [unit for unit in UNITS.values() if not unit.is_building]
        found = [unit for unit in units if unit.role == "buildable" and not unmet(unit, met)]
    usable = [unit for unit in found if unit.is_building or owned & {*PRODUCERS[unit.queue]}]
    return sorted(usable, key=lambda unit: (unit.queue, unit.cost, unit.name))


def _tech_row(unit: UnitType, meets: dict[str, set[str]]) -> list[object]:
    """A type's row of the tech table, with prerequisites as the buildings that meet them."""
    choices = [
        {building for building, met in meets.items() if need in met}
        for need in unit.prerequisites
        if not need.startswith("!")
    ]
    choices.append(meets.keys() & PRODUCERS.get(unit.queue, ()))
    needs = dict.fromkeys("/".join(sorted(choice)) for choice in choices if choice)
    return [title(unit), unit.cost, f"{unit.power:+}" if unit.power else "", " ".join(needs)]
