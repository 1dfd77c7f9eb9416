"""Changing a finished cell between its plain and compressed forms, safely at any instant.

The new form is whole and on the disk before any of the old one is removed.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from itertools import zip_longest
from pathlib import Path

from fogbench.errors import FogbenchError
from fogbench.records.compressed import MINIMAP, Damaged, decode_minimaps, encode_cell, open_lines
from fogbench.records.files import DRAFTS, sync_folder, write_atomically
from fogbench.records.forms import compressed_of, is_sound
from fogbench.records.reader import compressed_minimaps, is_complete, raw_lines

removing_old_form = ContextVar("removing_old_form", default=False)  # which loses no record


def is_in_form(record: Path, *, compress: bool) -> bool:
    """Whether nothing is left of the other form, but for a folder with the user's own files."""
    if not compress:
        return not compressed_of(record).exists()
    images = record.with_suffix("")
    is_users = set(images.glob("*")).difference(images.glob(DRAFTS)) and not _loose_minimaps(record)
    return not record.exists() and (bool(is_users) or not images.exists())


def store_cell(record: Path, *, compress: bool) -> None:
    """Put a cell in the form asked for, and in no other. A damaged one is left as it is."""
    if is_in_form(record, compress=compress):
        return
    _make_plain(record)  # also the way on from a conversion that was stopped
    if compress and record.exists() and is_complete(record):
        _compress(record)


def _make_plain(record: Path) -> None:
    compressed = compressed_of(record)
    if is_sound(compressed):
        _check_plain_copy(record)
        for name, png in compressed_minimaps(compressed).items():
            write_atomically(record.with_suffix("") / name, png, durable=True)
        _write_form(record, raw_lines(compressed), old=compressed)
        _remove(compressed)
    elif compressed.exists() and record.exists():
        if not is_complete(record):
            raise FogbenchError(f"{compressed} is damaged, and so is {record.name}; move one away")
        _remove(compressed)


def _check_plain_copy(record: Path) -> None:
    """Any plain file beside the compressed one must hold nothing that the other lacks."""
    compressed = compressed_of(record)
    with suppress(FileNotFoundError), record.open("rb") as plain:
        lines = raw_lines(compressed)
        if not all(next(lines, b"").startswith(line) for line in plain):
            raise FogbenchError(f"{record} differs from {compressed.name}; move one of them away")


def _loose_minimaps(record: Path) -> list[Path]:
    pngs = (png for png in record.with_suffix("").glob("*") if MINIMAP.fullmatch(png.name))
    return sorted(png for png in pngs if not png.is_symlink())


def _compress(record: Path) -> None:
    pngs = _loose_minimaps(record)
    minimaps = {png.name: png.read_bytes() for png in pngs}
    encoded = encode_cell(record, minimaps)
    if not _gives_back(encoded, record, minimaps):
        raise FogbenchError(f"{record}: compressing would change it; set `compress: false`")
    _write_form(compressed_of(record), [encoded], old=record)
    for file in (record, *pngs, *record.with_suffix("").glob(DRAFTS)):
        _remove(file)
    with suppress(OSError):  # not there, or it holds a file of the user's
        record.with_suffix("").rmdir()


def _gives_back(encoded: bytes, record: Path, minimaps: Mapping[str, bytes]) -> bool:
    with suppress(Damaged), open_lines(encoded) as lines, record.open("rb") as plain:
        same = all(one == other for one, other in zip_longest(lines, plain))
        return same and decode_minimaps(encoded) == minimaps
    return False


def _write_form(new: Path, content: Iterable[bytes], old: Path) -> None:
    """It keeps the old form's time, which Snakemake and the viewer compare with others."""
    before = old.stat()
    write_atomically(new, content, durable=True)
    os.utime(new, ns=(before.st_atime_ns, before.st_mtime_ns))
    sync_folder(new.parent)


def _remove(old_form: Path) -> None:
    token = removing_old_form.set(True)
    try:
        old_form.unlink()
    finally:
        removing_old_form.reset(token)
