"""One game from a player's seat: a view goes out, tool calls come in, a referee judges."""

from collections.abc import Sequence
from copy import copy, deepcopy
from functools import cached_property
from typing import Any, Self

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace
from numpy.typing import NDArray

from fogbench.engine.commands import Command
from fogbench.engine.engines import load_engine
from fogbench.engine.game import Observation, Step
from fogbench.engine.scenario import Scenario, ShortenDeadline
from fogbench.env.briefing import briefing
from fogbench.env.fog_filter import FogFilter
from fogbench.env.minimap import minimap, minimap_pixels
from fogbench.env.modes import FogMode
from fogbench.env.prompt import system_prompt
from fogbench.env.score import Result
from fogbench.env.toolbox import Orders, Toolbox
from fogbench.env.view import View
from fogbench.env.waiting import Wait, is_under_fire
from fogbench.packs.conditions import Referee, win_budget
from fogbench.packs.endings import TIME_RAN_OUT, why_lost, why_won
from fogbench.packs.level import Level
from fogbench.packs.progress import progress
from fogbench.tool_call import ToolCall


class Turn(Struct, frozen=True):
    orders: Orders
    step: Step


class Environment:
    def __init__(
        self,
        level: Level,
        seed: int,
        mode: FogMode,
        engine: str = "embedded",
        *,
        may_wait: bool = False,
        template: str | None = None,
        seated: tuple[Scenario, Observation] | None = None,
    ) -> None:
        """`may_wait` lets `observe` take `turns`, and `template` replaces the system prompt's.

        `seated` is the start of a game that a match runs, in place of one of its own.
        """
        self.level = level
        self.mode = mode
        if seated:
            self.scenario, self.obs = seated
        else:
            self.scenario = scenario = level.scenario(seed)
            shown = replace(scenario, reveal_map=True) if mode.clear else scenario
            self._game = load_engine(engine)(shown)
            self.obs = self._game.observe()
        self._fog_filter = FogFilter(level, mode)
        self.toolbox = Toolbox(level, mode, may_wait)
        self.view = self._fog_filter.look(self.obs, 1, [], [], None)
        self.referee = Referee(level, self.obs)
        self._opening = Referee(level, self.obs)  # stays at the first turn, to compare with
        self._opening.judge(self.obs, 0)
        self.turns = 0
        self.commands: list[Command] = []  # the last turn's
        self.violations = 0
        self.outcome: str | None = None
        self._tool_results: list[str] = []
        self._actions = self._warnings = 0
        self._template = template
        self._wait: Wait | None = None
        self._under_fire = False
        self._notices: list[str] = []
        self._stopped = False  # by the engine

    @property
    def is_waiting(self) -> bool:
        """Whether the next turn passes by `wait`, without the player being asked."""
        return self._wait is not None

    @property
    def is_out_of_time(self) -> bool:
        """Whether the game ended only by the turn limit, the tick limit or the level's deadline."""
        return self.cause() == TIME_RAN_OUT

    @cached_property
    def system_prompt(self) -> str:
        return system_prompt(self.level, self.mode, self.toolbox.may_wait, self._template)

    def fork(self) -> Self:
        """An exact copy that plays on alone. The two share only what no turn changes."""
        setting = (self.level, self.mode, self.toolbox, self.scenario, *astuple(self.scenario))
        fixed = (*setting, *self.scenario.events, self.obs, self.view, *self.commands)
        fixed += (self._opening,)
        shared: dict[int, Any] = {id(each): each for each in fixed}
        return deepcopy(self, shared | {id(self._wait): copy(self._wait)})

    def briefing(self) -> str:
        return briefing(self.view, self.level, self.mode)

    def png(self) -> bytes:
        """This turn's minimap. A text-only mode has one too, for people."""
        return minimap(self.view, self.level, self.mode)

    def image(self) -> NDArray[np.uint8]:
        """The minimap's RGB pixels, padded to one shape for the whole level."""
        return minimap_pixels(self.view, self.level, self.mode)

    def observe_without_fog(self) -> Observation:
        """The whole board, which no player may be shown."""
        return self._game.observe_without_fog()

    def wake(self) -> None:
        """End any wait, so that the player is asked on the next turn."""
        self._wait = None

    def info(self) -> dict[str, Any]:
        """All that the seat may know this turn, beside its briefing and minimap."""
        return {
            "view": self.view,
            "system_prompt": self.system_prompt,
            "tools": self.toolbox.schemas,
            "tool_results": self._tool_results,
        }

    def play(self, calls: Sequence[ToolCall], dropped: Sequence[str] = ()) -> Turn:
        """Play one turn."""
        return self.step(self.orders_of(calls, dropped))

    def orders_of(self, calls: Sequence[ToolCall], dropped: Sequence[str] = ()) -> Orders:
        """Take a turn's calls. `dropped` says why each call that could not be read was not."""
        orders = self.toolbox.translate(calls, self.view)
        self._tool_results = orders.results
        self._actions += len(calls) + len(dropped)
        self._warnings += len(dropped)
        until = self.view.turn + orders.turns
        self._wait = Wait(self.view, until, self._under_fire) if orders.turns > 1 else None
        self._notices = [f"Dropped: {problem}" for problem in dropped]
        return orders

    def wait(self) -> Turn:
        return self.step(self.waiting_orders())

    def waiting_orders(self) -> Orders:
        """Take one more turn of a wait, which counts as the `observe` that it stands for."""
        self._actions += 1
        self._notices = []
        return Orders([Command("observe")])

    def step(self, orders: Orders) -> Turn:
        """Give the orders, and judge what follows."""
        turn = Turn(orders, self._game.step(orders.commands, signals=self.level.interrupts))
        self.outcome = self.take(turn)
        if any(command.op == "surrender" for command in orders.commands):
            self.outcome = "loss"
        elif self.outcome is None and (turn.step.done or self.turns >= self.level.max_turns):
            self.outcome = "draw"
        return turn

    def take(self, turn: Turn) -> str | None:
        """See what a turn came to. Returns what the level's conditions make of it."""
        before, orders, step = self.view, turn.orders, turn.step
        self.turns += 1
        self.commands = orders.commands
        self.violations += orders.violations
        self._warnings += len(orders.refusals) + len(step.warnings)
        self.obs, self._stopped = step.obs, step.done
        self.view = self._fog_filter.look(
            step.obs, self.turns + 1, orders.commands, step.warnings, step.interrupt
        )
        self.view.notices[:0] = self._notices
        if self.toolbox.may_wait:
            self._end_wait(before, refused=bool(orders.refusals))
        return self.referee.judge(step.obs, self.violations)

    def _end_wait(self, before: View, refused: bool) -> None:
        """End the wait, with a notice of why, if the player would want to see the new view."""
        self._under_fire = is_under_fire(before, self.view)
        if self._wait and (why := self._wait.ends(before, self.view, refused)):
            self.view.notices.insert(0, f"Your wait ended: {why}.")
            self._wait = None

    def progress(self) -> float:
        """The mean share of the sub-goals that the player has achieved; 1 after a win."""
        if self.outcome == "win":
            return 1.0
        return progress(self.level.win, self._opening, self.referee)

    def cause(self) -> str | None:
        """Why the game ended, in a short sentence; None while it goes on."""
        if self.outcome is None:
            return None
        if self.outcome == "win":
            return why_won(self.level.win, self._opening, self.referee)
        if any(command.op == "surrender" for command in self.commands):
            return "you surrendered"
        if self.outcome == "loss" and self.level.fail:
            return why_lost(self.level, self._opening, self.referee)
        if not (self.obs.units or self.obs.buildings):
            return "you have no units or buildings left"
        if self._stopped and not self._is_past_tick_limit():
            return "a side was defeated before the goal was met"
        return TIME_RAN_OUT

    def _is_past_tick_limit(self) -> bool:
        cuts = (event for event in self.scenario.events if isinstance(event, ShortenDeadline))
        limits = [self.level.max_ticks, *(max(cut.tick, cut.new_max_ticks) for cut in cuts)]
        return self.obs.tick >= min(limits)

    def result(self) -> Result:
        """How the game ended, which it must have."""
        assert self.outcome
        obs, referee = self.obs, self.referee
        lowest = min((leaf.ratio for leaf in referee.leaves()), default=0.0)
        return Result(
            outcome=self.outcome,
            turns=self.turns,
            tick=obs.tick,
            kills=obs.kills,
            lost=obs.units_lost,
            explored_percent=obs.explored_percent,
            enemies_seen=len(referee.enemies_seen) + len(referee.enemy_buildings_seen),
            economy_value=obs.cash + obs.resources,
            objective=1.0 if self.outcome == "win" else lowest,
            actions=self._actions,
            warnings=self._warnings,
            max_ticks=self.level.max_ticks,
            win_budget=win_budget(self.level),
        )
