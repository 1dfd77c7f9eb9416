"""The one way in which the viewer reaches a file, so that it can reach none outside the run."""

import os
import stat
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from fogbench.records.files import UNREADABLE
from fogbench.records.forms import form_names, stored_name
from fogbench.records.reader import compressed_minimap

T = TypeVar("T")


class Folder:
    """Names are relative, with `/`. No symlink is followed. Make a new one for each request."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._is_plain = cache(self._has_no_detour)

    def _has_no_detour(self, name: str) -> bool:
        path = f"{self.root}/{name}".removesuffix("/")
        return os.path.realpath(path) == path

    def stat(self, name: str) -> os.stat_result | None:
        """None unless this is an ordinary file within the folder."""
        try:
            found = os.lstat(f"{self.root}/{name}")
        except (OSError, ValueError):
            return None
        plain = stat.S_ISREG(found.st_mode) and self._is_plain(name.rpartition("/")[0])
        return found if plain else None

    def read(self, name: str) -> bytes:
        """Empty if there is no such file."""
        if not self.stat(name):
            return b""
        with open(f"{self.root}/{name}", "rb") as file:  # noqa: PTH123 - a list reads thousands
            return file.read()

    def record(self, name: str) -> tuple[str, os.stat_result | None]:
        """The name and `stat` of the file that holds a finished record, in either form."""
        if os.path.lexists(f"{self.root}/{form_names(name)[1]}"):
            name = stored_name(self.root, name)
        return name, self.stat(name)

    def minimap(self, name: str) -> bytes:
        """From its own file, or else from its compressed cell. Empty if neither has it."""
        if self.stat(name) or not self.record(f"{name.rpartition('/')[0]}.jsonl")[1]:
            return self.read(name)
        return compressed_minimap(self.root / name) or b""

    def json(self, name: str, kind: type[T]) -> T | None:
        """None if the file is missing or is not of this kind."""
        try:
            return msgspec.json.decode(self.read(name), type=kind)
        except UNREADABLE:
            return None

    def entries(self, name: str) -> list[os.DirEntry[str]]:
        with os.scandir(self.root / name) as entries:
            return list(entries)


def join(*parts: str) -> str:
    """A name from its parts, where the root is the empty name."""
    return "/".join(filter(None, parts))
