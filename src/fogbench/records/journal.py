"""Writing a record: `.partial` while it grows, and whole lines only."""

import os
from itertools import islice
from pathlib import Path

import msgspec

from fogbench.errors import FogbenchError
from fogbench.records.forms import is_stored
from fogbench.records.reader import damaged_line, whole_lines


def turn_file_of(record: Path) -> Path:
    """Holds the calls of the turn that a user's agent, or a match, is in the middle of."""
    return record.with_name(f"{record.name}.turn")


def partial_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.partial")


def in_place(record: Path) -> Path:
    """The finished record if there is one, else its `.partial`, which may not exist either."""
    return record if is_stored(record) else partial_of(record)


def drop_torn_end(path: Path, kind: type) -> bool:
    """Make the file ready for its next line, losing no whole one. True if it was torn."""
    if number := damaged_line(path, kind):
        raise FogbenchError(f"{path}, line {number}: damaged")
    end = max((end for _, end in whole_lines(path, kind)), default=0)
    torn = end < path.stat().st_size
    cut_after(path, end)
    return torn


def append_line(path: Path, line: object, *, paid: bool) -> None:
    with path.open("ab") as file:
        file.write(msgspec.json.Encoder().encode_lines([line]))
        if paid:
            file.flush()
            os.fsync(file.fileno())


def keep_turns(path: Path, turns: int) -> None:
    """Cut a cell's record after so many lines."""
    lines = islice(whole_lines(path, msgspec.Struct), turns)
    cut_after(path, max((end for _, end in lines), default=0))


def cut_after(path: Path, end: int) -> None:
    """Keep the whole lines that end at `end`, so that the next can be appended."""
    with path.open("r+b") as file:
        file.truncate(end)
        if end:
            file.seek(end - 1)
            if file.read(1) != b"\n":
                file.write(b"\n")
