"""Cells in the audit layout, `<model>/<stem>.jsonl`, written by fogbench or by OpenRA-Bench."""

import os
import re
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from fogbench.errors import InputError
from fogbench.models.faults import AT_CAP
from fogbench.records.cell import Cell, Fingerprint
from fogbench.records.lines import Header
from fogbench.records.reader import read_header, read_terminal
from fogbench.records.run import LOGS, RESCUES
from fogbench.web.viewer.boards import board_png
from fogbench.web.viewer.events import events_of
from fogbench.web.viewer.folder import Folder, join
from fogbench.web.viewer.lines import Lines
from fogbench.web.viewer.plans import Plan, plan_in
from fogbench.web.viewer.rows import Details, Row, Turn, unfinished

STEM = re.compile(
    r"([^_.].*?)__([^_]+)__seed(-?\d+)__([a-z-]+)(?:__seat([12])-vs-(.+?))?(?:__rep(\d+))?"
)
_TIMESTAMP = re.compile(r"^\d{8}-\d{6}__")
_MISSION = re.compile(r"^# Mission\n(.*?)\n\n# Map$", re.MULTILINE | re.DOTALL)
_MINIMAP = re.compile(r"[^/]+/turn_\d+\.png")


class _Tally(Struct):
    turns: int | None = None


class _Stats(Struct):
    """Our stats, our note of a failure, or OpenRA-Bench's report with its one episode."""

    record: str = ""
    record_bytes: int = 0
    fingerprint: Fingerprint | None = None
    outcome: str = ""
    cause: str | None = None
    progress: float | None = None
    score: dict[str, Any] = {}
    tally: _Tally = field(default_factory=_Tally)
    tokens_in: int = 0
    tokens_out: int = 0
    error: str = ""
    refused: bool = False
    episodes: list[dict[str, Any]] = []
    cost: dict[str, Any] = {}


class _Ending(Struct):
    goals: list[dict[str, Any]] = []


class _Rescue(Struct):
    still_winnable_on: int | None = None


class _Rescues(Struct):
    cells: dict[str, _Rescue] = {}


class _Manifest(Struct):
    cause: str | None = None
    progress: float | None = None
    ending: _Ending | None = None
    turns: int | None = None
    score: dict[str, Any] = {}
    leaves_final: list[dict[str, Any]] = []


class _Terminal(Struct):
    outcome: str
    total_tokens_in: int = 0
    total_tokens_out: int = 0
    manifest: _Manifest = field(default_factory=_Manifest)


class _FirstLine(Struct):
    system_prompt: str | None = None


