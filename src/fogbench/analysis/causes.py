"""Why each model lost and drew."""

from collections import defaultdict

from fogbench.analysis.summary_schema import Cause, who
from fogbench.records.run import Run
from fogbench.records.stats import Stats

NOT_RECORDED = "not recorded"  # in format 1


def causes(run: Run, cells: list[Stats]) -> list[Cause]:
    """A row for each model, outcome and cause, with each model's commonest first."""
    games: dict[tuple[str, str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for stats in cells:
        if stats.outcome != "win":
            cell, cause = stats.cell, stats.cause or NOT_RECORDED
            games[cell.model, stats.outcome, cause][cell.pack].append(cell.id)
    rows = [
        Cause(
            **who(run.models[model]),
            outcome=outcome,
            cause=cause,
            cells=sum(map(len, by_pack.values())),
            by_pack=dict(by_pack),
        )
        for (model, outcome, cause), by_pack in games.items()
    ]
    order = list(run.models)
    return sorted(rows, key=lambda row: (order.index(row.model), -row.cells))
