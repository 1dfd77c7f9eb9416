"""A recorded game played again from its calls, with no agent and no model."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from msgspec import Struct

from fogbench.env.board_image import board_image
from fogbench.env.environment import Environment, Turn
from fogbench.env.fog_filter import FogFilter
from fogbench.env.match import Seat
from fogbench.env.toolbox import Orders
from fogbench.env.view import View
from fogbench.errors import InputError
from fogbench.packs.level import Level
from fogbench.packs.standing import zones
from fogbench.records.cell import Cell
from fogbench.records.journal import in_place
from fogbench.records.reader import whole_lines
from fogbench.records.run import Run
from fogbench.runner.seats import seats_of
from fogbench.tool_call import ToolCall


class _Reply(Struct):
    tool_calls: list[ToolCall] = []


class _Signals(Struct):
    cash: int
    explored_percent: float
    units_killed: int
    units_lost: int


class _Line(Struct):
    """What a replay needs of a line."""

    tick: int
    signals: _Signals
    model_response: _Reply
    waited: bool = False
    actions: list[ToolCall] | None = None

    def orders(self, game: Environment) -> Orders:
        if self.waited:
            return game.waiting_orders()
        return game.orders_of(
            self.model_response.tool_calls if self.actions is None else self.actions
        )


def first_position(folder: Path, run: Run, cell: Cell) -> Environment:
    """The cell's game at its first turn. In a match, the other seat plays as its record says."""
    if run.format_version == 1:
        raise InputError(f"{folder}: played under earlier rules, so it cannot be replayed")
    game = seats_of(run, cell)[cell]
    if isinstance(game, Seat):
        record = in_place(folder / run.record_name(cell.other_seat))
        game.rival = partial(
            _recorded_orders, record, [each for each, _ in whole_lines(record, _Line)]
        )
    return game


def _recorded_orders(record: Path, lines: list[_Line], seat: Environment) -> Orders:
    if seat.turns == len(lines):
        raise InputError(f"{record}: the other seat's record has no turn {seat.turns + 1}")
    return lines[seat.turns].orders(seat)


def replay(record: Path, game: Environment) -> Iterator[Turn]:
    """Play each recorded turn on `game`, refusing to go on once it departs from the record."""
    for line, _ in whole_lines(record, _Line):
        turn = game.step(line.orders(game))
        obs = game.obs
        signals = _Signals(obs.cash, obs.explored_percent, obs.kills, obs.units_lost)
        if (obs.tick, signals) != (line.tick, line.signals):
            raise InputError(f"{record}, turn {game.turns}: the game does not replay as recorded")
        yield turn


class WholeBoard(Struct, frozen=True):
    """A position without fog. Drawing it costs more than playing up to it, so that waits."""

    view: View
    level: Level

    def png(self) -> bytes:
        return board_image(self.view, self.level, zones(self.level))


def whole_boards(folder: Path, run: Run, cell: Cell) -> Iterator[WholeBoard]:
    """The board before each recorded turn, and then after the last. A match's seats share them."""
    first = cell.seats[0]
    game = first_position(folder, run, first)
    onlooker = FogFilter(game.level, game.mode)
    for _ in chain([None], replay(in_place(folder / run.record_name(first)), game)):
        yield WholeBoard(onlooker.look(game.observe_without_fog(), game.turns + 1), game.level)
