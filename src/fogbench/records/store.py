"""Paid records are kept: resumed if current, set aside if stale, taken back if current again."""

import itertools
import logging
import shutil
from pathlib import Path
from typing import Literal

from msgspec import UNSET, Raw, Struct, UnsetType

from fogbench.errors import FogbenchError
from fogbench.records.cell import Cell, Fingerprint, Work
from fogbench.records.compression import store_cell
from fogbench.records.files import digest, write_atomically
from fogbench.records.forms import is_stored, move_record, stored_file
from fogbench.records.history import history_file
from fogbench.records.journal import drop_torn_end, in_place, partial_of, turn_file_of
from fogbench.records.lines import Header, Line
from fogbench.records.plays import note_reuse
from fogbench.records.reader import (
    damaged_line,
    every_line,
    holds,
    is_complete,
    read_header,
    record_bytes,
)
from fogbench.records.refusals import read_refusal, refusal_of
from fogbench.records.run import SET_ASIDE, Run, work_of
from fogbench.records.seals import seal_refused
from fogbench.records.stats import Stats

log = logging.getLogger(__name__)

ASIDE_RECORD = "record.stale"
ASIDE_IMAGES = "images"


class CellStatus(Struct, frozen=True, gc=False):
    """One of: `done`; `held`, paid for but not yet in place; `stale`; and `open`, to be played."""

    state: Literal["done", "held", "stale", "open"]
    stats: Stats | None = None  # of a cell that is done
    source: Path | None = None  # another run's record to copy, or its folder to carry calls from
    reason: str = ""  # when stale
    afresh: bool = False  # its record was deleted, so another run's copy will not do

    @property
    def needs_calls(self) -> bool:
        return self.state in ("open", "stale")


OPEN, HELD = CellStatus("open"), CellStatus("held")
REFUSED = CellStatus(
    "held", reason="refused"
)  # by a content filter, which is as final as an ending


class _TaskLine(Struct):
    terminal: Raw | UnsetType = UNSET


def _line_kind(header: Header) -> type[Line | _TaskLine]:
    return Line if isinstance(header.cell, Cell) else _TaskLine


def inspect_record(record: Path, wanted: Header) -> CellStatus:
    found = _inspect_lines(record, wanted)
    if found != OPEN or not (refusal := read_refusal(record)):
        return found
    if refusal.fingerprint == wanted.fingerprint:
        return REFUSED
    return CellStatus("stale", reason=wanted.fingerprint.changes_from(refusal.fingerprint))


def _inspect_lines(record: Path, wanted: Header) -> CellStatus:
    """Only the ends of a finished cell are read: its stats need no more, and a run has many."""
    path = in_place(record)
    if not is_stored(path):
        return OPEN
    header = read_header(path)
    if header and (header.cell, header.fingerprint) != (wanted.cell, wanted.fingerprint):
        return CellStatus("stale", reason=wanted.fingerprint.changes_from(header.fingerprint))
    complete = header and is_complete(path)
    if complete and path == record and isinstance(wanted.cell, Cell):
        return HELD
    if number := damaged_line(path, _line_kind(wanted)):
        return CellStatus("stale", reason=f"line {number} of its record is damaged")
    if not header and path == record and stored_file(path).stat().st_size:
        return CellStatus("stale", reason="its record is unreadable")
    return HELD if complete else OPEN


def set_aside_record(folder: Path, work: Work, fingerprint: Fingerprint) -> Path:
    return folder / SET_ASIDE / work.id / digest(fingerprint) / ASIDE_RECORD


def swap_turn_file(folder: Path, record: Path, wanted: Header) -> None:
    """Set aside the calls of an unfinished turn if they are stale, and take back any current."""
    work, path = work_of(wanted), turn_file_of(record)

    def aside(header: Header) -> Path:
        return turn_file_of(set_aside_record(folder, work, header.fingerprint).parent)

    if (header := read_header(path)) and not holds(path, wanted):
        aside(header).parent.mkdir(parents=True, exist_ok=True)
        path.replace(aside(header))
    if aside(wanted).exists():
        aside(wanted).replace(path)


def afresh_marker(folder: Path, work: Work) -> Path:
    """Remembers that the user deleted this record, until a new one is finished."""
    return history_file(folder, f"afresh/{work.id}")


