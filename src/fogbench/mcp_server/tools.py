"""The tools that an MCP client is offered. The list is the same for a whole session."""

from collections.abc import Collection
from typing import Any

from mcp.types import Tool

from fogbench.engine.commands import COMMANDS
from fogbench.env.modes import FOG_MODES
from fogbench.env.tools import tool_schemas
from fogbench.runner.pairings import OPPONENTS

INSTRUCTIONS = (
    "You play a turn-based strategy game. Begin with {first}, which gives the mission and the "
    "first briefing. Each turn, give orders with the tools that the mission offers, then call "
    "end_turn, or observe with `turns` to wait longer. Both return the next briefing. "
    "Every order is recorded, and none can be taken back."
)
_ENDS_THE_TURN = " It ends the turn, and returns the next briefing."
_CHOICE = {
    "pack": {"type": "string"},
    "level": {"type": "string", "description": "By default, the pack's first."},
    "seed": {"type": "integer", "minimum": 0, "default": 1},
    "fog_mode": {"type": "string", "enum": list(FOG_MODES), "default": "structured"},
    "opponent": {"type": "string", "enum": OPPONENTS, "description": "On a two-player pack."},
}


def _tool(name: str, description: str, **schema: Any) -> Tool:
    arguments = {"type": "object", "properties": {}} | schema
    return Tool(name=name, description=description, input_schema=arguments)


def tools_for(is_free_play: bool, fog_modes: Collection[str]) -> list[Tool]:
    choosing = [
        _tool("list_games", "The packs that can be played, with their levels."),
        _tool(
            "start_game",
            "Begin a game, or go on with it if it is unfinished.",
            properties=_CHOICE,
            required=["pack"],
        ),
    ]
    return [
        *(choosing if is_free_play else ()),
        _tool("next_game", "Go on with your unfinished game, or else take the run's next."),
        _tool("mission", "Read the game's mission and rules again."),
        _tool("briefing", "Read this turn's briefing again, and your orders so far."),
        _tool("end_turn", "Play this turn's orders, and get the next briefing."),
        *_orders(FOG_MODES if is_free_play else fog_modes),
    ]


def _orders(fog_modes: Collection[str]) -> list[Tool]:
    """Every order, as a model gets it. Where modes differ, an actor is an id or a label."""
    labels = {FOG_MODES[mode].uses_labels for mode in fog_modes}
    first, last = (
        tool_schemas(COMMANDS, each, may_wait=True) for each in (min(labels), max(labels))
    )
    return [
        Tool(
            name=tool["name"],
            description=tool["description"] + _ENDS_THE_TURN * (tool["name"] == "observe"),
            input_schema=tool["parameters"],
        )
        for tool in (
            _either(one, other)["function"] for one, other in zip(first, last, strict=True)
        )
    ]


def _either(one: Any, other: Any) -> Any:
    """A schema that takes what either of two takes, which differ at most in some types."""
    if one == other:
        return one
    if one.keys() == {"type"}:
        return {"anyOf": [one, other]}
    return {key: _either(one[key], other[key]) for key in one}
