"""Each time that a model began a cell or task, and which of those times another run paid for.

A play is named by its first answered call, whose line holds the time to a tenth of a millisecond.
"""

import threading
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from msgspec import Raw, Struct

from fogbench.models.endpoint import Endpoint
from fogbench.models.faults import Cause
from fogbench.models.limits import Gate
from fogbench.records.cell import Work
from fogbench.records.files import FORMAT_VERSION, digest, read_json, write_atomically, write_json
from fogbench.records.forms import stored_file
from fogbench.records.history import history_file
from fogbench.records.journal import in_place, partial_of
from fogbench.records.reader import whole_lines
from fogbench.records.run import HISTORY, SET_ASIDE, Run
from fogbench.records.seals import read_seal


class _Plays(Struct):
    by_fingerprint: dict[str, list[str]] = {}
    format_version: int = FORMAT_VERSION


class _Timed(Struct):
    timing: Raw = Raw()
    call: "_Timed | None" = None  # in a decider's record


def play_in(record: Path) -> str | None:
    """The name of the play in this file. None until a call has been answered."""
    for line, _ in islice(whole_lines(record, _Timed), 2):
        if timing := (line.call or line).timing:
            return digest(timing)
    return None


def _path(folder: Path, work: Work) -> Path:
    return folder / HISTORY / "plays" / f"{work.id}.json"


def _read(folder: Path, work: Work) -> _Plays:
    return read_json(path, _Plays) if (path := _path(folder, work)).exists() else _Plays()


def plays_of(folder: Path, run: Run, work: Work) -> list[str]:
    """Those under today's fingerprint: under another, it was another game."""
    return _read(folder, work).by_fingerprint.get(digest(run.fingerprint(work)), [])


def _add(folder: Path, run: Run, work: Work, names: Iterable[str]) -> None:
    plays = _read(folder, work)
    known = plays.by_fingerprint.setdefault(digest(run.fingerprint(work)), [])
    if new := [name for name in names if name not in known]:
        known += new
        write_json(_path(folder, work), plays, indent=0)


def reused_marker(folder: Path, work: Work) -> Path:
    """Lists the plays that another run paid for. If it is empty, that may be true of any."""
    return folder / HISTORY / "reused" / work.id


def note_reuse(folder: Path, run: Run, work: Work, source: Path) -> None:
    """The other run's count comes too, or reuse would hide that a game was played again."""
    _add(folder, run, work, plays_of(source.parents[run.record_name(work).count("/")], run, work))
    marker = reused_marker(folder, work)
    earlier = marker.read_bytes() if marker.exists() else b""
    write_atomically(marker, earlier + f"{play_in(source)}\n".encode())


def was_reused(folder: Path, work_id: str, record: Path) -> bool:
    """Whether another run paid for this file."""
    marker = history_file(folder, f"reused/{work_id}")
    if not marker.exists():
        return False
    plays = marker.read_text().split()
    return not plays or play_in(record) in plays


def note_uncounted_play(folder: Path, run: Run, work: Work) -> None:
    """Of a record that 0.1.0 finished and the user then deleted, only the seal is left."""
    record = folder / run.record_name(work)
    traces = (stored_file(in_place(record)), _path(folder, work), folder / SET_ASIDE / work.id)
    if not any(path.exists() for path in traces) and (seal := read_seal(folder, work)):
        _add(folder, run, work, [seal.playing])


def play_noter(folder: Path, run: Run, works: Iterable[Work]) -> Callable[[], None]:
    """A function that notes the play in each work's record, once there is one. Thread-safe."""
    lock, unnoted = threading.Lock(), {work for work in works if not run.endpoint(work).is_program}

    def note() -> None:
        with lock:
            for work in list(unnoted):
                record = folder / run.record_name(work)
                if name := play_in(record) or play_in(partial_of(record)):
                    _add(folder, run, work, [name])
                    unnoted.remove(work)

    return note


class NotingGate(Gate):
    """Notes the play before each call, so that even one that is killed leaves its trace."""

    def __init__(self, gate: Gate, note: Callable[[], None]) -> None:
        super().__init__(gate.folder, gate.max_usd, gate._strict, gate._use)
        self._note = note

    def for_deciders(self) -> Gate:
        return NotingGate(super().for_deciders(), self._note)

    def admit(self, endpoint: Endpoint) -> frozenset[Cause]:
        self._note()
        return super().admit(endpoint)
