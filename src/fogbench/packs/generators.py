"""The map generators. To add one, subclass `Arena` and list it in `GENERATORS`."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from random import Random
from typing import Annotated, Self

from pydantic import Field, model_validator

from fogbench.engine.scenario import BLOCKED, OPEN, WATER, Terrain
from fogbench.packs.placement import pick
from fogbench.packs.sections import MAX_SIDE, Amount, Coordinate, OneOrMore, Section
from fogbench.packs.versus import CENTRE_REACH
from fogbench.userfiles.validation import Fault, one_of

MAX_OBSTACLES = 20_000
MAX_ROCKS = 200
ROCK_GAP = 2  # open cells that are left round each rock
TRIES_PER_ROCK = 20

Rect = tuple[int, int, int, int]  # x, y, width, height
Stroke = tuple[Rect, int]  # a rectangle, and the terrain that it becomes
Length = Annotated[int, Field(ge=16, le=MAX_SIDE)]


class Obstacle(Section):
    noun = "an obstacle"

    x: Coordinate
    y: Coordinate
    w: Amount = 1
    h: Amount = 1

    @property
    def rect(self) -> Rect:
        return self.x, self.y, self.w, self.h


class Bridge(Section):
    noun = "a bridge"

    pos: Coordinate
    width: Amount = 2


class Arena(Section):
    """An open field inside a blocked frame."""

    noun = "this generator"
    inert = ("generator", "name", "title", "spawns")

    width: Length = 128
    height: Length = 40
    cordon: Amount | None = None
    bounds: Amount = 2  # an alias, which `cordon` overrules
    obstacles: Annotated[tuple[Obstacle, ...], Field(max_length=MAX_OBSTACLES), OneOrMore] = ()

    @property
    def frame(self) -> int:
        return self.bounds if self.cordon is None else self.cordon

    @model_validator(mode="after")
    def _leave_room(self) -> Self:
        if 2 * self.frame >= min(self.width, self.height):
            raise Fault("the frame must be less than half the map's shorter side", "cordon")
        return self

    def features(self) -> Iterable[Stroke]:
        return ()

    def terrain(self) -> Terrain:
        frame = self.frame
        bounds = (frame, frame, self.width - 2 * frame, self.height - 2 * frame)
        obstacles = [(block.rect, BLOCKED) for block in self.obstacles]
        strokes = ((bounds, OPEN), *self.features(), *obstacles)
        return _draw(self.width, self.height, bounds, strokes)


class BridgesArena(Arena):
    """A channel across the whole map, with crossings."""

    axis: Annotated[str, one_of("axis", ("horizontal", "vertical"))] = "horizontal"
    channel_x: Coordinate | None = None
    channel_y: Coordinate | None = None
    channel_width: Amount = 2
    bridges: Annotated[tuple[Bridge, ...], Field(max_length=MAX_SIDE), OneOrMore] | None = None

    def features(self) -> Iterator[Stroke]:
        if self.axis == "horizontal":
            yield from self._river(self.width, self.height, self.channel_y)
        else:
            for (y, x, height, width), kind in self._river(self.height, self.width, self.channel_x):
                yield (x, y, width, height), kind

    def _river(self, length: int, breadth: int, start: int | None) -> Iterator[Stroke]:
        start = breadth // 2 if start is None else start
        yield (0, start, length, self.channel_width), BLOCKED
        quarter = (length - 2 * self.frame) // 4
        evenly = [Bridge(pos=self.frame + k * quarter) for k in (1, 2, 3)]
        for bridge in evenly if self.bridges is None else self.bridges:
            yield (bridge.pos, start, bridge.width, self.channel_width), OPEN


class ChokepointArena(Arena):
    """A wall from north to south, with one corridor through it."""

    width: Length = 96
    pinch_x: Coordinate | None = None
    pinch_width: Amount = 6
    corridor_y: Coordinate | None = None
    corridor_width: Amount = 4

    def features(self) -> Iterator[Stroke]:
        x = self.width // 2 if self.pinch_x is None else self.pinch_x
        y = self.height // 2 if self.corridor_y is None else self.corridor_y
        left, thickness = x - self.pinch_width // 2, self.pinch_width // 2 * 2 + 1
        yield (left, 0, thickness, self.height), BLOCKED
        yield (left, y - self.corridor_width // 2, thickness, self.corridor_width), OPEN


class RockyArena(Arena):
    """Pairs of rocks, half a turn apart. Each has open ground all round, so none closes a way."""

    seed: Amount = 0
    rocks: Annotated[int, Field(ge=0, le=MAX_ROCKS)] = 6  # pairs, if there is room
    rock_size: Annotated[int, Field(ge=1, le=MAX_SIDE)] = 4
    clearings: Annotated[tuple[Obstacle, ...], Field(max_length=MAX_ROCKS), OneOrMore] = ()

    def features(self) -> Iterator[Stroke]:
        edge, random = self.frame + ROCK_GAP, Random(self.seed)
        inland = (edge, edge, self.width - 2 * edge, self.height - 2 * edge)
        left, top = self.width // 2 - CENTRE_REACH, self.height // 2 - CENTRE_REACH
        taken = bytearray(self.width * self.height)  # cells on which no rock may lie

        def rows(rect: Rect) -> Iterator[slice]:
            return _rows(rect, inland, self.width)

        def keep_clear(rect: Rect) -> None:
            for row in (*rows(rect), *rows(self._twin(rect))):
                taken[row] = b"\1" * (row.stop - row.start)

        keep_clear((left, top, self.width - 2 * left, self.height - 2 * top))
        for clearing in self.clearings:
            keep_clear(clearing.rect)
        for obstacle in self.obstacles:
            keep_clear(_with_gap(obstacle.rect))
        sides, placed = range(1, self.rock_size + 1), 0
        for _ in range(TRIES_PER_ROCK * self.rocks):
            w, h = pick(random, sides), pick(random, sides)
            if placed == self.rocks or w > inland[2] or h > inland[3]:
                continue
            x = pick(random, range(edge, self.width - edge - w + 1))
            y = pick(random, range(edge, self.height - edge - h + 1))
            rock = (x, y, w, h)
            if not any(1 in taken[row] for row in rows(rock)):
                keep_clear(_with_gap(rock))
                placed += 1
                yield from ((rock, BLOCKED), (self._twin(rock), BLOCKED))

    def _twin(self, rect: Rect) -> Rect:
        x, y, w, h = rect
        return self.width - x - w, self.height - y - h, w, h


def _with_gap(rect: Rect) -> Rect:
    x, y, w, h = rect
    return x - ROCK_GAP, y - ROCK_GAP, w + 2 * ROCK_GAP, h + 2 * ROCK_GAP


GENERATORS: dict[str, type[Arena]] = {
    "arena": Arena,
    "naval-arena": Arena,
    "bridges-arena": BridgesArena,
    "chokepoint-arena": ChokepointArena,
    "rocky-arena": RockyArena,
}

BUILT_IN_MAPS = {
    "rush-hour-arena": Arena(obstacles=(Obstacle(x=0, y=2, w=128), Obstacle(x=0, y=37, w=128))),
}


def _rows(rect: Rect, within: Rect, width: int) -> Iterator[slice]:
    """The runs of `Terrain.cells` that `rect` covers, clipped to `within`."""
    left, right = max(rect[0], within[0]), min(rect[0] + rect[2], within[0] + within[2])
    top, bottom = max(rect[1], within[1]), min(rect[1] + rect[3], within[1] + within[3])
    if left < right:
        for y in range(top, bottom):
            yield slice(y * width + left, y * width + right)


@lru_cache(maxsize=512)
def _draw(width: int, height: int, bounds: Rect, strokes: tuple[Stroke, ...]) -> Terrain:
    cells = bytearray([BLOCKED]) * (width * height)
    for rect, kind in strokes:
        for row in _rows(rect, bounds, width):
            cells[row] = bytes([kind]) * (row.stop - row.start)
    return Terrain(width, height, bounds, bytes(cells))


@lru_cache(maxsize=512)
def flood(terrain: Terrain, areas: tuple[Rect, ...]) -> Terrain:
    """`terrain` with the open cells of `areas` under water. Blocked cells stop ships too."""
    if not areas:
        return terrain
    cells = bytearray(terrain.cells)
    for rect in areas:
        for row in _rows(rect, (0, 0, terrain.width, terrain.height), terrain.width):
            cells[row] = cells[row].replace(bytes([OPEN]), bytes([WATER]))
    return Terrain(terrain.width, terrain.height, terrain.bounds, bytes(cells))