def make_ready(folder: Path, run: Run, work: Work, source: Path | None) -> Path:
    """Give the record's path. If that is stored it is finished; if not, any `.partial` is sound.

    The caller holds the work's lock. The plan may be old by now, so the disk is checked again.
    """
    record, wanted = folder / run.record_name(work), run.header(work)
    found = inspect_record(record, wanted)
    if found in (HELD, REFUSED):
        return record
    record.parent.mkdir(parents=True, exist_ok=True)
    earlier = set_aside_record(folder, work, wanted.fingerprint)
    if inspect_record(earlier, wanted) == REFUSED:
        set_aside(folder, work, record, wanted)
        _move_back(earlier, partial_of(record), record)
        seal_refused(folder, work, partial_of(record))
        return record
    finished = earlier if inspect_record(earlier, wanted) == HELD else source
    if finished:
        _check_copy(finished, wanted)
        set_aside(folder, work, record, wanted)
        if finished != earlier:
            note_reuse(folder, run, work, finished)
        _take(finished, record, move=finished == earlier)
        return record
    if found.state == "stale":
        if not (run.endpoint(work).is_free or run.settings["rebuild_stale"]):
            raise FogbenchError(f"{found.reason}; set `rebuild_stale: true` to buy it again")
        sound = _sound_part(in_place(record), wanted)
        set_aside(folder, work, record, wanted)
        if sound:
            write_atomically(partial_of(record), sound)
    refusal_of(record).unlink(missing_ok=True)  # the turns that led to it are gone
    if is_stored(record):
        log.warning("the finished record has been cut short; playing what it lacks")
        store_cell(record, compress=False)
        record.replace(partial_of(record))
    if not partial_of(record).exists() and is_stored(earlier):
        _take(earlier, record, move=True)
    if partial_of(record).exists() and drop_torn_end(partial_of(record), _line_kind(wanted)):
        log.warning("dropped a torn last line")
    return record


def _check_copy(path: Path, wanted: Header) -> None:
    """Work that the preview showed as paid for must never turn into calls."""
    if inspect_record(path, wanted) != HELD:
        raise FogbenchError(f"{path}: it changed after this run was planned")
    if number := damaged_line(path, _line_kind(wanted)):
        raise FogbenchError(
            f"{stored_file(path)}, line {number}: damaged; "
            "restore it, or move it away to buy that work again"
        )


def _take(path: Path, record: Path, *, move: bool) -> None:
    """It arrives unfinished, so that replay checks it and restores its images."""
    write_atomically(partial_of(record), record_bytes(path), durable=move)
    if move:
        shutil.rmtree(path.parent)
        log.info("took back the record that had been set aside")
    else:
        log.info("reused %s", path)


def take_back(folder: Path, run: Run, work: Work, aside: Path) -> None:
    """Put a finished record that was set aside in its place, setting aside whatever is there."""
    record = folder / run.record_name(work)
    set_aside(folder, work, record, run.header(work))
    _move_back(aside, record, record)


def _move_back(aside: Path, to: Path, record: Path) -> None:
    """With its images, since nothing will replay it."""
    shutil.rmtree(record.with_suffix(""), ignore_errors=True)
    if aside.with_name(ASIDE_IMAGES).exists():
        aside.with_name(ASIDE_IMAGES).replace(record.with_suffix(""))
    move_record(aside, to)
    if refusal_of(aside).exists():
        refusal_of(aside).replace(refusal_of(record))
    shutil.rmtree(aside.parent)


def _sound_part(path: Path, wanted: Header) -> bytes:
    """What a damaged record is still good for: turns up to the damage, or every whole call."""
    if not holds(path, wanted):
        return b""
    lines = every_line(path, _line_kind(wanted))
    if isinstance(wanted.cell, Cell):
        lines = itertools.takewhile(lambda each: each[0] is not None, lines)
    return b"".join(text for line, text in lines if line and line.terminal is UNSET)


def set_aside(folder: Path, work: Work, record: Path, wanted: Header) -> None:
    """Under its fingerprint, where undoing the change finds it, if that is why it has to go."""
    path, refusal = in_place(record), read_refusal(record)
    if not (is_stored(path) or refusal):
        return
    header = read_header(path) or (refusal and Header(wanted.cell, refusal.fingerprint))
    first = folder / SET_ASIDE / work.id / "replaced"
    if header and header.cell == wanted.cell and header.fingerprint != wanted.fingerprint:
        first = set_aside_record(folder, work, header.fingerprint).parent
    names = itertools.chain([first], (Path(f"{first}-{n}") for n in itertools.count(2)))
    aside = next(name for name in names if not is_stored(name / ASIDE_RECORD))
    aside.mkdir(parents=True, exist_ok=True)
    move_record(path, aside / ASIDE_RECORD)
    if refusal:
        refusal_of(record).replace(refusal_of(aside / ASIDE_RECORD))
    if record.with_suffix("").is_dir():
        shutil.rmtree(aside / ASIDE_IMAGES, ignore_errors=True)
        record.with_suffix("").replace(aside / ASIDE_IMAGES)
    log.info("set the old record aside in %s", aside.relative_to(folder))
