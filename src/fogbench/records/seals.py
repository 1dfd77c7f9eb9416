"""What each record was when it was finished. Replay cannot tell whether a reply was edited."""

import hashlib
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from zlib_ng import zlib_ng

from fogbench.errors import InputError
from fogbench.records.cell import Cell, Work
from fogbench.records.files import FORMAT_VERSION, read_json, write_json
from fogbench.records.history import history_file
from fogbench.records.reader import raw_lines
from fogbench.records.run import HISTORY


class Seal(Struct, frozen=True):
    playing: str  # tells a record that was made again from one that was edited
    sha256: str
    turns: list[int]  # a CRC of each line of a cell's record, to say which one changed
    format_version: int = FORMAT_VERSION


def checksums(record: Path, work: Work) -> tuple[str, list[int]]:
    """A seal's `sha256` and `turns`, from one reading of the record."""
    whole, turns = hashlib.sha256(), []
    for text in raw_lines(record):
        whole.update(text)
        turns.append(zlib_ng.crc32(text.rstrip()))
    return whole.hexdigest(), turns if isinstance(work, Cell) else []


def _name(work: Work) -> str:
    return f"seals/{work.id}.json"


def seal_refused(folder: Path, work: Work, partial: Path) -> None:
    """Seal the turns that were played before a content filter ended the cell."""
    if partial.exists():
        seal = Seal("refused", *checksums(partial, work))
        write_json(folder / HISTORY / _name(work), seal, indent=0)


def read_seal(folder: Path, work: Work) -> Seal | None:
    with suppress(InputError):
        return read_json(history_file(folder, _name(work)), Seal)
    return None


def seal_once(folder: Path, work: Work, record: Path, playing: str) -> Seal:
    """Kept apart from the stats, so that rebuilding those never vouches for an edit."""
    seal = read_seal(folder, work)
    if seal is None or seal.playing != playing:
        seal = Seal(playing, *checksums(record, work))
        write_json(folder / HISTORY / _name(work), seal, indent=0)
    return seal
