"""What the viewer's pages are told about a cell and a turn, whatever the layout on disk."""

import os
import time
from typing import Any

from msgspec import Struct

QUIET_SECONDS = 300
FINISHED = ("win", "loss", "draw")


class Row(Struct, gc=False):
    id: str  # the record's name without `.jsonl`, or a legacy episode's folder
    model: str
    pack: str
    level: str
    seed: int
    fog: str
    repeat: int | None  # the number in its name, if that has one
    opponent: str = ""  # this and the next: only in a match
    seat: int | None = None
    outside: str = ""  # `human` or `mcp`, if the player is one
    opponent_outside: str = ""
    run: str = ""  # what tells it from the same cell of another run in the folder
    title: str = ""
    outcome: str = ""  # win, loss or draw; else running, partial, failed, refused or waiting
    cause: str | None = None  # why the game ended
    progress: float | None = None
    score: float | None = None
    turns: int | None = None
    tokens: int | None = None
    mark: str = ""  # stale or unplanned
    note: str = ""  # why it is marked
    error: str = ""  # why it failed


class Details(Struct):
    row: Row
    turns: int = 0  # whole lines
    torn: bool = False
    system_prompt: str | None = None
    description: str = ""
    goals: list[dict[str, Any]] = []  # worded, or in older records as the conditions' leaves
    marks: list[tuple[int, str]] = []
    still_winnable_on: int | None = None
    other_seat: str | None = None  # its row's id, once that has begun
    boards_of: str | None = None  # the row whose replay gives the boards without fog, if any does
    no_board: str = ""  # why not, where a reader would expect one


class Turn(Struct):
    """The keys of a line that are shown. Other writers may leave any of them out."""

    tick: int | None = None
    interrupt: str | None = None
    waited: bool = False
    opening: bool = False
    actions: list[dict[str, Any]] | None = None
    earlier_calls: list[dict[str, Any]] = []
    briefing: str | None = None
    model_request: dict[str, Any] | None = None
    model_response: dict[str, Any] | None = None
    tool_results: list[str] = []
    repairs: list[str] = []
    commands_issued: list[str] = []
    engine_warnings: list[str] = []
    signals: dict[str, Any] = {}
    timing: dict[str, Any] = {}
    minimap_png: str | None = None
    ascii_minimap: str | None = None


def unfinished(record: os.stat_result) -> str:
    """Only the clock can tell, since the writer may be on another machine."""
    return "running" if time.time() - record.st_mtime < QUIET_SECONDS else "partial"
