"""The pack files that a run can name by id. Each is parsed only when needed, and only once."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from fogbench.errors import InputError
from fogbench.packs.loader import Pack, load_pack
from fogbench.userfiles.text import read_bytes

SUFFIXES = (".yaml", ".yml")


def pack_files(folder: Path) -> list[Path]:
    """The packs in a folder and below it, leaving out drafts, templates and hidden files."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder of packs")
    return [
        path.resolve()
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in SUFFIXES
        and not any(p.startswith(("_", ".", "TEMPLATE")) for p in path.relative_to(folder).parts)
        and not path.is_dir()
    ]


class Library:
    def __init__(
        self,
        home: Path,
        pack_dirs: Sequence[Path],
        generated: Sequence[Pack] = (),
        arenas: Path | None = None,
    ) -> None:
        self._folders = pack_dirs
        own = pack_files(home) if home.is_dir() else []
        added = (path for folder in self._folders for path in pack_files(folder))
        self.files = list(dict.fromkeys([*own, *added]))
        self.arenas = pack_files(arenas) if arenas else []  # found by id, but not among `files`
        self._loaded: dict[Path, Pack | InputError] = {pack.path: pack for pack in generated}
        self.generated = {pack.id: pack.path for pack in generated}  # not among `files`

    def load(self, path: Path) -> Pack | InputError:
        """The pack in any file, or why there is none."""
        if path not in self._loaded:
            try:
                self._loaded[path] = load_pack(path, self._folders)
            except InputError as error:
                self._loaded[path] = error
        return self._loaded[path]

    def id_of(self, path: Path) -> str:
        """The id of the pack in a file, or the file's stem if it cannot be read."""
        pack = self.load(path)
        return pack.id if isinstance(pack, Pack) else path.stem.lower()

    def ids(self) -> set[str]:
        return {self.id_of(path) for path in (*self.files, *self.arenas)} | self.generated.keys()

    def find(self, pack_id: str) -> list[Path]:
        """Every file with this id. Only those that mention it are parsed."""
        if pack_id in self.generated:
            return [self.generated[pack_id]]
        needle = pack_id.encode(errors="replace")
        found = [
            path
            for path, content in self._contents.items()
            if (needle in content or path.stem.lower() == pack_id) and self.id_of(path) == pack_id
        ]
        active = [path for path in found if not getattr(self.load(path), "quarantined", False)]
        return active or found

    @cached_property
    def _contents(self) -> dict[Path, bytes]:
        contents = dict.fromkeys([*self.files, *self.arenas], b"")
        for path in contents:
            with suppress(InputError):  # `load` reports it, if the file is ever asked for
                contents[path] = read_bytes(path).lower()
        return contents
