"""Orders to the production queues."""

import numpy as np

from fogbench.engine.arrivals import drop_jobs, erect
from fogbench.engine.board import Board
from fogbench.engine.commands import Command
from fogbench.engine.orders.checks import Refused, cell_on_map, quoted
from fogbench.engine.sim.world import BUILDING, ProductionJob, Table, extended
from fogbench.engine.unit_tables import MODEL_NUMBERS
from fogbench.engine.unit_types import QUEUES, UNITS, UnitType, unlocked, unmet


def build(board: Board, command: Command) -> None:
    """Queue an item. Prerequisites are checked only now; cash is not, as a job waits for it."""
    unit = _item(command)
    if not unit.queue:
        raise Refused(f"build: {unit.name} can never be built")
    standing = board.owned(board.issuer) & (board.world.actors["kind"] == BUILDING)
    buildings = {board.types[index] for index in np.flatnonzero(standing)}
    if lacking := unmet(unit, unlocked(buildings, board.sides[board.issuer].faction)):
        needs = ", ".join(name.replace("!", "no ") for name in lacking)
        raise Refused(f"build: {unit.name} needs {needs}")

    board.world = board.world._replace(jobs=extended(board.world.jobs, 1))
    job: ProductionJob = board.world.jobs[-1]
    job.owner = board.issuer
    job.model, job.queue = MODEL_NUMBERS[unit.name], QUEUES.index(unit.queue)
    job.is_building, job.cost, job.paid = unit.is_building, unit.cost, 0
    job.ticks = job.ticks_left = unit.build_ticks


def cancel_production(board: Board, command: Command) -> None:
    unit = _item(command)
    queued = np.flatnonzero(_jobs_for(board, unit))
    if not queued.size:
        raise Refused(f"cancel_production: no {unit.name} is in production")
    board.world.players[board.issuer].cash += board.world.jobs[queued[-1]].paid
    _drop(board, queued[-1])


def place_building(board: Board, command: Command) -> None:
    """Place a finished building. Any cell will do, whatever is on it, but not a seat's fog."""
    unit = _item(command)
    if not unit.is_building:
        raise Refused(f"place_building: {unit.name} is not a building")
    queued = _jobs_for(board, unit)
    ready = np.flatnonzero(queued & (board.world.jobs["ticks_left"] == 0))
    if not ready.size:
        cause = "is not finished" if queued.any() else "has not been ordered with build"
        raise Refused(f"place_building: {unit.name} {cause}")
    x, y = cell_on_map(board, command)
    if not board.has_room_for(unit.name, x, y):
        raise Refused(f"place_building: {unit.name} would reach off the map")
    if _is_under_fog(board, unit, x, y):
        size = f"{unit.width} by {unit.height}"
        raise Refused(f"place_building: all of the {unit.name}'s {size} cells must be in sight")
    _drop(board, ready[0])
    erect(board, board.issuer, unit.name, x, y)


def _is_under_fog(board: Board, unit: UnitType, x: int, y: int) -> bool:
    """Whether one of two seats would build out of its sight, and so look into the other's base."""
    if not board.world.now.fogged:
        return False
    last_seen = board.world.seen[board.issuer][y : y + unit.height, x : x + unit.width]
    return bool((last_seen != board.world.now.frame - 1).any())


def _item(command: Command) -> UnitType:
    if command.item not in UNITS:
        raise Refused(f"{command.op}: unknown item {quoted(command.item)}")
    return UNITS[command.item]


def _jobs_for(board: Board, unit: UnitType) -> Table:
    jobs = board.world.jobs
    mask: Table = (jobs["owner"] == board.issuer) & (jobs["model"] == MODEL_NUMBERS[unit.name])
    return mask


def _drop(board: Board, position: int) -> None:
    drop_jobs(board, np.arange(len(board.world.jobs)) == position)
