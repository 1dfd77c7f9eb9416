"""Which packs and levels a run asks for."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from fogbench.errors import InputError, unknown
from fogbench.packs.level import LEVELS, RUNGS, Level, Skipped
from fogbench.packs.library import SUFFIXES, Library, pack_files
from fogbench.packs.loader import Pack
from fogbench.packs.schema import PACK_ID
from fogbench.userfiles.text import as_path, read_text
from fogbench.userfiles.validation import under

_ALL = (*LEVELS, *RUNGS)


class Selection(Struct, frozen=True):
    levels: list[tuple[Pack, Level]]  # by id, then from easy to hard
    skipped: list[Skipped]
    warnings: list[str]


def select(
    packs: Sequence[str],
    levels: Sequence[str],
    pack_dirs: Sequence[Path],
    exclude: Sequence[str],
    home: Path,
    generated: Sequence[Pack] = (),
    arenas: Path | None = None,
) -> Selection:
    """The playable levels asked for. A fault is an error in a pack named, a skip in a folder's.

    Each `Fault` has the setting to blame as its place.
    """
    with under("levels"):
        wanted = {_level_name(name) for name in levels}
    for kind in (LEVELS, RUNGS):  # a pack is played whole if `levels` names none of its kind
        wanted |= set() if wanted & set(kind) else set(kind)
    with under("pack_dirs"):
        library = Library(home, pack_dirs, generated, arenas)
    with under("packs"):
        named, swept = _gather(packs, library)
    with under("exclude"):
        dropped = _exclusions(exclude, library, [*named, *swept])
    with under("packs"):
        return _playable(library, named, swept, wanted, dropped)


def _playable(
    library: Library,
    named: Sequence[Path],
    swept: Sequence[Path],
    wanted: set[str],
    dropped: set[tuple[str | None, str]],
) -> Selection:
    skipped: list[Skipped] = []
    errors: list[str] = []
    chosen: list[Pack] = []
    for path in dict.fromkeys([*named, *swept]):
        pack = library.load(path)
        own = wanted.intersection(RUNGS if path in library.generated.values() else LEVELS)
        if isinstance(pack, Pack) and pack.only_level:
            own = {pack.only_level}
        if all((library.id_of(path), name) in dropped for name in own):
            continue
        if isinstance(pack, InputError):
            if path in named:
                errors.append(str(pack))
            skipped.append(Skipped(path.stem, None, str(pack)))
        elif pack.quarantined and path not in named:
            skipped.append(Skipped(pack.id, None, "quarantined"))
        else:
            chosen.append(pack)
    _refuse_twins(chosen)

    playable: list[tuple[Pack, Level]] = []
    warnings: list[str] = []
    for pack in sorted(chosen, key=lambda pack: pack.id):
        asked = {pack.only_level} if pack.only_level else wanted
        names = [n for n in _ALL if n in asked and not dropped & {(pack.id, n), (None, n)}]
        playable += [(pack, pack.levels[name]) for name in names if name in pack.levels]
        for name in (name for name in names if name in pack.problems):
            if pack.path in named:
                errors.append(f"{pack.id}:{name}: {pack.problems[name]}")
            skipped.append(Skipped(pack.id, name, pack.problems[name]))
        if names:
            warnings += pack.warnings
            if pack.quarantined:
                warnings.append(f"{pack.path}: quarantined, but played since it was asked for")
    if errors:
        raise InputError(_listing("these cannot be played; mend or `exclude` them:", errors))
    if not playable:
        causes = [f"{skip.pack}: {skip.cause}" for skip in skipped]
        raise InputError(_listing("`packs`, `levels` and `exclude` leave nothing to play", causes))
    return Selection(playable, skipped, warnings)


def _listing(heading: str, lines: Sequence[str]) -> str:
    return "\n  ".join([heading, *lines])


def _level_name(written: str) -> str:
    if (name := written.strip().lower()) not in _ALL:
        raise unknown("level", written, _ALL)
    return name


def _gather(entries: Sequence[str], library: Library) -> tuple[list[Path], list[Path]]:
    """The files asked for by name, and those swept up from folders."""
    named: list[Path] = []
    swept: list[Path] = []
    for entry in (entry.strip() for entry in entries):
        path = as_path(entry.removeprefix("@"))
        if entry.lower() == "all":
            swept += library.files
        elif entry.lower() == "ladders" and not path.is_dir():
            named += library.generated.values()
        elif entry.lower() == "arenas" and not path.is_dir():
            named += library.arenas
        elif entry.startswith("@"):
            if not (listed := list(_listed(path, library))):
                raise InputError(f"{path}: lists no pack")
            named += listed
        elif re.fullmatch(PACK_ID, entry.lower()) and (found := library.find(entry.lower())):
            named += found
        elif entry and path.is_dir():
            if not (held := pack_files(path)):
                raise InputError(f"{path}: holds no {' or '.join(SUFFIXES)} file of a pack")
            swept += held
        elif path.suffix.lower() in SUFFIXES:
            named.append(path.resolve())
        elif "/" in entry:
            raise InputError(f"{entry}: no such folder or pack file")
        else:
            raise unknown("pack", entry, library.ids())
    return named, swept


def _listed(path: Path, library: Library) -> Iterator[Path]:
    """Ids, which may be bulleted, or files as `ls` and `find` print them."""
    for number, line in enumerate(read_text(path).splitlines(), 1):
        line = line.partition("#")[0].strip().lstrip("-*• ")
        if line.lower().endswith(SUFFIXES) and as_path(line).is_file():
            yield as_path(line).resolve()
            continue
        for word in re.findall(r"""[^\s,;"']+""", line.lower()):
            name = word.removesuffix(".yaml").removesuffix(".yml")
            if not (found := library.find(name)):
                raise InputError(f"{path}, line {number}: {unknown('pack', name, library.ids())}")
            yield from found


def _exclusions(
    entries: Sequence[str], library: Library, files: Sequence[Path]
) -> set[tuple[str | None, str]]:
    """Pairs of a pack's id, or None for every pack, and a level."""
    dropped: set[tuple[str | None, str]] = set()
    at_hand = {library.id_of(path) for path in files}
    for entry in entries:
        name, colon, level = (part.strip() for part in entry.lower().partition(":"))
        if name in _ALL and not colon:
            dropped.add((None, name))
        elif name in at_hand or library.find(name):
            dropped |= {(name, each) for each in ([_level_name(level)] if colon else _ALL)}
        else:
            raise unknown("pack or level", name, {*at_hand, *library.ids(), *LEVELS})
    return dropped


def _refuse_twins(packs: Sequence[Pack]) -> None:
    first: dict[str, Pack] = {}
    for pack in packs:
        if (other := first.setdefault(pack.id, pack)) is not pack:
            raise InputError(f"two packs have the id {pack.id!r}: {other.path} and {pack.path}")
