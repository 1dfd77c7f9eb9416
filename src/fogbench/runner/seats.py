"""The game that a cell stands for, at its first turn."""

from fogbench.agents.baselines.playout import level_for
from fogbench.env.environment import Environment
from fogbench.env.match import Match
from fogbench.env.modes import FOG_MODES
from fogbench.records.cell import Cell
from fogbench.records.run import Run


def seats_of(run: Run, cell: Cell) -> dict[Cell, Environment]:
    """The cell's environment and, in a match, the other seat's, in the order of the seats."""
    level, mode = level_for(run.levels[cell.scenario], cell.seed), FOG_MODES[cell.fog_mode]
    agents = [run.models[seat.model].agent for seat in cell.seats]
    waits, templates = [each.wait for each in agents], [each.system_prompt for each in agents]
    if cell.seat:
        match = Match(level, cell.seed, mode, waits, templates)
        return dict(zip(cell.seats, match.seats, strict=True))
    alone = Environment(
        level, cell.seed, mode, run.engine, may_wait=waits[0], template=templates[0]
    )
    return {cell: alone}
