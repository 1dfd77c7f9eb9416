"""For each lost game, the last turn from which the level's reference or solver still wins."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct

from fogbench.agents.baselines.builtin import builtin_player
from fogbench.env.environment import Environment
from fogbench.parallel import processes
from fogbench.records.cell import Cell
from fogbench.records.files import FORMAT_VERSION, write_json
from fogbench.records.lines import Terminal
from fogbench.records.reader import read_terminal
from fogbench.records.run import RESCUES, Run, read_run
from fogbench.runner.replays import first_position, replay

CELLS_WORTH_A_PROCESS = 50


class Rescue(Struct, frozen=True):
    still_winnable_on: int | None  # None if no takeover won, which proves nothing


class Rescues(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    cells: dict[str, Rescue]


def write_rescues(folder: Path) -> str:
    """Write the run's `_rescues.json`, and return a line that sums it up."""
    write_json(folder / RESCUES, rescues := find_rescues(folder, read_run(folder)))
    found = [rescue.still_winnable_on is not None for rescue in rescues.cells.values()]
    return (
        f"{folder / RESCUES}: found a winnable turn in {sum(found)} of {len(found)} games not won."
    )


def find_rescues(folder: Path, run: Run) -> Rescues:
    lost = [cell for cell in run.cells() if _is_worth_trying(folder, run, cell)]
    jobs = ((run.narrowed_to(cell), cell) for cell in lost)
    with processes(len(lost) // CELLS_WORTH_A_PROCESS) as spread:
        found = list(spread(partial(_rescue, folder), jobs, 4))
    return Rescues(cells={cell.id: rescue for cell, rescue in zip(lost, found, strict=True)})


def _is_worth_trying(folder: Path, run: Run, cell: Cell) -> bool:
    level = run.levels[cell.scenario]
    if cell.seat or not (level.reference or level.ladder_version):
        return False
    terminal = read_terminal(folder / run.record_name(cell), Terminal)
    return terminal is not None and terminal.outcome != "win"


def _rescue(folder: Path, job: tuple[Run, Cell]) -> Rescue:
    return Rescue(last_winnable_turn(folder, *job))


def last_winnable_turn(folder: Path, run: Run, cell: Cell) -> int | None:
    """Turns are tried from the last, since a failed takeover says nothing of a later one.

    The player takes over twice: from the top of its plan, and having watched the game so far.
    """
    game = first_position(folder, run, cell)
    positions = [game.fork()]
    positions += (game.fork() for _ in replay(folder / run.record_name(cell), game))
    for turn in range(game.turns, 0, -1):
        *earlier, position = positions[:turn]
        if _wins(position, cell.seed, []) or (earlier and _wins(position, cell.seed, earlier)):
            return turn
    return None


def _wins(position: Environment, seed: int, watched: Sequence[Environment]) -> bool:
    player, game = builtin_player("reference", position.level, seed), position.fork()
    try:
        for earlier in watched:
            player(earlier.view)
        while game.outcome is None:
            game.play(player(game.view))
    except (LookupError, ValueError, StopIteration):
        if not position.turns:
            raise
        return False  # a solver may find no plan in a position that its own play never reaches
    return game.outcome == "win"
