"""A run's cells as arrays, so that a slice is an index and a paired difference a subtraction."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace
from numpy.typing import NDArray

from fogbench.analysis.statistics import Clusters, Values
from fogbench.records.cell import Cell
from fogbench.records.run import Run
from fogbench.records.stats import Failure, Outcomes, Stats, TaskStats

REPEAT, SEED, LEVEL, FOG_MODE = range(4)  # the axes
WIN, LOSS, SCORE, TURNS = range(4)  # the figures of a cell; the counts for `Shares` follow
FIGURES = 15
OF_REPLIES, WAITED, OPENING, PROGRESS = slice(4, 10), 12, 13, 14


class CellArrays(Struct, frozen=True):
    """One model's cells, or some of them."""

    figures: Values  # along the axes, then by figure; NaN where a cell is unfinished
    packs: Clusters  # along the axes
    refused: NDArray[np.bool_]  # along the axes
    unplayed: NDArray[np.bool_]  # along the axes
    left_out: NDArray[np.bool_]  # along the axes

    def only(self, axis: int, places: list[int]) -> "CellArrays":
        return CellArrays(*(array.take(places, axis) for array in astuple(self)))

    def minus(self, other: "CellArrays") -> "CellArrays":
        return CellArrays(
            self.figures - other.figures,
            self.packs,
            self.refused | other.refused,
            self.unplayed | other.unplayed,
            self.left_out,
        )

    def finished(self) -> tuple[Values, Clusters]:
        """A row of figures for each finished cell, and its pack."""
        done = ~np.isnan(self.figures[..., WIN])
        return self.figures[done], self.packs[done]


def played_alone(run: Run, cells: list[Cell]) -> Run:
    """The run with only the players, levels, seeds and modes of these cells, which have no seat."""
    if not (run.pairings or run.outside_cells or any(e.is_outside for e in run.models.values())):
        return run

    def used(values: Iterable[Any], field: str) -> list[Any]:
        seen = dict.fromkeys(map(attrgetter(field), cells))
        return [value for value in dict.fromkeys([*values, *seen]) if value in seen]

    return replace(
        run,
        models={name: run.models[name] for name in used(run.models, "model")},
        levels={name: run.levels[name] for name in used(run.levels, "scenario")},
        seeds=used(run.seeds, "seed"),
        fog_modes=used(run.fog_modes, "fog_mode"),
        repeats=max((cell.repeat for cell in cells), default=1),
    )


def grids(run: Run, cells: list[Cell], outcomes: Outcomes) -> dict[str, CellArrays]:
    """Each player's part of these cells, which have no seat, along the four axes."""
    shape = (run.repeats, len(run.seeds), len(run.levels), len(run.fog_modes))
    planned = {cell: outcomes[cell] for cell in cells}
    every = [planned.get(cell) for cell in run.every_combination()]
    packs = _numbered([level.pack_id for level in run.levels.values()])[:, None]
    return {
        model: _arrays(every[place :: len(run.models)], np.broadcast_to(packs, shape).copy())
        for place, model in enumerate(run.models)
    }


def seats(run: Run, cells: list[Cell], outcomes: Outcomes) -> dict[str, CellArrays]:
    """Each player's part of these cells of matches, along one axis."""
    return {
        model: _arrays([outcomes[cell] for cell in own], _numbered([cell.pack for cell in own]))
        for model in run.models
        if (own := [cell for cell in cells if cell.model == model])
    }


def _numbered(packs: list[str]) -> Clusters:
    return np.unique(packs, return_inverse=True)[1]


def _arrays(cells: list[Stats | TaskStats | Failure | None], packs: Clusters) -> CellArrays:
    """The cells in the shape of `packs`. None stands for one that is not in the run."""
    return CellArrays(
        np.array([*map(_figures, cells)], float).reshape(*packs.shape, FIGURES),
        packs,
        np.array([*map(is_refused, cells)], bool).reshape(packs.shape),
        np.array([*map(is_unplayed, cells)], bool).reshape(packs.shape),
        np.array([stats is None for stats in cells], bool).reshape(packs.shape),
    )


def is_refused(stats: Stats | TaskStats | Failure | None) -> bool:
    return isinstance(stats, Failure) and stats.refused


def is_unplayed(stats: Stats | TaskStats | Failure | None) -> bool:
    return isinstance(stats, Failure) and stats.unplayed


def _figures(stats: Stats | TaskStats | Failure | None) -> tuple[Any, ...]:
    if not isinstance(stats, Stats):
        return (np.nan,) * FIGURES
    tally = stats.tally
    return (
        *(stats.outcome == "win", stats.outcome == "loss", stats.score.composite, tally.turns),
        *(tally.empty_replies, tally.cut_off, tally.malformed, tally.repaired),
        *(tally.recovered, tally.stranded, tally.passive, tally.shortened, tally.waited),
        tally.opening,
        np.nan if stats.progress is None else stats.progress,
    )
