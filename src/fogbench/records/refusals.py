"""Storing why a cell is left unscored for good, in a file beside the turns that were played."""

from pathlib import Path

from msgspec import Struct

from fogbench.records.cell import Fingerprint
from fogbench.records.files import FORMAT_VERSION, read_json, write_json
from fogbench.records.journal import in_place
from fogbench.records.reader import count_turns
from fogbench.records.stats import Failure


class Refusal(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    fingerprint: Fingerprint
    turn: int
    cause: str
    filtered: bool = True  # by a content filter; or else the game was no test of the model

    def failure(self) -> Failure:
        what = "refused" if self.filtered else "unscored"
        return Failure(error=f"{what} at turn {self.turn}: {self.cause}", refused=True)


def refusal_of(record: Path) -> Path:
    return record.with_name(f"{record.name}.refused")


def _next_turn(record: Path) -> int:
    return 1 + count_turns(in_place(record))


def write_refusal(
    record: Path, fingerprint: Fingerprint, cause: str, filtered: bool = True
) -> None:
    turn = _next_turn(record)
    refusal = Refusal(fingerprint=fingerprint, turn=turn, cause=cause, filtered=filtered)
    write_json(refusal_of(record), refusal)


def read_refusal(record: Path) -> Refusal | None:
    """None also if the turns that led to it are gone, since the game then goes another way."""
    if not refusal_of(record).exists():
        return None
    refusal = read_json(refusal_of(record), Refusal)
    return refusal if refusal.turn == _next_turn(record) else None
