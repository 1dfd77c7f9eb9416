"""Writing whole files, reading stored ones, and naming content."""

import hashlib
import os
import threading
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

import msgspec

from fogbench.errors import InputError

FORMAT_VERSION = 2
DRAFTS = ".*-*.tmp"  # what `write_atomically` leaves if it is killed
UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError)

T = TypeVar("T")


def write_atomically(
    path: Path, content: bytes | Iterable[bytes], *, durable: bool = False
) -> None:
    """Readers see the old file or the new one, even if this process is killed.

    `durable` has the new one on the disk first, for when the old is the only other copy.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        with draft.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    """Have a new file's name on the disk, before the only other copy is removed."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems cannot
            os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_json(path: Path, value: object, indent: int = 2) -> None:
    write_atomically(path, msgspec.json.format(msgspec.json.encode(value), indent=indent) + b"\n")


class _Versioned(msgspec.Struct):
    format_version: int = FORMAT_VERSION


def check_version(version: int, path: Path) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path}: stored in format {version}, and this fogbench reads up to "
            f"{FORMAT_VERSION}; upgrade fogbench"
        )


def decode_stored(content: bytes | msgspec.Raw, kind: type[T], path: Path) -> T:
    """The version is read first, since a later one may look different."""
    check_version(msgspec.json.decode(content, type=_Versioned).format_version, path)
    return msgspec.json.decode(content, type=kind)


def read_json(path: Path, kind: type[T]) -> T:
    """A JSON object that fogbench stored."""
    try:
        return decode_stored(path.read_bytes(), kind, path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UNREADABLE as error:
        raise InputError(f"{path}: damaged: {error}") from None


def digest(*values: object) -> str:
    """A short name for some content."""
    return hashlib.sha256(msgspec.json.encode(values, order="sorted")).hexdigest()[:16]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
