"""Reading a record. Nothing else turns a record's path into bytes or lines."""

import io
import mmap
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from fogbench.records.compressed import LONGER_THAN_A_LINE, Damaged, decode_minimaps, open_lines
from fogbench.records.files import UNREADABLE, decode_stored
from fogbench.records.forms import is_compressed, stored_file
from fogbench.records.lines import Header

T = TypeVar("T")

_DAMAGE = b"{damaged}\n"  # it ends as a whole line does, so it is not taken for a torn write


def open_record(path: Path, start: int = 0) -> BinaryIO:
    """The record's plain bytes from `start` on, in whichever form it is stored.

    A damaged compressed record is given as one unreadable line, and so reads as other damage does.
    """
    try:
        return _open(stored_file(path), start)
    except FileNotFoundError:  # a build may have converted it just now
        return _open(stored_file(path), start)


def _open(file: Path, start: int) -> BinaryIO:
    if not is_compressed(file):
        lines = file.open("rb", buffering=LONGER_THAN_A_LINE)
        lines.seek(start)
        return lines
    try:
        return open_lines(file.read_bytes(), start)
    except Damaged:
        return io.BytesIO(_DAMAGE)


def compressed_minimaps(record: Path) -> Mapping[str, bytes]:
    """By file name. There are none if the record is plain, missing or damaged."""
    with suppress(FileNotFoundError):
        if is_compressed(file := stored_file(record)):
            return decode_minimaps(file.read_bytes())
    return {}


def compressed_minimap(png: Path) -> bytes | None:
    """The minimap that would be at this path, if its cell is compressed and holds it."""
    return compressed_minimaps(Path(f"{png.parent}.jsonl")).get(png.name)


def file_bytes(path: Path) -> bytes:
    """A file of a run, which may be a minimap within a compressed cell."""
    try:
        return path.read_bytes()
    except FileNotFoundError:
        if (png := compressed_minimap(path)) is None:
            raise
        return png


def record_bytes(path: Path) -> bytes:
    with open_record(path) as file:
        return file.read()


def raw_lines(path: Path) -> Iterator[bytes]:
    """Each line with its ending. A missing record has none."""
    with suppress(FileNotFoundError), open_record(path) as file:
        yield from file


def line_at(path: Path, offset: int) -> bytes:
    with open_record(path, offset) as file:
        return file.readline()


def every_line(path: Path, kind: type[T]) -> Iterator[tuple[T | None, bytes]]:
    """Each line, or None if it is torn or damaged, with its text."""
    decode = msgspec.json.Decoder(kind).decode
    for text in raw_lines(path):
        try:
            yield decode(text), text
        except UNREADABLE:
            yield None, text


def whole_lines(path: Path, kind: type[T]) -> Iterator[tuple[T, int]]:
    """Each line with the offset of its end, up to the first that is torn or damaged."""
    end = 0
    for line, text in every_line(path, kind):
        if line is None:
            return
        end += len(text)
        yield line, end


def count_turns(path: Path) -> int:
    """How many whole lines a cell's record begins with."""
    return sum(1 for _ in whole_lines(path, msgspec.Struct))


def damaged_line(path: Path, kind: type[T]) -> int | None:
    """The number of the first unreadable line, unless it is only a write that was cut short."""
    lines = every_line(path, kind)
    for number, (line, text) in enumerate(lines, 1):
        if line is None:
            was_finished = text.endswith((b"}\n", b"}\r\n"))
            return number if was_finished or any(rest.strip() for _, rest in lines) else None
    return None


class _FirstLine(msgspec.Struct):
    header: msgspec.Raw


class _LastLine(msgspec.Struct):
    terminal: msgspec.Raw


def read_header(path: Path) -> Header | None:
    """None if the file is missing, or has no first line of ours."""
    if not stored_file(path).is_file():
        return None
    for line, _ in whole_lines(path, _FirstLine):
        with suppress(*UNREADABLE):
            return decode_stored(line.header, Header, path)
        break
    return None


def holds(path: Path, wanted: Header) -> bool:
    """Whether the record is of this work under this fingerprint, in whichever format."""
    header = read_header(path)
    return bool(header and (header.cell, header.fingerprint) == (wanted.cell, wanted.fingerprint))


def read_terminal(path: Path, kind: type[T]) -> T | None:
    """None unless the record is complete. Only its last line is decoded."""
    if not (file := stored_file(path)).is_file() or not file.stat().st_size:
        return None
    last = _last_line(file)
    try:
        return msgspec.json.decode(msgspec.json.decode(last, type=_LastLine).terminal, type=kind)
    except UNREADABLE:
        return None


def _last_line(file: Path) -> bytes:
    with open_record(file) as lines:
        if is_compressed(file):
            return b"".join(deque((line for line in lines if not line.isspace()), maxlen=1))
        with mmap.mmap(lines.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return content[content.rfind(b"\n", 0, content.rfind(b"}")) + 1 :]


def is_complete(path: Path) -> bool:
    return read_terminal(path, msgspec.Raw) is not None
