"""Playing a cell or a match to its end, from wherever its records stop."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from pathlib import Path

from fogbench.agents.baselines.playout import wins_idle
from fogbench.env.match import play_together
from fogbench.errors import FogbenchError
from fogbench.models.faults import Filtered
from fogbench.models.limits import Gate
from fogbench.records.cell import Cell
from fogbench.records.matches import line_up
from fogbench.records.run import Run
from fogbench.runner.episode import Episode, Move
from fogbench.runner.idle_wins import WON_IDLE
from fogbench.runner.seat_recorder import SeatRecorder
from fogbench.runner.seats import seats_of
from fogbench.tool_call import ToolCall

log = logging.getLogger(__name__)


class NoTest(FogbenchError):
    """The game is not the model's to win or lose: it needs no orders, or the opener ended it."""


def record_cell(folder: Path, run: Run, cell: Cell, gate: Gate, at_once: bool = True) -> None:
    """Write the record of each of the cell's seats, or else why the game is left unscored."""
    with closing(Recording(folder, run, cell, gate, at_once)) as recording:
        try:
            recording.catch_up()
            while not recording.over:
                recording.play_turn()
        except (Filtered, NoTest) as fault:
            recording.leave_unscored(fault)


class Recording:
    """A game whose every turn is on disk before the next begins.

    The caller holds the game's lock, and has made any `.partial` sound. With `at_once`, two
    models are asked side by side.
    """

    def __init__(
        self, folder: Path, run: Run, cell: Cell, gate: Gate, at_once: bool = True
    ) -> None:
        self._at_once = at_once
        self._recorded = line_up(folder, run, cell)
        self.seats = {
            seat: SeatRecorder(
                folder, Episode(run, seat, env), gate, self._recorded, self._take_back
            )
            for seat, env in seats_of(run, cell).items()
        }
        self._first = self.seats[cell.seats[0]]
        self._last_turn_ended = time.monotonic()

    @property
    def over(self) -> bool:
        return self._first.episode.over

    def close(self) -> None:
        for seat in self.seats.values():
            seat.close()

    def leave_unscored(self, fault: FogbenchError) -> None:
        """Write, for each seat, why the game ends here with no score."""
        for seat in self.seats.values():
            seat.leave_unscored(fault)

    def catch_up(self) -> None:
        """Replay the recorded turns. A game that has none is first checked to be a test."""
        episode, env = self._first.episode, self._first.episode.env
        while env.turns < self._recorded:
            self.play_turn()
        proven = self._first.endpoint.is_baseline or env.level.ladder_version or episode.cell.seat
        if env.turns:
            log.info("resumed after turn %d", env.turns)
        elif not proven and wins_idle(env.level, episode.cell.seed, env.mode.clear):
            raise NoTest(WON_IDLE)

    def play_turn(self, outside_calls: Sequence[ToolCall] = ()) -> None:
        """Play the next turn. Each is timed from the end of the last, so that they add up."""
        seats = list(self.seats.values())
        moves = self._ask(seats, outside_calls)
        started, self._last_turn_ended = self._last_turn_ended, time.monotonic()
        orders = [seat.episode.orders(move) for seat, move in zip(seats, moves, strict=True)]
        turns = play_together([seat.episode.env for seat in seats], orders)
        if self.over and any(seat.episode.is_opening for seat in seats):
            raise NoTest(
                f"the game ended in a {self._first.episode.env.outcome} before the handoff"
            )
        paid = any(move.calls for move in moves)
        for seat, move, turn in zip(seats, moves, turns, strict=True):
            seat.keep(move, turn, self._last_turn_ended - started, paid)
        for seat in seats if self.over else ():
            seat.finish()

    def _ask(self, seats: list[SeatRecorder], outside_calls: Sequence[ToolCall]) -> list[Move]:
        """Each seat's move. If one fails, the other's answer is still waited for and kept."""
        for seat in seats:
            seat.begin_turn()
        side_by_side = self._at_once and sum(seat.endpoint.calls_model for seat in seats) > 1
        aside = [seat for seat in seats if side_by_side and not seat.runs_users_code][:1]
        started = {seat: _in_background(seat.move) for seat in aside}
        try:
            moves = {seat: seat.move(outside_calls) for seat in seats if seat not in started}
        finally:
            wait(started.values())
        return [moves[seat] if seat in moves else started[seat].result() for seat in seats]

    def _take_back(self, turn: int) -> None:
        for seat in self.seats.values():
            seat.drop_from(turn)


def _in_background(move: Callable[[], Move]) -> Future[Move]:
    """In a daemon thread, which a turn's journal does not take for one of a user's agent."""
    future: Future[Move] = Future()

    def run() -> None:
        try:
            future.set_result(move())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
