"""One cell, turn by turn: its environment, its agent, and the line that records each turn.

Playing, resuming and auditing all drive this same object. They differ in where replies come from.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from fogbench import __version__
from fogbench.agents.factory import make_agent, make_opener
from fogbench.agents.interface import Mission
from fogbench.engine.engines import engine_version
from fogbench.env.environment import Environment, Turn
from fogbench.env.lazy_observation import LazyObservation
from fogbench.env.minimap import minimap_pixels
from fogbench.env.score import SCORE_VERSION, reward_vector, score
from fogbench.env.toolbox import Orders
from fogbench.errors import FogbenchError
from fogbench.models.endpoint import Usage, subtotals
from fogbench.models.faults import Cause, ContextOverflow
from fogbench.models.messages import Json, Message, Prompt, Reply
from fogbench.models.prefixes import Prefixes
from fogbench.models.protocols.chat_style import read_tool
from fogbench.packs.standing import standing
from fogbench.records.cell import Cell
from fogbench.records.files import digest
from fogbench.records.lines import Call, Line, Manifest, Tally, Terminal, Timing
from fogbench.records.observation import economy, encode_observation
from fogbench.records.run import Run
from fogbench.runner.seats import seats_of
from fogbench.tool_call import ToolCall

Fetch = Callable[[int, Prompt], Call[Reply]]  # a turn's first call is number 0


class Move(Struct, frozen=True):
    """What an agent did in one turn."""

    actions: list[ToolCall]
    calls: list[Call[Reply]]  # of the model, in order

    @property
    def answered(self) -> Call[Reply] | None:
        """The last call, unless it was refused."""
        return self.calls[-1] if self.calls and not self.calls[-1].refused else None


class _TurnsModel:
    """The model as an agent has it for one turn. It keeps every call."""

    def __init__(self, fetch: Fetch, prefixes: Prefixes) -> None:
        self.calls: list[Call[Reply]] = []
        self._fetch, self._prefixes = fetch, prefixes

    def complete(self, messages: Sequence[Message], tools: Sequence[Json] = ()) -> Reply:
        prompt = Prompt(list(messages), list(map(read_tool, tools)))
        self.calls.append(call := self._fetch(len(self.calls), self._prefixes.marked(prompt)))
        if call.refused:
            raise ContextOverflow(call.refused, Cause.OVERFLOW)
        self._prefixes.answered(prompt)
        return call.response


def no_model(number: int, prompt: Prompt) -> Call[Reply]:
    raise FogbenchError(
        "this agent has no model to call; name a model in `models`, and the agent in `agent`"
    )


class Episode:
    def __init__(self, run: Run, cell: Cell, env: Environment | None = None) -> None:
        """`env` is the cell's seat at the first turn. Without one, any other seat only observes."""
        self.run = run
        self.cell = cell
        self.env = env = env or seats_of(run, cell)[cell]
        level, endpoint = env.level, run.models[cell.model]
        self._shown, self._waits = env.obs, False  # as the turn began
        self.briefing = env.briefing()
        self._settings = endpoint.agent
        self._is_ours = not (endpoint.agent.source or endpoint.is_outside)
        mission = Mission(env.system_prompt, env.toolbox.schemas, cell.seed)
        # Made when first asked, so that an audit, which never asks a user's agent, runs none of it.
        self._agent = cache(partial(make_agent, endpoint, mission, level, cell.repeat))
        self._opener = cache(partial(make_opener, endpoint, mission, level, cell.repeat))
        self._prefixes = Prefixes(f"fogbench-{digest(cell.stem, run.fingerprint(cell))}")
        self._tally = Tally()
        self._timings: list[Timing] = []
        self._replies: list[Reply] = []

    @property
    def over(self) -> bool:
        return self.env.outcome is not None

    @property
    def is_opening(self) -> bool:
        """Whether this turn comes before a handoff."""
        return bool(self._settings.handoff and self._tally.turns < self._settings.handoff.turns)

    def ask(self, png: bytes, fetch: Fetch) -> Move:
        """Let the agent decide this turn, of which `png` is the minimap, unless it is waiting."""
        if self.env.is_waiting:
            return Move([], [])
        shown = self.env.mode.sends_image
        obs = LazyObservation(
            self.briefing,
            partial(minimap_pixels, self.env.view, self.env.level, self.env.mode)
            if shown
            else None,
        )
        info = self.env.info() | ({"png": png} if shown else {})
        if self.is_opening:
            return Move(self._opener().act(obs, info, _TurnsModel(no_model, self._prefixes)), [])
        model = _TurnsModel(fetch, self._prefixes)
        return Move(self._agent().act(obs, info, model), model.calls)

    def advance(self, move: Move, timing: Timing) -> Line:
        """Play the move, and give the record of the turn."""
        return self.line(move, self.env.step(self.orders(move)), timing)

    def orders(self, move: Move) -> Orders:
        """What the move tells the game to do."""
        env, last = self.env, move.answered
        if self._waits:
            return env.waiting_orders()
        return env.orders_of(move.actions, last.response.problems if last else ())

    def line(self, move: Move, turn: Turn, timing: Timing) -> Line:
        """The record of the turn that the move's orders have just led to."""
        env, before, last = self.env, self._shown, move.answered
        # Readers of the format look for every turn's calls in `model_response`.
        reply = last.response if last else Reply(tool_calls=move.actions)
        waited, opening = self._waits, self.is_opening
        self._tally.turns += 1
        if opening:
            self._tally.opening += 1
            if not self.is_opening:
                env.wake()
        else:
            self._tally.waited += waited
            self._count(move, turn)
        self._timings.append(timing)
        line = Line(
            turn=env.turns,
            tick=env.obs.tick,
            interrupt=turn.step.interrupt,
            obs=encode_observation(before),
            briefing=self.briefing,
            system_prompt=None,
            window=getattr(self._agent(), "window", None) if self._is_ours else None,
            waited=waited,
            opening=opening,
            actions=None if self._is_ours else move.actions,
            call_key=last.key if last else "",
            earlier_calls=move.calls[:-1] if last else move.calls,
            model_request=last.request if last else None,
            quirks=last.quirks if last else [],
            model_response=reply,
            tool_results=[] if waited else turn.orders.results,
            repairs=turn.orders.repairs,
            commands_issued=[str(command) for command in turn.orders.commands],
            engine_warnings=turn.orders.refusals + turn.step.warnings,
            signals=self._signals(),
            minimap_png=f"{self.cell.stem}/turn_{env.turns:03}.png",
            done=turn.step.done,
            timing=timing,
        )
        if env.turns == 1:
            line.header = self.run.header(self.cell)
            line.system_prompt = env.system_prompt
        if self.over:
            line.terminal = self._terminal()
        self.briefing, self._shown, self._waits = env.briefing(), env.obs, env.is_waiting
        return line

    def _count(self, move: Move, turn: Turn) -> None:
        orders, tally = turn.orders, self._tally
        replies = [call.response for call in move.calls if not call.refused]
        flags = {flag for reply in replies for flag in reply.flags}
        tally.model_calls += len(replies)
        tally.tool_calls += len(move.actions)
        tally.empty_replies += "empty" in flags
        tally.cut_off += "cut_off" in flags
        tally.malformed += "malformed" in flags or orders.malformed > 0
        tally.repaired += "repaired" in flags or bool(orders.repairs)
        tally.recovered += "recovered" in flags
        tally.stranded += "stranded" in flags
        tally.passive += all(command.op == "observe" for command in orders.commands)
        tally.shortened += tally.shortened > 0 or len(replies) < len(move.calls)
        tally.unknown_usage += sum(reply.usage is None for reply in replies)
        self._replies += [replace(reply, raw={}) for reply in replies]

    def _signals(self) -> dict[str, Any]:
        obs, referee = self.env.obs, self.env.referee
        return {
            "game_tick": obs.tick,
            **economy(obs),
            "economy_value": obs.cash + obs.resources,
            "explored_percent": obs.explored_percent,
            "units_killed": obs.kills,
            "units_lost": obs.units_lost,
            "enemies_seen_ids": sorted(referee.enemies_seen),
            "enemies_seen_count": len(referee.enemies_seen),
            "enemy_buildings_seen_ids": sorted(referee.enemy_buildings_seen),
            "enemy_buildings_seen_count": len(referee.enemy_buildings_seen),
            "production_items": [queued.item for queued in obs.production],
            "tool_violations": self.env.violations,
            "outcome": 0.0,  # OpenRA-Bench's readers expect the key; `terminal` has the outcome
        }

    def _terminal(self) -> Terminal:
        usages, manifest = [reply.usage or Usage() for reply in self._replies], self._manifest()
        return Terminal(
            outcome=manifest.outcome,
            final_obs=encode_observation(self.env.obs),
            wall_clock_seconds=round(sum(timing.seconds for timing in self._timings), 3),
            total_tokens_in=sum(usage.prompt_tokens for usage in usages),
            total_tokens_out=sum(usage.completion_tokens for usage in usages),
            total_tokens_cached=sum(usage.cached_tokens for usage in usages),
            usage=subtotals(usages),
            manifest=manifest,
        )

    def _manifest(self) -> Manifest:
        cell, level, result = self.cell, self.env.level, self.env.result()
        return Manifest(
            model=cell.model,
            scenario=cell.scenario,
            pack_id=cell.pack,
            level=cell.level,
            capability=level.capability,
            seed=cell.seed,
            fog_mode=cell.fog_mode,
            repeat=cell.repeat,
            opponent=cell.opponent or None,
            seat=cell.seat or None,
            outcome=result.outcome,
            turns=result.turns,
            max_turns=level.max_turns,
            actions_issued=result.actions,
            actions_warned=result.warnings,
            agent_stats=self._tally,
            cause=self.env.cause(),
            progress=round(self.env.progress(), 6),
            ending=standing(level, self.env.referee),
            objective_progress=result.objective,
            objective_blocking_ratio=result.objective,
            leaves_final=msgspec.to_builtins(self.env.referee.leaves()),
            reward_vector=reward_vector(result),
            result=result,
            score=score(result, level),
            score_version=SCORE_VERSION,
            layout=digest(self.env.scenario),
            served_models=sorted({reply.served_model for reply in self._replies} - {""}),
            hosts=sorted({reply.host for reply in self._replies} - {""}),
            sampling=msgspec.to_builtins(self.run.models[cell.model].sampling),
            engine=self.run.engine,
            engine_version=engine_version(self.run.engine),
            fogbench_version=__version__,
            fingerprint=self.run.fingerprint(cell),
            started=self._timings[0].at,
            finished=self._timings[-1].at,
        )
