"""The game that a level and a seed stand for, and the Gymnasium environment over it."""

from __future__ import annotations

from functools import partial
from os import PathLike, fspath
from typing import TYPE_CHECKING

from msgspec.structs import replace

from fogbench.agents.baselines.builtin import Player, builtin_player
from fogbench.agents.baselines.playout import level_for
from fogbench.env.environment import Environment
from fogbench.env.match import Match
from fogbench.env.modes import FOG_MODES, FogMode
from fogbench.env.toolbox import Orders
from fogbench.errors import InputError, unknown
from fogbench.packs.level import Level
from fogbench.runner.pairings import OPPONENTS, USUAL_OPPONENT
from fogbench.runner.plan import select_packs
from fogbench.runner.project import DEFAULT_RUN
from fogbench.runner.roster import BUILTIN
from fogbench.runner.settings import load_config

if TYPE_CHECKING:
    from fogbench.env.gym_env import GameEnv


def _alone(level: Level, mode: FogMode, wait: bool, seed: int) -> Environment:
    return Environment(level_for(level, seed), seed, mode, may_wait=wait)


def _against(
    opponent: str, seat: int, level: Level, mode: FogMode, wait: bool, seed: int
) -> Environment:
    seats = Match(level_for(level, seed), seed, mode, (wait, wait)).seats
    own, other = seats if seat == 1 else reversed(seats)
    own.rival = partial(
        _orders_of, builtin_player(opponent.removeprefix(BUILTIN), other.level, seed)
    )
    return own


def _orders_of(player: Player, seat: Environment) -> Orders:
    return seat.orders_of(player(seat.view))


def make_env(
    pack: str | PathLike[str],
    level: str,
    fog_mode: str,
    wait: bool,
    spatial: bool,
    render_mode: str | None,
    opponent: str | None,
    seat: int,
) -> GameEnv:
    from gymnasium.envs.registration import EnvSpec

    from fogbench.env.gym_env import GameEnv

    if (mode := FOG_MODES.get(fog_mode.strip().lower())) is None:
        raise unknown("fog mode", fog_mode, FOG_MODES)
    found = _find_level(fspath(pack), level)
    start = partial(_alone, found, mode, wait)
    if opponent or found.is_match:
        start = partial(_against, _checked(found, opponent, seat), seat, found, mode, wait)
    env = GameEnv(found, mode, start, spatial, render_mode)
    arguments = {"pack": fspath(pack), "level": level, "fog_mode": fog_mode, "wait": wait}
    arguments |= {
        "spatial": spatial,
        "render_mode": render_mode,
        "opponent": opponent,
        "seat": seat,
    }
    env.spec = EnvSpec(f"fogbench/{found.pack_id}", "fogbench:make", kwargs=arguments)
    return env


def _checked(level: Level, opponent: str | None, seat: int) -> str:
    """The opponent's name, if the match can be played."""
    if (name := (opponent or USUAL_OPPONENT).strip().lower()) not in OPPONENTS:
        raise unknown("opponent", name, OPPONENTS)
    if not level.has_two_seats:
        raise InputError(f"{level.pack_id} is for one player, and takes no opponent")
    if seat not in (1, 2):
        raise InputError(f"`seat` is 1 or 2, not {seat!r:.40}")
    return name


def _find_level(pack: str, level: str) -> Level:
    config = load_config(DEFAULT_RUN, {}, use_run_file=False)
    settings = config.settings.model_copy(
        update={"packs": [pack], "levels": [level], "exclude": []}
    )
    levels = [found for _, found in select_packs(replace(config, settings=settings)).levels]
    if len(ids := {found.pack_id for found in levels}) > 1:
        raise InputError(f"{pack}: names {len(ids)} packs; give one pack's id or file")
    if len(levels) > 1:
        raise unknown("level", level, [found.name for found in levels])
    return levels[0]
