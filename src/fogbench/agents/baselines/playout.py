"""Whole games of built-in players, and the level that a seed plays."""

from collections.abc import Sequence

from fogbench.agents.baselines.builtin import builtin_player
from fogbench.env.environment import Environment
from fogbench.env.match import Match
from fogbench.env.modes import FOG_MODES
from fogbench.errors import FogbenchError
from fogbench.ladders.catalog import draw_rung
from fogbench.packs.level import Level
from fogbench.packs.loader import draw_level

MAX_DRAWS = 20


def play_out(name: str, level: Level, seed: int, fog_mode: str = "vision") -> Environment:
    """The finished game of a built-in player, on a level that is already drawn."""
    player = builtin_player(name, level, seed)
    game = Environment(level, seed, FOG_MODES[fog_mode])
    while game.outcome is None:
        game.play(player(game.view))
    return game


def play_match(
    names: Sequence[str], level: Level, seed: int, fog_mode: str = "vision", repeat: int = 1
) -> Match:
    """The finished match of two built-in players, on a level that is already drawn."""
    match = Match(level, seed, FOG_MODES[fog_mode])
    seated = [
        (seat, builtin_player(name, seat.level, seed, repeat))
        for name, seat in zip(names, match.seats, strict=True)
    ]
    while not match.over:
        match.play([seat.orders_of(player(seat.view)) for seat, player in seated])
    return match


def wins_idle(level: Level, seed: int, clear: bool) -> bool:
    """Whether giving no orders wins. Of a fog mode, only the fog bears on that."""
    return play_out("stall", level, seed, "vision-clear" if clear else "vision").outcome == "win"


def level_for(level: Level, seed: int) -> Level:
    """The level as a seed draws it. A ladder's is drawn again until it is certified."""
    if not level.ladder_version:
        return draw_level(level, seed)
    for attempt in range(MAX_DRAWS):
        if is_certified(drawn := draw_rung(level, seed, attempt), seed):
            return drawn
    raise FogbenchError(f"{level.pack_id}, {level.name}: seed {seed} draws no game that is fair")


def is_certified(level: Level, seed: int) -> bool:
    """Whether the solver wins and stalling does not, with fog and without."""
    return all(
        (play_out(player, level, seed, mode).outcome == "win") == (player == "reference")
        for player in ("reference", "stall")
        for mode in ("vision", "vision-clear")
    )
