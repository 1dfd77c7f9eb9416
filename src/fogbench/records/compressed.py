"""A compressed cell's bytes: a standard zstd file of the record, which also holds its minimaps.

The first frame is the record, with its size and checksum. The second is a skippable frame, which
other programs pass over. It holds zstd-compressed MessagePack: a map from each minimap's file name
to the PNG or, if a request has that PNG, to the start and length of its base64 in the record.
"""

import base64
import io
import re
import struct
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

import msgspec
import zstandard

from fogbench.records.archive_format import largest_size

MINIMAP = re.compile(r"turn_\d+\.png")
LONGER_THAN_A_LINE = 1 << 18

_LEVEL = 16  # 9 takes a fifth of the time for 5% more bytes, and 19 thrice as long for 1% fewer
_TUNING = {
    "window_log": 23,  # 8 MB, which reaches back to the last turn's request
    "enable_ldm": True,  # finds that request, so the other tables can be small
    "hash_log": 18,
    "chain_log": 19,
}
_SKIPPABLE, _LENGTH = b"\x5b\x2a\x4d\x18", struct.Struct("<I")
_STEP = 256  # bytes decoded at a time, which can grow to no more than 8 MB

_Index = dict[str, bytes | tuple[int, int]]


class Damaged(Exception):
    """The bytes are cut short, fail their checksum, grow too large, or go on after their end."""


def encode_cell(record: Path, minimaps: Mapping[str, bytes]) -> bytes:
    """A plain record and its minimaps, by file name, as a compressed cell."""
    index: _Index = dict(minimaps)
    size, start = record.stat().st_size, 0
    encoder, parts = _compressor(size).compressobj(size), []
    with record.open("rb", buffering=LONGER_THAN_A_LINE) as lines:
        for turn, line in enumerate(lines, 1):
            name = f"turn_{turn:03}.png"
            if (sent := base64.b64encode(minimaps.get(name, b""))) and (at := line.find(sent)) >= 0:
                index[name] = (start + at, len(sent))
            parts.append(encoder.compress(line))
            start += len(line)
    parts.append(encoder.flush())
    listed = msgspec.msgpack.encode(index)
    trailer = _compressor(len(listed)).compress(listed)
    return b"".join([*parts, _SKIPPABLE, _LENGTH.pack(len(trailer)), trailer])


def _compressor(size: int) -> zstandard.ZstdCompressor:
    parameters = zstandard.ZstdCompressionParameters.from_level(
        _LEVEL, source_size=size, write_checksum=True, **_TUNING
    )
    return zstandard.ZstdCompressor(compression_params=parameters)


def open_lines(encoded: bytes, start: int = 0) -> BinaryIO:
    """The record's bytes from `start` on. Raises `Damaged` unless all of them are sound."""
    reader = zstandard.ZstdDecompressor().stream_reader(encoded[: _end_of_record(encoded)])
    reader.seek(start)
    return io.BufferedReader(reader, LONGER_THAN_A_LINE)


@lru_cache(maxsize=2)  # a cell's minimaps are asked for one at a time
def decode_minimaps(encoded: bytes) -> Mapping[str, bytes]:
    """By file name. There are none if their frame is damaged, or `zstd` itself made the file."""
    try:
        trailer = encoded[_end_of_record(encoded) + len(_SKIPPABLE) + _LENGTH.size :]
        listed = b"".join(block for block, _ in _blocks(trailer))
        index = msgspec.msgpack.decode(listed, type=_Index)
        return dict(_resolved(index, encoded)) if all(map(MINIMAP.fullmatch, index)) else {}
    except (Damaged, msgspec.DecodeError, ValueError, OverflowError):
        return {}


def _resolved(index: _Index, encoded: bytes) -> Iterator[tuple[str, bytes]]:
    """Each minimap, in one pass over the record, so that none can share another's bytes."""
    yield from ((name, png) for name, png in index.items() if isinstance(png, bytes))
    places = sorted((place, name) for name, place in index.items() if isinstance(place, tuple))
    with zstandard.ZstdDecompressor().stream_reader(encoded) as reader:
        for (start, length), name in places:
            if not reader.tell() <= start < start + length <= largest_size(len(encoded)):
                raise Damaged
            reader.seek(start)
            yield name, base64.b64decode(reader.read(length), validate=True)


@lru_cache(maxsize=2)  # a match replays two records side by side
def _end_of_record(encoded: bytes) -> int:
    """Where the first frame ends. Nothing may follow that another program would read."""
    end = max(used for _, used in _blocks(encoded))
    head = encoded[end : end + len(_SKIPPABLE) + _LENGTH.size]
    skipped = int.from_bytes(head[len(_SKIPPABLE) :], "little")
    if not _SKIPPABLE.startswith(head[: len(_SKIPPABLE)]) or end + len(head) + skipped < len(
        encoded
    ):
        raise Damaged
    return end


def _blocks(encoded: bytes) -> Iterator[tuple[bytes, int]]:
    """What the first frame holds, a little at a time, and how much of `encoded` that has used."""
    decoder, room = zstandard.ZstdDecompressor().decompressobj(), largest_size(len(encoded))
    for start in range(0, len(encoded), _STEP):
        step = encoded[start : start + _STEP]
        try:
            block = decoder.decompress(step)
        except zstandard.ZstdError:
            break
        if (room := room - len(block)) < 0:
            break
        yield block, start + len(step) - len(decoder.unused_data)
        if decoder.eof:
            return
    raise Damaged
