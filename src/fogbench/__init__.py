"""Measure how well models decide in games and in space.

Each function imports what it needs when it is called, since every job imports this module.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import PathLike

    import numpy as np
    from numpy.typing import NDArray
    from pandas import DataFrame

    from fogbench.env.gym_env import GameEnv

__version__ = "0.2.0"
__all__ = ["__version__", "load_cells", "load_spatial", "load_turns", "make", "snakefile"]


def load_cells(run_dir: str | PathLike[str], *, unfinished: bool = False) -> DataFrame:
    """A row for each finished, current cell. `unfinished` adds the rest, each with its `error`."""
    from fogbench.analysis.frames import cell_frame
    from fogbench.runner.outcomes import read_outcomes

    _, run, outcomes = read_outcomes(run_dir)
    return cell_frame(run, outcomes, unfinished=unfinished)


def load_turns(run_dir: str | PathLike[str], *, unfinished: bool = False) -> DataFrame:
    """A row for each turn of the cells that `load_cells` gives, without observation or request."""
    from fogbench.analysis.frames import turn_frame
    from fogbench.runner.outcomes import read_outcomes

    return turn_frame(*read_outcomes(run_dir), unfinished=unfinished)


def load_spatial(
    run_dir_or_record: str | PathLike[str], cell_id: str | None = None, *, turn: int
) -> NDArray[np.float32]:
    """The (height, width, 6) tensor before a turn, from 1. A run's folder needs a `cell_id`."""
    from fogbench.analysis.spatial import spatial_tensor

    return spatial_tensor(run_dir_or_record, cell_id, turn)


def make(
    pack: str | PathLike[str],
    level: str = "easy",
    fog_mode: str = "vision",
    *,
    wait: bool = True,
    spatial: bool = False,
    render_mode: str | None = None,
    opponent: str | None = None,
    seat: int = 1,
) -> GameEnv:
    """A level of a pack, named by its id or path, as a `gymnasium.Env`.

    `wait` lets `observe` take `turns`, and `spatial` adds the map as a tensor to each observation.
    On a two-player pack, the built-in `opponent` has the seat that is not `seat`.
    """
    from fogbench.runner.games import make_env

    return make_env(pack, level, fog_mode, wait, spatial, render_mode, opponent, seat)


def snakefile() -> str:
    """Where the installed workflow is, for a project's own Snakefile to include."""
    from fogbench.runner.project import SNAKEFILE

    return str(SNAKEFILE)
