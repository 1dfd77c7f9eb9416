"""Cells of a map: their wording, the distances between them, and rock to put round them."""

import re
from collections.abc import Callable, Collection, Iterable
from heapq import heappop, heappush
from itertools import groupby
from random import Random

from fogbench.engine.scenario import Position
from fogbench.packs.placement import pick

DIAGONAL = 1448  # a diagonal step's length, where a straight one's is CELL

Steps = Callable[[Position], Iterable[tuple[Position, int]]]  # a cell's neighbours, with costs


def written(*cells: Position) -> str:
    """Cells as a briefing writes them."""
    return " ".join(f"({x},{y})" for x, y in cells)


def cells_in(text: str) -> list[Position]:
    return [(int(x), int(y)) for x, y in re.findall(r"\((\d+),(\d+)\)", text)]


def apart(one: Position, other: Position) -> int:
    """The distance as weapons count it, with a diagonal step as one cell."""
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def square(centre: Position, reach: int) -> set[Position]:
    shifts = range(-reach, reach + 1)
    return {(centre[0] + across, centre[1] + down) for across in shifts for down in shifts}


def costs_from(start: Position, steps: Steps) -> dict[Position, int]:
    """The least cost from `start` to each cell that can be reached."""
    costs: dict[Position, int] = {}
    frontier = [(0, start)]
    while frontier:
        cost, cell = heappop(frontier)
        if cell not in costs:
            costs[cell] = cost
            for neighbour, price in steps(cell):
                heappush(frontier, (cost + price, neighbour))
    return costs


def scattered(
    random: Random, size: tuple[int, int], count: int, gap: int, clear_of: Iterable[Position] = ()
) -> list[Position]:
    """Cells at least `gap` from each other and from `clear_of`. The map must have ample room."""
    cells = list(clear_of)
    given = len(cells)
    while len(cells) < given + count:
        cell = pick(random, range(4, size[0] - 4)), pick(random, range(4, size[1] - 4))
        if all(apart(cell, other) >= gap for other in cells):
            cells.append(cell)
    return cells[given:]


def rock_round(open_cells: Collection[Position], size: tuple[int, int]) -> list[dict[str, int]]:
    """A map's `obstacles`, which block every cell but these."""
    obstacles = []
    for y in range(size[1]):
        x = 0
        for is_open, run in groupby((column, y) in open_cells for column in range(size[0])):
            width = len(list(run))
            if not is_open:
                obstacles.append({"x": x, "y": y, "w": width, "h": 1})
            x += width
    return obstacles