class AuditCells:
    """A finished cell's row comes from its stats. Only without those is its record opened."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.plan = cache(partial(plan_in, folder))
        self._rescues = cache(lambda base: folder.json(join(base, RESCUES), _Rescues))
        self._owns_stats = cache(self._is_only_folder_of_model)

    def _is_only_folder_of_model(self, base: str, model: str) -> bool:
        """OpenRA-Bench's collections of one model write over each other's reports."""
        names = [_TIMESTAMP.sub("", entry.name) for entry in self._folder.entries(base)]
        return names.count(model) == 1

    def _plan_over(self, cell: str) -> Plan | None:
        return self.plan(run_of(cell))

    def planned(self, cell: str) -> Cell | None:
        plan = self._plan_over(cell)
        return plan.cells.get(_within_run(cell)) if plan else None

    def _record(self, cell: str) -> tuple[str, os.stat_result | None]:
        name, found = self._folder.record(f"{cell}.jsonl")
        if found:
            return name, found
        return f"{cell}.jsonl.partial", self._folder.stat(f"{cell}.jsonl.partial")

    def row(self, cell: str) -> Row | None:
        """None if there is no such cell, or it has not begun."""
        parent, _, stem = cell.rpartition("/")
        if not (parts := STEM.fullmatch(stem)):
            return None
        base, _, model_folder = parent.rpartition("/")
        model = _TIMESTAMP.sub("", model_folder or self._folder.root.name)
        name, record = self._record(cell)
        stats_name = join(base, LOGS, f"{model}__{stem}.stats.json")
        stats = self._folder.json(stats_name, _Stats) or _Stats()
        if stats.episodes and not self._owns_stats(base, model):
            stats = _Stats()
        episode = stats.episodes[0] if stats.episodes else {}
        error = stats.error or (
            "its report says error" if episode.get("outcome") == "error" else ""
        )
        at_cap = error.startswith(AT_CAP)
        planned = self.planned(cell)
        log_name = f"{planned.seats[0].id if planned else f'{model}__{stem}'}.log"
        log = None if record or error else self._folder.stat(join(base, LOGS, log_name))
        in_first_call = log is not None and unfinished(log) == "running"
        if not (record or in_first_call) and (at_cap or not error):
            return None

        pack, level, seed, fog, seat, opponent, repeat = parts.groups()
        row = Row(cell, model, pack, level, int(seed), fog, int(repeat) if repeat else None)
        if seat:
            row.seat, row.opponent = int(seat), opponent
        row.run = join(base, model_folder.removesuffix(model).removesuffix("__"))
        complete, path = not name.endswith(".partial"), f"{self._folder.root}/{name}"
        score: dict[str, Any] = {}
        fingerprint = None
        if record and (stats.record, stats.record_bytes) == (
            f"{model_folder}/{name.rpartition('/')[2]}",
            record.st_size,
        ):
            row.outcome, row.turns, score = stats.outcome, stats.tally.turns, stats.score
            row.tokens, fingerprint = stats.tokens_in + stats.tokens_out, stats.fingerprint
            row.cause, row.progress = stats.cause, stats.progress
        elif complete and episode and not error:
            row.outcome, row.turns, score = (
                episode.get("outcome", ""),
                episode.get("turns"),
                episode,
            )
            row.tokens = sum(
                stats.cost.get(f"{kind}_tokens", 0) for kind in ("prompt", "completion")
            )
        elif complete and (end := read_terminal(Path(path), _Terminal)):
            row.outcome, row.turns, score = end.outcome, end.manifest.turns, end.manifest.score
            row.tokens = end.total_tokens_in + end.total_tokens_out
            row.cause, row.progress = end.manifest.cause, end.manifest.progress
        elif in_first_call:
            row.outcome = "running"
        elif record and not (error and self._is_newer(stats_name, record)):
            row.outcome = "partial" if complete else unfinished(record)
        elif at_cap:
            row.outcome, row.error = "partial", error
        else:
            row.outcome, row.error = "refused" if stats and stats.refused else "failed", error
        row.score = score.get("composite")
        if row.outcome == "running":
            events = events_of(self._folder, name)
            row.turns, row.tokens = events.turns, events.tokens

        if plan := self.plan(base):
            row.model = plan.models.get(model_folder, model)
            if record and not (fingerprint and planned) and (header := _header(Path(path))):
                fingerprint = header.fingerprint
                if isinstance(header.cell, Cell):
                    row.model, row.opponent = header.cell.model, header.cell.opponent
            plan.describe(row, _within_run(cell), fingerprint)
        return row

    def _is_newer(self, name: str, record: os.stat_result) -> bool:
        """A failure is over once the record has grown again."""
        found = self._folder.stat(name)
        return found is not None and found.st_mtime_ns >= record.st_mtime_ns

    def details(self, cell: str) -> Details | None:
        row, planned = self.row(cell), self.planned(cell)
        if row is None:
            return Details(_waiting_row(cell, planned)) if planned else None
        name, record = self._record(cell)
        lines = Lines(self._folder, name)
        first = lines.peek(1, _FirstLine) or _FirstLine()
        details = Details(row, lines.count, lines.torn, first.system_prompt)
        details.marks = events_of(self._folder, name).marks
        if record and (end := read_terminal(self._folder.root / name, _Terminal)):
            ending = end.manifest.ending
            details.goals = ending.goals if ending else end.manifest.leaves_final
        if planned and row.outcome == "loss" and (rescues := self._rescues(run_of(cell))):
            details.still_winnable_on = rescues.cells.get(planned.id, _Rescue()).still_winnable_on
        details.description = self._objective(row, first.system_prompt)
        if other := self._other_seat(cell):
            details.other_seat = other.id
        if replayed := self._replayed_for(row):
            details.boards_of = replayed.id
        elif (plan := self._plan_over(cell)) and plan.run.engine != "embedded":
            details.no_board = f"A game on the {plan.run.engine} engine has no whole board."
        return details

    def _objective(self, row: Row, system_prompt: str | None) -> str:
        """The mission as the player was told it, or else a description that no seed changes."""
        if mission := _MISSION.search(system_prompt or ""):
            return mission[1]
        plan = self._plan_over(row.id)
        level = plan.run.levels.get(f"{row.pack}:{row.level}") if plan and not row.mark else None
        return level.description if level and not (level.template or level.ladder_version) else ""

    def _other_seat(self, cell: str) -> Row | None:
        if not (plan := self._plan_over(cell)):
            return None
        own = self.planned(cell) or plan.dealt.get(_within_run(cell))
        return self.row(join(run_of(cell), plan.name(own.other_seat))) if own and own.seat else None

    def _replayed_for(self, row: Row) -> Row | None:
        """The row whose record gives this one's boards: its own, or a match's first seat's."""
        plan = self._plan_over(row.id)
        if not (plan and plan.run.format_version > 1 and plan.run.engine == "embedded"):
            return None
        if not self.planned(row.id):
            return None
        seats = [row, self._other_seat(row.id)] if row.seat else [row]
        if not all(seat and not seat.mark and self._record(seat.id)[1] for seat in seats):
            return None
        return seats[row.seat == 2]

    def board(self, cell: str, number: int) -> bytes:
        """The PNG of the board without fog before this turn; one past the last is the end."""
        row, plan, planned = self.row(cell), self._plan_over(cell), self.planned(cell)
        if not (row and plan and planned and self._replayed_for(row)):
            raise InputError(f"{cell}: it cannot be replayed, so it has no whole board")
        records = (self._record(join(run_of(cell), plan.name(seat)))[1] for seat in planned.seats)
        version = tuple((found.st_size, found.st_mtime_ns) for found in records if found)
        return board_png(plan, planned, number, version)

    def turn(self, cell: str, number: int) -> Turn:
        """Its `minimap_png` becomes a name within the folder, or None."""
        turn = Lines(self._folder, self._record(cell)[0]).read(number, Turn)
        image = turn.minimap_png or ""
        parent = cell.rpartition("/")[0]
        turn.minimap_png = join(parent, image) if _MINIMAP.fullmatch(image) else None
        return turn


def run_of(cell: str) -> str:
    """The name of the run's folder that holds this cell."""
    return "/".join(cell.split("/")[:-2])


def _within_run(cell: str) -> str:
    return "/".join(cell.split("/")[-2:])


def _waiting_row(name: str, cell: Cell) -> Row:
    repeat = cell.repeat if cell.repeat > 1 else None
    row = Row(name, cell.model, cell.pack, cell.level, cell.seed, cell.fog_mode, repeat)
    row.opponent, row.seat, row.outcome = cell.opponent, cell.seat or None, "waiting"
    return row


def _header(record: Path) -> Header | None:
    with suppress(FileNotFoundError):  # a `.partial` that has just been finished
        return read_header(record)
    return None
