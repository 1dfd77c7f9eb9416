"""One game of an outside player, who gives its orders one at a time."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from fogbench.env.toolbox import MAX_CALLS
from fogbench.errors import FogbenchError, InputError
from fogbench.gc_tuning import spare_what_is_loaded
from fogbench.models.limits import Gate
from fogbench.records.cell import Cell
from fogbench.records.files import read_json, write_json
from fogbench.records.forms import is_stored
from fogbench.records.journal import partial_of
from fogbench.records.lines import Header
from fogbench.records.plays import play_noter
from fogbench.records.run import STATE, Run, log_name, stats_name
from fogbench.records.store import make_ready
from fogbench.runner.recording import NoTest, Recording
from fogbench.tool_call import ToolCall

MAX_ORDER_BYTES = 50_000
MAX_WAIT = 1_000_000  # turns


class _Pending(Struct):
    header: Header
    turns_played: int
    calls: list[ToolCall]


class OutsideGame:
    """The player's seat, at the first turn on which it is asked and has not yet answered."""

    def __init__(self, folder: Path, run: Run, cell: Cell, on_end: Callable[[], None]) -> None:
        """Raises `NoTest`, and leaves the game unscored, if it is not the player's to decide."""
        # A stale record is only set aside, and playing again costs nothing.
        run = replace(run, settings=run.settings | {"rebuild_stale": True})
        for seat in cell.seats:
            (folder / stats_name(seat)).unlink(missing_ok=True)
            make_ready(folder, run, seat, None)
        (log := folder / log_name(cell)).parent.mkdir(exist_ok=True)
        log.touch()
        self.cell, self._header, self._on_end = cell, run.header(cell), on_end
        self._record = folder / run.record_name(cell)
        self._note_play = play_noter(folder, run, [cell])
        self._recording = Recording(folder, run, cell, Gate(folder / STATE, None))
        spare_what_is_loaded()
        self._episode = self._recording.seats[cell].episode
        self.env = self._episode.env
        self.is_open = True  # until it ends, fails or is put away
        self.pending: list[ToolCall] = []
        self._pending_file = folder / STATE / "outside" / f"{cell.id}.json"
        try:
            self._recording.catch_up()
            self._play_until_asked()
        except NoTest as fault:
            self._recording.leave_unscored(fault)
            raise
        with suppress(InputError):  # there are none, or a loss of power took them
            kept = read_json(self._pending_file, _Pending)
            if (kept.header, kept.turns_played) == (self._header, self.env.turns):
                self.pending = kept.calls

    def order(self, call: ToolCall) -> str:
        """Add an order to this turn's, and say what the toolbox makes of it.

        One that is refused stays among them, and counts as it would for a model.
        """
        self._check_open()
        if len(self.pending) >= MAX_CALLS - 1:  # the last is kept for `observe`
            raise InputError(f"a turn takes at most {MAX_CALLS - 1} orders; end the turn")
        call = _as_recorded(call)
        self._keep([*self.pending, call])
        return self.env.toolbox.translate([call], self.env.view).results[0]

    def withdraw(self, index: int) -> None:
        self._check_open()
        if not 0 <= index < len(self.pending):
            raise InputError("this turn has no such order")
        self._keep(self.pending[:index] + self.pending[index + 1 :])

    def end_turn(self, turns: int = 1) -> None:
        """Play the pending orders, and wait for up to `turns`, as `observe` does."""
        self._check_open()
        if type(turns) is not int or not 1 <= turns <= MAX_WAIT:
            raise InputError(f"turns must be a whole number from 1 to {MAX_WAIT:,}")
        calls = self.pending
        if turns > 1 or not calls:
            calls = [*calls, ToolCall("", "observe", {"turns": turns} if turns > 1 else {})]
        self.is_open = False  # after a fault, only the record says how far the game got
        if is_stored(self._record) or (self.env.turns and not partial_of(self._record).exists()):
            raise FogbenchError(f"{self._record} changed during the game; ask for the next game")
        self._recording.play_turn(
            [replace(call, id=f"call_{self.env.turns + 1}_{n}") for n, call in enumerate(calls, 1)]
        )
        self.pending = []
        self._pending_file.unlink(missing_ok=True)
        self._play_until_asked()

    def _play_until_asked(self) -> None:
        self._note_play()
        while not self._recording.over and (self._episode.is_opening or self.env.is_waiting):
            self._recording.play_turn()
            self._note_play()
        self.is_open = not self._recording.over
        if self._recording.over:
            self._on_end()

    def _keep(self, calls: list[ToolCall]) -> None:
        write_json(self._pending_file, _Pending(self._header, self.env.turns, calls), indent=0)
        self.pending = calls

    def _check_open(self) -> None:
        if not self.is_open:
            why = "is over" if self.env.outcome else "was interrupted, and is kept"
            raise FogbenchError(f"this game {why}; ask for the next game")


def _as_recorded(call: ToolCall) -> ToolCall:
    """The call as a replay will read it."""
    try:
        if len(text := msgspec.json.encode(call)) <= MAX_ORDER_BYTES:
            return msgspec.json.decode(text, type=ToolCall)
    except (TypeError, ValueError, RecursionError):
        raise InputError("an order is a tool's name and a JSON object of arguments") from None
    raise InputError(f"an order takes at most {MAX_ORDER_BYTES:,} bytes")
