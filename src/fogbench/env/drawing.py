"""Colours, shapes and lettering on a canvas of palette indexes.

Audits compare pixels, so all is whole-number arithmetic on a bitmap font: nothing is smoothed.
"""

import struct
from functools import cache, lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from zlib_ng import zlib_ng

Canvas = NDArray[np.uint8]
Mask = NDArray[np.bool_]
MarkerShape = Literal["disc", "diamond", "square"]

GLYPH_WIDTH, GLYPH_HEIGHT = 6, 11

_DIGITS = (  # an octal digit for each row of three pixels
    *(0o75557, 0o26227, 0o71747, 0o71717, 0o55711),
    *(0o74717, 0o74757, 0o71122, 0o75757, 0o75717),
)

_GROUND = (
    *("e6e0c8", "8f8c7e"),  # open: in sight, then fogged
    *("7a5230", "54402e"),  # blocked
    *("9ccdf0", "587c98"),  # water
    *("e8c030", "a08830"),  # ore
    "1c1c22",  # unexplored
)
_PLAIN = ("ffffff", "000000", "d8e8ff", "ffdcd8")
_OWN = (
    *("1060ff", "00c040", "00e0f0", "8040e0", "006848", "b0f060"),
    *("001878", "b8b0ff", "009098", "ffffff", "90ffd0", "607890"),
)
_ENEMY = (
    *("f01010", "ff9000", "ff30e0", "fff820", "800010", "ffb0b8"),
    *("a85000", "900078", "ffd090", "ff6868", "808000", "303030"),
)

ORE, UNEXPLORED = 6, 8  # terrain t has colour 2t; a fogged cell takes the next colour
GRID = 16  # this bit turns a ground colour into that of a grid line on it
PAPER, INK, OWN_TAG, ENEMY_TAG = range(2 * GRID, 2 * GRID + len(_PLAIN))
OWN_COLOURS = range(ENEMY_TAG + 1, ENEMY_TAG + 1 + len(_OWN))
ENEMY_COLOURS = range(OWN_COLOURS.stop, OWN_COLOURS.stop + len(_ENEMY))


def _palette() -> bytes:
    ground = bytes.fromhex("".join(_GROUND)).ljust(3 * GRID, b"\0")
    grid = bytes(value + 52 if value < 40 else value * 3 // 4 for value in ground)
    return ground + grid + bytes.fromhex("".join(_PLAIN + _OWN + _ENEMY))


PALETTE = _palette()

_INDEXED_COLOUR, _DIFFERENCE_FROM_ABOVE = 3, 2  # PNG's codes for a colour type and a row filter


def png(canvas: Canvas) -> bytes:
    """The canvas as a PNG. Pillow's writer takes several times as long."""
    height, width = canvas.shape
    rows = np.empty((height, width + 1), np.uint8)
    rows[:, 0] = _DIFFERENCE_FROM_ABOVE
    rows[0, 1:] = canvas[0]
    np.subtract(canvas[1:], canvas[:-1], out=rows[1:, 1:])
    # Runs alone are as small and quick as a search, and leave an archive more repeats to find.
    deflate = zlib_ng.compressobj(strategy=zlib_ng.Z_RLE)
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, _INDEXED_COLOUR, 0, 0, 0),
        b"PLTE" + bytes(PALETTE),
        b"IDAT" + deflate.compress(rows.data) + deflate.flush(),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib_ng.crc32(chunk))
        for chunk in chunks
    )


def blank(height: int, width: int, colour: int = PAPER) -> Canvas:
    return np.full((height, width), colour, np.uint8)


def stamp(canvas: Canvas, x: int, y: int, mask: Mask, colour: int) -> None:
    """Paint a mask, which must fit, with its top-left corner at (x, y)."""
    height, width = mask.shape
    np.copyto(canvas[y : y + height, x : x + width], colour, where=mask)


def line(start: tuple[int, int], end: tuple[int, int]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The ys and xs of the pixels between two points (x, y)."""
    (x, y), across, down = start, end[0] - start[0], end[1] - start[1]
    length = max(abs(across), abs(down), 1)
    steps = np.arange(length + 1)
    return y + (down * steps + length // 2) // length, x + (across * steps + length // 2) // length


def marker(canvas: Canvas, x: int, y: int, kind: MarkerShape, size: int, colour: int) -> None:
    """An outlined shape of odd size, centred on (x, y)."""
    whole, inside = _shape(kind, size)
    stamp(canvas, x - size // 2, y - size // 2, whole, INK)
    stamp(canvas, x - size // 2, y - size // 2, inside, colour)


@cache
def _shape(kind: MarkerShape, size: int) -> tuple[Mask, Mask]:
    radius = size // 2
    down, across = np.abs(np.mgrid[-radius : radius + 1, -radius : radius + 1])
    if kind == "disc":
        squared = down**2 + across**2
        return squared <= radius * (radius + 1), squared <= radius * (radius - 1)
    distance = down + across - 1 if kind == "diamond" else np.maximum(down, across)
    return distance <= radius, (distance < radius) & (np.maximum(down, across) < radius)


@cache
def figures(number: int, zoom: int) -> Mask:
    """A number in digits of 3 by 5 pixels, which fit on a marker."""
    bits = [[int(bit) for bit in f"{_DIGITS[int(digit)]:015b}"] for digit in str(number)]
    digits = np.array(bits, np.bool_).reshape(-1, 5, 3)
    row = np.hstack(list(np.pad(digits, ((0, 0), (0, 0), (0, 1)))))[:, :-1]
    return row.repeat(zoom, axis=0).repeat(zoom, axis=1)


@lru_cache(maxsize=4096)
def lettering(text: str, zoom: int) -> Mask:
    """Text as a mask. Characters outside printable ASCII become `?`."""
    glyphs = _glyphs()
    row = np.hstack([glyphs.get(character, glyphs["?"]) for character in text])
    return row.repeat(zoom, axis=0).repeat(zoom, axis=1)


@cache
def _glyphs() -> dict[str, Mask]:
    font = ImageFont.load_default_imagefont()
    glyphs = {}
    for character in map(chr, range(32, 127)):
        image = Image.new("1", (GLYPH_WIDTH, GLYPH_HEIGHT))
        ImageDraw.Draw(image).text((0, 0), character, fill=1, font=font)
        glyphs[character] = np.asarray(image) != 0
    return glyphs
