"""Reading a pack file into playable levels, and saying why any other cannot be played."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, field, json
from msgspec.structs import replace

from fogbench.engine.scenario import SIGNALS, OrePatch, Side, Terrain
from fogbench.errors import InputError
from fogbench.packs.draws import drawn
from fogbench.packs.generators import BUILT_IN_MAPS, MAX_OBSTACLES, flood
from fogbench.packs.level import BY_MATCH, LEVELS, Level
from fogbench.packs.mirror import mirrored_ore, mirrored_squads, mirrored_terrain
from fogbench.packs.off_map import checked_squad
from fogbench.packs.oramap import SUFFIX, find_map, read_map
from fogbench.packs.placement import MINES, NoRoom, Squad, Wave, check_room
from fogbench.packs.schema import (
    MAX_ACTORS,
    MAX_EVENTS,
    MAX_PATCHES,
    LevelEntry,
    PackFile,
    WorldEntry,
)
from fogbench.packs.sections import lower_keys
from fogbench.packs.solution import Solution
from fogbench.userfiles.validation import Fault, Parsed, locate, parse, under
from fogbench.userfiles.yaml_files import Limits, Place, read_yaml

# Keys of the top level that apply only where `base` and `overrides` leave them empty.
_SHARED_KEYS = ("base_map", "scheduled_events", "ore_patches", "water_cells", "water_rect")
# Checked while the file is scanned, as building a huge one takes seconds and hundreds of MB.
_LIMITS = Limits(
    values=300_000,
    entries={
        "actors": MAX_ACTORS,
        "obstacles": MAX_OBSTACLES,
        "scheduled_events": MAX_EVENTS,
        "ore_patches": MAX_PATCHES,
    },
)


class Pack(Struct):
    id: str
    title: str
    path: Path
    family: str
    decision: str | None = None
    quarantined: bool = False
    levels: dict[str, Level] = field(default_factory=dict)  # the playable ones
    problems: dict[str, str] = field(default_factory=dict)  # why each other one is not
    maps: dict[str, Path] = field(default_factory=dict)  # the file that a level's map came from
    warnings: list[str] = field(default_factory=list)
    generated: bool = False  # by code, which `path` then holds
    only_level: str | None = None  # of a two-player pack that has one, whatever `levels` says

    @property
    def files(self) -> set[Path]:
        return {self.path, *self.maps.values()}


def load_pack(path: Path, map_dirs: Sequence[Path] = ()) -> Pack:
    """Read and check every level. Raises `InputError` only if the whole file is unusable."""
    warnings: list[str] = []
    try:
        data = lower_keys(read_yaml(path, _LIMITS))
        file = _read(PackFile, {key: data[key] for key in data if key != "draw"}, warnings)
    except Fault as fault:
        raise InputError(f"{locate(path, fault.place)}: {fault}") from None
    pack = _empty_pack(file, path)
    written = [name for name in LEVELS if getattr(file.levels, name) is not None]
    if file.meta.capability == "adversarial" and len(written) == 1:
        pack.only_level = written[0]
    for name in written if pack.only_level else LEVELS:
        try:
            if "draw" in data and isinstance(getattr(file.levels, name), dict):
                template = _template(data, name, getattr(file.levels, name))
                sample = _read(PackFile, drawn(json.decode(template), name), warnings)
                _add_level(pack, sample, name, map_dirs, warnings)
                pack.levels[name] = replace(pack.levels[name], template=template)
            else:
                _add_level(pack, file, name, map_dirs, warnings)
        except Fault as fault:
            pack.problems[name] = f"{locate(path, fault.place)}: {fault}"
    pack.warnings[:0] = [f"{path}: {warning}" for warning in dict.fromkeys(warnings)]
    return pack


def draw_level(level: Level, seed: int) -> Level:
    """The level as a seed draws it, if its pack has a `draw`."""
    if not level.template:
        return level
    data = json.decode(level.template)
    try:
        return level_from(drawn(data, f"{level.name}/{seed}"), level.name, level.terrain)
    except Fault as fault:
        where = f"pack {level.pack_id}, as seed {seed} draws it"
        raise InputError(f"{locate(where, fault.place)}: {fault}") from None


def level_from(data: dict[str, Any], name: str, terrain: Terrain | None = None) -> Level:
    """One level of a pack's data, or a Fault. `terrain` stands for any map file that it names."""
    file = parse(PackFile, data, [])
    pack = _empty_pack(file, Path())
    _add_level(pack, file, name, (), [], terrain)
    return pack.levels[name]


