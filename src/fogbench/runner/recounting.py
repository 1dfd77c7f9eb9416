"""Putting back in the ledger the calls that the records hold and it has lost."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Raw, Struct

from fogbench.errors import InputError
from fogbench.models import ledger
from fogbench.models.endpoint import Endpoint, Usage
from fogbench.records.cell import Cell, Work
from fogbench.records.files import digest
from fogbench.records.forms import form_names, plain_name
from fogbench.records.history import sync_ledger
from fogbench.records.journal import in_place, turn_file_of
from fogbench.records.plays import was_reused
from fogbench.records.reader import every_line, read_header, read_terminal
from fogbench.records.run import JEVSPATIAL, SET_ASIDE, STATE, Run, read_run, work_of
from fogbench.records.store import ASIDE_RECORD, CellStatus

_RECORDS = (
    *("*/*.jsonl", "*/*.jsonl.partial", "*/*.jsonl.turn", f"{SET_ASIDE}/*/*.turn"),
    *(f"{JEVSPATIAL}/*/*.calls", f"{JEVSPATIAL}/*/*.calls.partial"),
    f"{SET_ASIDE}/*/*/{ASIDE_RECORD}",
)


class _Reply(Struct):
    usage: Usage | None
    raw: Raw


class _Call(Struct):
    usage: Usage | None
    request: Raw
    response: Raw
    timing: Raw
    refused: str = ""


class _Line(Struct):
    """Of a cell's record, or of a decider's."""

    earlier_calls: list[_Call] = []
    model_request: Raw = Raw()
    model_response: _Reply | None = None
    timing: Raw = Raw()
    call: _Call | None = None


def restore_ledger(folder: Path, run: Run, standings: Mapping[Work, CellStatus]) -> None:
    """From its copy, then from the records. Finished ones are read only if it is still short."""
    whole = sync_ledger(folder)
    short = _is_short(folder, run, standings)
    if whole and not short:
        return
    done = {folder / run.record_name(w) for w, each in standings.items() if each.state == "done"}
    records = {path for pattern in _RECORDS for path in _records(folder, pattern)}
    held = _answered(folder)
    for endpoint, call in _bought(folder, run, records if short else records - done):
        if held[endpoint.name, call.usage]:
            held[endpoint.name, call.usage] -= 1
        else:
            used = call.usage or ledger.guess(bytes(call.request), reply=bytes(call.response))
            ledger.record(folder / STATE, endpoint, used, answered=True)
    sync_ledger(folder)


def _records(folder: Path, pattern: str) -> Iterator[Path]:
    """Those that match in either form, by their plain names."""
    found = (path for form in form_names(pattern) for path in folder.glob(form))
    return (path.with_name(plain_name(path.name)) for path in found)


def _is_short(folder: Path, run: Run, standings: Mapping[Work, CellStatus]) -> bool:
    needed: Counter[str] = Counter()
    for work, standing in standings.items():
        if (endpoint := run.endpoint(work)).base_url:
            record = in_place(folder / run.record_name(work))
            unfinished = (record, turn_file_of(folder / run.record_name(work)))
            calls = standing.stats.calls if standing.stats else sum(map(_count, unfinished))
            if calls and not was_reused(folder, work.id, record):
                needed[endpoint.name] += calls
    spent = ledger.spend(folder / STATE)
    return any(calls > spent.get(name, ledger.Spend()).calls for name, calls in needed.items())


def _count(record: Path) -> int:
    match read_terminal(record, dict[str, Any]):
        case {"calls": int(calls)} | {"manifest": {"agent_stats": {"model_calls": int(calls)}}}:
            return calls
    return sum(1 for _ in _calls(record))


def _answered(folder: Path) -> Counter[tuple[str, Usage | None]]:
    with suppress(FileNotFoundError), (folder / STATE / ledger.LEDGER).open("rb") as file:
        return Counter((each.model, each.usage) for each in ledger.entries(file) if each.answered)
    return Counter()


def _bought(folder: Path, run: Run, records: set[Path]) -> Iterator[tuple[Endpoint, _Call]]:
    """A model that has just left the run is priced as the run's stored file has it."""
    models, deciders = run.models, run.deciders
    with suppress(InputError):
        stored = read_run(folder)
        models, deciders = stored.models | models, stored.deciders | deciders
    seen = set()  # a call that was carried over, or kept from a damaged record, is in two files
    for record in sorted(records):
        if header := read_header(record):
            work = work_of(header)
            endpoint = (models if isinstance(work, Cell) else deciders).get(work.model)
            if endpoint and endpoint.base_url and not was_reused(folder, work.id, record):
                for call in _calls(record):
                    if (name := digest(work, call.request, call.timing)) not in seen:
                        seen.add(name)
                        yield endpoint, call


def _calls(record: Path) -> Iterator[_Call]:
    for line, _ in every_line(record, _Line):
        if line:
            calls = [*line.earlier_calls, line.call]
            if (reply := line.model_response) and bytes(line.model_request) != b"null":
                calls.append(_Call(reply.usage, line.model_request, reply.raw, line.timing))
            yield from (call for call in calls if call and not call.refused)
