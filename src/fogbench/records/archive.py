"""A run's folder as one file, with no key in it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from fogbench.amounts import counted
from fogbench.errors import FogbenchError, InputError
from fogbench.models.keys import SHORTEST_SECRET, find_key
from fogbench.records.archive_format import (
    BLOCK,
    Contents,
    Entry,
    check_size,
    read_pieces,
    write_pieces,
)
from fogbench.records.files import FORMAT_VERSION
from fogbench.records.forms import is_compressed
from fogbench.records.reader import open_record
from fogbench.records.run import Run, read_run


def archive(folder: Path, out: Path) -> str:
    """Write the archive whole or not at all, and say what it holds."""
    keys = _keys(read_run(folder))
    _check_target(out, folder)
    paths = list(_walk(folder))
    key_files = [path for path in paths if _is_key_file(path)]
    entries = [_entry(path, folder) for path in paths if path not in key_files]
    contents = Contents(FORMAT_VERSION, len(entries), sum(entry.size or 0 for entry in entries))

    def pieces() -> Iterator[Contents | Entry | bytes]:
        yield contents
        for entry in entries:
            yield entry
            if entry.size is not None:
                yield from _blocks(folder / os.fsdecode(entry.path), entry.size, keys)

    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent, prefix=".") as scratch:
        draft = Path(scratch, "draft")
        with draft.open("wb") as file:
            write_pieces(file, pieces())
            file.flush()
            os.fsync(file.fileno())  # the run may be deleted next
        check_size(contents, draft.stat().st_size, folder)
        draft.replace(out)
    files = counted(sum(entry.size is not None for entry in entries), "file")
    sizes = f"{contents.size / 1e6:,.2f} MB in {out.stat().st_size / 1e6:,.2f} MB"
    notes = [f"Left out {path}, as such files hold keys." for path in key_files]
    return "\n".join([*notes, f"Wrote {files} to {out}: {sizes}"])


def _check_target(out: Path, folder: Path) -> None:
    if out.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{out}: inside the run; choose an --out outside {folder}")
    if out.exists() and not (out.is_file() and _may_replace(out)):
        raise InputError(f"{out}: already there, and not an archive; choose another --out")


def _may_replace(file: Path) -> bool:
    with suppress(InputError):
        return not file.stat().st_size or isinstance(next(read_pieces(file), None), Contents)
    return False


def _walk(folder: Path) -> Iterator[Path]:
    """In order of name, which puts a record just after its images."""
    for path in sorted(folder.iterdir()):
        if not _is_key_file(path) and (path.is_symlink() or not (path.is_file() or path.is_dir())):
            raise InputError(f"{path}: a link or special file; put a copy in its place, or move it")
        yield path
        if path.is_dir():
            yield from _walk(path)


def _is_key_file(path: Path) -> bool:
    return (path.name == ".env" or path.name.startswith(".env.")) and path.is_file()


def _entry(path: Path, folder: Path) -> Entry:
    found = path.stat()
    size = None if path.is_dir() else found.st_size
    return Entry(os.fsencode(path.relative_to(folder)), size, found.st_mtime_ns)


def _keys(run: Run) -> dict[bytes, str | None]:
    """Those of the run's keys that are set here, each with its variable."""
    keys = {}
    for endpoint in run.endpoints():
        with suppress(InputError):
            if (key := find_key(endpoint)) and len(key) >= SHORTEST_SECRET:
                keys[key.encode()] = endpoint.api_key_env
    return keys


def _blocks(path: Path, size: int, keys: dict[bytes, str | None]) -> Iterator[bytes]:
    """The file's bytes, provided that they hold no key and are as many as were listed."""
    if keys and is_compressed(path):
        with open_record(path) as lines:
            for _ in _without_keys(lines, path, keys):
                pass
    with path.open("rb") as file:
        yield from _without_keys(file, path, keys)
        if file.tell() != size:
            raise FogbenchError(f"{path}: changed while it was archived; wait for the run to stop")


def _without_keys(file: BinaryIO, path: Path, keys: dict[bytes, str | None]) -> Iterator[bytes]:
    before = b""
    while block := file.read(BLOCK):
        for key, variable in keys.items():
            if key in before[-len(key) :] + block:
                raise InputError(f"{path}: holds the key in {variable}; take it out first")
        yield block
        before = block
