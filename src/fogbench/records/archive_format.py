"""An archive's bytes: one xz stream of pieces, each a tag, a length and that many bytes.

`Contents` comes first, and then an `Entry` for each folder and file, a file's bytes following its
own. An image that a record holds as base64 is stored as the PNG itself, so that xz finds it to be
a repeat of the image's file.
"""

import base64
import lzma
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec import Struct

from fogbench.errors import InputError
from fogbench.records.files import UNREADABLE, decode_stored
from fogbench.records.images import split_at_pngs

BLOCK = 2**22  # the longest piece
MOST_ENTRIES = 5_000_000
MOST_GROWTH = 3_000  # times its own size, for an archive that unpacks to more than SMALL
SMALL = 10**9

_HEAD = struct.Struct(">cI")
_CONTENTS, _ENTRY, _PLAIN, _BASE64 = b"C", b"E", b"P", b"B"
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 3, "dict_size": 2**25}]


class Contents(Struct, frozen=True):
    format_version: int
    entries: int
    size: int  # of all the files, in bytes


class Entry(Struct, frozen=True):
    path: bytes  # within the run's folder
    size: int | None  # None for a folder
    mtime_ns: int  # Snakemake and the viewer compare files' times


def largest_size(packed: int) -> int:
    """The most bytes that a compressed file of this size may hold."""
    return max(SMALL, MOST_GROWTH * packed)


def check_size(contents: Contents, packed: int, path: Path) -> None:
    if contents.entries > MOST_ENTRIES:
        raise InputError(f"{path}: too large: it holds more than {MOST_ENTRIES:,} files")
    if contents.size > largest_size(packed):
        raise InputError(
            f"{path}: too large: it holds {contents.size:,} bytes, "
            f"more than {MOST_GROWTH:,} times its size as an archive"
        )


def write_pieces(file: BinaryIO, pieces: Iterator[Contents | Entry | bytes]) -> None:
    """No block of a file's bytes may be longer than BLOCK."""
    with lzma.open(file, "wb", filters=_FILTERS) as stream:
        for piece in pieces:
            for tag, data in _encoded(piece):
                stream.write(_HEAD.pack(tag, len(data)) + data)


def _encoded(piece: Contents | Entry | bytes) -> Iterator[tuple[bytes, bytes]]:
    if isinstance(piece, bytes):
        for text, png in split_at_pngs(piece):
            yield from ((tag, data) for tag, data in ((_PLAIN, text), (_BASE64, png)) if data)
    else:
        yield _ENTRY if isinstance(piece, Entry) else _CONTENTS, msgspec.json.encode(piece)


def read_pieces(path: Path) -> Iterator[Contents | Entry | bytes]:
    """What was written. Only reading to the end proves it whole, by xz's checksum."""
    try:
        with lzma.open(path, format=lzma.FORMAT_XZ) as stream:
            while head := stream.read(_HEAD.size):
                tag, length = _HEAD.unpack(head)
                if not 0 < length <= BLOCK:
                    raise damaged(path)
                yield _decoded(tag, stream.read(length), path)
    except (lzma.LZMAError, EOFError, struct.error, *UNREADABLE):
        raise damaged(path) from None


def _decoded(tag: bytes, data: bytes, path: Path) -> Contents | Entry | bytes:
    if tag == _CONTENTS:
        return decode_stored(data, Contents, path)
    if tag == _ENTRY:
        return msgspec.json.decode(data, type=Entry)
    if tag not in (_PLAIN, _BASE64):
        raise damaged(path)
    return data if tag == _PLAIN else base64.b64encode(data)


def damaged(path: Path) -> InputError:
    return InputError(f"{path}: damaged, or not made by `fogbench archive`")