def _empty_pack(file: PackFile, path: Path) -> Pack:
    meta = file.meta
    family = meta.family or meta.capability
    return Pack(meta.id, meta.title, path, family, meta.decision, meta.status == "quarantine")


def _template(data: dict[str, Any], name: str, written: dict[str, Any]) -> str:
    """A pack's data with one level only. That level's own `draw` is added to the pack's."""
    entry = dict(written)
    parts = data["draw"] or {}, entry.pop("draw", None) or {}
    if not all(isinstance(part, dict) for part in parts):
        raise Fault("expected `name: values` pairs", "draw")
    rules = parts[0] | parts[1]
    return json.encode(data | {"draw": rules, "levels": {name: entry}}).decode()


def _read(section: type[Parsed], data: object, warnings: list[str], *place: str) -> Parsed:
    with under(*place):
        return parse(section, data, warnings)


def _add_level(
    pack: Pack,
    file: PackFile,
    name: str,
    map_dirs: Sequence[Path],
    warnings: list[str],
    known_map: Terrain | None = None,
) -> None:
    written = getattr(file.levels, name)
    if written is None:
        raise Fault(f"there is no {name} level", "levels")
    entry = _read(LevelEntry, written, warnings, "levels", name)
    if entry.win_condition is None and file.meta.capability != "adversarial":
        raise Fault("this is required", "levels", name, "win_condition")
    merged = _merge(file.base, entry.overrides)
    merged |= {key: getattr(file, key) or None for key in _SHARED_KEYS if not merged.get(key)}
    try:
        world = _read(WorldEntry, merged, warnings)
        terrain, map_file = (
            (known_map, None)
            if known_map and _names_file(world)
            else _terrain(world, pack.path, map_dirs)
        )
        pack.levels[name] = _level(pack, file, name, entry, world, terrain, warnings)
    except Fault as fault:
        raise Fault(fault, *_origin(fault.place, file, name, entry), *fault.place) from None
    if map_file:
        pack.maps[name] = map_file
    *earlier, reference = (level.reference for level in pack.levels.values())
    if any(reference is checked for checked in earlier):
        return
    own = () if entry.reference is None else ("levels", name)
    try:
        _read(Solution, reference or [], warnings, *own, "reference")
    except Fault as fault:  # only `builtin/reference` needs it, so models can still play
        pack.warnings.append(f"{locate(pack.path, fault.place)}: {fault}")


