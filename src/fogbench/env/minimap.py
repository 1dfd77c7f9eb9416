"""The picture of one turn: ground, fog, a numbered grid, actors and a legend."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fogbench.engine.game import FOGGED, UNSEEN, Actor
from fogbench.engine.scenario import BLOCKED, OPEN, WATER, Terrain
from fogbench.engine.unit_types import unit_type
from fogbench.env import drawing
from fogbench.env.drawing import GLYPH_HEIGHT, GLYPH_WIDTH, INK, Canvas, MarkerShape
from fogbench.env.modes import FogMode
from fogbench.env.tags import Box, place_tags
from fogbench.env.view import View
from fogbench.packs.level import Level

MARGIN = 12  # pixels to the right of the map and below it, where a marker may overhang
LEGEND_ROWS = 8  # that an array of pixels has room for
MIN_WIDTH = 384  # pixels: room for tags and the legend beside a narrow map

_place_tags = lru_cache(maxsize=16)(place_tags)  # on many turns nobody moves


class Key(NamedTuple):
    """How one kind of thing looks, and what the legend calls it."""

    text: str
    shape: MarkerShape
    colour: int


GROUND_KEYS = (
    Key("in sight", "square", 2 * OPEN),
    Key("seen before", "square", 2 * OPEN + 1),
    Key("unexplored", "square", drawing.UNEXPLORED),
    Key("blocked", "square", 2 * BLOCKED),
    Key("water", "square", 2 * WATER),
    Key("ore", "square", drawing.ORE),
)


class Layout(NamedTuple):
    area: Box  # where the map lies in the picture
    scale: int  # pixels to a cell
    grid_step: int  # cells between grid lines
    zoom: int  # of the lettering


class Piece(NamedTuple):
    """An actor as it is drawn."""

    name: str
    own: bool
    box: Box
    key: Key


class Style(NamedTuple):
    """How actors are told apart."""

    by_type: bool  # a colour for each type, and not only for each side
    sides: tuple[str, str] = ("your", "enemy")  # as the legend calls them


def minimap(view: View, level: Level, mode: FogMode, style: Style | None = None) -> bytes:
    """The minimap as a PNG, by default in the style that the level shows its player.

    For a mode that sends none, it is the `vision` one.
    """
    return drawing.png(_drawn(view, level, mode, style))


def minimap_pixels(view: View, level: Level, mode: FogMode) -> NDArray[np.uint8]:
    """The minimap in RGB, with paper below it up to `pixel_shape`."""
    from fogbench.env.pixels import rgb  # loads compiled code

    canvas, (height, width, _) = _drawn(view, level, mode), pixel_shape(level, mode)
    page = drawing.blank(height, width)
    page[: len(canvas)] = canvas[:height]
    return rgb(page)


def pixel_shape(level: Level, mode: FogMode) -> tuple[int, int, int]:
    layout = layout_of(level.terrain, mode.uses_labels)
    area, legend = layout.area, LEGEND_ROWS * (GLYPH_HEIGHT + 4) * layout.zoom
    return area.y + area.height + MARGIN + legend, area.x + max(area.width, MIN_WIDTH) + MARGIN, 3


def _drawn(view: View, level: Level, mode: FogMode, style: Style | None = None) -> Canvas:
    layout = layout_of(level.terrain, mode.uses_labels)
    style = style or Style(by_type=level.name not in ("easy", "medium"))
    sides = [(view.buildings, True), (view.enemy_buildings, False)]
    sides += [(view.units, True), (view.enemies, False)]  # drawn last, so on top
    pieces = [_piece(each, own, view, layout, style) for actors, own in sides for each in actors]
    room = layout.area._replace(width=max(layout.area.width, MIN_WIDTH))
    tagged = pieces if mode.uses_labels else []
    boxes, names = tuple(piece.box for piece in tagged), tuple(piece.name for piece in tagged)
    tags, tag_zoom = _place_tags(boxes, names, room)

    bottom = max(box.y + box.height for box in (layout.area, *tags)) + MARGIN
    width = room.x + room.width + MARGIN
    keys = tuple(dict.fromkeys(piece.key for piece in sorted(pieces, key=_legend_order)))
    canvas = np.vstack([_frame(layout, bottom, width), _legend(keys, width, layout.zoom)])
    _draw_ground(canvas, view, layout)
    for piece in pieces:
        _draw_piece(canvas, piece)
    for piece, tag in zip(tagged, tags, strict=True):
        _draw_leader(canvas, piece, tag)
    for stack in _stacks(pieces):
        _draw_stack(canvas, stack)
    for piece, tag in zip(tagged, tags, strict=True):
        _draw_tag(canvas, piece, tag, tag_zoom)
    return canvas


def layout_of(terrain: Terrain, tagged: bool) -> Layout:
    """The picture's layout: larger with tags, which need room and alone give positions."""
    width, height, largest, zoom = (1504, 1024, 20, 2) if tagged else (1024, 512, 16, 1)
    scale = max(2, min(width // terrain.width, height // terrain.height, largest))
    step = next(step for step in (5, 10, 20, 50) if step * scale >= 50)
    left, top = 3 * GLYPH_WIDTH * zoom + 8, GLYPH_HEIGHT * zoom + 6
    return Layout(Box(left, top, terrain.width * scale, terrain.height * scale), scale, step, zoom)


def _piece(actor: Actor, own: bool, view: View, layout: Layout, style: Style) -> Piece:
    kind, scale = unit_type(actor.type), layout.scale
    x, y = layout.area.x + actor.x * scale, layout.area.y + actor.y * scale
    smallest = max(7, scale | 1)
    shape: MarkerShape
    if kind.is_building:
        shape = "square"
        width = min(kind.width * scale, layout.area.x + layout.area.width - x)
        height = min(kind.height * scale, layout.area.y + layout.area.height - y)
        box = Box(x, y, max(width, 7), max(height, 7))
    else:
        shape = "disc" if own else "diamond"
        offset = scale // 2 - smallest // 2
        box = Box(x + offset, y + offset, smallest, smallest)
    colours = drawing.OWN_COLOURS if own else drawing.ENEMY_COLOURS
    if style.by_type:
        seen = view.own_types if own else view.enemy_types
        what, colour = actor.type, colours[seen.index(actor.type) % len(colours)]
    else:
        what, colour = "building" if kind.is_building else "unit", colours[0]
    key = Key(f"{style.sides[not own]} {what}", shape, colour)
    return Piece(view.names[actor.id], own, box, key)


def _legend_order(piece: Piece) -> tuple[bool, bool, int]:
    return not piece.own, piece.key.shape == "square", piece.key.colour


@lru_cache(maxsize=8)
def _frame(layout: Layout, height: int, width: int) -> Canvas:
    """Empty paper with the grid's numbers."""
    canvas = drawing.blank(height, width)
    area, scale = layout.area, layout.scale
    for offset in range(0, max(area.width, area.height), layout.grid_step * scale):
        number = drawing.lettering(str(offset // scale), layout.zoom)
        tall, wide = number.shape
        if offset < area.width:
            x = area.x + offset + scale // 2
            drawing.stamp(canvas, min(x - wide // 2, width - wide), 2, number, INK)
            canvas[area.y - 4 : area.y, x] = INK
        if offset < area.height:
            y = area.y + offset + scale // 2
            drawing.stamp(canvas, area.x - wide - 6, y - tall // 2, number, INK)
            canvas[y, area.x - 4 : area.x] = INK
    return canvas


@lru_cache(maxsize=32)
def _legend(keys: tuple[Key, ...], width: int, zoom: int) -> Canvas:
    swatch, row_height = GLYPH_HEIGHT * zoom | 1, (GLYPH_HEIGHT + 4) * zoom
    rows = []
    for group in (keys, GROUND_KEYS):
        x = width
        for key in group:
            text = drawing.lettering(key.text[:20], zoom)
            if x + swatch + 4 + text.shape[1] > width:
                rows.append(drawing.blank(row_height, width))
                x = MARGIN
            drawing.marker(rows[-1], x + swatch // 2, swatch // 2, key.shape, swatch, key.colour)
            drawing.stamp(rows[-1], x + swatch + 4, 0, text, INK)
            x += swatch + 4 + text.shape[1] + MARGIN * zoom
    return np.vstack(rows)


def _draw_ground(canvas: Canvas, view: View, layout: Layout) -> None:
    """Draw the ground, with grid lines through the middle of the cells that they number."""
    area, scale = layout.area, layout.scale
    cells = np.where(view.ore, np.uint8(drawing.ORE), view.terrain * np.uint8(2))
    cells += view.fog == FOGGED
    cells[view.fog == UNSEEN] = drawing.UNEXPLORED
    lines = slice(scale // 2, None, layout.grid_step * scale)
    rows = cells.repeat(scale, axis=1)
    rows[:, lines] |= drawing.GRID
    ground = canvas[area.y : area.y + area.height, area.x : area.x + area.width]
    for row in range(scale):
        ground[row::scale] = rows
    ground[lines] |= drawing.GRID


def _draw_piece(canvas: Canvas, piece: Piece) -> None:
    if piece.key.shape == "square":
        _draw_box(canvas, piece.box, piece.key.colour)
    else:
        x, y = piece.box.centre
        drawing.marker(canvas, x, y, piece.key.shape, piece.box.width, piece.key.colour)


def _stacks(pieces: list[Piece]) -> list[list[Piece]]:
    """The units of each cell that holds several."""
    by_cell = defaultdict(list)
    for piece in pieces:
        if piece.key.shape != "square":
            by_cell[piece.box].append(piece)
    return [stack for stack in by_cell.values() if len(stack) > 1]


def _draw_stack(canvas: Canvas, stack: list[Piece]) -> None:
    """Draw how many units share a cell, in a frame with a stripe of each one's colour."""
    box, count = stack[0].box, min(len(stack), 99)
    colours = list(dict.fromkeys(piece.key.colour for piece in stack))
    stripes = np.array(colours)[np.arange(box.width) * len(colours) // box.width]
    canvas[box.y : box.y + box.height, box.x : box.x + box.width] = stripes
    zoom = max(1, (box.width - 1) // max(drawing.figures(count, 1).shape))
    number = drawing.figures(count, zoom)
    tall, wide = number.shape
    x, y = box.x + (box.width - wide) // 2, box.y + (box.height - tall) // 2
    edge = int(wide + 2 < box.width)
    canvas[y : y + tall, x - edge : x + wide + edge] = drawing.PAPER
    drawing.stamp(canvas, x, y, number, INK)


def _draw_box(canvas: Canvas, box: Box, colour: int) -> None:
    pixels = canvas[box.y : box.y + box.height, box.x : box.x + box.width]
    pixels[:] = INK
    pixels[1:-1, 1:-1] = colour


def _draw_leader(canvas: Canvas, piece: Piece, tag: Box) -> None:
    """Draw a line from a dot on the actor: black edged with white, to show on any ground."""
    x, y = piece.box.centre
    ys, xs = drawing.line((x, y), tag.nearest(x, y))
    steep = abs(ys[-1] - y) > abs(xs[-1] - x)
    canvas[ys + (not steep), xs + steep] = drawing.PAPER
    canvas[ys, xs] = INK
    canvas[y - 1 : y + 2, x - 1 : x + 2] = drawing.PAPER


def _draw_tag(canvas: Canvas, piece: Piece, tag: Box, zoom: int) -> None:
    _draw_box(canvas, tag, drawing.OWN_TAG if piece.own else drawing.ENEMY_TAG)
    text = drawing.lettering(piece.name, zoom)
    drawing.stamp(canvas, tag.x + (tag.width - text.shape[1]) // 2, tag.y + 1, text, INK)
