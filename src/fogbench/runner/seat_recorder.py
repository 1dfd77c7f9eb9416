"""One seat's record: its moves, read back or newly made, and the line that each turn adds."""

import logging
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from fogbench.env.environment import Turn
from fogbench.errors import FogbenchError
from fogbench.models.client import ask
from fogbench.models.faults import Cause, ContextOverflow, Filtered
from fogbench.models.limits import Gate
from fogbench.models.messages import Prompt, Reply
from fogbench.models.transport import Transport
from fogbench.models.truncation import PromptSize, cut_at, cut_prompts, text_size
from fogbench.records.calls import call_of, refused_call
from fogbench.records.files import now
from fogbench.records.images import newest_png
from fogbench.records.journal import append_line, in_place, keep_turns, partial_of, turn_file_of
from fogbench.records.lines import Call, Line, Timing
from fogbench.records.reader import whole_lines
from fogbench.records.refusals import write_refusal
from fogbench.records.seals import seal_refused
from fogbench.runner.episode import Episode, Move, no_model
from fogbench.runner.turn_journal import Diverged, TurnJournal
from fogbench.tool_call import ToolCall

log = logging.getLogger(__name__)


class SeatRecorder:
    """A turn is `begin_turn`, `move`, the game's step, then `keep`."""

    def __init__(
        self,
        folder: Path,
        episode: Episode,
        gate: Gate,
        recorded: int,
        take_back: Callable[[int], None],
    ) -> None:
        """`recorded` is from `line_up`. `take_back` drops every seat's turns from one on."""
        run, cell = episode.run, episode.cell
        self.episode, self.endpoint = episode, run.models[cell.model]
        self._folder, self._gate, self._take_back = folder, gate, take_back
        self._record = record = folder / run.record_name(cell)
        self._path = in_place(record)
        shutil.rmtree(record.with_suffix(""), ignore_errors=True)  # replay restores its own images
        record.with_suffix("").mkdir(parents=True, exist_ok=True)
        self._turns_recorded = 0 if self.endpoint.is_program else recorded
        self._lines = (
            line for line, _ in islice(whole_lines(self._path, Line), self._turns_recorded)
        )
        self._replayed: Line | None = None  # this turn's, if it is recorded already
        self._png = b""
        # A call is on disk with its turn's line, or sooner if the turn may yet fail.
        self._journals = bool(self.endpoint.agent.source or cell.seat)
        self._journal = TurnJournal(turn_file_of(record), run.header(cell))
        self._journal.keep_only(self._turns_recorded + 1)
        self._transport: Transport | None = None
        self._connecting = threading.Lock()
        self._sizes: dict[str, dict[int, PromptSize]] = defaultdict(dict)  # by host, then turn
        self._was_filtered = False

    @property
    def runs_users_code(self) -> bool:
        """Whether this turn's move may, which only the main thread can time."""
        return bool(self.endpoint.agent.source or self.episode.is_opening)

    def close(self) -> None:
        if self._transport:
            self._transport.close()

    def begin_turn(self) -> None:
        self._replayed = line = next(self._lines, None)
        if line and (self.episode.over or line.briefing != self.episode.briefing):
            raise self._diverged(line)
        self._png = (line and newest_png(line.model_request)) or self.episode.env.png()

    def move(self, outside_calls: Sequence[ToolCall] = ()) -> Move:
        """The recorded move, or else a new one: the agent's, or an outside player's calls."""
        episode = self.episode
        if self._replayed:
            return self._replay(self._replayed)
        if self.endpoint.is_outside and not (episode.is_opening or episode.env.is_waiting):
            return Move(list(outside_calls), [])
        return episode.ask(self._png, self._fetch)

    def keep(self, move: Move, turn: Turn, seconds: float, paid: bool) -> None:
        """Record the turn. `paid` says that some seat's call must survive a loss of power."""
        if replayed := self._replayed:
            line = self.episode.line(move, turn, replayed.timing)
            if bool(replayed.terminal) != self.episode.over:
                raise self._diverged(replayed)
        else:
            retries = [cause for call in move.calls for cause in call.timing.retries]
            line = self.episode.line(move, turn, Timing(now(), round(seconds, 4), retries))
            append_line(self._path, line, paid=paid or self.endpoint.is_outside)
            if move.calls and self._journals:
                self._journal.clear()
            log.info("turn %d: tick %d, %s", line.turn, line.tick, line.tool_results)
        (self._path.parent / line.minimap_png).write_bytes(self._png)

    def finish(self) -> None:
        if extra := next(self._lines, None):
            raise self._diverged(extra)
        self._path.replace(self._record)
        log.info("%s after %d turns", self.episode.env.outcome, self.episode.env.turns)

    def leave_unscored(self, fault: FogbenchError) -> None:
        episode, others = self.episode, isinstance(fault, Filtered) and not self._was_filtered
        cause = f"the other seat was refused: {fault}" if others else str(fault)
        seal_refused(self._folder, episode.cell, partial_of(self._record))
        write_refusal(
            self._record, episode.run.fingerprint(episode.cell), cause, self._was_filtered
        )

    def drop_from(self, turn: int) -> None:
        keep_turns(self._path, turn - 1)

    def _replay(self, line: Line) -> Move:
        episode, handoff = self.episode, self.endpoint.agent.handoff
        if line.opening and handoff and self._turns_recorded < handoff.turns:
            episode.ask(self._png, no_model)  # the opener plays on, and so must see every turn
        if line.opening or self.endpoint.is_outside:
            return Move(line.tool_calls, [])
        move = episode.ask(self._png, partial(self._recorded_call, line))
        if (move.actions, len(move.calls)) != (line.tool_calls, len(line.model_calls())):
            raise self._diverged(line)
        return move

    def _recorded_call(self, line: Line, number: int, prompt: Prompt) -> Call[Reply]:
        calls = line.model_calls()[number:]
        if self.endpoint.agent.source:
            key = self._journal.key(line.turn, prompt)
            calls = [call for call in line.model_calls() if call.key == key]
        if not calls:
            raise self._diverged(line)
        self._note_size(prompt, calls[0].response)
        return calls[0]

    def _fetch(self, number: int, prompt: Prompt) -> Call[Reply]:
        if not self.endpoint.calls_model:
            return no_model(number, prompt)
        if not self._journals:
            return self._buy(prompt)
        return self._journal.once(self.episode.env.turns + 1, prompt, partial(self._buy, prompt))

    def _buy(self, prompt: Prompt) -> Call[Reply]:
        with self._connecting:
            self._transport = self._transport or Transport(self.endpoint, self._gate)
        try:
            posted = ask(self._transport, prompt)
        except ContextOverflow as overflow:
            return refused_call(Reply(), overflow)
        except Filtered:
            self._was_filtered = True
            raise
        if cut := self._note_size(prompt, posted.answer):
            self._journal.clear()  # the model did not see what the record says that it did
            self._take_back(min(cut))
            log.warning("dropped the turns from %d on, whose prompts the server had cut", min(cut))
            detail = cut_at(max(size.tokens for size in cut.values()))
            raise self._gate.stop(self.endpoint, Cause.PROMPT_CUT, detail)
        return call_of(posted, posted.answer.usage)

    def _note_size(self, prompt: Prompt, reply: Reply) -> dict[int, PromptSize]:
        """Note this turn's prompt, and give those that the server is now seen to have cut."""
        if not (reply.usage and reply.usage.prompt_tokens):
            return {}
        own = self._sizes[reply.host]  # hosts count an image differently
        size = PromptSize(text_size(prompt.messages), reply.usage.prompt_tokens)
        own[self.episode.env.turns + 1] = size
        return dict(list(own.items())[len(own) - cut_prompts(list(own.values())) :])

    def _diverged(self, line: Line) -> FogbenchError:
        run, cell = self.episode.run, self.episode.cell
        if any(run.models[seat.model].agent.source for seat in cell.seats):
            return Diverged(self._path, line.turn)
        return FogbenchError(
            f"{self._path}, turn {line.turn}: the game no longer replays as recorded; restore the "
            "file, use the version of fogbench that began it, or move the file away to start afresh"
        )
