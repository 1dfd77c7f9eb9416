"""From the `agent` setting, and those that override its preset, to who plays with a model."""

import re
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from fogbench.agents.source import is_user_agent, source_digest_of
from fogbench.env.modes import FOG_MODES
from fogbench.errors import InputError, unknown
from fogbench.models.endpoint import PLAYERS, PRESETS, AgentSettings, Handoff
from fogbench.packs.level import Level
from fogbench.userfiles.text import read_text

PRESET = "preset"  # as a `window`, for which null means no limit
MAX_TEMPLATE = 100_000  # characters, of the file and of what it renders to


def check_agent(name: str) -> str:
    """The name of a preset in lower case, or that of a user's class as it is."""
    if is_user_agent(name := name.strip()):
        return name
    if name.lower() not in PRESETS:
        raise unknown("agent", name, [*PRESETS, "FILE.py:CLASS"])
    return name.lower()


def check_handoff(text: str) -> str:
    read_handoff(text)
    return text.strip()


def read_handoff(text: str) -> Handoff:
    player, _, turns = (part.strip() for part in text.rpartition(":"))
    if not re.fullmatch(r"[1-9]\d{0,3}", turns):
        raise InputError(f"expected PLAYER:TURNS, such as builtin/stall:3, not {text!r:.80}")
    if is_user_agent(player):
        return Handoff(player, int(turns), source_digest_of(player))
    if player.lower() not in (builtins := [f"builtin/{name}" for name in PLAYERS]):
        raise unknown("opening player", player, [*builtins, "FILE.py:CLASS"])
    return Handoff(player.lower(), int(turns))


def take_agent(given: dict[str, Any]) -> AgentSettings:
    """Remove the agent's settings from `given`, and resolve them."""
    name, window, handoff = given.pop("agent"), given.pop("window"), given.pop("handoff")
    agent = PRESETS.get(name) or replace(
        PRESETS["standard"], name=name, source=source_digest_of(name)
    )
    changes = {name: value for name in ("images", "wait") if (value := given.pop(name)) is not None}
    if window != PRESET:
        changes["window"] = window
    if path := given.pop("system_prompt"):
        changes["system_prompt"] = _read_template(path)
    return replace(agent, handoff=handoff and read_handoff(handoff), **changes)


def _read_template(path: Path) -> str:
    text = read_text(path).replace("\r\n", "\n").strip()
    if not text or len(text) > MAX_TEMPLATE:
        raise InputError(f"{path}: a system prompt takes from 1 to {MAX_TEMPLATE:,} characters")
    return text


def check_template(
    model: str, agent: AgentSettings, levels: Iterable[Level], fog_modes: list[str]
) -> None:
    """Render a user's template for every level and mode, so that no cell fails on it later."""
    if agent.system_prompt is None:
        return
    from fogbench.env.prompt import system_prompt  # most runs have no need of Jinja

    for level in levels:
        for mode in fog_modes:
            try:
                text = system_prompt(level, FOG_MODES[mode], agent.wait, agent.system_prompt)
            except Exception as error:  # a template is a program, and can raise anything
                frames = traceback.extract_tb(error.__traceback__)
                lines = [each.lineno for each in frames if each.filename == "<template>"]
                line = getattr(error, "lineno", None) or next(reversed(lines), 1)
                raise InputError(f"the template of {model}, line {line}: {error}") from None
            if not 0 < len(text.strip()) <= MAX_TEMPLATE:
                raise InputError(f"the template of {model} gives {len(text):,} characters")
