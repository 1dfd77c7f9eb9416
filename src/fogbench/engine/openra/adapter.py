"""A game on OpenRA-Rust."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import NoReturn

from fogbench.engine.commands import Command
from fogbench.engine.game import Observation, Step
from fogbench.engine.openra.conversion import read_buildings, read_observation
from fogbench.engine.openra.installed import load_module
from fogbench.engine.openra.losses import Losses
from fogbench.engine.openra.scenario_files import write_scenario
from fogbench.engine.scenario import FRAMES_PER_CHECK, FRAMES_PER_TURN, SIGNALS, Scenario
from fogbench.errors import FogbenchError

STDERR = 2
_STDERR_LOCK = Lock()  # or one thread could restore what another has silenced


class OpenRAGame:
    """A `Game`.

    Of simultaneous events, the engine names an actor at random and puts that one on cooldown.
    So that a game replays, an interrupt here is only the signal's name, and has no cooldown.
    """

    def __init__(self, scenario: Scenario) -> None:
        self._module = load_module()
        self._reveal_map = scenario.reveal_map
        with TemporaryDirectory(prefix="fogbench-") as folder:
            path = write_scenario(scenario, Path(folder))
            with _engine_faults():
                self._env = self._module.OpenRAEnv(
                    str(path),
                    0,  # the seed only picks a spawn group, and ours is already picked
                    ticks_per_step=FRAMES_PER_TURN,
                    max_ticks=scenario.max_ticks,
                    enabled_signals=list(SIGNALS),
                    cooldown_ticks=0,
                )
                raw = self._env.reset()
        first = read_observation(raw, self._reveal_map)
        self._losses = Losses(scenario, first)
        self._obs = self._with_losses(first, ())

    def __reduce__(self) -> NoReturn:
        raise FogbenchError(
            "a game on `engine: openra` cannot be forked, copied or pickled, since OpenRA-Rust "
            "neither copies its state nor always replays it; use `engine: embedded`"
        )

    def observe(self) -> Observation:
        return self._obs

    def observe_without_fog(self) -> NoReturn:
        raise FogbenchError("a game on `engine: openra` has no whole board to show")

    def step(
        self,
        commands: Sequence[Command],
        frames: int = FRAMES_PER_TURN,
        signals: Collection[str] = (),
    ) -> Step:
        orders, dropped = self._translate(commands)
        with _engine_faults():
            if frames == FRAMES_PER_TURN and not signals:
                raw, _, done, info = self._env.step(orders)
                reason, played = None, frames
            else:
                raw, _, done, info, _, reason, played = self._env.step_until_event(
                    orders,
                    max_ticks=frames,
                    check_every=FRAMES_PER_CHECK if signals else frames,
                    enabled_signals_override=[name for name in SIGNALS if name in signals],
                )
        self._obs = self._with_losses(read_observation(raw, self._reveal_map), commands)
        interrupt = reason.partition(":")[0] if reason else None
        return Step(self._obs, dropped + info["warnings"], interrupt, played, done)

    def _translate(self, commands: Sequence[Command]) -> tuple[list[object], list[str]]:
        """The engine's commands, and a warning for each one that it cannot hold."""
        orders, dropped = [], []
        for command in commands:
            try:
                make = getattr(self._module.Command, command.op)
                orders.append(make(*command.arguments().values()))
            except OverflowError:
                dropped.append(f"{command.op}: a number is out of range; dropped")
        return orders, dropped

    def _with_losses(self, obs: Observation, commands: Sequence[Command]) -> Observation:
        with _engine_faults():
            enemy_base = self._env.enemy_observation()["own_buildings"]
        return self._losses.added_to(obs, read_buildings(enemy_base), commands)


@contextmanager
def _silenced() -> Iterator[None]:
    """Discard the engine's debug output, which it writes straight to the descriptor."""
    with _STDERR_LOCK, Path(os.devnull).open("wb") as nowhere:
        kept = os.dup(STDERR)
        try:
            os.dup2(nowhere.fileno(), STDERR)
            yield
        finally:
            os.dup2(kept, STDERR)
            os.close(kept)


@contextmanager
def _engine_faults() -> Iterator[None]:
    """Report a Rust panic as our error. It is no `Exception`, and its class cannot be imported."""
    try:
        with _silenced():
            yield
    except ValueError as error:
        raise FogbenchError(f"OpenRA-Rust refused the game: {error}") from None
    except BaseException as error:
        if type(error).__name__ != "PanicException":
            raise
        raise FogbenchError(f"OpenRA-Rust panicked: {error}") from None