def _merge(base: dict[str, Any], patch: dict[str, Any]) -> dict[str, Any]:
    """`base` with `patch` on top: mappings merge; lists and scalars replace."""
    return base | {
        key: _merge(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in patch.items()
    }


def _origin(place: Place, file: PackFile, name: str, entry: LevelEntry) -> Place:
    """The section that supplied what stands at `place` in a level's merged world."""
    key = place[0] if place else None
    if key in _SHARED_KEYS and not (entry.overrides.get(key) or file.base.get(key)):
        return ()
    patch: Any = entry.overrides
    for step in place:
        if not isinstance(patch, dict):
            break
        if step not in patch:
            return ("base",) if key in file.base else ("levels", name, "overrides")
        patch = patch[step]
    return ("levels", name, "overrides")


def _names_file(world: WorldEntry) -> bool:
    source = world.base_map
    return isinstance(source, str) and source.lower().removesuffix(SUFFIX) not in BUILT_IN_MAPS


def _terrain(
    world: WorldEntry, pack: Path, map_dirs: Sequence[Path]
) -> tuple[Terrain, Path | None]:
    source, file = world.base_map, None
    if isinstance(source, str):
        source = BUILT_IN_MAPS.get(source.lower().removesuffix(SUFFIX), source)
    if isinstance(source, str):
        try:
            file = find_map(source, pack, map_dirs)
            dry = read_map(file)
        except InputError as error:
            raise Fault(error, "base_map") from None
        except (OSError, ValueError):
            raise Fault(f"{source!r:.80} cannot be the name of a map file", "base_map") from None
    else:
        dry = source.terrain()
    water = [(x, y, 1, 1) for x, y in world.water_cells]
    return flood(dry, (*water, world.water_rect) if world.water_rect else tuple(water)), file


def _level(
    pack: Pack,
    file: PackFile,
    name: str,
    entry: LevelEntry,
    world: WorldEntry,
    terrain: Terrain,
    warnings: list[str],
) -> Level:
    excused: dict[str, str] = {}

    def checked(squads: Iterable[Squad], *event: str | int) -> Iterator[Squad]:
        for index, squad in enumerate(squads):
            with under(*event, "actors", index):
                yield checked_squad(squad, terrain, bool(world.enemy.bot_type), excused)

    squads = tuple(checked(actor.squad() for actor in world.actors))
    events = {index: each.event() for index, each in enumerate(world.scheduled_events) if each}
    waves = {
        index: Wave(event.tick, tuple(checked(event.squads, "scheduled_events", index)))
        for index, event in events.items()
        if isinstance(event, Wave)
    }
    _check_numbers(squads, waves.values())
    ore = tuple(OrePatch(p.x, p.y, p.amount, p.radius) for p in world.ore_patches)
    if world.mirror:
        terrain = mirrored_terrain(terrain)
        squads, ore = mirrored_squads(squads, terrain), mirrored_ore(ore, terrain)
        for index, wave in waves.items():
            with under("scheduled_events", index):
                waves[index] = Wave(wave.tick, mirrored_squads(wave.squads, terrain))
        _check_numbers(squads, waves.values())
    if entry.win_condition is None and not any(squad.owner == "enemy" for squad in squads):
        raise Fault("a match needs an actor of the enemy's, or `mirror: true`", "actors")
    _check_room(squads, terrain)
    for index, wave in waves.items():
        _check_room(wave.squads, terrain, "scheduled_events", index)
    warnings += [f"{name}: {cause}, so {effect}" for cause, effect in excused.items()]
    cash = file.starting_cash if entry.starting_cash is None else entry.starting_cash
    ending = world.termination
    agent = Side(world.agent.faction, world.agent.cash or cash, ending.agent_units_killed)
    enemy = Side(world.enemy.faction, world.enemy.cash or cash, ending.enemy_units_killed)
    return Level(
        pack_id=pack.id,
        name=name,
        title=pack.title,
        capability=file.meta.capability,
        family=pack.family,
        description=world.description or entry.description,
        max_turns=entry.max_turns,
        max_ticks=ending.last_tick,
        tools=tuple(world.tools),
        forbidden_tools=tuple(entry.forbidden_tools),
        interrupts=tuple(signal for signal in SIGNALS if world.interrupts.get(signal)),
        objective_coords=entry.objective_coords,
        win=entry.win_condition or BY_MATCH,
        fail=entry.fail_condition,
        reward=world.reward,
        reference=file.reference if entry.reference is None else entry.reference,
        harder=entry.harder,
        terrain=terrain,
        agent=agent,
        enemy=agent if world.mirror else enemy,
        bot=world.enemy.bot_type,
        squads=squads,
        ore_patches=ore,
        events=tuple((events | waves).values()),
        reveal_map=file.reveal_map,
        build_speed=world.build_speed_multiplier,
    )


def _check_room(squads: Sequence[Squad], terrain: Terrain, *event: str | int) -> None:
    try:
        check_room(squads, terrain, grouped=not event)
    except NoRoom as error:
        raise Fault(error, *event, "actors", squads.index(error.squad)) from None


def _check_numbers(squads: Sequence[Squad], waves: Iterable[Wave]) -> None:
    if not any(squad.owner == "agent" and squad.types[0] not in MINES for squad in squads):
        raise Fault("the agent needs at least one actor", "actors")
    everyone = [*squads, *(squad for wave in waves for squad in wave.squads)]
    if sum(squad.count for squad in everyone) > MAX_ACTORS:
        cause = f"more than the limit of {MAX_ACTORS:,} actors, counting copies and events"
        raise Fault(cause, "actors")
