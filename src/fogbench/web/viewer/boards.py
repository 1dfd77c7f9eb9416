"""The boards without fog of the few games that were last looked at, each replayed once."""

from __future__ import annotations

import threading
from functools import lru_cache
from typing import TYPE_CHECKING

from fogbench.errors import FogbenchError, InputError
from fogbench.records.cell import Cell
from fogbench.web.viewer.plans import Plan

if TYPE_CHECKING:
    from fogbench.runner.replays import WholeBoard

_REPLAYING = threading.Lock()  # each request has a thread, and the engine expects one


def board_png(plan: Plan, cell: Cell, turn: int, version: object) -> bytes:
    """The board before `turn`, or at the end. `version` changes whenever the game's records do."""
    with _REPLAYING:
        boards, fault = _replayed(plan, cell.seats[0], version)
    if not 1 <= turn <= len(boards):
        raise InputError(fault or f"{cell.id}: it has no turn {turn}")
    return boards[turn - 1].png()


@lru_cache(maxsize=4)
def _replayed(plan: Plan, cell: Cell, _version: object) -> tuple[list[WholeBoard], str]:
    """Each board that the replay reaches, and why it stopped if it did not reach the last."""
    from fogbench.runner.replays import whole_boards  # loads the engine

    boards: list[WholeBoard] = []
    try:
        boards += whole_boards(plan.folder, plan.run, cell)
    except FogbenchError as fault:
        return boards, str(fault)
    return boards, ""
