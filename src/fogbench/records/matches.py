"""Keeping the records of a game's seats in step: neither can go on without the other's turns."""

from collections.abc import Mapping
from functools import partial
from itertools import islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from fogbench.errors import FogbenchError
from fogbench.models.messages import Json
from fogbench.records.calls import Journal
from fogbench.records.cell import Cell, Work
from fogbench.records.compression import store_cell
from fogbench.records.files import write_atomically
from fogbench.records.journal import in_place, partial_of, turn_file_of
from fogbench.records.lines import Call, Header, Line
from fogbench.records.reader import count_turns, raw_lines
from fogbench.records.refusals import refusal_of
from fogbench.records.run import Run
from fogbench.records.store import HELD, OPEN, CellStatus, set_aside

OTHER_SEAT_GONE = "the other seat's record is missing, damaged or cut short"


def match_statuses(
    folder: Path, run: Run, cell: Cell, alone: Mapping[Work, CellStatus]
) -> dict[Work, CellStatus]:
    """The status of each seat of a match, from what each one's own files say."""
    own: dict[Work, CellStatus] = {seat: alone[seat] for seat in cell.seats}
    if all(status.state == "done" for status in own.values()):
        return own
    paid = [seat for seat in cell.seats if not run.endpoint(seat).is_program]
    if len({source and source.parents[1] for source in (own[seat].source for seat in paid)}) > 1:
        own |= {seat: OPEN for seat in paid if own[seat].source}  # half a match is no use
    records = {seat: folder / run.record_name(seat) for seat in cell.seats}

    def status(seat: Cell) -> CellStatus:
        mine, other = own[seat], seat.other_seat
        if mine.state == "stale" or mine.source:
            return mine
        if not own[other].needs_calls:
            return HELD if mine.state == "done" else mine
        if seat in paid and other in paid:
            ahead, behind = (count_turns(in_place(records[each])) for each in (seat, other))
            if ahead > behind + 1 or (ahead and own[other].state == "stale"):
                return CellStatus("stale", reason=OTHER_SEAT_GONE)
        elif seat in paid and not (mine.needs_calls or refusal_of(records[seat]).exists()):
            return HELD
        return replace(OPEN, afresh=mine.afresh)

    return {seat: status(seat) for seat in cell.seats}


def line_up(folder: Path, run: Run, cell: Cell) -> int:
    """Cut the seats' records to the turns that can be replayed, and say how many those are.

    A program starts again, which is free. A seat that is one turn ahead keeps that turn's calls.
    """
    records, turns = {seat: folder / run.record_name(seat) for seat in cell.seats}, {}
    for seat, record in records.items():
        refusal_of(record).unlink(missing_ok=True)  # the other seat's is gone, to ask again
        store_cell(record, compress=False)  # it is about to be cut, or replayed in place
        if run.endpoint(seat).is_program:
            record.unlink(missing_ok=True)
            partial_of(record).unlink(missing_ok=True)
        else:
            turns[seat] = count_turns(in_place(record))
    common = min(turns.values(), default=0)
    for seat in (seat for seat in turns if turns[seat] > common):
        record, header = records[seat], run.header(seat)
        *kept, following = islice(raw_lines(in_place(record)), common + 1)
        if turns[seat] > common + 1:
            if not (run.endpoint(seat).is_free or run.settings["rebuild_stale"]):
                raise FogbenchError(f"{OTHER_SEAT_GONE}; set `rebuild_stale: true` to buy it again")
            set_aside(folder, seat, record, header)
        _journal_calls(turn_file_of(record), header, msgspec.json.decode(following, type=Line))
        write_atomically(partial_of(record), b"".join(kept), durable=True)
        record.unlink(missing_ok=True)
    return common


def _journal_calls(path: Path, header: Header, line: Line) -> None:
    journal = Journal(path)
    journal.begin(header)
    for call in line.model_calls():
        plain = msgspec.to_builtins(call)
        journal.once(call.key, partial(msgspec.convert, plain, Call[Json]))
