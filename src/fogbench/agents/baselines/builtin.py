"""The built-in players, by name."""

from collections.abc import Callable
from functools import partial

from fogbench.agents.baselines.commander.player import Commander
from fogbench.agents.baselines.commander.skills import SKILLS
from fogbench.agents.baselines.generic import GenericPlayer
from fogbench.agents.baselines.half_turn import Decide, FromNearHalf
from fogbench.agents.baselines.random_player import RandomPlayer
from fogbench.agents.baselines.rush import rush_script
from fogbench.agents.baselines.scripted import ScriptedPlayer
from fogbench.agents.baselines.seated import centre_holder, rusher
from fogbench.engine.commands import Command
from fogbench.env.view import View
from fogbench.errors import InputError, unknown
from fogbench.ladders.catalog import solver_for
from fogbench.models.endpoint import PLAYERS
from fogbench.packs.level import Level
from fogbench.packs.solution import Script, read_solution
from fogbench.packs.versus import seat_number
from fogbench.tool_call import ToolCall

Player = Callable[[View], list[ToolCall]]


def builtin_player(name: str, level: Level, seed: int, repeat: int = 1) -> Player:
    """A player for one game, to be shown every turn in order.

    The seed and the repeat only vary the choices of `random` and the commanders.
    """
    decide: Decide
    match name:
        case "reference" if level.ladder_version:
            decide = solver_for(level)
        case "reference":
            decide = ScriptedPlayer(_reference(level), level)
        case "stall":
            decide = ScriptedPlayer([], level)
        case "rush" if level.is_match:
            decide = FromNearHalf(rusher, level)
        case "generic" if level.is_match:
            decide = FromNearHalf(centre_holder, level)
        case "random" if level.is_match:
            style = _style(level, seed, repeat)
            decide = FromNearHalf(lambda shown, _: RandomPlayer(shown, style), level)
        case "rush":
            decide = ScriptedPlayer([rush_script(level)], level)
        case "generic":
            decide = GenericPlayer(level)
        case "random":
            decide = RandomPlayer(level, f"{level.pack_id}:{level.name}/{seed}/{repeat}")
        case _ if name in SKILLS:
            commander = partial(Commander, SKILLS[name], _style(level, seed, repeat))
            decide = FromNearHalf(commander, level)
        case _:
            raise unknown("built-in player", name, PLAYERS)
    return partial(_decided_calls, decide)  # which, unlike a closure, can be forked


def _decided_calls(decide: Decide, view: View) -> list[ToolCall]:
    return tool_calls(decide(view), view)


def _style(level: Level, seed: int, repeat: int) -> str:
    """One of two styles. The seats exchange them in the next repeat, so neither is favoured."""
    dealt = (seed + repeat + seat_number(level)) % 2
    return f"{level.pack_id}/{seed}/{(repeat - 1) // 2}/{dealt}"


def _reference(level: Level) -> list[Script]:
    where = f"pack {level.pack_id}, level {level.name}"
    if not level.reference:
        raise InputError(f"{where}: there is no `reference` to play")
    solution = read_solution(level.reference, where)
    if missing := sorted(solution.tools() - set(level.tools)):
        raise InputError(f"{where}: the reference needs {', '.join(missing)}; add it to `tools`")
    return solution.root


def tool_calls(commands: list[Command], view: View) -> list[ToolCall]:
    """A call for each command. With nothing to order, a player still says `observe`."""
    return [
        ToolCall(f"call_{view.turn}_{index}", command.op, _arguments(command, view))
        for index, command in enumerate(commands or [Command("observe")])
    ]


def _arguments(command: Command, view: View) -> dict[str, object]:
    def name(id: str) -> int | str:
        return int(view.names[id]) if view.names[id].isdecimal() else view.names[id]

    arguments = command.arguments()
    if command.unit_ids:
        arguments["unit_ids"] = [name(id) for id in command.unit_ids]
    if command.target_id:
        arguments["target_id"] = name(command.target_id)
    if arguments.pop("target_cell", None) and command.target_cell:
        arguments["target_x"], arguments["target_y"] = command.target_cell
    return {key: value for key, value in arguments.items() if value is not None}
